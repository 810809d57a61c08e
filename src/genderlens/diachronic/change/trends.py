"""A term's change: the straight line through its scores by period, from its first period to its last."""

from collections.abc import Sequence

import numpy as np

from genderlens.diachronic.change.regression import FEWEST_UNITS, Regression
from genderlens.diachronic.change.sample import Sample
from genderlens.diachronic.change.scores import Scores
from genderlens.diachronic.results import Change, Gapped
from genderlens.storage import Array


def standard_times(sample: Sample, years: Sequence[float]) -> Array:
    """Return each row's time, from 0 in the first period to 1 in the last."""
    times: Array = (np.array(years)[sample.periods] - years[0]) / (years[-1] - years[0])
    return times


def measure_change(sample: Sample, members: Sequence[Scores], years: Sequence[float], *, level: float) -> Change:
    """Return the change of a term whose phrases have these scores, or the reason why it has none.

    The estimate is the rise of the weighted least-squares line through `curve`, whose weights are `weights`.
    """
    result: Change = {
        "estimate": None,
        "low": None,
        "high": None,
        "p_value": None,
        "p_adjusted": None,
        "curve": [None] * len(years),
        "line": [None] * len(years),
        "weights": [0.0] * len(years),
        "uses": 0,
        "units": 0,
        "reason": "no_contexts",
    }
    if not (members := [member for member in members if len(member.rows)]):
        return result
    times = standard_times(sample, years)
    fit = Regression(sample, members, times[:, None])
    periods, fitted = sample.periods[fit.rows], fit.fitted(times[fit.rows, None])
    result["curve"] = by_period(periods, fitted + fit.residuals, fit.weights, len(years))
    result["weights"] = (np.bincount(periods, fit.weights, len(years)) / fit.weights.sum()).tolist()
    result["uses"], result["units"] = int(fit.uses.sum()), fit.units
    if not (span := np.ptp(times[fit.rows])):
        return result | {"reason": "one_period"}
    if not (estimate := fit.contrast(np.array([span]))):
        return result | {"reason": "few_units", "facts": {"needed": FEWEST_UNITS}}
    line = by_period(periods, fitted, fit.weights, len(years))
    return {**result, **estimate.interval(level), "line": line, "reason": None}


def by_period(periods: Array, values: Array, weights: Array, size: int) -> Gapped:
    """Return the weighted mean of the values in each period, or None where there are none."""
    sums, totals = (np.bincount(periods, each, size).tolist() for each in (values * weights, weights))
    return [value / total if total else None for value, total in zip(sums, totals, strict=True)]
