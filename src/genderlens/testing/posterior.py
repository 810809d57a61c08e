"""The variational posterior of skip-gram smoothing, and the gradients of its evidence lower bound."""

from collections.abc import Callable, Sequence

import torch
from torch import Tensor

from genderlens.diachronic.inference.cuda import solve, solve_transposed


def multiply(nu: Tensor, omega: Tensor, right: Tensor) -> Tensor:
    """Return B right, for the bidiagonal B with `nu` on its diagonal and `omega` above. Time is the first axis."""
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
        """Return A^-1 vectors, where AA' = Pi^-1."""
        return multiply(self.nu, self.omega, vectors)

    def colour(self, rho: Tensor) -> Tensor:
        """Return A rho, which undoes `whiten`."""
        return solve(self.nu, self.omega, rho)

    def pull_back(self, gradient: Tensor) -> Tensor:
        """Return A' gradient: the gradient by rho, from the one by A rho."""
        return solve_transposed(self.nu, self.omega, gradient)

    def gradient(self, vectors: Tensor) -> Tensor:
        """Return -Pi vectors: the gradient of the log density."""
        white = self.whiten(vectors)
        gradient = -self.nu * white
        gradient[1:].addcmul_(self.omega, white[:-1], value=-1)
        return gradient


class Posterior:
    """Per word and dimension, q = N(mu, (B'B)^-1) over time, starting at the prior's B.

    Tensors are (periods, 2, words, dimensions), with U then V on the second axis. The optimiser moves:

    - `rho`, with mu = A rho, in which the prior is isotropic;
    - `log_nu`, which keeps nu positive;
    - `slope` = omega / nu, kept within [-1, 1] so that the variance cannot explode along the chain.
    """

    def __init__(self, prior: Prior, mean: Tensor) -> None:
        self.prior = prior
        self.rho = prior.whiten(mean)
        self.log_nu = prior.nu.log().expand_as(mean).clone()
        self.slope = (prior.omega / prior.nu[:-1]).expand_as(mean[:-1]).clone()

    def mean(self) -> Tensor:
        return self.prior.colour(self.rho)

    def factor(self) -> tuple[Tensor, Tensor]:
        """Return nu and omega, the diagonal of B and the entries above it."""
        nu = self.log_nu.exp()
        return nu, self.slope * nu[:-1]

    def constrain(self) -> None:
        """Clip the slopes to [-1, 1], in place."""
        self.slope.clamp_(-1, 1)

    def bound(self, noise: Tensor, log_likelihood: Callable[[Tensor], float]) -> float:
        """Return the evidence lower bound at the draw mu + B^-1 noise, for standard normal noise."""
        draw = solve(*self.factor(), noise).add_(self.mean())
        energy = (self.prior.whiten(draw).square_().sum(dtype=torch.float64) - draw.numel()) / 2
        log_determinants = self.log_nu.sum(dtype=torch.float64) - self.prior.nu.log().sum() * draw[0].numel()
        return log_likelihood(draw) - float(energy + log_determinants)

    def gradients(self, noise: Tensor, likelihood_gradient: Callable[[Tensor], Tensor]) -> list[Tensor]:
        """Return the gradients of `bound` by rho, log_nu and slope, in time linear in the periods.

        With g the gradient of the log joint at the draw and y = B'^-1 g, they are g for mu,
        -y_t x_t - 1 / nu_t for nu and -y_t x_(t+1) for omega. The chain rule through log_nu and slope uses
        nu_t x_t + omega_t x_(t+1) = noise_t.
        """
        nu, omega = self.factor()
        x = solve(nu, omega, noise)
        draw = self.mean().add_(x)
        g = self.prior.gradient(draw).add_(likelihood_gradient(draw))
        minus_y = solve_transposed(nu, omega, g).neg_()
        by_slope = x[1:].mul_(minus_y[:-1]).mul_(nu[:-1])
        by_log_nu = minus_y.mul_(noise).sub_(1)
        return [self.prior.pull_back(g), by_log_nu, by_slope]
