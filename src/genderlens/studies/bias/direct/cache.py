"""Keeps the commands' indexes, counts and models, so that a call with other words need not read or fit again."""

import hashlib
import os
import re
import shutil
import time
import warnings
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from filelock import FileLock, Timeout

from genderlens.console import say
from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.index.store import CorpusIndex
from genderlens.diachronic.model import DynamicModel
from genderlens.errors import InputError, InputWarning
from genderlens.fingerprints import digest, software
from genderlens.storage import Array, Format, Json, matches_hash, new_checkpoint, record_hash

MOST_BYTES = 2 << 30

_FORMAT, _ARRAYS_FORMAT, _ARRAYS = Format("kept-fit", 1), Format("kept-arrays", 1), "arrays.npz"
_INDEX, _COUNTS, _MODEL, _CORPUS, _FILES = "fit.json", "counts.npz", "model.npz", "index", "files"
_NULLS = "genderlens.diachronic.change.nulls"  # by name, as `passages` need not load it
_FOLDER = re.compile(r"([0-9a-f]{16})-(?:work|[0-9]+)")


@dataclass(frozen=True)
class Fit:
    counts: Counts
    model: DynamicModel
    about: Json
    """The `counting` settings, what was `read`, and what was `dropped`."""


class _Cache:
    """A cache lies in a folder of its own kind, and holds what was made from one identity."""

    _NAME: str
    _TASK: str

    def __init__(self, folder: Path, identity: Json) -> None:
        self._folder, self._key = folder / self._NAME, digest(identity)[:16]
        self.work = self._folder / f"{self._key}-work"
        """What an interrupted count or fit resumes from."""

    @contextmanager
    def held(self) -> Iterator[None]:
        """Lock this identity. Another call on it waits, and then finds what this one made."""
        self._folder.mkdir(exist_ok=True)
        lock = self._lock(self._key)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            say(f"Waiting for another call, which is {self._TASK} the same corpus.")
            lock.acquire()
        try:
            self.work.mkdir(exist_ok=True)
            yield
        finally:
            with suppress(OSError):
                self.work.rmdir()
            lock.release()

    def _kept(self) -> list[Path]:
        return sorted(self._folder.glob(f"{self._key}-[0-9]*"))

    def _new(self) -> Path:
        return self._folder / f"{self._key}-{time.time_ns()}"

    def _keep(self, name: str, write: Callable[[Path], None]) -> Path:
        """Keep what `write` makes at the path that it is given, and return where that lies now."""
        try:
            shutil.rmtree(self.work / name, ignore_errors=True)
            write(self.work / name)
            record_hash(self.work / name)
            self._trim(sparing=(folder := self.work.rename(self._new())))
        finally:
            shutil.rmtree(self.work, ignore_errors=True)
        return folder / name

    def _trim(self, *, sparing: Path) -> None:
        """Remove the least recently used folders beyond `MOST_BYTES`, but none that another call holds."""
        total = 0
        for folder in sorted(self._folder.iterdir(), key=lambda path: -path.stat().st_mtime_ns):
            if match := _FOLDER.fullmatch(folder.name):
                total += sum(path.stat().st_size for path in folder.rglob("*"))
                if total > MOST_BYTES and folder != sparing:
                    with suppress(Timeout), self._lock(match[1]).acquire(timeout=0):
                        shutil.rmtree(folder)

    def _lock(self, key: str) -> FileLock:
        return FileLock(self._folder / f"{key}.lock", is_singleton=True)


class IndexCache(_Cache):
    """This cache holds the index of one corpus, as one code and one set of options read it."""

    _NAME, _TASK = "indexes", "reading"

    def find(self) -> CorpusIndex | None:
        """Return the index, if it is kept and whole."""
        for folder in self._kept():
            try:
                index = CorpusIndex(_whole(folder / _CORPUS))
            except InputError:
                _drop(folder, "index")
            else:
                os.utime(folder)
                return index
        return None

    def add(self, write: Callable[[Path], None]) -> CorpusIndex:
        """Keep the index that `write` makes in the folder that it is given."""
        return CorpusIndex(self._keep(_CORPUS, write))


