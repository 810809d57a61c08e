"""Optuna's journal file, written in one go: its own backend locks and syncs the disk thousands of times a sweep."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from optuna.storages import JournalStorage
from optuna.storages.journal import BaseJournalBackend, JournalFileBackend

from genderlens.storage import Json


class _Buffer(BaseJournalBackend):
    def __init__(self) -> None:
        self.logs: list[Json] = []

    def read_logs(self, log_number_from: int) -> list[Json]:
        return self.logs[log_number_from:]

    def append_logs(self, logs: list[Json]) -> None:
        self.logs += logs


@contextmanager
def new_journal(path: Path) -> Iterator[JournalStorage]:
    """An empty storage, whose studies are in the journal at `path` once the block ends."""
    path.parent.mkdir(parents=True, exist_ok=True)
    for stale in (path, path.with_name(f"{path.name}.lock")):  # a stale lock would stall the writing
        stale.unlink(missing_ok=True)
    buffer = _Buffer()
    try:
        yield JournalStorage(buffer)
    finally:
        JournalFileBackend(str(path)).append_logs(buffer.logs)
