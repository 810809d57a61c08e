"""Compiled sums over the cells of one period's likelihood (Li, Bamler & Mandt, Eq. 1).

With s = x_i'y_j, a cell is worth n+ log sigmoid(s) + n- log sigmoid(-s). By x_i, its gradient is
(n+ sigmoid(-s) - n- sigmoid(s)) y_j, and its curvature, minus the Hessian's diagonal, is
(n+ + n-) sigmoid(s) sigmoid(-s) y_j^2. All is float32.

A chunk of rows and its sample of columns make a dense block, whose scores serve n- and n+ alike. Most non-zeros of n+
lie there, as the sample favours frequent words, and only the others are listed and visited one by one. n+ is symmetric,
so U and V share that division.
"""

import math
import threading

import numpy as np

from genderlens.diachronic.inference.kernels.tiles import (
    CURVATURE,
    GRADIENT,
    TILE,
    VALUE,
    Blocks,
    inlined,
    sum_dense,
    sum_sparse,
)
from genderlens.jit import compiled
from genderlens.simd import LANES, aligned_zeros, load, repeat, store, times
from genderlens.storage import Array

__all__ = ["CHUNK", "CURVATURE", "GRADIENT", "VALUE", "Blocks", "Scratch", "sum_chunks", "sum_sides"]

CHUNK = 64
"""Rows that share one sample of columns."""

_GROUPS = CHUNK // LANES
_U = np.uint64  # an index that has no sign needs no test for one


class Scratch(threading.local):
    """This is the memory in which the sums over so many words are made. Each thread that uses it has its own."""

    def __init__(self, size: int, dimensions: int, *, longest: int) -> None:
        """No chunk's sample may be longer than `longest`."""
        self.blocks = (0,) * math.ceil(dimensions / LANES)
        width, most = len(self.blocks) * LANES, CHUNK * (size + 2 * LANES)
        self.vectors = aligned_zeros(2, size, width)
        listed = np.zeros(most, np.uint32), np.zeros(most, np.float32), np.zeros(CHUNK + 1, np.int64)
        self.split = np.zeros(size, np.uint32), aligned_zeros(_GROUPS, (1 + longest) * LANES), *listed
        of_chunk = aligned_zeros(CHUNK), *(aligned_zeros(_GROUPS, parts * width * LANES) for parts in (1, 2))
        self.tiles = *of_chunk, *map(aligned_zeros, (2 * TILE * width, 2 * TILE * LANES, 2 * width))


def sum_chunks(
    positive: tuple[Array, Array, Array],
    rows: tuple[Array, Array],
    columns: tuple[Array, Array, Array],
    chunks: Array,
    x: Array,
    y: Array,
    results: tuple[Array, Array, Array],
    wanted: int,
    blocks: Blocks,
) -> None:
    """Do what `sum_sides` does for one side, with the vectors `x` of the rows and `y` of the columns."""
    (words, a), (starts, sample, b), (values, gradient, curvature) = rows, columns, results
    found = values, gradient[None], curvature[None]
    sum_sides(positive, (words, a[None]), (starts, sample, b[None]), chunks, np.stack([x, y]), found, wanted)


def sum_sides(
    positive: tuple[Array, Array, Array],
    rows: tuple[Array, Array],
    columns: tuple[Array, Array, Array],
    chunks: Array,
    vectors: Array,
    results: tuple[Array, Array, Array],
    wanted: int,
    scratch: Scratch | None = None,
) -> None:
    """Sum the cells of some chunks of rows, for the first or both sides of the (2, words, dimensions) `vectors`.

    `positive` is n+ as CSR, with no cell twice. `rows` is the words in use with each side's factors of n-, and
    `columns` is where each chunk's sample starts, its words and each side's factors. `results` takes each chunk's
    value, or each side's gradient and curvature.
    """
    _, size, dimensions = vectors.shape
    scratch = scratch or Scratch(size, dimensions, longest=int(np.diff(columns[0]).max(initial=0)))
    scratch.vectors[..., :dimensions] = vectors
    buffers = scratch.vectors.reshape(2, -1), scratch.split, scratch.tiles
    _sum_sides(positive, rows, columns, chunks, *buffers, results, wanted, scratch.blocks)


