"""Messages and progress bars, on standard error."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TimeElapsedColumn, TimeRemainingColumn
from rich.progress import Progress as Bars

from genderlens.progress import Progress

_LOG_SECONDS = 30

_console = Console(stderr=True, soft_wrap=True, markup=False, highlight=False, emoji=False)
_bars = Bars(
    "{task.description}",
    BarColumn(),
    TaskProgressColumn(),
    TimeElapsedColumn(),
    TimeRemainingColumn(),
    console=_console,
    transient=True,
    redirect_stdout=False,
    refresh_per_second=2,
    speed_estimate_period=120,
)
_lock = Lock()


def say(message: str) -> None:
    _console.print(message)


@contextmanager
def progress_bar(name: str) -> Iterator[Progress]:
    """One of the live bars of a terminal. In a log, a line of text now and then."""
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
