"""The MLP's forward and backward pass in torch's own kernels, without the arithmetic whose result is known.

At the paper's learning rate most units saturate or die within an epoch. Those that are provably flat for a whole batch
are not computed, and the backward pass ends where the gradient is zero. What remains gives the bits of autograd.
"""

from collections.abc import Sequence
from functools import cache
from math import gcd
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, from_numpy

from genderlens.probing.passes.products import all_places, partial_product
from genderlens.probing.passes.saturation import Activation, batch_bounds
from genderlens.probing.passes.submatrices import column_ranges, scatter
from genderlens.storage import Array

_SIGMOID_LANES = 32
_NOTHING = np.empty((0, 0), np.float32), all_places(0), all_places(0)


class _Output(NamedTuple):
    values: Array
    """(nouns, units)"""
    low: Array
    high: Array
    """(units,) each unit's range over the nouns."""
    nonzero: Array | None


class Backpropagation:
    """Compute with an MLP's weights and biases, which may change in place between calls.

    With `constant`, the (units,) vector that all nouns share stands in for the inputs, which only count the nouns.
    """

    def __init__(self, parameters: Sequence[Tensor], activation: Activation, constant: Array | None = None) -> None:
        self.parameters = [parameter.detach() for parameter in parameters]
        self.activation, self.constant = activation, constant
        self._weights, self._biases = ([each.numpy() for each in self.parameters[first::2]] for first in (0, 1))
        self._first, self._last = self.parameters[0].t(), self.parameters[-2].t()
        self._zeros = [torch.zeros_like(parameter) for parameter in self.parameters]

    def logits(self, inputs: Tensor) -> Tensor:
        """Return (nouns, 2) from (nouns, dimensions)."""
        return self._forward(inputs)[0]

    def gradients(self, inputs: Tensor, targets: Tensor) -> tuple[float, list[Tensor], int]:
        """Return a batch's mean cross-entropy, its gradient for each of `parameters`, and how many layers it missed."""
        logits, outputs = self._forward(inputs)
        loss, gradient = _cross_entropy(logits, targets)
        gradients = [gradient.t().mm(from_numpy(outputs[-1].values)), gradient.sum(0)]
        live, errors = None, gradient.numpy()
        for layer in reversed(range(len(self._weights) - 1)):
            below, output, (units, sources) = outputs[layer], outputs[layer + 1], self._weights[layer].shape
            sloped = (output.high != self.activation.floor) & (output.low != self.activation.ceiling)
            if not np.count_nonzero(sloped):
                break
            if live is None:  # the two logits are too few terms for a part to be quicker
                above = gradient.mm(self.parameters[-2])
            else:
                part = partial_product(errors, self._weights[layer + 1], terms=live, columns=sloped)
                above = from_numpy(part.whole(len(errors), _zeros(units)))
            gradient = self.activation.backward(above, from_numpy(output.values))
            if not np.count_nonzero(live := column_ranges(errors := gradient.numpy())[2]):
                break
            part = partial_product(errors.T, below.values, rows=live, columns=below.nonzero)
            gradients[:0] = from_numpy(part.whole(units, _zeros(sources))), gradient.sum(0)
        missed = len(self.parameters) - len(gradients)
        return loss, self._zeros[:missed] + gradients, missed // 2

    def _forward(self, inputs: Tensor) -> tuple[Tensor, list[_Output]]:
        """Return the logits, and what each layer was given."""
        if self.constant is None:
            outputs = [_Output(inputs.numpy(), _zeros(0), _zeros(0), None)]
        else:
            outputs = [_repeated(self.constant, inputs.shape[0])]
        for layer in range(len(self._weights) - 1):
            if layer or self.constant is not None:
                outputs.append(self._hidden_layer(layer, outputs[-1]))
            else:
                values = self.activation.apply(self.parameters[1].addmm(inputs, self._first)).numpy()
                outputs.append(_Output(values, *column_ranges(values)))
        return self.parameters[-1].addmm(from_numpy(outputs[-1].values), self._last), outputs

    def _hidden_layer(self, layer: int, below: _Output) -> _Output:
        weight, bias, nouns = self._weights[layer], self._biases[layer], len(below.values)
        least, most = batch_bounds(weight, bias, below.low, below.high)
        flat, apply = self.activation.flat_outputs(least, most), self.activation.apply
        if not np.count_nonzero(unknown := np.isnan(flat)):
            return _repeated(flat, nouns)
        # torch's sigmoid rounds differently in the entries that are left over after its vector registers are filled.
        is_ragged = apply is torch.sigmoid_ and nouns * gcd(len(flat), _SIGMOID_LANES // 2) % _SIGMOID_LANES
        if not is_ragged and not np.count_nonzero(below.low != below.high):  # all nouns are alike, so one will do
            part = partial_product(below.values, weight.T, bias, rows=all_places(nouns) == 0)
            if len(part.rows) < nouns:
                return _repeated(apply(part.values).numpy()[0], nouns)
        else:
            part = partial_product(below.values, weight.T, bias, terms=below.nonzero, columns=unknown)
        if is_ragged:
            values = apply(from_numpy(part.whole(nouns, np.where(flat == 0, most, least)))).numpy()
        else:
            apply(part.values)
            values = part.whole(nouns, flat)
        return _Output(values, *column_ranges(values))


@cache
def _zeros(count: int) -> Array:
    return np.zeros(count, np.float32)


def _repeated(row: Array, nouns: int) -> _Output:
    return _Output(scatter(*_NOTHING, nouns, row), row, row, row != 0)


@cache
def _label_gradients(nouns: int) -> Tensor:
    """Return (2, 2), by a noun's label, the mean loss's gradient for its log-probabilities."""
    return torch.diag(torch.full((2,), -1.0) / nouns)


def _cross_entropy(logits: Tensor, targets: Tensor) -> tuple[float, Tensor]:
    """Return the mean loss, and its gradient for the (nouns, 2) logits."""
    logs, gradient = logits.log_softmax(1), _label_gradients(targets.shape[0]).index_select(0, targets)
    loss = torch.nn.functional.nll_loss(logs, targets).item()
    return loss, torch._log_softmax_backward_data(gradient, logs, 1, logs.dtype)
