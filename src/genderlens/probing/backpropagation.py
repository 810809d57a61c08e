"""The MLP's forward and backward pass in torch's own kernels, without the arithmetic whose result is known.

At the paper's learning rate most units saturate or die within an epoch. Those that are provably flat for a whole batch
are not computed, and the backward pass ends where the gradient is zero. What remains gives the bits of autograd.
"""

from collections.abc import Sequence
from math import gcd
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from genderlens.probing.products import Part, partial_product
from genderlens.probing.saturation import Activation, batch_bounds
from genderlens.storage import Array

_aten = torch.ops.aten
_MEAN, _NO_IGNORED_CLASS = 1, -100
_SIGMOID_LANES = 32


class _Output(NamedTuple):
    values: Tensor
    """(nouns, units)"""
    low: Array
    high: Array
    """(units,) each unit's range over the nouns."""

    @property
    def nonzero(self) -> Array:
        result: Array = self.low.astype(bool) | self.high.astype(bool)
        return result


class Backpropagation:
    """Compute with an MLP's weights and biases, which may change in place between calls.

    With `constant`, the (units,) vector that all nouns share stands in for the inputs, which only count the nouns.
    """

    def __init__(self, parameters: Sequence[Tensor], activation: Activation, constant: Array | None = None) -> None:
        self.parameters, self.activation = [parameter.detach() for parameter in parameters], activation
        self.constant = constant
        self._weights, self._biases = self.parameters[::2], self.parameters[1::2]
        self._transposed = [weight.t() for weight in self._weights]
        self._zeros = [torch.zeros_like(parameter) for parameter in self.parameters]

    def logits(self, inputs: Tensor) -> Tensor:
        """Return (nouns, 2) from (nouns, dimensions)."""
        return self._forward(inputs)[0]

    def gradients(self, inputs: Tensor, targets: Tensor) -> tuple[float, list[Tensor], int]:
        """Return a batch's mean cross-entropy, its gradient for each of `parameters`, and how many layers it missed."""
        logits, outputs = self._forward(inputs)
        loss, gradient = _cross_entropy(logits, targets)
        gradients = [gradient.t().mm(outputs[-1].values), gradient.sum(0)]
        live = None
        for layer in reversed(range(len(self._weights) - 1)):
            below, output = outputs[layer], outputs[layer + 1]
            sloped = (output.high != self.activation.floor) & (output.low != self.activation.ceiling)
            if not np.count_nonzero(sloped):
                break
            wanted = None if live is None else sloped  # the two logits are too few terms for a part to be quicker
            above = partial_product(gradient, self._weights[layer + 1], terms=live, columns=wanted)
            gradient = self.activation.backward(above.whole(*output.values.shape), output.values)
            if not np.count_nonzero(live := gradient.abs().sum(0).numpy() != 0):
                break
            part = partial_product(gradient.t(), below.values, rows=live, columns=below.nonzero)
            gradients[:0] = part.whole(*self._weights[layer].shape), gradient.sum(0)
        missed = len(self.parameters) - len(gradients)
        return loss, self._zeros[:missed] + gradients, missed // 2

    def _forward(self, inputs: Tensor) -> tuple[Tensor, list[_Output]]:
        """Return the logits, and what each layer was given."""
        if self.constant is None:
            unbounded = np.full(inputs.shape[1], np.inf, np.float32)
            outputs = [_Output(inputs, -unbounded, unbounded)]
        else:
            outputs = [_repeated(self.constant, inputs.shape[0])]
        for layer in range(len(self._weights) - 1):
            if layer or self.constant is not None:
                outputs.append(self._hidden_layer(layer, outputs[-1]))
            else:
                outputs.append(_with_range(self.activation.apply(self._biases[0].addmm(inputs, self._transposed[0]))))
        return self._biases[-1].addmm(outputs[-1].values, self._transposed[-1]), outputs

    def _hidden_layer(self, layer: int, below: _Output) -> _Output:
        bounds = batch_bounds(self._weights[layer], self._biases[layer], below.low, below.high)
        flat, nouns = self.activation.flat_outputs(*bounds), below.values.shape[0]
        if not np.count_nonzero(unknown := np.isnan(flat)):
            return _repeated(flat, nouns)
        factors = below.values, self._transposed[layer], self._biases[layer]
        # torch's sigmoid rounds differently in the entries that are left over after its vector registers are filled.
        if self.activation.apply is torch.sigmoid_ and nouns * gcd(len(flat), _SIGMOID_LANES // 2) % _SIGMOID_LANES:
            part = partial_product(*factors, terms=below.nonzero, columns=unknown)
            return _with_range(torch.sigmoid_(_filled(np.where(flat == 0, bounds[1], bounds[0]), part)))
        if np.array_equal(below.low, below.high):
            part = partial_product(*factors, rows=np.arange(nouns) == 0)
            if part.rows is not None:
                return _repeated(self.activation.apply(part.values)[0].numpy(), nouns)
        else:
            part = partial_product(*factors, terms=below.nonzero, columns=unknown)
        computed = _with_range(self.activation.apply(part.values))
        if part.columns is None:
            return computed
        low, high, places = flat.copy(), flat.copy(), part.columns.numpy()
        low[places], high[places] = computed.low, computed.high
        return _Output(_filled(flat, part), low, high)


def _with_range(values: Tensor) -> _Output:
    return _Output(values, values.amin(0).numpy(), values.amax(0).numpy())


def _repeated(row: Array, nouns: int) -> _Output:
    return _Output(torch.from_numpy(row).expand(nouns, -1).contiguous(), row, row)


def _filled(row: Array, part: Part) -> Tensor:
    """Return the part's values, with those of the (units,) `row` in the columns that it lacks."""
    if part.columns is None:
        return part.values
    whole = torch.from_numpy(np.tile(row, (part.values.shape[0], 1)))
    return whole.scatter_(1, part.columns.expand_as(part.values), part.values)


def _cross_entropy(logits: Tensor, targets: Tensor) -> tuple[float, Tensor]:
    """Return the mean loss, and its gradient for the (nouns, 2) logits."""
    logs, how = logits.log_softmax(1), (targets, None, _MEAN, _NO_IGNORED_CLASS)
    loss, nouns = _aten.nll_loss_forward.default(logs, *how)
    gradient = _aten.nll_loss_backward.default(torch.ones(()), logs, *how, nouns)
    return loss.item(), _aten._log_softmax_backward_data.default(gradient, logs, 1, logs.dtype)
