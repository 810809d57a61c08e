"""Cosines of a word's draws from the posterior, in compiled code, as the explorer needs them for every word."""

import numpy as np

from genderlens.diachronic.inference.kernels.normals import standard_normal
from genderlens.diachronic.model import DynamicModel
from genderlens.jit import compiled
from genderlens.storage import Array


def drawn_cosines(model: DynamicModel, row: int, directions: Array, generator: np.random.Generator) -> Array:
    """Return a word's (1 + draws, periods) cosines with the (1 + draws, dimensions) unit `directions`.

    The first are those of its mean, and the others those of the vectors that `DynamicModel.draw` would give.
    """
    mean, nu, omega = (
        np.ascontiguousarray(each[:, row], np.float32) for each in (model.vectors, model.nu, model.omega)
    )
    noise, cosines = (
        standard_normal(generator, (len(directions) - 1, *mean.shape)),
        np.empty((len(directions), len(mean))),
    )
    cosines[0] = mean @ directions[0] / np.sqrt(np.vecdot(mean, mean))
    _solve(noise, 1 / nu, omega, mean, directions[1:], cosines[1:])
    return cosines


@compiled(nogil=True, fastmath=True, error_model="numpy", _nrt=False)
def _solve(noise: Array, inverse: Array, omega: Array, mean: Array, directions: Array, cosines: Array) -> None:
    """Overwrite the (draws, periods, dimensions) `noise` with B^-1 times it, and fill the `cosines` of the draws."""
    draws, periods, dimensions = noise.shape
    for draw in range(draws):
        x, direction = noise[draw], directions[draw]
        for k in range(dimensions):
            x[periods - 1, k] *= inverse[periods - 1, k]
        for t in range(periods - 2, -1, -1):
            here, later, link, over = x[t], x[t + 1], omega[t], inverse[t]
            for k in range(dimensions):
                here[k] = (here[k] - link[k] * later[k]) * over[k]
        for t in range(periods):
            along = square = np.float32(0)
            for k in range(dimensions):
                value = mean[t, k] + x[t, k]
                along += value * direction[k]
                square += value * value
            cosines[draw, t] = along / np.sqrt(square)
