"""Every measure of bias that is read off a fitted model. Positive is female, or the pairs' second pole."""

from collections.abc import Collection, Sequence
from itertools import chain
from typing import cast

import numpy as np

from genderlens.diachronic.measures.associations import correlate_occupations, measure_association
from genderlens.diachronic.measures.axis import CURVES, Axis
from genderlens.diachronic.measures.bands import posterior_bands
from genderlens.diachronic.measures.direction import unit
from genderlens.diachronic.measures.neighbours import nearest_rows
from genderlens.diachronic.measures.space import Space
from genderlens.diachronic.model import DynamicModel
from genderlens.diachronic.pairs import GENDER_POLES, Pair
from genderlens.diachronic.results import Baseline, Leader, Measures, Neighbours, WordResult
from genderlens.diachronic.settings import TrajectorySettings
from genderlens.diachronic.wordlists import AssociationTest, Occupations
from genderlens.storage import Array, Json

_PATCHY = 1 / 3  # a word that is absent from a larger share of the periods is flagged
_END = 0.1  # the share of the periods that counts as either end
_AT_END = 0.2  # a ranked word has there this much of what an even spread of `min_ranked_count` would give


def measure_bias(
    model: DynamicModel,
    settings: TrajectorySettings,
    *,
    pairs: Sequence[Pair],
    words: Sequence[str],
    occupations: Occupations | None = None,
    tests: Sequence[AssociationTest] = (),
    poles: tuple[str, str] = GENDER_POLES,
    isolated: Collection[str] = (),
    axis: Axis | None = None,
) -> Measures:
    """Measure the direction over time, the trajectories of `words`, the leading words, and the word lists.

    A word without a vector keeps its key, with a `reason`, near matches and empty trajectories. `isolated` names
    the words that the counts show never to stand beside another. An `axis` of this very model need not be made again.
    """
    axis = axis or Axis(Space(model, isolated=isolated), pairs, settings)
    space = axis.space
    pool = space.frequent(settings.min_ranked_count)
    leaders = _leaders(space, axis, pool, pairs, settings)
    measured = [word for word in dict.fromkeys(chain(words, *leaders.values())) if word in space.rows]
    rows = [space.rows[word] for word in measured]
    bands = posterior_bands(model, settings, pairs=axis.pairs, rows=rows, weighting=axis.weighting)
    curves = {word: axis.trajectory(word, bands, column) for column, word in enumerate(measured)}
    neighbours = _neighbours(model, rows, pool, settings)

    def asked(word: str) -> WordResult:
        count = space.counts.get(word, 0)
        found: Json = {"count": count, "rare": count < settings.min_ranked_count, **space.absence(word)}
        if own := curves.get(word):
            found["patchy"] = bool(np.mean(own["frequencies"] == 0) > _PATCHY)
            first = min(int(np.argmax(own["frequencies"] > 0)), len(model.years) - 2)
            found["shift_year"] = model.years[first + np.abs(np.diff(own["bias"][first:])).argmax() + 1]
            found |= {key: own[key].tolist() for key in CURVES}
        else:
            found |= {"near_matches": space.near_matches(word), "shift_year": None, "patchy": False}
            found |= {key: [] for key in CURVES}
        return cast(
            WordResult, found | {"neighbours": neighbours[space.rows[word]] if own else [], "mean": found["bias"]}
        )

    def leader(word: str) -> Leader:
        bias, low, high = (curves[word][key].tolist() for key in CURVES[:3])
        mean, shift = float(np.mean(bias)), bias[-1] - bias[0]
        count = space.counts[word]
        return {"word": word, "count": count, "mean": mean, "shift": shift, "bias": bias, "low": low, "high": high}

    census = None
    if occupations:
        census = correlate_occupations(space, occupations, settings, pairs=axis.pairs, directions=axis.directions)
    return {
        "years": model.years,
        "poles": list(poles),
        "band_level": settings.band_level,
        "converged": model.fit.get("converged"),
        "direction": axis.curves(bands),
        "baseline": _baseline(space, axis),
        "unsteady_years": axis.unsteady_years(),
        "pairs": [axis.describe(pair) for pair in pairs],
        "words": {word: asked(word) for word in words},
        "most_female": list(map(leader, leaders["most_female"])),
        "most_male": list(map(leader, leaders["most_male"])),
        "most_shifted": list(map(leader, leaders["most_shifted"])),
        "occupations": census,
        "weat": [measure_association(space, test, settings) for test in tests],
    }


def used_pairs(measured: Measures) -> list[Pair]:
    """Return the pairs that define the direction in a result of `measure_bias`."""
    return [Pair(pair["male"], pair["female"]) for pair in measured["pairs"] if pair["used"]]


def _baseline(space: Space, axis: Axis) -> Baseline:
    """Return the median bias of the vocabulary in each period, among the words that occur there if any do."""
    rows, medians = space.frequent(0), []
    for vectors, frequencies, own in zip(space.model.vectors, space.model.frequencies, axis.directions, strict=True):
        present = rows[frequencies[rows] > 0] if frequencies[rows].any() else rows
        medians.append(np.median(unit(vectors[present]) @ np.column_stack([axis.directions[-1], own]), axis=0))
    latest, each = np.transpose(medians).tolist()
    return {"bias": latest, "bias_own_direction": each}


def _leaders(
    space: Space, axis: Axis, pool: Array, pairs: Sequence[Pair], settings: TrajectorySettings
) -> dict[str, list[str]]:
    """Only words in use at both ends are ranked: elsewhere a vector is the prior's guess, and moves for that reason."""
    frequencies = space.model.frequencies
    end = max(1, round(_END * len(frequencies)))
    least = _AT_END * settings.min_ranked_count * end / len(frequencies)
    in_use = np.minimum(frequencies[:end].sum(axis=0), frequencies[-end:].sum(axis=0)) >= least
    ranked = np.setdiff1d(pool[in_use[pool]], [space.rows[word] for word in chain(*pairs) if word in space.rows])
    bias = space.cosines(axis.directions[-1])[:, ranked]
    mean = bias.mean(axis=0)
    scores = {"most_female": mean, "most_male": -mean, "most_shifted": abs(bias[-1] - bias[0])}
    return {
        key: [space.model.words[row] for row in ranked[np.argsort(-score, kind="stable")[: settings.top]]]
        for key, score in scores.items()
    }


def listed_periods(years: Sequence[float], settings: TrajectorySettings) -> list[int]:
    """Return the periods whose neighbours are listed: at intervals from the first, and the last."""
    listed = [0]
    for period, year in enumerate(years[1:], 1):
        if round(year - years[listed[-1]], 6) >= settings.neighbour_years or year == years[-1]:
            listed.append(period)
    return listed


def _neighbours(
    model: DynamicModel, rows: Sequence[int], pool: Array, settings: TrajectorySettings
) -> dict[int, list[Neighbours]]:
    found: dict[int, list[Neighbours]] = {row: [] for row in rows}
    for t in listed_periods(model.years, settings):
        nearest = nearest_rows(unit(model.vectors[t]), np.array(rows, int), pool, settings.neighbours)
        for row, others in zip(rows, nearest, strict=True):
            found[row].append({"year": model.years[t], "words": [model.words[other] for other in others]})
    return found
