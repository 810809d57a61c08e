"""A term's level in each group, and the differences between groups, from one regression of its scores."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import cast

import numpy as np

from genderlens.diachronic.change.regression import FEWEST_UNITS, Estimate, Regression
from genderlens.diachronic.change.sample import DocumentSample
from genderlens.diachronic.change.scores import Scores
from genderlens.diachronic.change.trends import by_period, standard_times
from genderlens.diachronic.groups.grouping import Grouping, explains, units_by_group
from genderlens.diachronic.results import Contrast, Corrected, Interval, Level
from genderlens.storage import Array

FEWEST_IN_GROUP = 2
_NO_INTERVAL: Interval = {"estimate": None, "low": None, "high": None, "p_value": None}


class GroupModel:
    """This model has a level for each group, a trend that they share, and a coefficient for each covariate."""

    def __init__(self, sample: DocumentSample, grouping: Grouping, years: Sequence[float], *, hold_time: bool) -> None:
        """The trend is left out if a row's time follows from its group and its covariates."""
        self.sample, self.names, self._periods = sample, grouping.names, len(years)
        self.groups: Array = grouping.groups[sample.documents]
        self._times, self._indicators = standard_times(sample, years), np.eye(len(self.names))[self.groups]
        covariates = grouping.covariates[grouping.strata[sample.documents]]
        self.holds_time = hold_time and not explains(np.hstack([self._indicators, covariates]), self._times)
        self.design = np.column_stack([self._indicators, *([self._times] if self.holds_time else []), covariates])
        self._own_trends = np.hstack([self._indicators * self._times[:, None], self._indicators, covariates])

    def units(self, fit: Regression) -> Array:
        """Return how many of each group's units use a term."""
        return units_by_group(self.groups[fit.rows], self.sample.units[fit.rows], len(self.names))

    def compare(self, members: Sequence[Scores], *, level: float) -> tuple[dict[str, Level], list[Contrast]]:
        """Return a term's level in each group that uses it, and a contrast for every two groups."""
        if not (members := [member for member in members if len(member.rows)]):
            return {}, [_untested(a, b) | {"reason": "no_contexts"} for a, b in combinations(self.names, 2)]
        fit = Regression(self.sample, members, self.design)
        return self._levels(fit), list(self._contrasts(fit, members, level))

    def _levels(self, fit: Regression) -> dict[str, Level]:
        size, groups, periods = len(self.names), self.groups[fit.rows], self.sample.periods[fit.rows]
        at_centre = np.tile(fit.centre, (size, 1))
        at_centre[:, :size] = np.eye(size)
        levels = fit.fitted(at_centre)
        scores = levels[groups] + fit.residuals
        if self.holds_time:
            scores += fit.coefficients[size] * (self._times[fit.rows] - fit.centre[size])
        found: dict[str, Level] = {}
        for group, units in enumerate(self.units(fit).tolist()):
            if (own := groups == group).any():
                weights = np.bincount(periods[own], fit.weights[own], self._periods)
                found[self.names[group]] = {
                    "level": float(levels[group]) if fit.identifies(at_centre[group] - fit.centre) else None,
                    "curve": by_period(periods[own], scores[own], fit.weights[own], self._periods),
                    "weights": (weights / weights.sum()).tolist(),
                    "uses": int(fit.uses[own].sum()),
                    "units": units,
                }
        return found

    def _contrasts(self, fit: Regression, members: Sequence[Scores], level: float) -> Iterator[Contrast]:
        def interval(estimate: Estimate | None) -> Interval:
            return estimate.interval(level) if estimate else {**_NO_INTERVAL}

        unadjusted = Regression(self.sample, members, self.design, adjusted=False)
        trends = Regression(self.sample, members, self._own_trends)
        units, groups, times = self.units(fit), self.groups[fit.rows], self._times[fit.rows]
        for a, b in combinations(range(len(self.names)), 2):
            contrast, difference = _untested(self.names[a], self.names[b]), _difference(a, b, self.design)
            if (fewer := min(units[a], units[b])) < FEWEST_IN_GROUP:
                yield contrast | {"reason": "few_in_group", "facts": {"needed": FEWEST_IN_GROUP}}
            elif not (estimate := fit.contrast(difference)):
                yield contrast | {"reason": "confounded"}
            else:
                first, second = times[groups == a], times[groups == b]
                span = min(first.max(), second.max()) - max(first.min(), second.min())
                can_change = span > 0 and fewer >= FEWEST_UNITS
                change = trends.contrast(span * _difference(a, b, self._own_trends)) if can_change else None
                contrast["change"] = {**interval(change), "p_adjusted": None}
                contrast["unadjusted"] = interval(unadjusted.contrast(difference))
                yield {**contrast, **estimate.interval(level)}


def _difference(a: int, b: int, design: Array) -> Array:
    combination = np.zeros(design.shape[1])
    combination[[a, b]] = 1, -1
    return combination


def _untested(a: str, b: str) -> Contrast:
    nothing: Corrected = {**_NO_INTERVAL, "p_adjusted": None}
    return cast(
        Contrast, {"a": a, "b": b, **nothing, "change": nothing, "unadjusted": {**_NO_INTERVAL}, "reason": None}
    )
