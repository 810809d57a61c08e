"""The smaller model of the null tests, which can be refitted a thousand times in seconds.

The context vectors stay at their mean over time. Each tracked word gets one vector for all periods together, and its
trajectory is one Newton step from there under the full model's prior. A period's Hessian is taken to be its share of
the word's pooled Hessian, so in that matrix's eigenbasis every coordinate is a tridiagonal system of its own.

The prior is centred on the pooled vector. Its pull towards zero is strongest where a word is rare, so a mere change in
frequency would otherwise count as one in meaning.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, log_expit

from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.inference.problem import negative_factors
from genderlens.diachronic.model import DynamicModel
from genderlens.diachronic.settings import SmoothingSettings
from genderlens.storage import Array

_MOST_STEPS, _TOLERANCE = 50, 1e-12


@dataclass(frozen=True)
class Linearised:
    """Coordinates are in each word's own `basis`."""

    years: Array
    settings: SmoothingSettings
    basis: Array
    """(words, dimensions, dimensions) eigenvectors of the pooled Hessian, as rows."""
    information: Array
    """(words, dimensions) their eigenvalues."""
    pooled: Array
    """(words, dimensions) the best vector that does not change."""
    scores: Array
    """(periods, words, dimensions) each period's gradient of the log-likelihood at `pooled`, less its share of all."""
    shares: Array
    """(periods, words) each period's share of the word's counts."""

    def part(self, words: slice) -> "Linearised":
        """Return the model of some of the words, which do not depend on the others."""
        by_word = (each[words] for each in (self.basis, self.information, self.pooled))
        by_period = (np.ascontiguousarray(each[:, words]) for each in (self.scores, self.shares))
        return Linearised(self.years, self.settings, *by_word, *by_period)

    def trajectories(self, scores: Array, shares: Array) -> Array:
        """Return the (replicates, periods, words, dimensions) vectors in the contexts' coordinates.

        `scores` and `shares` have a replicates axis after the periods, which for `shares` may be of length 1.
        """
        coupling = 1 / (self.settings.diffusion * np.diff(self.years))
        prior = 1 / self.settings.prior_variance + np.r_[coupling, 0] + np.r_[0, coupling]
        pivots = shares[..., None] * self.information + prior[:, None, None, None]
        x = scores.copy()
        for t, link in enumerate(coupling):
            ratio = link / pivots[t]
            pivots[t + 1] -= link * ratio
            x[t + 1] += ratio * x[t]
        x[-1] /= pivots[-1]
        for t in reversed(range(len(coupling))):
            x[t] = (x[t] + coupling[t] * x[t + 1]) / pivots[t]
        x += self.pooled
        vectors: Array = (x.transpose(2, 0, 1, 3) @ self.basis[:, None]).transpose(2, 1, 0, 3)
        return vectors


def linearise(counts: Counts, model: DynamicModel, rows: Sequence[int]) -> Linearised:
    """Build the smaller model of the words in `rows`, with the settings that `model` was fitted with."""
    settings = SmoothingSettings.model_validate(model.fit.get("settings", {}))
    contexts = model.contexts.mean(axis=0, dtype=np.float64)
    factors = (negative_factors(matrix, settings.negative_ratio) for matrix in counts.positive)
    marginals, noise = map(np.stack, zip(*factors, strict=True))
    tracked = [matrix[list(rows)] for matrix in counts.positive]
    precision = len(counts.years) / settings.prior_variance

    def word(column: int, row: int) -> tuple[Array, Array, Array, Array]:
        positive = np.concatenate([matrix[column : column + 1].toarray() for matrix in tracked]).astype(np.float64)
        negative = marginals[:, row, None] * noise
        start = model.vectors[:, row].mean(axis=0, dtype=np.float64)
        pooled, hessian = _pool(positive.sum(axis=0), negative.sum(axis=0), contexts, precision, start)
        information, axes = np.linalg.eigh(hessian)
        s = contexts @ pooled
        scores = (positive * expit(-s) - negative * expit(s)) @ contexts
        return axes.T, information.clip(min=0), pooled @ axes, scores @ axes

    basis, information, pooled, scores = map(np.stack, zip(*map(word, range(len(rows)), rows), strict=True))
    shares = marginals[:, rows] * reciprocal(marginals[:, rows].sum(axis=0))
    centred = scores.transpose(1, 0, 2) - shares[..., None] * scores.sum(axis=1)
    years = np.array(counts.years, np.float64)
    return Linearised(years, settings, basis, information, pooled, np.ascontiguousarray(centred), shares)


def reciprocal(values: Array) -> Array:
    """Return 1 / values, and 0 for 0: a word may be absent from a period."""
    result: Array = np.divide(1, values, out=np.zeros(values.shape), where=values > 0)
    return result


def _pool(positive: Array, negative: Array, contexts: Array, precision: float, start: Array) -> tuple[Array, Array]:
    """Return one word's most probable vector given its summed counts, and minus the likelihood's Hessian there.

    The objective is concave, so Newton's method will do. Importing scipy.optimize would take longer than all words.
    """

    def objective(u: Array) -> float:
        s = contexts @ u
        return float(positive @ log_expit(s) + negative @ log_expit(-s) - precision * (u @ u) / 2)

    pooled, value = start, objective(start)
    for _ in range(_MOST_STEPS):
        chance = expit(contexts @ pooled)
        gradient = (positive - (positive + negative) * chance) @ contexts - precision * pooled
        hessian = (contexts.T * ((positive + negative) * chance * (1 - chance))) @ contexts
        step = np.linalg.solve(hessian + precision * np.eye(len(start)), gradient)
        if step @ gradient <= _TOLERANCE * abs(value):
            break
        while (reached := objective(pooled + step)) < value:
            step /= 2
        pooled, value = pooled + step, reached
    return pooled + step, hessian
