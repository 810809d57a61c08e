"""Sums over many shards, kept on disk. A shard counts wholly or not at all, so stopped work resumes."""

import shutil
import sqlite3
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import closing
from pathlib import Path

import numpy as np

from genderlens.diachronic.counts.matrices import Sums, sum_by_key
from genderlens.storage import Array, Format, drop_checkpoint, has_checkpoint, matches_hash, new_checkpoint, record_hash

BUFFER_ENTRIES = 1 << 22
_MOST_RUNS = 16
_ROWS_AT_ONCE = 1 << 16
_FORMAT = Format("tally", 1)
_MODULUS = 2**31 - 1


class WordTally:
    """A tally in SQLite keeps how often each word occurs, as there may be tens of millions.

    SQLite does not notice a changed value, so each transaction also updates a checksum, in `user_version`.
    """

    def __init__(self, path: Path) -> None:
        if path.exists() and not _is_whole(path):
            drop_checkpoint(path)
        self._database = sqlite3.connect(path)
        self._database.executescript(
            "CREATE TABLE IF NOT EXISTS words (word TEXT PRIMARY KEY, total INTEGER) WITHOUT ROWID;"
            "CREATE TABLE IF NOT EXISTS shards (name TEXT PRIMARY KEY);"
        )
        self.finished = {name for (name,) in self._database.execute("SELECT name FROM shards")}

    def add_shard(self, name: str, totals: Iterable[Mapping[str, int]]) -> None:
        """Add a shard's word counts and mark it as finished, in one transaction."""
        self._add([name], (part.items() for part in totals))

    def absorb(self, path: Path) -> None:
        """Add another tally, unless that would count a shard twice, and delete it."""
        with closing(WordTally(path)) as other:
            if self.finished.isdisjoint(other.finished):
                rows = other._database.execute("SELECT word, total FROM words")
                self._add(other.finished, iter(lambda: rows.fetchmany(_ROWS_AT_ONCE), []))
        path.unlink()

    def _add(self, names: Collection[str], parts: Iterable[Collection[tuple[str, int]]]) -> None:
        upsert = "INSERT INTO words VALUES (?, ?) ON CONFLICT (word) DO UPDATE SET total = total + excluded.total"
        (checksum,) = self._database.execute("PRAGMA user_version").fetchone()
        checksum += _checksum((name, 1) for name in names)
        with self._database:
            for totals in parts:
                self._database.executemany(upsert, totals)
                checksum += _checksum(totals)
            self._database.executemany("INSERT INTO shards VALUES (?)", [[name] for name in names])
            self._database.execute(f"PRAGMA user_version = {checksum % _MODULUS}")
        self.finished.update(names)

    def most_frequent(self, size: int) -> list[str]:
        """Return up to `size` words, the most frequent first and ties in alphabetical order."""
        query = "SELECT word FROM words WHERE total > 0 ORDER BY total DESC, word LIMIT ?"
        return [word for (word,) in self._database.execute(query, [size])]

    def close(self) -> None:
        self._database.close()


def _checksum(totals: Iterable[tuple[str, int]]) -> int:
    """Return a number that is the same however the totals are ordered, or split into parts."""
    return sum(zlib.crc32(word.encode()) * total for word, total in totals) % _MODULUS


def _is_whole(path: Path) -> bool:
    """Tell whether a tally of words has the content that its last transaction left, or no table yet."""
    try:
        with closing(sqlite3.connect(path)) as database:
            database.execute("BEGIN")
            if database.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                return False
            if not database.execute("SELECT name FROM sqlite_master").fetchall():
                return True
            rows = database.execute("SELECT word, total FROM words UNION ALL SELECT name, 1 FROM shards")
            return bool((_checksum(rows),) == database.execute("PRAGMA user_version").fetchone())
    except (sqlite3.DatabaseError, AttributeError, TypeError, ValueError) as error:  # a value may have another type
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise
        return False


