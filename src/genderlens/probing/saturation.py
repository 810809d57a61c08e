"""Proofs, by interval arithmetic, that units are saturated or dead: for one batch, or for the rest of training.

A float32 sum of n terms, in any order, errs by under n epsilon / 2 times the sum of their sizes. Every bound is widened
by enough to cover that for the layer, and again for the bound's own arithmetic.
"""

from collections.abc import Callable, Sequence
from math import inf
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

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
        outputs = np.full(len(least), np.nan, np.float32)
        outputs[most <= self.flat_below], outputs[least > self.flat_above] = self.floor, self.ceiling
        return outputs


ACTIVATIONS: dict[Nonlinearity, Activation] = {
    "tanh": Activation(torch.tanh_, _aten.tanh_backward.default, -10, -1, 10, 1),
    "sigmoid": Activation(torch.sigmoid_, _aten.sigmoid_backward.default, -105, 0, 18, 1),
    "relu": Activation(torch.relu_, lambda above, out: _aten.threshold_backward.default(above, out, 0), 0, 0, inf, inf),
}


def batch_bounds(weight: Tensor, bias: Tensor, low: Array, high: Array) -> tuple[Array, Array]:
    """Bound the (units,) results of `weight @ x + bias` for any x between the (inputs,) `low` and `high`."""
    margin = _margin(len(low))
    reach = (high - low) / 2 + margin * np.maximum(high, -low)
    centre = bias.addmv(weight, torch.from_numpy((low + high) / 2)).numpy()
    radius = bias.abs().addmv_(weight.abs(), torch.from_numpy(reach), beta=margin).numpy()
    return centre - radius, centre + radius


def lasting_outputs(
    parameters: Sequence[Tensor], drifts: Sequence[Tensor], activation: Activation, inputs: Tensor
) -> tuple[int, Array] | None:
    """Find the last hidden layer that is flat, and alike, for all (nouns, dimensions) `inputs` however the weights drift.

    `parameters` are the first layers' weights and biases, and `drifts` say how far each can still move while its
    gradient is zero. A flat layer passes no gradient back, so by induction it stays flat for good. Return how many
    layers that finishes, and the (units,) output of the last of them.
    """
    layers = list(zip(parameters[::2], parameters[1::2], drifts[::2], drifts[1::2], strict=True))
    flat: dict[int, Array] = {}
    for number, rows in enumerate(inputs.split(_NOUNS_AT_ONCE)):
        low = high = rows
        for count, (weight, bias, weight_drift, bias_drift) in enumerate(layers, 1):
            margin, size, sizes = _margin(low.shape[1]), torch.maximum(high, -low), weight.abs()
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


def _margin(terms: int) -> float:
    return 2 * (terms + 4) * _EPSILON
