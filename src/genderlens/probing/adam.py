"""torch's fused Adam without `torch.optim.Optimizer`, whose first use spends seconds importing the compiler."""

from collections.abc import Sequence
from functools import partial

import torch

_BETA1, _BETA2, _EPS = 0.9, 0.999, 1e-8
# `torch.optim.adam.adam` sorts the tensors by device at every step, which takes longer than a small network's update.
_adam = partial(torch._fused_adam_, amsgrad=False, beta1=_BETA1, beta2=_BETA2, weight_decay=0, eps=_EPS, maximize=False)


class Adam:
    def __init__(self, parameters: Sequence[torch.Tensor], learning_rate: float) -> None:
        self._parameters, self._rate = [parameter.detach() for parameter in parameters], learning_rate
        self._means = [torch.zeros_like(parameter) for parameter in parameters]
        self._squares = [torch.zeros_like(parameter) for parameter in parameters]
        self._step = torch.zeros(())

    def step(self, gradients: Sequence[torch.Tensor]) -> None:
        """Move each parameter, in place, by one step against its gradient."""
        steps = [self._step.add_(1)] * len(self._parameters)
        _adam(self._parameters, list(gradients), self._means, self._squares, [], steps, lr=self._rate)

    def drifts(self, count: int) -> list[torch.Tensor]:
        """Bound how far each of the first `count` parameters can still move if all its later gradients are zero.

        The k-th step after step t is at most step t times `decay`^k (1 + k / 2t), whose last factor bounds the change
        in the correction of bias. Rounding a weight can double a step, and the rest of the factor covers the moments'.
        """
        step, decay = self._step.item(), _BETA1 / _BETA2**0.5
        factor = 2.1 * decay / (1 - decay) * (1 + 1 / (2 * step * (1 - decay))) * self._rate / (1 - _BETA1**step)
        moments = zip(self._means[:count], self._squares, strict=False)
        return [factor * mean.abs() / ((square / (1 - _BETA2**step)).sqrt() + _EPS) for mean, square in moments]

    def drop(self, count: int) -> None:
        """Stop training the first `count` parameters."""
        del self._parameters[:count], self._means[:count], self._squares[:count]
