"""Measures from outside the paper: those of Garg et al. (2018), and the WEAT of Caliskan et al. (2017)."""

import math
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import cast

import numpy as np
from scipy.special import betainc

from genderlens.diachronic.measures.space import Space
from genderlens.diachronic.pairs import Pair
from genderlens.diachronic.results import Association, Census
from genderlens.diachronic.settings import TrajectorySettings
from genderlens.diachronic.wordlists import AssociationTest, Occupations
from genderlens.storage import Array, Json

_MIN_SET = 2
_MOST_SPLITS = 20_000
_MIN_OCCUPATIONS = 5
_CENSUS_REACH = 5  # years: half the time between two censuses
_ROUNDING = 1e-9
_SERIES = ("years", "census_years", "correlation", "p_value", "relative_norm_correlation")


def relative_norms(space: Space, words: Sequence[str], pairs: Sequence[Pair]) -> Array:
    """Return the (periods, words) distance from the mean male unit vector, less that from the mean female one."""
    units = space.units(words)
    male, female = (space.units(side).mean(axis=1, keepdims=True) for side in zip(*pairs, strict=True))
    difference: Array = np.linalg.norm(units - male, axis=2) - np.linalg.norm(units - female, axis=2)
    return difference


def measure_association(space: Space, test: AssociationTest, settings: TrajectorySettings) -> Association:
    """Return each period's effect size and one-sided p-value, or the reason why there are none."""
    kept = [_frequent(space, words, settings) for words in test.sets]
    result: Association = {
        "name": test.name,
        "sizes": list(map(len, kept)),
        "left_out": sorted(set().union(*test.sets).difference(*kept)),
        "effect_size": [],
        "p_value": [],
        "reason": None,
    }
    for words, left in zip(test.sets, kept, strict=True):
        if len(left) < _MIN_SET:
            facts = {"found": len(left), "listed": len(words), "first": words[0], "count": settings.min_listed_count}
            return result | {"reason": "small_set", "facts": facts | {"needed": _MIN_SET}}
    x, y, a, b = map(space.units, kept)
    scores = np.matvec(np.concatenate([x, y], axis=1), a.mean(axis=1) - b.mean(axis=1))
    size = x.shape[1]
    if (spread := scores.std(axis=1, ddof=1)).min() < _ROUNDING:
        return result | {"reason": "same_association"}
    effect = (scores[:, :size].mean(axis=1) - scores[:, size:].mean(axis=1)) / spread
    result["effect_size"], result["p_value"] = effect.tolist(), permutation_p_values(scores, size, seed=settings.seed)
    return result


def permutation_p_values(scores: Array, size: int, *, seed: int) -> list[float]:
    """Return, for each row of scores, the share of its subsets of `size` that sum to as much as the first `size` do.

    Up to 20,000 subsets are all tried. Of more, that many are drawn, the observed one among them.
    """
    places = np.arange(scores.shape[1])
    if math.comb(len(places), size) <= _MOST_SPLITS:
        subsets = np.array(list(combinations(places, size)))
    else:
        drawn = np.random.default_rng(seed).permuted(np.tile(places, (_MOST_SPLITS - 1, 1)), axis=1)
        subsets = np.vstack([places, drawn])[:, :size]
    return [float(np.mean(row[subsets].sum(axis=1) >= row[:size].sum() - _ROUNDING)) for row in scores]


def correlate_occupations(
    space: Space, occupations: Occupations, settings: TrajectorySettings, *, pairs: Sequence[Pair], directions: Array
) -> Census:
    """Correlate (Pearson's r) the occupations' bias with their female share, in each period with a census near it."""
    words = sorted(set(_frequent(space, occupations, settings)).difference(*pairs))
    series_by_key: Json = {key: [] for key in (*_SERIES, "latest")}
    result = cast(Census, {"words": words, "left_out": sorted(set(occupations).difference(words)), **series_by_key})
    listed = {
        year: columns
        for year in sorted({year for word in words for year in occupations[word]})
        if len(columns := [at for at, word in enumerate(words) if year in occupations[word]]) >= _MIN_OCCUPATIONS
    }
    if not listed:
        facts = {"found": len(words), "listed": len(occupations), "count": settings.min_listed_count}
        return result | {"reason": "few_occupations", "facts": facts | {"needed": _MIN_OCCUPATIONS}}
    bias, norms = np.matvec(space.units(words), directions), relative_norms(space, words, pairs)
    censuses = np.array(list(listed))
    reason, facts = "no_census", {"reach": _CENSUS_REACH, "first": int(censuses[0]), "last": int(censuses[-1])}
    for period, year in enumerate(space.model.years):
        census = int(censuses[np.abs(censuses - year).argmin()])
        if abs(census - year) > _CENSUS_REACH:
            continue
        columns = listed[census]
        shares = [occupations[words[at]][census] for at in columns]
        series = np.array([shares, bias[period, columns], norms[period, columns]])
        if series.std(axis=1).min() < _ROUNDING:
            reason = "same_occupations"
            continue
        _, r, norm_r = np.corrcoef(series)[0].tolist()
        p_value = float(betainc(len(columns) / 2 - 1, 0.5, 1 - r * r))  # Student's t, two-sided
        for key, value in zip(_SERIES, (year, census, r, p_value, norm_r), strict=True):
            series_by_key[key].append(value)
        result["latest"] = [
            {"word": words[at], "bias": cosine, "share": share}
            for at, share, cosine in zip(columns, *series[:2].tolist(), strict=True)
        ]
    return result | {"reason": None} if result["years"] else result | {"reason": reason, "facts": facts}


def _frequent(space: Space, words: Iterable[str], settings: TrajectorySettings) -> list[str]:
    return [word for word in words if word in space.rows and space.counts[word] >= settings.min_listed_count]
