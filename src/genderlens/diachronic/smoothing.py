"""Fits dynamic word embeddings by variational skip-gram smoothing (Bamler & Mandt 2017).

The fit goes from coarse to fine: all periods merged into one, then into a few, then each on its own.
The coarse fits are cheap, and they give all periods one rotation, which the likelihood leaves free and
the prior aligns only slowly.
"""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor

import numpy as np
import torch
from torch import Tensor

from genderlens.diachronic.chain import Prior
from genderlens.diachronic.counts import Counts
from genderlens.diachronic.likelihood import Likelihood
from genderlens.diachronic.model import DynamicModel
from genderlens.diachronic.posterior import Posterior
from genderlens.diachronic.settings import SmoothingSettings
from genderlens.errors import InputError
from genderlens.progress import Progress, silent

_COARSE_PERIODS = (1, 7)
_CURVE_POINTS = 10
_FASTER = 3  # the variances, and the means of a coarse fit, have further to go and take this multiple of the rate
_BETAS = (0.9, 0.95)  # gradients shrink by orders of magnitude at first, so Adam must forget their size quickly

Curve = list[dict[str, float]]


def fit_smoothing(
    counts: Counts, settings: SmoothingSettings, *, threads: int = 1, progress: Progress = silent
) -> tuple[DynamicModel, Curve]:
    """Return the model, and the full fit's curve of the evidence lower bound per count.

    Periods are shared among `threads`, whose number does not change the result.
    """
    periods = len(counts.years)
    levels = [(size, settings.warm_up_steps, _FASTER) for size in _COARSE_PERIODS if size < periods]
    levels.append((periods, settings.steps, 1))
    done, total = 0, sum(size * steps for size, steps, _ in levels)

    def advance(work: int) -> None:
        nonlocal done
        done += work
        progress(done, total)

    generator = torch.Generator().manual_seed(settings.seed)
    years = [0.0]
    mean = 0.1 * torch.randn(1, 2, len(counts.words), settings.dimensions, generator=generator)
    with ThreadPoolExecutor(threads, initializer=torch.set_num_threads, initargs=(1,)) as pool:
        for size, steps, speed in levels:
            groups = np.array_split(np.arange(periods), size)
            likelihoods = [
                Likelihood(sum(counts.positive[period] for period in group), negative_ratio=settings.negative_ratio)
                for group in groups
            ]
            coarser, years = years, [float(np.take(counts.years, group).mean()) for group in groups]
            # A merged period carries the prior precision of all the periods in it.
            prior = Prior(years, diffusion=settings.diffusion, variance=settings.prior_variance * size / periods)
            posterior = Posterior(prior, _interpolate(mean, coarser, years))
            rates = speed * settings.learning_rate, _FASTER * settings.learning_rate
            curve = _ascend(posterior, likelihoods, steps, rates, generator=generator, pool=pool, advance=advance)
            mean = posterior.mean()

    vectors, contexts = mean.transpose(0, 1).numpy()
    nu, omega = (part[:, 0].numpy() for part in posterior.factor())
    return DynamicModel(counts.words, counts.years, counts.frequencies, vectors, contexts, nu, omega), curve


def _ascend(
    posterior: Posterior,
    periods: Sequence[Likelihood],
    steps: int,
    rates: tuple[float, float],
    *,
    generator: torch.Generator,
    pool: Executor,
    advance: Callable[[int], None],
) -> Curve:
    """Adam on the bound, with one draw per step. `rates` are the peaks for the mean and for B."""

    def log_likelihood(draw: Tensor) -> float:
        return sum(pool.map(Likelihood.value, periods, draw))

    def likelihood_gradient(draw: Tensor) -> Tensor:
        return torch.stack(list(pool.map(Likelihood.gradient, periods, draw)))

    groups = [{"params": [posterior.rho]}, {"params": [posterior.log_nu, posterior.slope]}]
    optimiser = torch.optim.Adam(groups, betas=_BETAS, maximize=True, fused=True)
    noise = torch.empty_like(posterior.rho)
    curve: Curve = []
    for step in range(1, steps + 1):
        for group, rate in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = rate * _schedule(step, steps)
        noise.normal_(generator=generator)
        posterior.rho.grad, posterior.log_nu.grad, posterior.slope.grad = posterior.gradients(
            noise, likelihood_gradient
        )
        optimiser.step()
        optimiser.zero_grad()
        posterior.constrain()
        if step % math.ceil(steps / _CURVE_POINTS) == 0 or step == steps:
            # Fresh noise: the step has just been fitted to the old one.
            bound = posterior.bound(noise.normal_(generator=generator), log_likelihood)
            if not math.isfinite(bound):
                raise InputError(f"the fit diverged at step {step}. Lower bias.smoothing.learning_rate.")
            curve.append({"step": step, "elbo": bound / sum(period.total for period in periods)})
        advance(len(periods))
    return curve


def _interpolate(values: Tensor, known: Sequence[float], wanted: Sequence[float]) -> Tensor:
    """Linear in time along the first axis, and constant beyond the ends."""
    weights = np.column_stack([np.interp(wanted, known, row) for row in np.eye(len(known))])
    return torch.einsum("wk,k...->w...", torch.tensor(weights, dtype=values.dtype), values)


def _schedule(step: int, steps: int) -> float:
    """The share of the peak rate: a rise over the first 5% of the steps, and a cosine decay."""
    return min(1, 20 * step / steps) * (1 + math.cos(math.pi * (step - 1) / steps)) / 2