@inlined
def _split(
    positive: tuple[Array, Array, Array], words: Array, sample: Array, split: tuple[Array, ...], width: int
) -> None:
    """Divide the n+ of these rows between the dense block of this `sample` of columns, and the lists.

    `split` is each column's slot in the block, which is 0 between calls; the (groups, 1 + sample, LANES) block; and the
    lists' places of vectors, their counts, and where each row's list ends. Zeros pad each list to a multiple of LANES.
    """
    (indptr, indices, data), (slots, block, places, counts, ends) = positive, split
    for n in range(len(sample)):
        slots[sample[n]] = (1 + n) * LANES
    listed = 0
    for r in range(len(words)):
        dense, start, end = block[r // LANES, r % LANES :], indptr[words[r]], indptr[words[r] + 1]
        for n in range(1 + len(sample) if r % LANES == 0 else 0):
            store(dense, n * LANES, repeat(0))
        # Every count is written to both, which costs less than a branch that cannot be foreseen.
        first, whole = listed, end - (end - start) % 4
        for n in range(start, whole, 4):
            a, b = slots[np.uint32(indices[_U(n)])], slots[np.uint32(indices[_U(n + 1)])]
            c, d = slots[np.uint32(indices[_U(n + 2)])], slots[np.uint32(indices[_U(n + 3)])]
            dense[a], dense[b], dense[c], dense[d] = data[_U(n)], data[_U(n + 1)], data[_U(n + 2)], data[_U(n + 3)]
            for offset, slot in enumerate((a, b, c, d)):
                places[_U(listed)] = n + offset - start
                listed += slot == 0
        for n in range(whole, end):
            dense[slots[indices[n]]], places[listed] = data[n], n - start
            listed += slots[indices[n]] == 0
        for n in range(first, listed):
            at = _U(start + places[_U(n)])
            places[_U(n)], counts[_U(n)] = indices[at] * width, data[at]
        store(counts, listed, repeat(0))
        store(places, listed, repeat(0))
        ends[r + 1] = listed
        listed = (listed + LANES - 1) // LANES * LANES
    for n in range(len(sample)):
        slots[sample[n]] = 0


@compiled(nogil=True, fastmath=True, error_model="numpy", _nrt=False)
def _sum_sides(
    positive: tuple[Array, Array, Array],
    rows: tuple[Array, Array],
    columns: tuple[Array, Array, Array],
    chunks: Array,
    vectors: Array,
    split: tuple[Array, ...],
    tiles: tuple[Array, ...],
    results: tuple[Array, Array, Array],
    wanted: int,
    blocks: Blocks,
) -> None:
    (starts, sample, b), (values, gradient, curvature), (_, block, places, counts, ends) = columns, results, split
    a, lanes, sums, tile, work, out = tiles
    width, sides = len(blocks) * LANES, len(b)
    for chunk in chunks:
        first, last, words = starts[chunk], starts[chunk + 1], rows[0][chunk * CHUNK : (chunk + 1) * CHUNK]
        _split(positive, words, sample[first:last], split, width)
        for turn in range(sides):
            side = (turn + chunk) % sides  # the vectors of the last chunk's last side are still in the cache
            x, y, value = vectors[side], vectors[1 - side], 0.0
            for r in range(CHUNK):
                a[r] = rows[1][side, chunk * CHUNK + r] if r < len(words) else 0
            for r in range(len(words)):
                own, group, lane, end = words[r] * width, _U(r // LANES), r % LANES, (ends[r + 1] + 3) // 4 * 4
                for k in range(0, wanted * width, LANES):
                    store(out, k, repeat(0))
                for n in range((ends[r] + LANES - 1) // LANES * LANES, end, TILE):
                    value += sum_sparse(places, counts, (n, min(n + TILE, end)), own, x, y, work, out, wanted, blocks)
                for k in range(width):
                    lanes[group, _U(k * LANES + lane)] = x[_U(own + k)]
                for k in range(wanted * width):
                    sums[group, _U(k * LANES + lane)] = out[k]
            for start in range(first, last, TILE):
                factors = b[side, start : min(start + TILE, last)]
                for n in range(len(factors)):
                    for k in range(0, width, LANES):
                        vector = load(y, sample[_U(start + n)] * width + k)
                        store(tile, n * width + k, vector)
                        if wanted == CURVATURE:
                            store(tile, (TILE + n) * width + k, times(vector, vector))
                for g in range((len(words) + LANES - 1) // LANES):
                    dense = block[g, (1 + start - first) * LANES :]
                    value += sum_dense(dense, a[g * LANES :], factors, lanes[g], tile, work, sums[g], wanted, blocks)
            if wanted == VALUE:
                values[chunk] = value
            for part in range(wanted):
                for r in range(len(words)):
                    target, source = (curvature if part else gradient)[side, words[r]], sums[r // LANES]
                    for k in range(len(target)):
                        target[k] = source[_U((part * width + k) * LANES + r % LANES)]
