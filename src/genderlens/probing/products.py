"""Matrix products that leave out zeros and unwanted columns, and still round as the whole product does.

At the paper's learning rate training is chaotic, so one rounding that differs would change which network is selected.
A BLAS adds each entry's terms in order, a block at a time, and that order depends on the shapes alone. So each smaller
shape is first tried on random numbers, and where it does not give the very same bits the whole product is computed.
"""

from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from genderlens.storage import Array

_PANEL = 16
"""Rows and columns are taken in multiples of this, as a BLAS has other kernels for fewer."""
_USUAL_BLOCKS = (128, 192, 256, 384, 512)


class _Shape(NamedTuple):
    rows: int
    terms: int
    columns: int
    left_by_rows: bool
    right_by_rows: bool
    biased: bool


class Part(NamedTuple):
    values: Tensor
    rows: Tensor | None = None
    columns: Tensor | None = None
    """Both are the places of `values` in the whole product, or None for all."""

    def whole(self, rows: int, columns: int) -> Tensor:
        """Return the (rows, columns) matrix that is zero outside this part."""
        values = self.values
        if self.columns is not None:
            values = torch.zeros(values.shape[0], columns).scatter_(1, self.columns.expand_as(values), values)
        return values if self.rows is None else torch.zeros(rows, columns).index_copy_(0, self.rows, values)


def partial_product(
    left: Tensor,
    right: Tensor,
    bias: Tensor | None = None,
    *,
    rows: Array | None = None,
    terms: Array | None = None,
    columns: Array | None = None,
) -> Part:
    """Return a part of `bias + left @ right` that has at least the `rows` and `columns` that these masks mark.

    Every term of the sums that the mask `terms` leaves out must be zero.
    """
    own_rows, own_columns = _places(rows), _places(columns)
    own_terms = None if terms is None or 2 * np.count_nonzero(terms) > len(terms) else terms.nonzero()[0]
    if own_rows is not None or own_columns is not None or own_terms is not None:
        shape = _Shape(left.shape[0], *right.shape, left.is_contiguous(), right.is_contiguous(), bias is not None)
        sizes = [None if places is None else len(places) for places in (own_rows, own_columns)]
        if own_terms is not None and (block := _block_size(shape, *sizes)):
            return Part(_multiply(left, right, bias, own_rows, own_columns, own_terms, block), own_rows, own_columns)
        if _rounds_alike(shape, *sizes):
            return Part(_multiply(left, right, bias, own_rows, own_columns), own_rows, own_columns)
    return Part(_multiply(left, right, bias))


def _places(mask: Array | None) -> Tensor | None:
    """Return the marked places and enough others to fill a panel, or None if that is most of them."""
    if mask is None:
        return None
    size = -(-max(np.count_nonzero(mask), 1) // _PANEL) * _PANEL
    return None if 3 * size > 2 * len(mask) else torch.from_numpy((~mask).argsort(kind="stable")[:size])


def _take(matrix: Tensor, axis: int, places: Tensor | None) -> Tensor:
    """Select rows or columns, and keep the order in memory, by which a BLAS chooses its kernel."""
    if places is None:
        return matrix
    return matrix.index_select(axis, places) if matrix.is_contiguous() else matrix.t().index_select(1 - axis, places).t()


def _multiply(
    left: Tensor,
    right: Tensor,
    bias: Tensor | None,
    rows: Tensor | None = None,
    columns: Tensor | None = None,
    terms: Array | None = None,
    block: int = 0,
) -> Tensor:
    left, right = _take(left, 0, rows), _take(right, 1, columns)
    total = None if bias is None else _take(bias, 0, columns)
    if terms is None:
        return left.mm(right) if total is None else total.addmm(left, right)
    ends = [*terms.searchsorted(range(block, right.shape[0], block)).tolist(), len(terms)]
    for start, stop in zip([0, *ends], ends, strict=False):
        if start < stop or total is None or total.ndim == 1:
            own = torch.from_numpy(terms[start:stop])
            total = _multiply(_take(left, 1, own), _take(right, 0, own), total)
    assert total is not None
    return total


@cache
def _block_size(shape: _Shape, rows: int | None, columns: int | None) -> int | None:
    """Return how many terms the BLAS adds up at a time, or None if no usual number gives its bits."""
    sizes = [-(-shape.terms // parts) for parts in (1, 2, 3, 4)] + [*_USUAL_BLOCKS]
    alike = (size for size in sizes if all(_rounds_alike(shape, rows, columns, size, share) for share in (0.02, 0.5)))
    return next(alike, None)


@cache
def _rounds_alike(shape: _Shape, rows: int | None, columns: int | None, block: int = 0, share: float = 1) -> bool:
    left, right, bias, terms, whole = _example(shape, share)
    own_rows, own_columns = (
        None if size is None else torch.arange(of - 1, of - 1 - size, -1)
        for size, of in ((rows, shape.rows), (columns, shape.columns))
    )
    part = _multiply(left, right, bias, own_rows, own_columns, terms if block else None, block)
    return torch.equal(part, _take(_take(whole, 0, own_rows), 1, own_columns))


@lru_cache(maxsize=32)
def _example(shape: _Shape, share: float) -> tuple[Tensor, Tensor, Tensor | None, Array, Tensor]:
    """Return random factors and a bias, the terms that are not zero, and the whole product."""
    generator = torch.Generator().manual_seed(0)

    def matrix(height: int, width: int, by_rows: bool) -> Tensor:
        numbers = torch.randn(height * width, generator=generator)
        return numbers.view(height, width) if by_rows else numbers.view(width, height).t()

    left = matrix(shape.rows, shape.terms, shape.left_by_rows)
    right = matrix(shape.terms, shape.columns, shape.right_by_rows)
    bias = torch.randn(shape.columns, generator=generator) if shape.biased else None
    kept = torch.rand(shape.terms, generator=generator) < share
    left.mul_(kept)
    return left, right, bias, kept.numpy().nonzero()[0], _multiply(left, right, bias)
