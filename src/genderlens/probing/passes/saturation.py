"""Proofs, by interval arithmetic, that units are saturated or dead: for one batch, or for the rest of training.

A float32 sum of n terms, in any order, errs by under n epsilon / 2 times the sum of their sizes. Every bound is widened
by enough to cover that for the layer, and again for the bound's own arithmetic.
"""

from collections.abc import Callable, Sequence
from functools import partial
from math import inf
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from genderlens.jit import compiled
from genderlens.probing.settings import Nonlinearity
from genderlens.storage import Array

_aten = torch.ops.aten
_EPSILON = float(np.finfo(np.float32).eps)
_NOUNS_AT_ONCE = 256


class Activation(NamedTuple):
    apply: Callable[[Tensor], Tensor]
    """Works in place."""
    backward: Callable[[Tensor, Tensor], Tensor]
    """From the gradient of the output, and the output."""
    flat_below: float
    floor: float
    flat_above: float
    ceiling: float
    """In float32 the output is exactly `floor` up to `flat_below`, and exactly `ceiling` beyond `flat_above`."""

    def flat_outputs(self, least: Array, most: Array) -> Array:
        """Return the (units,) outputs that inputs within these bounds give, or NaN where that is not settled."""
        return _flat_outputs(least, most, self.flat_below, self.floor, self.flat_above, self.ceiling)


ACTIVATIONS: dict[Nonlinearity, Activation] = {
    "tanh": Activation(torch.tanh_, _aten.tanh_backward.default, -10.0, -1.0, 10.0, 1.0),
    "sigmoid": Activation(torch.sigmoid_, _aten.sigmoid_backward.default, -105.0, 0.0, 18.0, 1.0),
    "relu": Activation(torch.relu_, partial(_aten.threshold_backward.default, threshold=0), 0.0, 0.0, inf, inf),
}


@compiled()
def _flat_outputs(least: Array, most: Array, below: float, floor: float, above: float, ceiling: float) -> Array:
    outputs = np.empty(len(least), np.float32)
    for unit in range(len(least)):
        outputs[unit] = floor if most[unit] <= below else ceiling if least[unit] > above else np.nan
    return outputs


@compiled(fastmath={"reassoc", "contract"})
def batch_bounds(weight: Array, bias: Array, low: Array, high: Array) -> tuple[Array, Array]:
    """Bound the (units,) results of `weight @ x + bias` for any x between the (inputs,) `low` and `high`."""
    units, inputs = weight.shape
    margin = np.float32(2 * (inputs + 4) * _EPSILON)
    middle, reach = np.empty(inputs, np.float32), np.empty(inputs, np.float32)
    for at in range(inputs):
        middle[at] = (low[at] + high[at]) / 2
        reach[at] = (high[at] - low[at]) / 2 + margin * max(high[at], -low[at])
    least, most = np.empty(units, np.float32), np.empty(units, np.float32)
    for unit in range(units):
        centre, radius = bias[unit], margin * abs(bias[unit])
        for at in range(inputs):
            centre += weight[unit, at] * middle[at]
            radius += abs(weight[unit, at]) * reach[at]
        least[unit], most[unit] = centre - radius, centre + radius
    return least, most


def lasting_outputs(
    parameters: Sequence[Tensor], drifts: Sequence[Tensor], activation: Activation, inputs: Tensor
) -> tuple[int, Array] | None:
    """Find the last hidden layer that is flat and alike for all (nouns, dimensions) `inputs`, whatever the drift.

    `parameters` are the first layers' weights and biases, and `drifts` say how far each can still move while its
    gradient is zero. A flat layer passes no gradient back, so by induction it stays flat for good. Return how many
    layers that finishes, and the (units,) output of the last of them.
    """
    layers = list(zip(parameters[::2], parameters[1::2], drifts[::2], drifts[1::2], strict=True))
    flat: dict[int, Array] = {}
    for number, rows in enumerate(inputs.split(_NOUNS_AT_ONCE)):
        low = high = rows
        for count, (weight, bias, weight_drift, bias_drift) in enumerate(layers, 1):
            margin, size, sizes = 2 * (low.shape[1] + 4) * _EPSILON, torch.maximum(high, -low), weight.abs()
            centre = bias.addmm((low + high) / 2, weight.t())
            radius = (bias_drift + margin * bias.abs()).addmm((high - low) / 2 + margin * size, sizes.t())
            radius.addmm_(size, weight_drift.t()).mul_(1 + margin)
            low, high = centre - radius, centre + radius
            outputs = activation.flat_outputs(low.amin(0).numpy(), high.amax(0).numpy())
            if np.array_equal(outputs, flat.get(count) if number else outputs):  # type: ignore[arg-type]  # NaN differs
                flat[count] = outputs
            else:
                flat.pop(count, None)
            low, high = activation.apply(low), activation.apply(high)
            # A rounded activation need not rise monotonically in its last bits.
            low, high = low - 8 * _EPSILON * low.abs(), high + 8 * _EPSILON * high.abs()
        if not flat:
            return None
        layers = layers[: max(flat)]
    return max(flat), flat[max(flat)]
