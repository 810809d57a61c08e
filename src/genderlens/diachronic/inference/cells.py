"""Compiled sums over the cells of one period's likelihood (Li, Bamler & Mandt, Eq. 1).

With s = x_i'y_j, a cell is worth n+ log sigmoid(s) + n- log sigmoid(-s). By x_i, its gradient is
(n+ sigmoid(-s) - n- sigmoid(s)) y_j, and its curvature, minus the Hessian's diagonal, is
(n+ + n-) sigmoid(s) sigmoid(-s) y_j^2. All is float32, and written so that the compiler can vectorise it.
"""

import numpy as np
from numba import njit

from genderlens.jit import compiled
from genderlens.simd import LANES, add_product, aligned, load, repeat, store, store_sums, times
from genderlens.storage import Array

CHUNK = 64
"""Rows that share one sample of columns."""
VALUE, GRADIENT, CURVATURE = range(3)
"""What to compute. The curvature comes with the gradient."""

Blocks = tuple[int, ...]
"""One item for each LANES dimensions. A tuple's length is known when compiling, so loops over it are unrolled."""

_TILE = 256  # columns whose vectors and scores fit the processor's cache together
_RUN = 64  # and non-zeros whose vectors fit its fastest one
_F = np.float32
_compiled = compiled(nogil=True, fastmath=True, error_model="numpy")
# A helper that is not inlined exists in two versions that round differently, and a cached caller takes the other one.
_inlined = njit(forceinline=True, fastmath=True, error_model="numpy")


@njit(inline="always")
def _decay(s: _F) -> _F:
    """Return exp(-|s|) to six digits, as a Taylor series squared five times. The library's exp is not vectorised."""
    x = min(abs(s), _F(20)) * _F(-1 / 32)
    e = _F(1 / 24) + x * (_F(1 / 120) + x * (_F(1 / 720) + x * _F(1 / 5040)))
    e = _F(1) + x * (_F(1) + x * (_F(1 / 2) + x * (_F(1 / 6) + x * e)))
    e *= e
    e *= e
    e *= e
    e *= e
    return e * e


@njit(inline="always")
def _sigmoid(s: _F) -> _F:
    e = _decay(s)
    return (_F(1) if s > 0 else e) / (_F(1) + e)


@njit(inline="always")
def _softplus(s: _F) -> _F:
    """Return -log sigmoid(-s), with log(1 + e) = 2 artanh(e / (2 + e)) as a series."""
    e = _decay(s)
    z = e / (_F(2) + e)
    q = z * z
    series = _F(2) + q * (_F(2 / 3) + q * (_F(2 / 5) + q * (_F(2 / 7) + q * (_F(2 / 9) + q * _F(2 / 11)))))
    return max(s, _F(0)) + z * series


@_inlined
def _positive(
    positive: tuple[Array, Array, Array], rows: Array, x: Array, y: Array, out: Array, wanted: int, blocks: Blocks
) -> float:
    """Sum exactly over the non-zeros of n+ in `rows`. `out` is (2, rows, width): gradient and curvature."""
    indptr, indices, data = positive
    places, counts = np.zeros(_RUN, np.intp), np.zeros(_RUN, _F)
    scores, first, second = np.zeros(_RUN, _F), np.zeros(_RUN, _F), np.zeros(_RUN, _F)
    width, value = len(blocks) * LANES, 0.0
    for r in range(len(rows)):
        own, end = r * width, indptr[rows[r] + 1]
        for start in range(indptr[rows[r]], end, _RUN):
            filled = min(_RUN, end - start)
            counts[:] = 0
            for n in range(filled):
                places[n], counts[n] = width * indices[np.uint64(start + n)], data[np.uint64(start + n)]
            # Four columns at a time share each load of x and each store of the result.
            for n in range(0, filled, 4):
                a, b, c, d = places[n], places[n + 1], places[n + 2], places[n + 3]
                sa = sb = sc = sd = repeat(0)
                for k in range(0, width, LANES):
                    part = load(x, own + k)
                    sa, sb = add_product(sa, part, load(y, a + k)), add_product(sb, part, load(y, b + k))
                    sc, sd = add_product(sc, part, load(y, c + k)), add_product(sd, part, load(y, d + k))
                store_sums(scores, n, sa, sb, sc, sd)
            if wanted == VALUE:
                total = _F(0)
                for n in range(_RUN):
                    total += counts[n] * _softplus(-scores[n])
                value -= float(total)
                continue
            for n in range(_RUN):
                p = _sigmoid(-scores[n])
                first[n], second[n] = counts[n] * p, counts[n] * p * (_F(1) - p)
            for n in range(0, filled, 4):
                a, b, c, d = places[n], places[n + 1], places[n + 2], places[n + 3]
                sa, sb, sc, sd = repeat(first[n]), repeat(first[n + 1]), repeat(first[n + 2]), repeat(first[n + 3])
                for k in range(0, width, LANES):
                    part = add_product(add_product(load(out, own + k), sa, load(y, a + k)), sb, load(y, b + k))
                    store(out, own + k, add_product(add_product(part, sc, load(y, c + k)), sd, load(y, d + k)))
            for n in range(0, filled if wanted == CURVATURE else 0, 2):
                sa, sb = repeat(second[n]), repeat(second[n + 1])
                for k in range(0, width, LANES):
                    at, sc, sd = x.size + own + k, load(y, places[n] + k), load(y, places[n + 1] + k)
                    store(out, at, add_product(add_product(load(out, at), sa, times(sc, sc)), sb, times(sd, sd)))
    return value


