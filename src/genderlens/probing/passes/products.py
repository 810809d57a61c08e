"""Matrix products by torch that leave out zeros and unwanted columns, and still round as the whole product does.

At the paper's learning rate training is chaotic, so one rounding that differs would change which network is selected.
A BLAS adds each entry's terms in order, a block at a time, and that order depends on the shapes alone. So each smaller
shape is first tried on random numbers, and where it does not give the very same bits the whole product is computed.
"""

from functools import cache, lru_cache
from typing import NamedTuple, cast

import numpy as np
import torch
from torch import Tensor, from_numpy

from genderlens.probing.passes.submatrices import gather, panel_places, scatter
from genderlens.storage import Array

_USUAL_BLOCKS = (128, 192, 256, 384, 512)
_TRIED_SHARES = (0.02, 0.5)

_Layout = tuple[int, int, int, bool, bool, bool]
"""A product's rows, terms and columns, whether each factor is stored by rows, and whether it has a bias."""


class Part(NamedTuple):
    values: Tensor
    rows: Array
    columns: Array
    """Both are the places of `values` in the whole product."""

    def whole(self, height: int, background: Array) -> Array:
        """Return all the product's rows, with the entries of the row `background` outside this part."""
        values = self.values.numpy()
        if values.shape == (height, len(background)):
            return values
        return scatter(values, self.rows, self.columns, height, background)


@cache
def all_places(count: int) -> Array:
    """Return `arange(count)`, which must not be changed."""
    return np.arange(count)


def partial_product(
    left: Array,
    right: Array,
    bias: Array | None = None,
    *,
    rows: Array | None = None,
    terms: Array | None = None,
    columns: Array | None = None,
) -> Part:
    """Return a part of the float32 `bias + left @ right` that has at least the `rows` and `columns` that masks mark.

    Every term of the sums that the mask `terms` leaves out must be zero.
    """
    (height, depth), width = left.shape, right.shape[1]
    own_rows = all_places(height) if rows is None else panel_places(rows)
    own_columns = all_places(width) if columns is None else panel_places(columns)
    own_terms = all_places(depth) if terms is None else terms.nonzero()[0]
    layout = height, depth, width, left.flags.c_contiguous, right.flags.c_contiguous, bias is not None
    block = _block_size(layout, len(own_rows), len(own_columns)) if 2 * len(own_terms) <= depth else None
    if not block:
        own_terms, block = all_places(depth), depth
        if not _rounds_alike(layout, len(own_rows), len(own_columns), depth, 1):
            own_rows, own_columns = all_places(height), all_places(width)
    return Part(_multiply(left, right, bias, own_rows, own_terms, own_columns, block), own_rows, own_columns)


def _take(matrix: Array, rows: Array, columns: Array) -> Tensor:
    """Select rows and columns, and keep the order in memory, by which a BLAS chooses its kernel."""
    if matrix.shape == (len(rows), len(columns)):
        return from_numpy(matrix)
    return from_numpy(gather(matrix, rows, columns) if matrix.flags.c_contiguous else gather(matrix.T, columns, rows).T)


def _multiply(
    left: Array, right: Array, bias: Array | None, rows: Array, terms: Array, columns: Array, block: int
) -> Tensor:
    total, start = None if bias is None else from_numpy(bias if len(bias) == len(columns) else bias[columns]), 0
    for end in range(block, len(right) + block, block):
        stop = len(terms) if end >= len(right) else int(terms.searchsorted(end))
        own, last = terms[start:stop], min(end, len(right)) - 1
        if len(own) == 1 and last > end - block:  # a BLAS may round a lone term otherwise, so a zero joins it
            own = min(own[0], last - 1) + all_places(2)
        factors = _take(left, rows, own), _take(right, own, columns)
        total, start = torch.mm(*factors) if total is None else torch.addmm(total, *factors), stop
    return cast(Tensor, total)


@cache
def _block_size(layout: _Layout, rows: int, columns: int) -> int | None:
    """Return how many terms the BLAS adds up at a time, or None if no usual number gives its bits."""
    sizes = [-(-layout[1] // parts) for parts in (1, 2, 3, 4)] + [*_USUAL_BLOCKS]
    alike = (size for size in sizes if all(_rounds_alike(layout, rows, columns, size, each) for each in _TRIED_SHARES))
    return next(alike, None)


@cache
def _rounds_alike(layout: _Layout, rows: int, columns: int, block: int, share: float) -> bool:
    """Try evenly spread rows and columns of a random product, of whose terms this share is not zero."""
    if (rows, block, columns, share) == (*layout[:3], 1):
        return True
    left, right, bias, terms, whole = _example(layout, share)
    own_rows, own_columns = (
        np.arange(1, size + 1) * of // size - 1 for size, of in ((rows, layout[0]), (columns, layout[2]))
    )
    part = _multiply(left, right, bias, own_rows, terms, own_columns, block)
    return np.array_equal(part.numpy(), gather(whole.numpy(), own_rows, own_columns))


@lru_cache(maxsize=32)
def _example(layout: _Layout, share: float) -> tuple[Array, Array, Array | None, Array, Tensor]:
    """Return random factors and a bias, the terms that are not zero, and the whole product."""
    height, depth, width, left_by_rows, right_by_rows, is_biased = layout
    generator = torch.Generator().manual_seed(0)

    def matrix(rows: int, columns: int, by_rows: bool) -> Array:
        numbers = torch.rand(rows * columns, generator=generator).sub_(0.5).numpy()
        return numbers.reshape((rows, columns), order="C" if by_rows else "F")

    left, right = matrix(height, depth, left_by_rows), matrix(depth, width, right_by_rows)
    bias, kept = matrix(1, width, True)[0] if is_biased else None, matrix(1, depth, True)[0] < share - 0.5
    left *= kept
    whole = _multiply(left, right, bias, all_places(height), all_places(depth), all_places(width), depth)
    return left, right, bias, kept.nonzero()[0], whole
