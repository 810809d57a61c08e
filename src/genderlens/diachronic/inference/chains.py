"""Compiled passes over the Gaussian chains q = N(mean, (Pi + diag(curvature))^-1), one for each coordinate.

Arrays are (periods, coordinates) float32. A pass takes `BLOCK` chains at a time through all periods, so that it reads
memory once. The recurrences are those of `Problem.factor`, with the pivot nu^2.
"""

import numpy as np
from numba import njit

from genderlens.jit import compiled
from genderlens.storage import Array

BLOCK = 1024

_F = np.float32
_PERIODS_PER_LOGARITHM = 16  # so many ratios of pivots can be multiplied in float64 without overflow
_compiled = compiled(nogil=True, fastmath=True, error_model="numpy")
# A helper that is not inlined exists in two versions that round differently, and a cached caller takes the other one.
_inlined = njit(forceinline=True, fastmath=True, error_model="numpy")


@_inlined
def _invert_pivots(curvature: Array, start: int, end: int, coupling: Array, precision: _F, inverse: Array) -> None:
    carried = np.zeros(end - start, _F)
    for t in range(len(coupling)):
        link, h, out = coupling[t], curvature[t, start:end], inverse[t]
        for n in range(end - start):
            excess = precision + h[n] + carried[n]
            out[n] = _F(1) / (excess + link)
            carried[n] = link * excess * out[n]


@_compiled
def draw(
    mean: Array,
    curvature: Array,
    prior: tuple[Array, _F],
    noise: Array,
    offsets: Array,
    blocks: Array,
    out: Array,
    signs: tuple[int, int] = (1, 1),
) -> None:
    """Set `out` to mean + B^-1 noise, with the `signs` of the deviations of U and of V.

    Each block and period reads `noise` from its own place in `offsets`.
    """
    coupling, precision = prior
    inverse, sign = np.empty((len(coupling), BLOCK), _F), np.empty(BLOCK, _F)
    for block in blocks:
        start, end = block * BLOCK, min((block + 1) * BLOCK, mean.shape[1])
        _invert_pivots(curvature, start, end, coupling, precision, inverse)
        x = np.zeros(BLOCK, _F)
        sign[:] = signs[1]
        sign[: max(0, mean.shape[1] // 2 - start)] = signs[0]
        for t in range(len(coupling) - 1, -1, -1):
            link, over, white = coupling[t], inverse[t], noise[offsets[block, t] :]
            centre, target = mean[t, start:end], out[t, start:end]
            for n in range(end - start):
                x[n] = np.sqrt(over[n]) * white[n] + link * over[n] * x[n]
                target[n] = centre[n] + sign[n] * x[n]


@_compiled
def advance(
    state: tuple[Array, ...], found: tuple[Array, ...], prior: tuple[Array, _F], rule: tuple[_F, ...], blocks: Array
) -> None:
    """Take one step, in place, as `Engine.step` describes it.

    `state` is mean, velocity and curvature. `found` is the draw, and the likelihood's gradient and curvature there.
    """
    mean, velocity, curvature = state
    sample, gradient, fresh = found
    coupling, precision = prior
    rate, momentum, longest, blend = rule
    periods = len(coupling)
    inverse, forward = np.empty((periods, BLOCK), _F), np.zeros((periods + 1, BLOCK), _F)
    for block in blocks:
        start, end = block * BLOCK, min((block + 1) * BLOCK, mean.shape[1])
        for t in range(periods):
            before, here, after = mean[max(t - 1, 0), start:end], mean[t, start:end], mean[min(t + 1, periods - 1)]
            after, back, link = after[start:end], coupling[t - 1], coupling[t]
            x, g, h, z = sample[t, start:end], gradient[t, start:end], curvature[t, start:end], forward[t]
            for n in range(end - start):
                pull = back * (before[n] - here[n]) + link * (after[n] - here[n]) - precision * here[n]
                z[n] = g[n] + h[n] * (x[n] - here[n]) + pull
            if blend:
                new = fresh[t, start:end]
                for n in range(end - start):
                    h[n] += blend * (new[n] - h[n])
        _invert_pivots(curvature, start, end, coupling, precision, inverse)
        for t in range(1, periods):
            back, over, earlier, z = coupling[t - 1], inverse[t - 1], forward[t - 1], forward[t]
            for n in range(end - start):
                z[n] += back * over[n] * earlier[n]
        for t in range(periods - 1, -1, -1):
            link, over, later, z = coupling[t], inverse[t], forward[t + 1], forward[t]
            for n in range(end - start):
                z[n] = (z[n] + link * later[n]) * over[n]
            here, speed = mean[t, start:end], velocity[t, start:end]
            for n in range(end - start):
                speed[n] = momentum * speed[n] + rate * min(max(z[n], -longest), longest)
                here[n] += speed[n]


@_compiled
def divergence(
    mean: Array, curvature: Array, prior: tuple[Array, _F], variational: bool, blocks: Array, out: Array
) -> None:
    """Set `out` to each block's KL(q || prior).

    That is (mean' Pi mean - sum curvature variance + log |Pi + curvature| / |Pi|) / 2. Unless `variational`, only the
    first term counts.
    """
    coupling, precision = prior
    periods = len(coupling)
    inverse, of_prior = np.empty((periods, BLOCK), _F), np.empty((periods, 1), _F)
    _invert_pivots(np.zeros((periods, 1), _F), 0, 1, coupling, precision, of_prior)
    for block in blocks:
        start, end = block * BLOCK, min((block + 1) * BLOCK, mean.shape[1])
        total, variance, ratio = np.zeros(BLOCK), np.zeros(BLOCK, _F), np.ones(BLOCK)
        for t in range(periods):
            link, here, after = coupling[t], mean[t, start:end], mean[min(t + 1, periods - 1), start:end]
            for n in range(end - start):
                total[n] += precision * here[n] * here[n] + link * (after[n] - here[n]) * (after[n] - here[n])
        if variational:
            _invert_pivots(curvature, start, end, coupling, precision, inverse)
            for t in range(periods - 1, -1, -1):
                link, over, h, unit = coupling[t], inverse[t], curvature[t, start:end], of_prior[t, 0]
                for n in range(end - start):
                    variance[n] = over[n] + link * over[n] * link * over[n] * variance[n]
                    total[n] -= h[n] * variance[n]
                    ratio[n] *= unit / over[n]
                if t % _PERIODS_PER_LOGARITHM == 0:
                    total += np.log(ratio)
                    ratio[:] = 1
        out[block] = total.sum() / 2