class _PartCache(_Cache):
    """This cache holds a folder of files that no followed term changes, such as the figures of the direction."""

    _NAME, _TASK = "parts", "analysing"

    def files(self, write: Callable[[Path], None]) -> Path:
        """Return the folder that is kept and whole, or else a new one that `write` has filled."""
        for folder in self._kept():
            if matches_hash(folder / _FILES):
                os.utime(folder)
                return folder / _FILES
            _drop(folder, "part of a result")
        return self._keep(_FILES, write)


class FitCache(_Cache):
    """This cache holds the fits of one corpus, settings and code. They differ in the rare words that were asked for."""

    _NAME, _TASK = "fits", "fitting"

    def find(self, words: Collection[str], *, absent: Collection[str] = ()) -> Fit | None:
        """Return the first fit that has each of `words` or knows the corpus to lack it, and note the `absent` in it.

        Taking the first means that a later fit never changes the answer to an earlier call.
        """
        for folder in self._kept():
            try:
                index = _FORMAT.read(_whole(folder / _INDEX))
                if {*words} <= {*index["settled"], *absent}:
                    counts, model = _load_fit(folder)
                    _write_index(folder, index["about"], settled={*index["settled"], *absent})
                    return Fit(counts, model, index["about"])
            except InputError:
                _drop(folder, "fit")
        return None

    def add(self, fit: Fit, *, absent: Collection[str]) -> None:
        """Keep a fit, with the words that the corpus lacks. A failure to write only costs a warning."""
        folder = self._new()
        try:
            for name, save in ((_COUNTS, fit.counts.save), (_MODEL, fit.model.save)):
                save(folder / name)
                record_hash(folder / name)
            _write_index(folder, fit.about, settled={*fit.counts.words, *absent})
            shutil.rmtree(self.work)
            self._trim(sparing=folder)
        except OSError as error:
            say(f"Warning: {self._folder} cannot be written to ({error.strerror}), so this fit may not be kept.")


@contextmanager
def kept_part(folder: Path, identity: Json, write: Callable[[Path], None]) -> Iterator[Path]:
    """Yield the folder that `write` fills, from the cache in `folder`. If that is full, it lasts only for the block."""
    cache = _PartCache(folder, identity)
    with ExitStack() as stack:
        try:
            stack.enter_context(cache.held())
            files = cache.files(write)
        except OSError:
            write(files := Path(stack.enter_context(TemporaryDirectory(prefix="genderlens-"))))
        yield files


def kept_arrays(folder: Path, causes: Sequence[object], compute: Callable[[], dict[str, Array]]) -> dict[str, Array]:
    """Return the replicates of the null tests that follow from these `causes`, new or from the cache in `folder`."""
    hashes = [hash_arrays([each]) if isinstance(each, np.ndarray) else repr(each) for each in causes]

    def write(new: Path) -> None:
        _ARRAYS_FORMAT.write_arrays(new / _ARRAYS, {}, **compute())

    with kept_part(folder, {"causes": hashes, **software(_NULLS)}, write) as kept:
        return _ARRAYS_FORMAT.read_arrays(kept / _ARRAYS)[1]


def hash_arrays(arrays: Iterable[Array]) -> str:
    """Return a hash of the arrays' shapes, types and numbers."""
    found = hashlib.sha256()
    for array in arrays:
        found.update(f"{array.shape}{array.dtype}".encode())
        found.update(np.ascontiguousarray(array).data)
    return found.hexdigest()


def _load_fit(folder: Path) -> tuple[Counts, DynamicModel]:
    with ThreadPoolExecutor(1) as pool:
        model = pool.submit(lambda: DynamicModel.load(_whole(folder / _MODEL)))
        return Counts.load(_whole(folder / _COUNTS)), model.result()


def _drop(folder: Path, what: str) -> None:
    warnings.warn(f"{folder}: this kept {what} is unfinished or damaged, so it is dropped.", InputWarning, stacklevel=1)
    shutil.rmtree(folder, ignore_errors=True)


def _write_index(folder: Path, about: Json, *, settled: Collection[str]) -> None:
    with new_checkpoint(folder / _INDEX) as scratch:
        _FORMAT.write(scratch, {"about": about, "settled": sorted(settled)})


def _whole(path: Path) -> Path:
    if not matches_hash(path):
        raise InputError("is missing or damaged.", file=path)
    return path
