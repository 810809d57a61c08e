"""How long computations say how far they are."""

from collections.abc import Callable, Mapping

Progress = Callable[[int, int], None]
"""Called with the units done and their total."""

Watch = Callable[[Mapping[str, float]], None]
"""Called with each row of a curve as it becomes known. The first column is the step."""


def part_of(progress: Progress, finished: int, parts: int) -> Progress:
    """Return the progress of one of several equal parts, of which so many are `finished` before it."""
    return lambda done, total: progress(100 * finished + 100 * done // max(done, total), 100 * parts)


def silent(done: int, total: int) -> None:
    """Report nothing."""


def unwatched(row: Mapping[str, float]) -> None:
    """Report nothing."""
