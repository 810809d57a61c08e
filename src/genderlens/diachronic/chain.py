"""Gaussian chains over time: the prior, and the bidiagonal algebra that smoothing rests on.

Time is the first axis of every tensor. B is upper bidiagonal, with `nu` on its diagonal and `omega` above it.
"""

from collections.abc import Sequence

import torch
from torch import Tensor


def solve(nu: Tensor, omega: Tensor, right: Tensor) -> Tensor:
    """B^-1 right."""
    x = right.clone()
    x[-1] /= nu[-1]
    for t in reversed(range(len(x) - 1)):
        x[t].addcmul_(omega[t], x[t + 1], value=-1).div_(nu[t])
    return x


def solve_transposed(nu: Tensor, omega: Tensor, right: Tensor) -> Tensor:
    """B'^-1 right."""
    y = right.clone()
    y[0] /= nu[0]
    for t in range(1, len(y)):
        y[t].addcmul_(omega[t - 1], y[t - 1], value=-1).div_(nu[t])
    return y


def multiply(nu: Tensor, omega: Tensor, right: Tensor) -> Tensor:
    """B right."""
    product = nu * right
    product[:-1].addcmul_(omega, right[1:])
    return product


class Prior:
    """Each coordinate is Gaussian over time, with the tridiagonal precision Pi of Bamler & Mandt (2017).

    `nu` and `omega` are the factor B with B'B = Pi, shaped to broadcast over (periods, 2, words, dimensions).
    """

    def __init__(
        self, years: Sequence[float], *, diffusion: float, variance: float, dtype: torch.dtype = torch.float32
    ) -> None:
        coupling = 1 / (diffusion * torch.tensor(years, dtype=torch.float64).diff())
        diagonal = torch.full((len(years),), 1 / variance, dtype=torch.float64)
        diagonal[:-1] += coupling
        diagonal[1:] += coupling
        self.precision = diagonal.diag() - coupling.diag(1) - coupling.diag(-1)
        factor = torch.linalg.cholesky(self.precision, upper=True).to(dtype)
        self.nu: Tensor = factor.diagonal().reshape(-1, 1, 1, 1)
        self.omega: Tensor = factor.diagonal(1).reshape(-1, 1, 1, 1)

    def whiten(self, vectors: Tensor) -> Tensor:
        """A^-1 vectors, where AA' = Pi^-1."""
        return multiply(self.nu, self.omega, vectors)

    def colour(self, rho: Tensor) -> Tensor:
        """A rho."""
        return solve(self.nu, self.omega, rho)

    def pull_back(self, gradient: Tensor) -> Tensor:
        """A' gradient: the gradient by rho, from the one by A rho."""
        return solve_transposed(self.nu, self.omega, gradient)

    def gradient(self, vectors: Tensor) -> Tensor:
        """-Pi vectors: the gradient of the log density."""
        white = self.whiten(vectors)
        gradient = -self.nu * white
        gradient[1:].addcmul_(self.omega, white[:-1], value=-1)
        return gradient
