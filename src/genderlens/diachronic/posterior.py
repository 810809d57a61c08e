"""The variational posterior of skip-gram smoothing, and the gradients of its evidence lower bound."""

from collections.abc import Callable

import torch
from torch import Tensor

from genderlens.diachronic.chain import Prior, solve, solve_transposed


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
        """nu and omega."""
        nu = self.log_nu.exp()
        return nu, self.slope * nu[:-1]

    def constrain(self) -> None:
        self.slope.clamp_(-1, 1)

    def bound(self, noise: Tensor, log_likelihood: Callable[[Tensor], float]) -> float:
        """The evidence lower bound at the draw mu + B^-1 noise, for standard normal noise."""
        draw = solve(*self.factor(), noise).add_(self.mean())
        energy = (self.prior.whiten(draw).square_().sum(dtype=torch.float64) - draw.numel()) / 2
        log_determinants = self.log_nu.sum(dtype=torch.float64) - self.prior.nu.log().sum() * draw[0].numel()
        return log_likelihood(draw) - float(energy + log_determinants)

    def gradients(self, noise: Tensor, likelihood_gradient: Callable[[Tensor], Tensor]) -> list[Tensor]:
        """The gradients of `bound` by rho, log_nu and slope, in time linear in the periods.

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
