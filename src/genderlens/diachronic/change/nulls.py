"""Tests of whether the gender direction or a word's bias changed at all, and whether it changed faster in a window.

Observed and replicated statistics all come from the smaller model in `linearised`. The direction's are in degrees,
and a word's in its bias against the latest direction.
"""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import chain
from typing import get_args

import numpy as np

from genderlens.diachronic.change.constant_drift import ConstantDrift
from genderlens.diachronic.change.linearised import Linearised, linearise, reciprocal
from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.measures.direction import Weighting, gender_directions
from genderlens.diachronic.memory import require_null_memory
from genderlens.diachronic.model import DynamicModel
from genderlens.diachronic.pairs import Pair
from genderlens.diachronic.results import Nulls, NullTest, Test, Tests
from genderlens.diachronic.settings import Estimator, NullSettings
from genderlens.storage import Array

TESTS: tuple[NullTest, ...] = get_args(NullTest)
MIN_PERIODS = 5  # four have 12 orders that differ by more than reversal, so none can reach p = 0.05
MIN_SIDE = 3  # periods inside the window, and outside it
_BATCH_CELLS = 1 << 20


def judge_change(
    counts: Counts,
    model: DynamicModel,
    settings: NullSettings,
    *,
    pairs: Sequence[Pair],
    words: Sequence[str],
    estimator: Estimator = "principal_component",
    weighting: Weighting | None = None,
) -> Nulls:
    """Test the direction of the usable `pairs`, and the bias of each of `words`, which are in the vocabulary.

    `changed` and `changed_in_window` are against shuffled periods, and `faster_in_window` against constant drift.
    A test is None where the corpus, the window or the word has too few periods for it. The pairs' `weighting` is
    computed unless it is given.
    """
    rows = [model.words.index(word) for word in chain(*pairs, words)]
    split = 2 * len(pairs)
    require_null_memory(len(model.years), model.vectors.shape[2], settings, words=len(rows))
    small = linearise(counts, model, rows)
    inside = range(*np.searchsorted(small.years, [settings.window_start, settings.window_end + 1]))
    window = inside if min(len(inside), len(small.years) - len(inside)) >= MIN_SIDE else None
    curves = partial(_curves, estimator=estimator, weighting=weighting or Weighting.of(model, pairs))
    observed = curves(small.trajectories(small.scores[:, None], small.shares[:, None]))
    results: list[Tests] = [dict.fromkeys(TESTS) for _ in range(1 + len(words))]
    if len(small.years) >= MIN_PERIODS:
        statistics = _statistics(*observed, small.years, window)[:, 0]
        nulls = _null_statistics(small, settings, curves, window)
        periods = [len(small.years), *np.count_nonzero(small.shares[:, split:], axis=0)]
        for column in np.flatnonzero(np.greater_equal(periods, MIN_PERIODS)):
            for name, statistic, null in zip(TESTS, statistics, nulls, strict=False):
                results[column][name] = _test(statistic[column], null[:, column])
    full, _ = curves(model.vectors[None, :, rows[:split]])
    span = [counts.years[window.start], counts.years[window.stop - 1]] if window else None
    facts = {"words": len(set(rows)), "dimensions": model.vectors.shape[2], "periods": len(small.years)}
    return {
        "replicates": settings.replicates,
        "window": span,
        "direction": results[0],
        "words": dict(zip(words, results[1:], strict=True)),
        "agreement": _agreement(observed[0][0], full[0]),
        "facts": facts | {"inside": len(inside), "start": settings.window_start, "end": settings.window_end},
    }


def _null_statistics(
    small: Linearised, settings: NullSettings, curves: Callable[[Array], tuple[Array, Array]], window: range | None
) -> Array:
    """Return what `_statistics` does, with each test's replicates drawn from its own null."""
    generator = np.random.default_rng(settings.seed)
    orders = generator.permuted(np.tile(np.arange(len(small.years))[:, None], settings.replicates), axis=0)
    signs = generator.choice([-1.0, 1.0], orders.shape)
    drift = ConstantDrift.fit(small.years, small.scores, small.shares) if window else None

    def refit(scores: Array, shares: Array) -> Array:
        return _statistics(*curves(small.trajectories(scores, shares)), small.years, window)

    parts, size = [], max(1, _BATCH_CELLS // small.scores.size)
    for start in range(0, settings.replicates, size):
        order, sign = orders[:, start : start + size], signs[:, start : start + size]
        parts.append(refit(small.scores[order], small.shares[order]))
        if drift:
            parts[-1][2] = refit(drift.scores(order, sign), small.shares[:, None])[2]
    return np.concatenate(parts, axis=1)


def _curves(vectors: Array, estimator: Estimator, weighting: Weighting) -> tuple[Array, Array]:
    """Return the (replicates, periods, dimensions) directions and the (replicates, periods, words) biases.

    The first of the `vectors`' words are those of the pairs that have this `weighting`, male and female by turns.
    """
    split = 2 * len(weighting.pairs)
    directions, _ = gender_directions(vectors[:, :, 1:split:2] - vectors[:, :, 0:split:2], estimator, weighting)
    words = vectors[:, :, split:]
    return directions, np.einsum("rtwd,rd->rtw", words, directions[:, -1]) * reciprocal(np.linalg.norm(words, axis=3))


def _statistics(directions: Array, biases: Array, years: Array, window: range | None) -> Array:
    """Return (tests, replicates, 1 + words) as in `TESTS`, the direction first. No window leaves one test."""

    def distance(first: slice, second: slice) -> Array:
        turn = _degrees(directions[:, first], directions[:, second])
        return np.dstack([turn, np.abs(biases[:, first] - biases[:, second])])

    centre = directions.mean(axis=1, keepdims=True)
    turns = _degrees(directions, centre * reciprocal(np.linalg.norm(centre, axis=2, keepdims=True)))
    spread = np.column_stack([np.sqrt(np.square(turns).mean(axis=1)), biases.std(axis=1)])
    if not window:
        return spread[None]
    first, last = window[0], window[-1]
    ends = distance(slice(first, first + 1), slice(last, last + 1))[:, 0]
    steps = distance(slice(-1), slice(1, None))
    inside, duration = steps[:, first:last].sum(axis=1), years[last] - years[first]
    faster = inside / duration - (steps.sum(axis=1) - inside) / (years[-1] - years[0] - duration)
    return np.stack([spread, ends, faster])


def _degrees(first: Array, second: Array) -> Array:
    angles: Array = np.degrees(2 * np.arcsin((np.linalg.norm(first - second, axis=-1) / 2).clip(max=1)))
    return angles


def _test(statistic: float, null: Array) -> Test:
    exceedances = np.count_nonzero(null >= statistic - 1e-9)  # a tie counts, even after rounding
    return {
        "statistic": float(statistic),
        "null_median": float(np.median(null)),
        "null_95": float(np.quantile(null, 0.95)),
        "p_value": (1 + int(exceedances)) / (1 + len(null)),
    }


def _agreement(small: Array, full: Array) -> float | None:
    """Return the correlation of two models' cosines with their latest direction."""
    curves = np.stack([directions @ directions[-1] for directions in (small, full)])
    return float(np.corrcoef(curves)[0, 1]) if len(small) > 2 and curves.std(axis=1).min() > 1e-9 else None
