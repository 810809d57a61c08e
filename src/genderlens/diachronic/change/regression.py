"""Weighted least squares on scores, with errors from leaving out one unit at a time.

The jackknife is linearised, so it costs one pass. Its degrees of freedom are the effective number of units less one
(Carter, Schnepel & Steigerwald 2017), which widens the interval where a few units carry most of the weight.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import stdtr, stdtrit

from genderlens.diachronic.change.sample import Sample
from genderlens.diachronic.change.scores import Scores
from genderlens.diachronic.results import Interval
from genderlens.storage import Array

FEWEST_UNITS = 4
_ROUNDING = 1e-9


class Estimate(NamedTuple):
    """An estimate has a standard error, whose distribution has so many degrees of freedom."""

    value: float
    error: float
    freedom: float

    def interval(self, level: float) -> Interval:
        """Return the estimate with its interval at this level, and the two-sided p-value of its being zero."""
        reach = self.error * float(stdtrit(self.freedom, (1 + level) / 2))
        p_value = 2 * float(stdtr(self.freedom, -abs(self.value) / self.error))
        return {"estimate": self.value, "low": self.value - reach, "high": self.value + reach, "p_value": p_value}


class Regression:
    """This regresses the scores of a term's phrases on the columns of `design`, which has a row for each of `sample`.

    Each phrase has a level of its own, so it makes no difference how the phrases' shares of the uses change.
    """

    def __init__(self, sample: Sample, members: Sequence[Scores], design: Array, *, adjusted: bool = True) -> None:
        self._sample, self._members, self._adjusted = sample, members, adjusted
        self.rows, self.uses, self.weights, scores = (
            np.concatenate([getattr(member, name) for member in members])
            for name in ("rows", "uses", "weights", "adjusted" if adjusted else "observed")
        )
        sizes = [len(member.rows) for member in members]
        self._member, self._starts = np.repeat(np.arange(len(members)), sizes), np.cumsum([0, *sizes[:-1]])
        self._totals = np.add.reduceat(self.weights, self._starts)
        self._units = sample.units[self.rows]
        self._design, within = self._centred(design[self.rows]), self._centred(scores[:, None])[:, 0]
        self._moments = self._design.T @ (self._design * self.weights[:, None])
        values, vectors = np.linalg.eigh(self._moments)
        kept = values > _ROUNDING * self._totals.sum()
        self._inverse = vectors[:, kept] / values[kept] @ vectors[:, kept].T
        self.coefficients: Array = self._inverse @ (self._design.T @ (self.weights * within))
        self.residuals: Array = within - self._design @ self.coefficients
        self.level = float(np.average(scores, weights=self.weights))
        self.centre: Array = np.average(design[self.rows], axis=0, weights=self.weights)
        """The fitted score is `level` where the design's columns have these values."""

    @cached_property
    def units(self) -> int:
        """Return the number of units that use the term."""
        return int(np.count_nonzero(np.bincount(self._units)))

    def fitted(self, design: Array) -> Array:
        """Return the fitted scores at these rows of a design, for the phrases in their overall shares."""
        fitted: Array = self.level + (design - self.centre) @ self.coefficients
        return fitted

    def identifies(self, combination: Array) -> bool:
        """Tell whether the rows decide this combination of the coefficients, which confounded columns do not."""
        return bool(np.abs(self._moments @ (self._inverse @ combination) - combination).max() < 1e-6)

    def pulls(self, combination: Array) -> Array:
        """Return what each row's score is multiplied by, in the sum that estimates this combination."""
        pulls: Array = self.weights * (self._design @ (self._inverse @ combination))
        return pulls

    def contrast(self, combination: Array) -> Estimate | None:
        """Return a linear combination of the coefficients, or None if it rests on too few units, or on one alone."""
        if self.units < FEWEST_UNITS or not self.identifies(combination):
            return None
        pulls, size = self.pulls(combination), self._sample.units.max() + 1
        shares = np.bincount(self._units, pulls**2 / self.weights, size)
        leverages = np.divide(self._fitted_shares(pulls, size), shares, np.zeros(size), where=shares > 0)
        if leverages[shares > _ROUNDING * shares.sum()].max() > 1 - 1e-6:
            return None
        moves = np.bincount(self._units, pulls * self.residuals, size) - self._baseline_moves(pulls, size)
        error = float(np.linalg.norm(moves / (1 - leverages.clip(max=1 - 1e-6))))
        freedom = max(1, shares.sum() ** 2 / np.square(shares).sum() - 1)
        return Estimate(float(combination @ self.coefficients), max(error, _ROUNDING), float(freedom))

    def _centred(self, values: Array) -> Array:
        means = np.add.reduceat(values * self.weights[:, None], self._starts) / self._totals[:, None]
        centred: Array = values - means[self._member]
        return centred

    def _fitted_shares(self, pulls: Array, size: int) -> Array:
        """Return how much of each unit's share of the variance is taken out of its residuals by the fit."""
        places = np.arange(len(pulls) + 1)
        by_unit = sparse.csc_array((pulls, self._units, places), (size, len(pulls))) @ self._design
        sums = np.bincount(self._member * size + self._units, pulls, len(self._members) * size).reshape(-1, size)
        shares: Array = np.vecdot(by_unit @ self._inverse, by_unit) + (np.square(sums) / self._totals[:, None]).sum(0)
        return shares

    def _baseline_moves(self, pulls: Array, size: int) -> Array:
        """Return how far each unit moves the estimate through the expected scores of its cells."""
        cells, moves = self._sample.cells, np.zeros(len(self._sample.cells))
        for member, own in zip(
            self._members if self._adjusted else (), np.split(pulls, self._starts[1:]), strict=False
        ):
            moves += member.influence * np.bincount(cells[member.rows], own * member.borrowed, cells.max() + 1)[cells]
        return np.bincount(self._sample.units, moves, size)