class KeyTally:
    """A tally sums by period and key. A full buffer becomes a run: a folder with each period's sorted sums.

    Runs are merged a period at a time, and only with runs of like size, so each entry is rewritten a few times.
    """

    def __init__(self, folder: Path, *, keys: int) -> None:
        """Keys lie below `keys`."""
        self._folder, self._keys = folder, keys
        self._note = folder / "tally.json"
        noted = _FORMAT.read(self._note) if has_checkpoint(self._note) else {}
        if not all(matches_hash(folder / str(name)) for name, _ in noted.get("runs", [])):
            drop_checkpoint(self._note)
            noted = {}
        self.finished: set[str] = set(noted.get("finished", []))
        self.dropped: Counter[str] = Counter(noted.get("dropped", {}))
        self.years: set[int] = set(noted.get("years", []))
        self._runs: list[tuple[int, int]] = [(name, size) for name, size in noted.get("runs", [])]
        """The name and the entries of each, the oldest first."""
        self._noted = {name for name, _ in self._runs}
        self._buffer: list[tuple[Array, Array]] = []
        self._buffered = 0
        folder.mkdir(parents=True, exist_ok=True)

    def add(self, periods: Array, keys: Array, weights: Array) -> None:
        """Add each weight to the sum of its period and key. All three arrays are (entries,)."""
        self._buffer.append((periods * self._keys + keys, weights))
        self._buffered += len(keys)
        if self._buffered > BUFFER_ENTRIES:
            self._spill()

    def finish_shard(self, name: str) -> None:
        """Keep all that was added so far, with `dropped` and `years`."""
        self._spill()
        self.finished.add(name)
        state = {"finished": sorted(self.finished), "dropped": self.dropped, "years": sorted(self.years)}
        for run in {name for name, _ in self._runs} - self._noted:
            record_hash(self._folder / str(run))
        with new_checkpoint(self._note) as scratch:
            _FORMAT.write(scratch, {**state, "runs": self._runs})
        self._noted = {name for name, _ in self._runs}
        self._sweep()

    def periods(self) -> list[int]:
        """Return the periods that have sums on disk, in order."""
        return self._periods([name for name, _ in self._runs])

    def parts(self, period: int) -> Iterator[Sums]:
        """Yield the partial sums on disk that add up to the period's."""
        return self._parts(period, [name for name, _ in self._runs])

    def _spill(self) -> None:
        if not self._buffered:
            return
        self._sweep()
        keys, weights = sum_by_key(self._buffer)
        self._buffer, self._buffered = [], 0
        periods, starts = np.unique(keys // self._keys, return_index=True)
        parts = zip(np.split(keys % self._keys, starts[1:]), np.split(weights, starts[1:]), strict=True)
        self._runs.append(self._write(zip(periods.tolist(), parts, strict=True)))
        if len(self._runs) > _MOST_RUNS:
            first = len(self._runs) - 2
            while first and self._runs[first - 1][1] <= sum(size for _, size in self._runs[first:]):
                first -= 1
            names = [name for name, _ in self._runs[first:]]
            merged = ((period, add_up(self._parts(period, names))) for period in self._periods(names))
            self._runs[first:] = [self._write(merged)]
            self._sweep()

    def _write(self, sums: Iterable[tuple[int, Sums]]) -> tuple[int, int]:
        name, size = 1 + max((name for name, _ in self._runs), default=0), 0
        (self._folder / str(name)).mkdir()
        for period, (keys, weights) in sums:
            np.save(self._folder / str(name) / f"{period}.npy", np.stack((keys, weights)))
            size += len(keys)
        return name, size

    def _periods(self, runs: Collection[int]) -> list[int]:
        return sorted({int(path.stem) for run in runs for path in (self._folder / str(run)).iterdir()})

    def _parts(self, period: int, runs: Collection[int]) -> Iterator[Sums]:
        for run in reversed(list(runs)):  # the small ones first
            if (path := self._folder / str(run) / f"{period}.npy").exists():
                keys, weights = np.load(path)
                yield keys, weights

    def _sweep(self) -> None:
        """Delete the runs that neither this process nor a resumed one would read."""
        needed = {str(name) for name in (*self._noted, *(name for name, _ in self._runs))}
        for path in self._folder.iterdir():
            if path.is_dir() and path.name not in needed:
                shutil.rmtree(path)


def helpers_tallies(folder: Path, *, keys: int, besides: Collection[str]) -> Iterator[KeyTally]:
    """Yield the helpers' tallies that count no shard a second time. What only the others hold is counted again."""
    seen = set(besides)
    for note in sorted(folder.glob("pairs-*/tally.json")):
        if seen.isdisjoint((tally := KeyTally(note.parent, keys=keys)).finished):
            seen |= tally.finished
            yield tally


def add_up(parts: Iterable[Sums]) -> Sums:
    """Add up the partial sums, with little more in memory than the result."""
    held: list[Sums] = []
    for part in parts:
        held.append(part)
        if sum(len(keys) for keys, _ in held[1:]) > BUFFER_ENTRIES:
            held = [sum_by_key(held)]
    return sum_by_key(held)
