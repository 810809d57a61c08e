"""Holm's (1979) correction for several tests."""

from collections.abc import Sequence

import numpy as np

from genderlens.storage import Array


def holm(p_values: Sequence[float] | Array) -> Array:
    """The corrected p-values, in the order given."""
    values = np.asarray(p_values, float)
    order = np.argsort(values, kind="stable")
    corrected = np.empty(len(values))
    corrected[order] = np.maximum.accumulate(values[order] * np.arange(len(values), 0, -1))
    return corrected.clip(max=1)


def holm_levels(p_values: Sequence[float] | Array, alpha: float) -> Array:
    """The level that each test's own p-value has to reach, given the results of the others."""
    values = np.asarray(p_values, float)
    levels = []
    for place in range(len(values)):
        others = np.sort(np.delete(values, place))
        passed = others <= alpha / np.arange(len(values), 1, -1)
        levels.append(alpha / (len(values) - np.cumprod(passed).sum()))
    return np.array(levels)
