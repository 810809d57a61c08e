"""Optuna's journal file, written in one go: its own backend locks and syncs the disk thousands of times a sweep."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from optuna.storages import JournalStorage
from optuna.storages.journal import BaseJournalBackend, JournalFileBackend

from genderlens.storage import Json, atomic


class _Buffer(BaseJournalBackend):
    def __init__(self) -> None:
        self.logs: list[Json] = []

    def read_logs(self, log_number_from: int) -> list[Json]:
        return self.logs[log_number_from:]

    def append_logs(self, logs: list[Json]) -> None:
        self.logs += logs


@contextmanager
def new_journal(path: Path) -> Iterator[JournalStorage]:
    """An empty storage, whose studies are in the journal at `path` once the block has succeeded."""
    buffer = _Buffer()
    yield JournalStorage(buffer)
    with atomic(path) as scratch:
        JournalFileBackend(str(scratch)).append_logs(buffer.logs)
