"""Gathers, scatters and column ranges of float32 matrices. They are compiled, as torch is slow at these sizes."""

import numpy as np

from genderlens.jit import compiled
from genderlens.simd import aligned
from genderlens.storage import Array

_PANEL = 16
"""Rows and columns are taken in multiples of this, as a BLAS has other kernels for fewer."""


@compiled()
def panel_places(mask: Array) -> Array:
    """Return, in order, the marked places and enough others to fill a panel; or all places, if that is most of them."""
    marked = 0
    for is_marked in mask:
        marked += is_marked
    size = (max(marked, 1) + _PANEL - 1) // _PANEL * _PANEL
    size = len(mask) if 3 * size > 2 * len(mask) else size
    places, found, spare = np.empty(size, np.intp), 0, size - marked
    for place in range(len(mask)):
        if mask[place] or spare:
            spare -= not mask[place]
            places[found] = place
            found += 1
    return places


@compiled()
def gather(matrix: Array, rows: Array, columns: Array) -> Array:
    """Return `matrix[rows][:, columns]`. It starts on a cache line, as a BLAS may round differently elsewhere."""
    part = aligned(len(rows), len(columns))
    for row in range(len(rows)):
        source, target = matrix[rows[row]], part[row]
        if len(columns) == len(source):
            for column in range(len(source)):
                target[column] = source[column]
        else:
            for column in range(len(columns)):
                target[column] = source[np.uintp(columns[column])]
    return part


@compiled()
def scatter(part: Array, rows: Array, columns: Array, height: int, background: Array) -> Array:
    """Return `height` copies of the row `background`, with `part` at these rows and columns."""
    whole = aligned(height, len(background))
    for row in range(height):
        target = whole[row]
        for column in range(len(background)):
            target[column] = background[column]
    for row in range(len(rows)):
        source, target = part[row], whole[rows[row]]
        for column in range(len(columns)):
            target[np.uintp(columns[column])] = source[column]
    return whole


@compiled()
def column_ranges(matrix: Array) -> tuple[Array, Array, Array]:
    """Return each column's least and greatest entry, and whether it is not all zero. A NaN is kept."""
    height, width = matrix.shape
    low, high, nonzero = np.empty(width, np.float32), np.empty(width, np.float32), np.empty(width, np.bool_)
    for column in range(width):
        low[column], high[column] = np.inf, -np.inf
    for row in range(height):
        for column in range(width):
            low[column] = np.minimum(low[column], matrix[row, column])
            high[column] = np.maximum(high[column], matrix[row, column])
    for column in range(width):
        nonzero[column] = (low[column] != 0) | (high[column] != 0)
    return low, high, nonzero
