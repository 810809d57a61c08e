"""Weighted co-occurrence counts per period: n+ of Bamler & Mandt (2017)."""

import heapq
import math
import shutil
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import numpy as np
from scipy import sparse

from genderlens.diachronic.cooccurrence import count_blocks
from genderlens.diachronic.periods import Periods
from genderlens.diachronic.settings import CountSettings
from genderlens.diachronic.tokens import GAP, TokenStore, read_blocks
from genderlens.errors import InputError
from genderlens.progress import Progress, silent
from genderlens.sharing import ALONE, Share
from genderlens.storage import Array, Format, Json

_FORMAT = Format("counts", 1)
_TEXT_FORMAT = Format("text-checkpoint", 1)


@dataclass(frozen=True)
class Counts:
    words: list[str]
    """The most frequent first."""
    years: list[float]
    """When each period that has text starts: year + (month - 1) / 12. A whole year is an int."""
    frequencies: Array
    """(periods, words) occurrences."""
    tokens: list[int]
    """Each period's length, with the words outside the vocabulary."""
    positive: list[sparse.csr_array]
    """Per period, the symmetric (words, words) matrix n+."""

    def save(self, path: Path) -> None:
        """The upper triangles are stored one below the other, as a single CSR matrix with offsets of 64 bits."""
        lengths = [np.bincount(_rows(matrix)[_is_upper(matrix)], minlength=len(self.words)) for matrix in self.positive]
        indptr = np.cumsum(np.concatenate([[0], *lengths]), dtype=np.int64)
        data, indices = np.empty(indptr[-1], np.float32), np.empty(indptr[-1], np.int32)
        ends = indptr[:: len(self.words)]
        for matrix, start, end in zip(self.positive, ends, ends[1:], strict=False):
            upper = _is_upper(matrix)
            data[start:end], indices[start:end] = matrix.data[upper], matrix.indices[upper]
        header = {"words": self.words, "years": self.years, "tokens": self.tokens}
        _FORMAT.write_arrays(path, header, frequencies=self.frequencies, data=data, indices=indices, indptr=indptr)

    @classmethod
    def load(cls, path: Path) -> Self:
        header, arrays = _FORMAT.read_arrays(path)
        periods, size = arrays["frequencies"].shape
        positive = [
            unfold(arrays["data"], arrays["indices"], arrays["indptr"][period * size : (period + 1) * size + 1])
            for period in range(periods)
        ]
        return cls(**header, frequencies=arrays["frequencies"], positive=positive)


def _rows(matrix: sparse.csr_array) -> Array:
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), np.diff(matrix.indptr))


def _is_upper(matrix: sparse.csr_array) -> Array:
    upper: Array = _rows(matrix) <= matrix.indices
    return upper


def unfold(data: Array, indices: Array, offsets: Array) -> sparse.csr_array:
    """The symmetric matrix whose upper triangle has its rows at `offsets` in the stored arrays."""
    stored, size = slice(offsets[0], offsets[-1]), len(offsets) - 1
    parts = data[stored].astype(np.float32), indices[stored].astype(np.int32), (offsets - offsets[0]).astype(np.int32)
    upper = sparse.csr_array(parts, (size, size))
    upper.sort_indices()
    upper.data[_rows(upper) == upper.indices] /= 2
    return upper + upper.T


