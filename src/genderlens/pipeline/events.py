"""How a stage tells its flow of progress and of bad input, through DVC's output."""

import json
import sys
import time

from genderlens.progress import Progress
from genderlens.storage import Json

_PREFIX = "@genderlens "
_SECONDS_BETWEEN = 0.5


def emit(event: Json) -> None:
    sys.stderr.write(f"{_PREFIX}{json.dumps(event)}\n")
    sys.stderr.flush()


def parse(line: str) -> Json | None:
    return json.loads(line.removeprefix(_PREFIX)) if line.startswith(_PREFIX) else None


def progress_events() -> Progress:
    last = 0.0

    def progress(done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_BETWEEN or done == total:
            last = time.monotonic()
            emit({"progress": [done, total]})

    return progress
