"""Compiled sums over as many cells of the likelihood as the processor's fastest cache holds. See `cells`.

Arrays are float32 and flat, and each function is given the places in them where it is to work. `work` is
(2, `TILE`, LANES), for the cells' first and second derivatives.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numba import njit

from genderlens.diachronic.inference.kernels.logistic import add_loss, derivatives
from genderlens.simd import LANES, add_product, load, repeat, store, store_sums, times
from genderlens.storage import Array, Json

TILE = 64
"""The most columns that are summed at once."""
VALUE, GRADIENT, CURVATURE = range(3)
"""What to compute. The curvature comes with the gradient."""

Blocks = tuple[int, ...]
"""One item for each LANES dimensions. A tuple's length is known when compiling, so loops over it are unrolled."""

_Function = TypeVar("_Function", bound=Callable[..., Any])
_OPTIONS: Json = {"forceinline": True, "no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
_U = np.uint64  # an index that has no sign needs no test for one
_SECOND = TILE * LANES


def inlined(function: _Function) -> _Function:
    """Compile a helper that allocates nothing. It counts no references, which would take a tenth of the time.

    A helper that is not inlined exists in two versions that round differently, and a cached caller takes the other one.
    """
    return cast(_Function, njit(fastmath=True, error_model="numpy", **_OPTIONS)(function))


@inlined
def _multiply(
    left: Array, layout: tuple[int, int, int], right: Array, sizes: tuple[int, int], out: Array, at: tuple[int, int]
) -> None:
    """Add the product of `left` and `right` to `out`. Those two are LANES wide, and start `at` these places.

    `left` has these `sizes`, and its `layout` is its start and its two strides. Four rows at a time fill the registers,
    so its height is rounded up to a multiple of four. BLAS would spend much of its time on copying matrices this thin.
    """
    (height, length), (start, down, across) = sizes, layout
    for m in range(0, height, 4):
        to = at[1] + m * LANES
        a, b, c, d = load(out, to), load(out, to + LANES), load(out, to + 2 * LANES), load(out, to + 3 * LANES)
        for n in range(length):
            lanes, place = load(right, at[0] + n * LANES), start + m * down + n * across
            a = add_product(a, lanes, repeat(left[_U(place)]))
            b = add_product(b, lanes, repeat(left[_U(place + down)]))
            c = add_product(c, lanes, repeat(left[_U(place + 2 * down)]))
            d = add_product(d, lanes, repeat(left[_U(place + 3 * down)]))
        store(out, to, a)
        store(out, to + LANES, b)
        store(out, to + 2 * LANES, c)
        store(out, to + 3 * LANES, d)


@inlined
def _total(work: Array) -> float:
    total = 0.0
    for n in range(LANES):
        total += work[n]
    return total


@inlined
def sum_dense(
    positive: Array, a: Array, b: Array, x: Array, y: Array, work: Array, out: Array, wanted: int, blocks: Blocks
) -> float:
    """Sum over LANES rows, each in its lane, and at most `TILE` columns, with n-_ij = a_i b_j.

    `positive` is (columns, LANES), `x` is (width, LANES), and `y` is (2, `TILE`, width): the vectors and their squares.
    Return the value, or add the gradient and the curvature to `out`, which is (2, width, LANES).
    """
    width, length, factors, loss = len(blocks) * LANES, len(b), load(a, 0), repeat(0)
    for n in range(length):
        store(work, n * LANES, loss)
    _multiply(y, (0, width, 1), x, (length, width), work, (0, 0))
    if wanted == VALUE:
        for n in range(length):
            loss = add_loss(loss, load(work, n * LANES), load(positive, n * LANES), times(factors, repeat(b[n])))
        store(work, 0, loss)
        return -_total(work)
    for n in range(length):
        first, second = derivatives(load(work, n * LANES), load(positive, n * LANES), times(factors, repeat(b[n])))
        store(work, n * LANES, first)
        if wanted == CURVATURE:
            store(work, _SECOND + n * LANES, second)
    for part in range(wanted):
        _multiply(
            y, (part * TILE * width, 1, width), work, (width, length), out, (part * _SECOND, part * width * LANES)
        )
    return 0.0


@inlined
def sum_sparse(
    places: Array,
    counts: Array,
    span: tuple[int, int],
    own: int,
    vectors: Array,
    y: Array,
    work: Array,
    out: Array,
    wanted: int,
    blocks: Blocks,
) -> float:
    """Sum over a `span` of at most `TILE` non-zeros of n+, whose number is a multiple of four.

    The row's vector starts at `own` in `vectors`, and those of the columns at their `places` in `y`. Return the value,
    or add the gradient and the curvature to `out`, which is (2, width).
    """
    width, start, length, none = len(blocks) * LANES, span[0], span[1] - span[0], repeat(0)
    store(work, length // LANES * LANES, none)
    # Four columns at a time share each load of the row's vector and each store of the result.
    for n in range(0, length, 4):
        at = start + n
        a, b, c, d = places[_U(at)], places[_U(at + 1)], places[_U(at + 2)], places[_U(at + 3)]
        sa = sb = sc = sd = none
        for k in range(0, width, LANES):
            part = load(vectors, own + k)
            sa, sb = add_product(sa, part, load(y, a + k)), add_product(sb, part, load(y, b + k))
            sc, sd = add_product(sc, part, load(y, c + k)), add_product(sd, part, load(y, d + k))
        store_sums(work, n, sa, sb, sc, sd)
    if wanted == VALUE:
        loss = none
        for n in range(0, length, LANES):
            loss = add_loss(loss, load(work, n), load(counts, start + n), none)
        store(work, 0, loss)
        return -_total(work)
    for n in range(0, length, LANES):
        first, second = derivatives(load(work, n), load(counts, start + n), none)
        store(work, n, first)
        store(work, _SECOND + n, second)
    for n in range(0, length, 4):
        at = start + n
        a, b, c, d = places[_U(at)], places[_U(at + 1)], places[_U(at + 2)], places[_U(at + 3)]
        sa, sb, sc, sd = repeat(work[n]), repeat(work[n + 1]), repeat(work[n + 2]), repeat(work[n + 3])
        for k in range(0, width, LANES):
            part = add_product(add_product(load(out, k), sa, load(y, a + k)), sb, load(y, b + k))
            store(out, k, add_product(add_product(part, sc, load(y, c + k)), sd, load(y, d + k)))
    for n in range(0, length if wanted == CURVATURE else 0, 2):
        a, b = places[_U(start + n)], places[_U(start + n + 1)]
        sa, sb = repeat(work[_SECOND + n]), repeat(work[_SECOND + n + 1])
        for k in range(0, width, LANES):
            sc, sd = load(y, a + k), load(y, b + k)
            part = add_product(load(out, width + k), sa, times(sc, sc))
            store(out, width + k, add_product(part, sb, times(sd, sd)))
    return 0.0
