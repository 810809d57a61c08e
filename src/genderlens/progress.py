"""How long computations say how far they are."""

from collections.abc import Callable, Mapping

Progress = Callable[[int, int], None]
"""Called with the units done and their total."""

Watch = Callable[[Mapping[str, float]], None]
"""Called with each row of a curve as it becomes known. The first column is the step."""


def silent(done: int, total: int) -> None:
    """Report nothing."""


def unwatched(row: Mapping[str, float]) -> None:
    """Report nothing."""