def count_periods(
    documents: Iterable[tuple[float, str]],
    settings: CountSettings,
    *,
    keep: Collection[str],
    dropped: Counter[str],
    progress: Progress = silent,
    scratch: Path | None = None,
    source: Path | None = None,
    share: Share = ALONE,
) -> Counts:
    """Count (year, text) documents. The words in `keep` join the vocabulary if they occur at all.

    Words outside the vocabulary keep their places, and no pair spans two documents. A month is a fraction of the
    year. The text waits on disk at four bytes a word, in the folder `scratch` or else among the temporary files.
    Processes that `share` the periods need one `scratch`, which serves no other count and which the caller deletes.
    Messages name the corpus as `source`.
    """
    with nullcontext(scratch) if scratch and not share.alone else TemporaryDirectory(dir=scratch) as name:
        folder = Path(name)
        tokens, note = folder / "tokens", folder / "text.npz"
        if not note.exists():
            shutil.rmtree(tokens, ignore_errors=True)
            tokens.mkdir()
            store = TokenStore(tokens, gap=settings.window)
            text, rows = _read(documents, store, settings, keep, dropped, progress, source)
            _TEXT_FORMAT.write_arrays(note, text | {"dropped": dropped}, rows=rows)
        text, arrays = _TEXT_FORMAT.read_arrays(note)
        dropped |= Counter(text["dropped"])
        paths = {period: folder / f"period-{period}.npz" for period in text["periods"]}
        with share.of("periods", paths, finished=lambda period: paths[period].exists()) as own:
            for done, period in enumerate(own, len(paths) + 1):
                blocks = partial(read_blocks, tokens, period)
                _count_period(blocks, arrays["rows"], text["words"], settings.window).save(paths[period])
                progress(done, 2 * len(paths))
        parts = [Counts.load(path) for path in paths.values()]
    frequencies = np.concatenate([part.frequencies for part in parts])
    lengths, positive = [part.tokens[0] for part in parts], [part.positive[0] for part in parts]
    return require_pairs(Counts(text["words"], text["years"], frequencies, lengths, positive), source)


def _read(
    documents: Iterable[tuple[float, str]],
    store: TokenStore,
    settings: CountSettings,
    keep: Collection[str],
    dropped: Counter[str],
    progress: Progress,
    source: Path | None,
) -> tuple[Json, Array]:
    """Fill the store. Returns the vocabulary with the periods that have text, and each id's row in it, or -1."""
    periods, years = Periods(settings), set()
    for time, text in documents:
        if (period := periods.index(time)) < 0:
            dropped["documents outside the years"] += 1
        elif store.add(period, text):
            progress(len(store.periods), 2 * len(periods.starts))
        else:
            dropped["documents without words"] += 1
            continue
        years.add(math.floor(time))
    filled = sorted(map(int, store.periods))
    periods.require_two(len(filled), years, source)
    words = _vocabulary(store, settings.vocabulary, keep)
    rows = np.full(len(store.ids), -1, np.int32)
    rows[[store.ids[word] for word in words]] = np.arange(len(words))
    return {"words": words, "periods": filled, "years": [periods.starts[period] for period in filled]}, rows


def _count_period(blocks: Callable[[], Iterable[Array]], rows: Array, words: list[str], window: int) -> Counts:
    frequencies, tokens = np.zeros((1, len(words)), np.int64), 0
    for block in blocks():
        frequencies += np.bincount(rows[block] + 1, minlength=len(words) + 1)[1:]
        tokens += int(np.count_nonzero(block != GAP))
    positive = count_blocks((rows[block] for block in blocks()), size=len(words), window=window)
    return Counts(words, [0], frequencies, [tokens], [positive])


def _vocabulary(store: TokenStore, size: int, keep: Collection[str]) -> list[str]:
    totals = np.zeros(len(store.ids), np.int64)
    for period in store.periods:
        for block in store.blocks(period):
            totals += np.bincount(block, minlength=len(totals))

    def rank(word: str) -> tuple[int, str]:
        return -int(totals[store.ids[word]]), word

    frequent = heapq.nsmallest(size, filter(None, store.ids), key=rank)
    return sorted({*frequent, *(word for word in keep if word and word in store.ids)}, key=rank)


def require_pairs(counts: Counts, source: str | Path | None) -> Counts:
    if not any(matrix.nnz for matrix in counts.positive):
        message = "no two words of the vocabulary occur together. Give running text, not single words."
        raise InputError(message, file=source)
    return counts


def cooccurrences(rows: Array, *, size: int, window: int) -> sparse.csr_array:
    """A pair with k words between adds 1 - k / window, both ways. A negative row is no word."""
    return count_blocks([rows], size=size, window=window)
