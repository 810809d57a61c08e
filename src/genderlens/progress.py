"""How long computations say how far they are."""

from collections.abc import Callable

Progress = Callable[[int, int], None]
"""Called with the units done and their total."""


def silent(done: int, total: int) -> None:
    """Report nothing."""
