"""The spread of words' cosines over draws from the posterior, in compiled code, as the explorer needs it for all words.

One call takes many words without the interpreter's lock, so that figures can be drawn meanwhile.
"""

import math
from collections.abc import Sequence

import numpy as np

from genderlens.diachronic.inference.kernels.normals import fill_normal, new_streams
from genderlens.diachronic.model import DynamicModel
from genderlens.jit import compiled
from genderlens.storage import Array

_LARGEST = 1 - 1e-12


def fisher_moments(
    model: DynamicModel, rows: Sequence[int], directions: Array, generators: Sequence[np.random.Generator]
) -> Array:
    """Return the (2, periods, words) Fisher's z of each mean's cosine, and the standard deviation of its draws' z.

    The unit `directions` are (1 + draws, dimensions): the mean's, then each draw's. A word's draws are those that
    `DynamicModel.draw` would give with its own of the unused `generators`.
    """
    mean, nu, omega = (
        np.ascontiguousarray(each[:, rows].swapaxes(0, 1), np.float32)
        for each in (model.vectors, model.nu, model.omega)
    )
    deviations = np.zeros((len(directions), *mean.shape[1:]), np.float32)
    moments = np.zeros((len(rows), 2, len(model.years)))
    _moments((mean, 1 / nu, omega), directions, new_streams(generators), deviations, deviations[1:].ravel(), moments)
    return moments.transpose(1, 2, 0)


@compiled(nogil=True, fastmath=True, error_model="numpy")
def _moments(
    posterior: tuple[Array, ...], directions: Array, streams: tuple[Array, ...], x: Array, noise: Array, out: Array
) -> None:
    """`x` is room for a word's (1 + draws, periods, dimensions) deviations: zeros for the mean, and then `noise`."""
    (means, inverses, omegas), (states, words, taken) = posterior, streams
    count, periods, dimensions = x.shape
    z = np.empty((periods, count))
    for word in range(len(means)):
        mean, inverse, omega = means[word], inverses[word], omegas[word]
        fill_normal((states[word], words, taken[word]), noise)
        for draw in range(count):
            own, direction = x[draw], directions[draw]
            for k in range(dimensions):
                own[periods - 1, k] *= inverse[periods - 1, k]
            for t in range(periods - 2, -1, -1):
                here, later, link, over = own[t], own[t + 1], omega[t], inverse[t]
                for k in range(dimensions):
                    here[k] = (here[k] - link[k] * later[k]) * over[k]
            for t in range(periods):
                along = square = np.float32(0)
                for k in range(dimensions):
                    value = mean[t, k] + own[t, k]
                    along += value * direction[k]
                    square += value * value
                z[t, draw] = along / np.sqrt(square)
        for t in range(periods):
            for draw in range(count):
                cosine = min(max(z[t, draw], -_LARGEST), _LARGEST)
                z[t, draw] = math.log((1 + cosine) / (1 - cosine)) / 2  # atanh takes three times as long
            out[word, 0, t], out[word, 1, t] = z[t, 0], z[t, 1:].std()
