"""The nearest neighbours of many words at once."""

import numpy as np

from genderlens.storage import Array

_COSINES_AT_ONCE = 1 << 22


def nearest_rows(units: Array, rows: Array, pool: Array, count: int) -> list[list[int]]:
    """Return for each of `rows` its `count` nearest in `pool`, among (words, dimensions) unit vectors, nearest first.

    No row is its own neighbour, and a list is shorter if the pool has too few others.
    """
    found, candidates = [], -units[pool].T
    for block in np.array_split(rows, 1 + len(rows) * len(pool) // _COSINES_AT_ONCE):
        distances = units[block] @ candidates
        distances[block[:, None] == pool] = np.inf
        if count < len(pool):
            best = np.argpartition(distances, count, axis=1)[:, :count]
        else:
            best = np.broadcast_to(np.arange(len(pool)), distances.shape)
        nearest = np.take_along_axis(distances, best, axis=1)
        ranked = pool[np.take_along_axis(best, np.argsort(nearest, axis=1, kind="stable"), axis=1)]
        found += [own[:size] for own, size in zip(ranked.tolist(), np.isfinite(nearest).sum(axis=1), strict=True)]
    return found
