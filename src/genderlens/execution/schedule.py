"""Decides which stage starts next, and with how many cores."""

from collections.abc import Collection, Iterator, Mapping


class Schedule:
    """A schedule starts the stale stages and their descendants in the graph's order, within one core budget."""

    def __init__(
        self, parents: Mapping[str, set[str]], *, stale: Collection[str], threaded: Collection[str], cores: int
    ) -> None:
        """`parents` lists each stage after its own parents."""
        self._ancestors: dict[str, set[str]] = {}
        for stage, own in parents.items():
            self._ancestors[stage] = own.union(*(self._ancestors[parent] for parent in own))
        self.waiting = [stage for stage in parents if not {stage, *self._ancestors[stage]}.isdisjoint(stale)]
        self.running: dict[str, int] = {}
        self._threaded = threaded
        self._cores = cores

    def start(self) -> Iterator[tuple[str, int]]:
        """Yield each stage that can start now, with its number of threads."""
        unfinished = {*self.waiting, *self.running}
        for stage in list(self.waiting):
            if not (free := self._cores - sum(self.running.values())):
                return
            if unfinished.isdisjoint(self._ancestors[stage]):
                # A threaded stage leaves half the budget to work that need not wait for it and could not use it all.
                alone = all(
                    stage in self._ancestors[other] or other in self._threaded for other in unfinished - {stage}
                )
                share = self._cores if alone else max(1, self._cores // 2)
                self.waiting.remove(stage)
                self.running[stage] = min(free, share) if stage in self._threaded else 1
                yield stage, self.running[stage]

    def finish(self, stage: str, *, failed: bool = False) -> None:
        """A failure cancels the stage's descendants, and nothing else."""
        del self.running[stage]
        if failed:
            self.waiting = [other for other in self.waiting if stage not in self._ancestors[other]]
