"""How several processes share the shards of one computation, through its checkpoints alone.

All of them call the same function. The lead stops at the first step that has unfinished shards, and names them. Helpers
each finish some of those, and stop. Then the lead is called again. No process waits for another, so any number of
workers will do, and any of them may die.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

T = TypeVar("T")


class Unfinished(Exception):
    """The computation stopped for the shards `numbers` of `step`, or with none, because a helper has done its own."""

    def __init__(self, step: str, numbers: Sequence[int]) -> None:
        super().__init__(step, numbers)
        self.step, self.numbers = step, numbers


@dataclass(frozen=True)
class Share:
    """A share names the shards that are this process's to do. The lead has none."""

    alone: bool = False
    """If so, it has them all."""
    step: str | None = None
    numbers: Sequence[int] = ()

    @property
    def suffix(self) -> str:
        """Return the ending for the names of files that only this helper writes."""
        return f"-{self.numbers[0]}-{self.numbers[-1]}-{len(self.numbers)}" if self.numbers else ""

    @contextmanager
    def of(self, step: str, shards: Iterable[T], *, finished: Callable[[T], bool]) -> Iterator[Iterator[T]]:
        """Give the shards to work on in the block, or raise `Unfinished` where this process must stop."""
        pending = ((number, shard) for number, shard in enumerate(shards) if not finished(shard))
        if not self.alone and step != self.step and (numbers := [number for number, _ in pending]):
            raise Unfinished(step, numbers)
        own = set(self.numbers)
        yield (shard for number, shard in pending if self.alone or number in own)
        if step == self.step:
            raise Unfinished(step, [])


ALONE = Share(alone=True)
