"""The gap between two groups by weighted least squares, with fixed effects and clustered errors."""

from collections.abc import Sequence
from typing import TypedDict

import numpy as np
from scipy import sparse
from scipy.special import stdtr, stdtrit

from genderlens.storage import Array


class Gap(TypedDict):
    estimate: float
    low: float
    high: float
    error: float
    p_value: float
    """Two-sided."""
    bound: float
    """Two one-sided tests rule out any gap that is larger than this, in either direction."""


def numbered(labels: Sequence[object] | Array) -> Array:
    """Return (rows,) a number from zero for each distinct label."""
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels], np.int64)


def centred(values: Array, groups: Array, weights: Array) -> Array:
    """Return (rows, columns) `values` less the weighted mean of each row's group."""
    members = sparse.csr_array((weights, (groups, np.arange(len(groups)))))
    rest: Array = values - (members @ values / members.sum(axis=1)[:, None])[groups]
    return rest


def estimate_gap(
    outcome: Array,
    treated: Array,
    *,
    weights: Array,
    groups: Array,
    covariates: Array,
    clusters: Sequence[Array],
    alpha: float,
) -> Gap | None:
    """Return the coefficient of `treated`, or None if the `groups` and (rows, columns) `covariates` determine it.

    Each group has a fixed effect. The error is clustered in one way, or in two (Cameron, Gelbach & Miller 2011).
    Residuals are enlarged by their leverage, and the degrees of freedom are Satterthwaite's, as a few frequent nouns
    can carry much of the weight.
    """
    root = np.sqrt(weights)
    columns = centred(np.c_[outcome, treated, covariates].astype(float), groups, weights) * root[:, None]
    left, values, _ = np.linalg.svd(columns[:, 2:], full_matrices=False)
    basis = left[:, values > 1e-9 * root.max()]
    y, x = (columns[:, :2] - basis @ (basis.T @ columns[:, :2])).T
    if (information := x @ x) < 1e-9 * weights.sum():
        return None
    estimate = float(x @ y / information)
    leverage = weights / np.bincount(groups, weights)[groups] + (basis**2).sum(axis=1) + x**2 / information
    influence = x * (y - estimate * x) / np.sqrt(np.maximum(1 - leverage, 1e-9)) / information

    def variance(cluster: Array) -> float:
        return float((np.bincount(cluster, influence) ** 2).sum())

    variances = list(map(variance, clusters))
    if len(clusters) > 1:
        variances.append(sum(variances) - variance(numbered(list(zip(*clusters, strict=True)))))
    error = max(float(np.sqrt(max(variances))), 1e-12)
    freedom = max(1, min(information**2 / (np.bincount(cluster, x**2) ** 2).sum() for cluster in clusters) - 1)
    reach, p_value = float(stdtrit(freedom, 1 - alpha / 2)) * error, float(2 * stdtr(freedom, -abs(estimate) / error))
    bound = abs(estimate) + float(stdtrit(freedom, 1 - alpha)) * error
    return Gap(
        estimate=estimate, low=estimate - reach, high=estimate + reach, error=error, p_value=p_value, bound=bound
    )
