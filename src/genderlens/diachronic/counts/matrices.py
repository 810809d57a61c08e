"""Weighted co-occurrence counts per period: n+ of Bamler & Mandt (2017)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from scipy import sparse

from genderlens.errors import InputError
from genderlens.memory import gigabytes, require_memory
from genderlens.storage import Array, Format

_FORMAT = Format("counts", 1)
_WIDEST_WINDOW = 10_000
_BYTES_PER_PAIR = 36
_FEW_PAIRS = 1 << 23
Sums = tuple[Array, Array]
"""Distinct keys in order, and the sum of each."""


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
        """Store the upper triangles one below the other, as a single CSR matrix with offsets of 64 bits."""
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
    """Return the symmetric matrix whose upper triangle has its rows at `offsets` in the stored arrays."""
    stored, size = slice(offsets[0], offsets[-1]), len(offsets) - 1
    parts = data[stored].astype(np.float32), indices[stored].astype(np.int32), (offsets - offsets[0]).astype(np.int32)
    upper = sparse.csr_array(parts, (size, size))
    upper.sort_indices()
    upper.data[_rows(upper) == upper.indices] /= 2
    return upper + upper.T


def require_pairs(counts: Counts, source: str | Path | None) -> Counts:
    """Return the counts, or refuse the corpus `source` if no two words of the vocabulary occur together."""
    if not any(matrix.nnz for matrix in counts.positive):
        message = "no two words of the vocabulary occur together. Give running text, not single words."
        raise InputError(message, file=source)
    return counts


def pair_keys(left: Array, right: Array, size: int) -> Array:
    """Return an integer key for each pair of rows below `size`, which is the same in either order."""
    return np.minimum(left, right).astype(np.int64) * size + np.maximum(left, right)


def sum_by_key(parts: Sequence[tuple[Array, Array]]) -> Sums:
    """Add up (keys, weights), which may be in any order."""
    keys, weights = (np.concatenate(column) for column in zip(*parts, strict=True))
    order = np.argsort(keys)
    return _sum_sorted(keys[order], weights[order])


def _sum_sorted(keys: Array, weights: Array) -> Sums:
    firsts = np.flatnonzero(np.concatenate(([True], keys[1:] != keys[:-1]))[: len(keys)])
    return keys[firsts], np.add.reduceat(weights, firsts)


def upper_triangle(sums: Sums, size: int) -> sparse.csr_array:
    """Return the (size, size) matrix that holds each sum at the pair whose `pair_keys` key it has."""
    keys, weights = sums
    starts = np.searchsorted(keys, np.arange(size + 1) * size)
    return sparse.csr_array((weights, (keys % size).astype(np.int32), starts.astype(np.int32)), (size, size))


def both_ways(forward: sparse.csr_array, *, window: int) -> sparse.csr_array:
    """Return n+ from pairs that were counted one way, in units of 1 / window."""
    data = (forward.data / window).astype(np.float32)
    scaled = sparse.csr_array((data, forward.indices, forward.indptr), forward.shape)
    return scaled + scaled.T


def require_window(window: int, *, block: int) -> None:
    """Refuse a window that no running text could be counted with, in blocks of so many words."""
    if window > _WIDEST_WINDOW:
        size = gigabytes(_BYTES_PER_PAIR * block * window)
        raise InputError(
            f"bias.counts.window cannot be {window}: counting would need up to {size} of memory, and {window:,} "
            f"passes over the text. Lower it: 2 to 10 is usual, and {_WIDEST_WINDOW:,} is the most."
        )


def _require_memory(rows: Array, window: int) -> None:
    """Refuse a block with more pairs than memory holds. Its first `window` rows are those of the block before."""
    if len(rows) * window > _FEW_PAIRS:
        before = np.concatenate(([0], np.cumsum(rows >= 0)))
        pairs = int((before[window:-1] - before[: -window - 1])[rows[window:] >= 0].sum())
        require_memory(_BYTES_PER_PAIR * pairs, f"Counting with a window of {window:,}", "bias.counts.window")


def count_blocks(blocks: Iterable[Array], *, size: int, window: int) -> sparse.csr_array:
    """Return the (size, size) n+ of a stream of rows that comes in blocks. A negative row is no word."""
    forward = sparse.csr_array((size, size), dtype=np.int64)
    rows = np.full(window, -1, np.int32)
    bits = window.bit_length()
    kind = np.int32 if (size + 1) ** 2 << bits < 2**31 else np.int64  # the smaller takes half the time
    for block in blocks:
        rows = np.concatenate((rows[-window:], block))
        _require_memory(rows, window)
        right, packed = rows[window:], []
        for between in range(window):
            left = rows[window - 1 - between : -1 - between]
            keys = np.minimum(left, right, dtype=kind) * size + np.maximum(left, right)  # negative if one is no word
            # With the weight in the key's low bits, a plain sort does the work of a far slower argsort.
            packed.append(keys[keys >= 0] << bits | window - between)
        pairs = np.concatenate(packed)
        pairs.sort()
        forward += upper_triangle(_sum_sorted(pairs >> bits, pairs & (1 << bits) - 1), size)
    return both_ways(forward, window=window)


def isolated_words(counts: Counts) -> set[str]:
    """Return the words that never stand beside another word of the vocabulary."""
    others = sum(np.diff(matrix.indptr) - (matrix.diagonal() != 0) for matrix in counts.positive)
    return {counts.words[row] for row in np.flatnonzero(np.equal(others, 0))}
