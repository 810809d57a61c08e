"""Messages and progress bars, on standard error."""

import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TimeElapsedColumn, TimeRemainingColumn
from rich.progress import Progress as Bars

from genderlens.errors import InputWarning
from genderlens.progress import Progress

_LOG_SECONDS = 30

_console = Console(stderr=True, soft_wrap=True, markup=False, highlight=False, emoji=False)
_COLUMNS = ("{task.description}", BarColumn(), TaskProgressColumn(), TimeElapsedColumn(), TimeRemainingColumn())
_bars = Bars(
    *_COLUMNS, console=_console, transient=True, redirect_stdout=False, refresh_per_second=2, speed_estimate_period=120
)
_lock = Lock()


def say(message: str) -> None:
    """Print a message on standard error, above any progress bars."""
    _console.print(message)


@contextmanager
def input_warnings(tell: Callable[[str], None] = say) -> Iterator[None]:
    """Tell each InputWarning of the block once, as a line of its own, however often its file is read."""
    told: set[str] = set()
    usual = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *place: Any) -> None:
        if not issubclass(category, InputWarning):
            usual(message, category, *place)
        elif str(message) not in told:
            told.add(str(message))
            tell(f"Warning: {message}")

    with warnings.catch_warnings(action="always", category=InputWarning):
        warnings.showwarning = show  # type: ignore[assignment]
        yield


@contextmanager
def progress_bar(name: str) -> Iterator[Progress]:
    """Show a live bar in a terminal while the block runs. A log gets a line of text now and then."""
    if not _console.is_terminal:
        yield _logged(name)
        return
    with _lock:
        task = _bars.add_task(name, total=None)
        _bars.start()
    try:
        yield lambda done, total: _bars.update(task, completed=done, total=total)
    finally:
        with _lock:
            _bars.remove_task(task)
            if not _bars.tasks:
                _bars.stop()


def _logged(name: str) -> Progress:
    last = time.monotonic()

    def progress(done: int, total: int) -> None:
        nonlocal last
        if time.monotonic() - last >= _LOG_SECONDS:
            last = time.monotonic()
            say(f"{name}: [{'#' * (20 * done // total):.<20}] {done / total:.0%}")

    return progress
