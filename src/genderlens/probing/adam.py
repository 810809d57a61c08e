"""torch's fused Adam without `torch.optim.Optimizer`, whose first use spends seconds importing the compiler."""

from collections.abc import Sequence
from functools import partial

import torch
from torch.optim.adam import adam

_adam = partial(adam, fused=True, amsgrad=False, beta1=0.9, beta2=0.999, weight_decay=0, eps=1e-8, maximize=False)


class Adam:
    def __init__(self, parameters: Sequence[torch.Tensor], learning_rate: float) -> None:
        self._parameters, self._rate = list(parameters), learning_rate
        self._means = [torch.zeros_like(parameter) for parameter in parameters]
        self._squares = [torch.zeros_like(parameter) for parameter in parameters]
        self._steps = [torch.zeros(()) for _ in parameters]

    def step(self, gradients: Sequence[torch.Tensor]) -> None:
        """Move each parameter, in place, by one step against its gradient."""
        with torch.no_grad():
            _adam(self._parameters, list(gradients), self._means, self._squares, [], self._steps, lr=self._rate)
