"""Pair counts as sorted keys with whole weights, whose sums are exact, and the matrices that they become."""

from collections.abc import Iterable, Sequence

import numpy as np
from scipy import sparse

from genderlens.storage import Array

Sums = tuple[Array, Array]
"""Distinct keys in order, and the sum of each."""


def pair_keys(left: Array, right: Array, size: int) -> Array:
    """The same key for a pair in either order."""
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
    keys, weights = sums
    starts = np.searchsorted(keys, np.arange(size + 1) * size)
    return sparse.csr_array((weights, (keys % size).astype(np.int32), starts.astype(np.int32)), (size, size))


def both_ways(forward: sparse.csr_array, *, window: int) -> sparse.csr_array:
    """n+ from pairs counted one way, in units of 1 / window."""
    data = (forward.data / window).astype(np.float32)
    scaled = sparse.csr_array((data, forward.indices, forward.indptr), forward.shape)
    return scaled + scaled.T


def count_blocks(blocks: Iterable[Array], *, size: int, window: int) -> sparse.csr_array:
    """n+ of a stream of rows that comes in blocks. A negative row is no word."""
    forward = sparse.csr_array((size, size), dtype=np.int64)
    rows = np.full(window, -1, np.int32)
    bits = window.bit_length()
    for block in blocks:
        rows = np.concatenate((rows[-window:], block))
        right, packed = rows[window:], []
        for between in range(window):
            left = rows[window - 1 - between : -1 - between]
            both = (left >= 0) & (right >= 0)
            # With the weight in the key's low bits, a plain sort does the work of a far slower argsort.
            packed.append(pair_keys(left[both], right[both], size) << bits | window - between)
        pairs = np.concatenate(packed)
        pairs.sort()
        forward += upper_triangle(_sum_sorted(pairs >> bits, pairs & (1 << bits) - 1), size)
    return both_ways(forward, window=window)
