"""Gives a phrase or merged forms a trajectory in a model that is fitted already, whose context vectors stay fixed."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.linalg import solveh_banded
from scipy.special import expit, log_expit

from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.inference.problem import Problem, negative_factors
from genderlens.diachronic.model import DynamicModel
from genderlens.diachronic.settings import SmoothingSettings
from genderlens.storage import Array, Json

_MOST_STEPS, _TOLERANCE = 50, 1e-6


class TermCounts(NamedTuple):
    """A term has these (periods,) uses and (periods, words) counts n+."""

    uses: Array
    positive: Array
    is_own: Array
    """These words of the vocabulary are the term's own. They are not counted as its contexts, nor held against it."""


def fold_in(model: DynamicModel, counts: Counts, terms: Mapping[str, TermCounts]) -> DynamicModel:
    """Return the model with a row for each term.

    A term's vectors are the posterior's mode under the fit's own likelihood and prior, with Laplace's approximation.
    No other word changes, and `fit["folded"]` lists the terms.
    """
    if not terms:
        return model
    settings = SmoothingSettings.model_validate(model.fit.get("settings", {}))
    noise = np.stack([negative_factors(matrix, 1)[1] for matrix in counts.positive])
    fitted = [_trajectory(model, settings, own.positive, noise * ~own.is_own) for own in terms.values()]
    means, nu, omega = (np.stack(part, axis=1).astype(np.float32) for part in zip(*fitted, strict=True))
    added = {"vectors": means, "contexts": np.zeros_like(means), "nu": nu, "omega": omega}
    added["frequencies"] = np.column_stack([own.uses for own in terms.values()])
    arrays: Json = {name: np.concatenate([getattr(model, name), rows], axis=1) for name, rows in added.items()}
    return replace(model, words=[*model.words, *terms], fit=model.fit | {"folded": list(terms)}, **arrays)


def _trajectory(
    model: DynamicModel, settings: SmoothingSettings, positive: Array, noise: Array
) -> tuple[Array, Array, Array]:
    """Return one term's means, and the nu and omega of its posterior."""
    negative = settings.negative_ratio * positive.sum(axis=1, keepdims=True) * noise
    mean = np.zeros(model.contexts.shape[::2])

    def fit(periods: int) -> tuple[Array, Array]:
        prior = Problem([], model.years[:periods], settings.diffusion, 1 / settings.prior_variance, variational=False)
        return prior.factor(_ascend(mean[:periods], prior, model.contexts, positive, negative))

    if settings.method != "filtering":
        return mean, *fit(len(mean))
    filtered, nu = np.empty_like(mean), np.empty_like(mean)
    for t in range(len(mean)):  # each period is the last of a fit on the past alone
        mean[t] = mean[max(0, t - 1)]
        nu[t], filtered[t] = fit(t + 1)[0][-1], mean[t]
    first = positive.any(axis=1).argmax()
    filtered[:first] = filtered[first]  # as in the fit, since a mean of zero has no direction
    return filtered, nu, np.zeros_like(nu[1:])


def _ascend(mean: Array, prior: Problem, contexts: Array, positive: Array, negative: Array) -> Array:
    """Move the (periods, dimensions) `mean` to the mode by Newton's method, and return the likelihood's curvature."""
    periods, size = mean.shape
    present, coupling = np.flatnonzero(positive[:periods].any(axis=1)), prior.coupling
    diagonal = prior.precision + coupling + np.roll(coupling, 1)
    below, beside = np.tril_indices(size)

    def pull(vectors: Array) -> Array:
        """Return Pi times the vectors."""
        links = coupling[:, None]
        pulled: Array = diagonal[:, None] * vectors - links * np.roll(vectors, -1, 0) - np.roll(links * vectors, 1, 0)
        return pulled

    def objective(vectors: Array) -> float:
        scores = ((t, contexts[t] @ vectors[t]) for t in present)
        fit = sum(positive[t] @ log_expit(s) + negative[t] @ log_expit(-s) for t, s in scores)
        return float(fit - np.vdot(vectors, pull(vectors)) / 2)

    for _ in range(_MOST_STEPS):
        gradient, bands = -pull(mean), np.zeros((size + 1, periods, size))
        for t in present:
            chance = expit(contexts[t] @ mean[t])
            gradient[t] += (positive[t] * (1 - chance) - negative[t] * chance) @ contexts[t]
            scaled = contexts[t] * np.sqrt((positive[t] + negative[t]) * chance * (1 - chance))[:, None]
            bands[below - beside, t, beside] = (scaled.T @ scaled)[below, beside]
        curvature: Array = bands[0].copy()
        bands[0] += diagonal[:, None]
        bands[size] = -coupling[:, None]
        step = solveh_banded(bands.reshape(size + 1, -1)[: mean.size], gradient.ravel(), lower=True).reshape(mean.shape)
        if np.vdot(step, gradient) < _TOLERANCE:
            break
        value = objective(mean)
        while objective(mean + step) < value:
            step /= 2
        mean += step
    return curvature