@_inlined
def _gather(source: Array, rows: Array, width: int) -> Array:
    """Return those rows, padded with zeros to `width`."""
    gathered = aligned(len(rows), width)
    whole = source.shape[1] // LANES * LANES
    for r in range(len(rows)):
        for k in range(0, whole, LANES):
            store(gathered, r * width + k, load(source, rows[r] * source.shape[1] + k))
        for k in range(whole, source.shape[1]):
            gathered[r, k] = source[rows[r], k]
    return gathered


@_inlined
def _negative(x: Array, a: Array, y: Array, b: Array, out: Array, wanted: int) -> float:
    """Sum over a dense block with n-_ij = a_i b_j. Return the value, or add the derivatives to `out`."""
    scores = x @ y.T
    height, length = scores.shape
    if wanted == VALUE:
        value = 0.0
        for r in range(height):
            total = _F(0)
            for n in range(length):
                total += b[n] * _softplus(scores[r, n])
            value -= a[r] * np.float64(total)
        return value
    if wanted == CURVATURE:
        second = np.empty_like(scores)
        for r in range(height):
            for n in range(length):
                p = _sigmoid(scores[r, n])
                scores[r, n] = -a[r] * b[n] * p
                second[r, n] = a[r] * b[n] * p * (_F(1) - p)
        _add(out[1], second @ (y * y))
    else:
        for r in range(height):
            for n in range(length):
                scores[r, n] = -a[r] * b[n] * _sigmoid(scores[r, n])
    _add(out[0], scores @ y)
    return 0.0


@_inlined
def _add(target: Array, source: Array) -> None:
    for r in range(target.shape[0]):
        for k in range(target.shape[1]):
            target[r, k] += source[r, k]


@_compiled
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
    """Sum the cells of some chunks of rows, for the vectors `x` of the rows and `y` of the columns.

    `positive` is n+ as CSR. `rows` is the words in use with their factors of n-, and `columns` is where each chunk's
    sample starts, its words and their factors. `results` takes each chunk's value, or the gradient and the curvature.
    """
    starts, sample, b = columns
    values, gradient, curvature = results
    width = len(blocks) * LANES
    y = _gather(y, np.arange(len(y), dtype=np.int32), width)
    for chunk in chunks:
        words, a = rows[0][chunk * CHUNK : (chunk + 1) * CHUNK], rows[1][chunk * CHUNK : (chunk + 1) * CHUNK]
        own = _gather(x, words, width)
        out = aligned(2 * len(words), width).reshape(2, len(words), width)
        value = _positive(positive, words, own, y, out, wanted, blocks)
        for start in range(starts[chunk], starts[chunk + 1], _TILE):
            end = min(start + _TILE, starts[chunk + 1])
            value += _negative(own, a, _gather(y, sample[start:end], width), b[start:end], out, wanted)
        if wanted == VALUE:
            values[chunk] = value
        for part in range(wanted):
            target = curvature if part else gradient
            for r in range(len(words)):
                word = np.uint32(words[r])
                for k in range(x.shape[1]):
                    target[word, k] = out[part, r, k]
