"""The engine for a GPU, in torch. It sums the negative counts exactly, and also runs on the CPU, slowly."""

import numpy as np
import torch
from torch import Tensor

from genderlens.diachronic.inference.engine import SIGNS, Engine, Rule
from genderlens.diachronic.inference.likelihood import Likelihood
from genderlens.diachronic.inference.problem import Problem
from genderlens.storage import Array


class TorchEngine(Engine):
    def __init__(self, problem: Problem, mean: Array, *, negative_ratio: float, device: str) -> None:
        self._device = device
        super().__init__(problem, mean, negative_ratio=negative_ratio)
        self._periods = [Likelihood(each, negative_ratio=negative_ratio, device=device) for each in problem.positive]
        self._coupling = self._to_device(problem.coupling).view(-1, 1, 1, 1)

    def to_numpy(self, array: Tensor) -> Array:
        return array.cpu().numpy()

    def _to_device(self, array: Array) -> Tensor:
        return torch.from_numpy(np.ascontiguousarray(array, np.float32)).to(self._device)

    def _zeros(self, shape: tuple[int, ...]) -> Tensor:
        return torch.zeros(shape, dtype=torch.float32, device=self._device)

    def _factor(self, curvature: Tensor) -> tuple[Tensor, Tensor]:
        """Return nu and omega as `Problem.factor` does."""
        nu = curvature + self.problem.precision
        for t in range(1, len(nu)):
            nu[t] += self._coupling[t - 1] * nu[t - 1] / (nu[t - 1] + self._coupling[t - 1])
        nu.add_(self._coupling).sqrt_()
        return nu, -self._coupling[:-1] / nu[:-1]

    def _draw(self, generator: np.random.Generator, turn: int) -> None:
        self._sample.normal_(generator=torch.Generator(self._device).manual_seed(int(generator.integers(2**62))))
        self._sample *= self._to_device(np.reshape(SIGNS[turn], (2, 1, 1)))
        torch.add(self.mean, solve(*self._factor(self.curvature), self._sample), out=self._sample)

    def _likelihood_derivatives(
        self, vectors: Tensor, generator: np.random.Generator, turn: int, *, curvature: bool
    ) -> None:
        for t, period in enumerate(self._periods):
            self._gradient[t] = period.gradient(vectors[t])
            if curvature:
                self._fresh[t] = period.curvature(vectors[t])

    def _log_likelihood(self, vectors: Tensor, generator: np.random.Generator) -> float:
        return sum(map(Likelihood.value, self._periods, vectors))

    def _advance(self, rule: Rule) -> None:
        rate, momentum, longest, blend = rule
        gradient = self._gradient.addcmul_(self.curvature, self._sample - self.mean)
        gradient.sub_(self.mean, alpha=self.problem.precision)
        tension = self.mean.diff(dim=0).mul_(self._coupling[:-1])
        gradient[:-1] += tension
        gradient[1:] -= tension
        if blend:
            self.curvature.lerp_(self._fresh, blend)
        factor = self._factor(self.curvature)
        direction = solve(*factor, solve_transposed(*factor, gradient))
        self.mean += self.velocity.mul_(momentum).add_(direction.clamp_(-longest, longest), alpha=rate)

    def _divergence(self) -> float:
        total = self.mean.square().mul_(self.problem.precision)
        total[:-1].addcmul_(self.mean.diff(dim=0).square_(), self._coupling[:-1])
        if self.problem.variational:
            nu, omega = self._factor(self.curvature)
            total.add_((nu / self._factor(torch.zeros_like(self._coupling))[0]).log_(), alpha=2)
            variance = nu.pow(-2)
            for t in reversed(range(len(omega))):
                variance[t] += (omega[t] / nu[t]).square_() * variance[t + 1]
            total.addcmul_(self.curvature, variance, value=-1)
        return float(total.sum(dtype=torch.float64)) / 2


def solve(nu: Tensor, omega: Tensor, right: Tensor) -> Tensor:
    """Return B^-1 right, for the bidiagonal B with `nu` on its diagonal and `omega` above. Time is the first axis."""
    x = right.clone()
    x[-1] /= nu[-1]
    for t in reversed(range(len(x) - 1)):
        x[t].addcmul_(omega[t], x[t + 1], value=-1).div_(nu[t])
    return x


def solve_transposed(nu: Tensor, omega: Tensor, right: Tensor) -> Tensor:
    """Return B'^-1 right, with B and the shapes as in `solve`."""
    y = right.clone()
    y[0] /= nu[0]
    for t in range(1, len(y)):
        y[t].addcmul_(omega[t - 1], y[t - 1], value=-1).div_(nu[t])
    return y
