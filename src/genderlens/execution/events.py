"""How a stage tells its flow what happens, in lines among its output."""

import json
import sys
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from genderlens.console import input_warnings, say
from genderlens.errors import GenderlensError, InputError
from genderlens.pipeline.disk import DiskFullError, is_full
from genderlens.pipeline.stage import STATE
from genderlens.progress import Progress, Watch
from genderlens.storage import Json

_PREFIX = "@genderlens "
_SECONDS_BETWEEN = 0.5
_LINES_SHOWN = 25


def format_event(event: Json) -> str:
    """Return the line that carries an event."""
    return f"{_PREFIX}{json.dumps(event)}\n"


def emit(event: Json) -> None:
    """Tell the flow of an event at once."""
    sys.stderr.write(format_event(event))
    sys.stderr.flush()


def parse(line: str) -> Json | None:
    """Return the event in a line, or None if it is ordinary output."""
    return json.loads(line.removeprefix(_PREFIX)) if line.startswith(_PREFIX) else None


def progress_events() -> Progress:
    """Return a progress callback that tells the flow at most twice a second."""
    last = 0.0

    def progress(done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_BETWEEN or done == total:
            last = time.monotonic()
            emit({"progress": [done, total]})

    return progress


def curve_event(row: Mapping[str, float]) -> None:
    """Tell the flow of a new row of the stage's curve."""
    emit({"row": dict(row)})


@contextmanager
def reporting_refusals() -> Iterator[None]:
    """Tell the flow of bad input, and of warnings about the input, in this block."""
    try:
        with input_warnings(lambda text: emit({"warning": text})):
            yield
    except InputError as error:
        emit({"refused": str(error)})
        raise


@dataclass
class StageLog:
    """The flow reads all that the processes of one stage print into this."""

    stage: str
    root: Path
    progress: Progress
    watch: Watch
    log: Callable[[str], None]
    events: Json = field(default_factory=dict)
    """The latest event of each kind but progress, rows and warnings."""
    lines: list[str] = field(default_factory=list)

    def read(self, line: str) -> None:
        """Pass a line's event on, or keep the line for the log."""
        if (event := parse(line)) is None:
            self.lines.append(line)
        elif "progress" in event:
            self.progress(*event["progress"])
        elif "row" in event:
            self.watch(event["row"])
        elif "warning" in event:
            say(event["warning"])
        else:
            self.events |= event

    def conclude(self, *, failed: bool) -> None:
        """Write the stage's log, and raise its error."""
        output, path = "".join(self.lines), self.root / STATE / "logs" / f"{self.stage}.log"
        with suppress(OSError):  # the disk may be full
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(output, "utf-8")
        self.log(output)
        if not failed:
            return
        if is_full(self.root, output):
            raise DiskFullError(self.root)
        if "refused" in self.events:
            raise InputError(self.events["refused"])
        end = "".join(self.lines[-_LINES_SHOWN:])
        raise GenderlensError(f"{self.stage} failed. The end of {path}:\n{end}".rstrip())
