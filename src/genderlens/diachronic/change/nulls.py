"""Tests of whether the gender direction or a word's bias changed at all, and whether it changed faster in a window.

Observed and replicated statistics all come from the smaller model in `linearised`. The direction's are in degrees,
and a word's in its bias against the latest direction.
"""

from collections.abc import Callable, Iterator, Sequence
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
_BATCH_CELLS = 1 << 19
_TESTS_OF_NULL = slice(2), slice(2, None)

Memo = Callable[[Sequence[object], Callable[[], dict[str, Array]]], dict[str, Array]]
"""A memo is given all that some arrays depend on, and what computes them. It may return those of an earlier call."""


def afresh(causes: Sequence[object], compute: Callable[[], dict[str, Array]]) -> dict[str, Array]:
    """Compute the arrays, as a `Memo` that keeps nothing."""
    return compute()


def judge_change(
    counts: Counts,
    model: DynamicModel,
    settings: NullSettings,
    *,
    pairs: Sequence[Pair],
    words: Sequence[str],
    estimator: Estimator = "principal_component",
    weighting: Weighting | None = None,
    memo: Memo = afresh,
) -> Nulls:
    """Test the direction of the usable `pairs`, and the bias of each of `words`, which are in the vocabulary.

    `changed` and `changed_in_window` are against shuffled periods, and `faster_in_window` against constant drift.
    A test is None where the corpus, the window or the word has too few periods for it. The pairs' `weighting` is
    computed unless it is given. The direction's replicates are the same for all `words`, so a `memo` may keep them.
    """
    rows = [model.words.index(word) for word in chain(*pairs, words)]
    split = 2 * len(pairs)
    require_null_memory(len(model.years), model.vectors.shape[2], settings, words=len(rows))
    small = linearise(counts, model, rows)
    inside = range(*np.searchsorted(small.years, [settings.window_start, settings.window_end + 1]))
    window = inside if min(len(inside), len(small.years) - len(inside)) >= MIN_SIDE else None
    weighting = weighting or Weighting.of(model, pairs)
    direct = partial(_directions, estimator=estimator, weighting=weighting)
    vectors = small.trajectories(small.scores[:, None], small.shares[:, None])
    observed = direct(vectors[:, :, :split])
    results: list[Tests] = [dict.fromkeys(TESTS) for _ in range(1 + len(words))]
    if len(small.years) >= MIN_PERIODS:
        shifts = _shifts(vectors[:, :, split:], observed[:, -1], small.years, window)
        statistics = np.dstack([_turns(observed, small.years, window), shifts])[:, 0]
        paired = small.part(slice(split))
        causes = [*vars(paired).values(), *weighting, estimator, settings]
        of_pairs = memo(causes, partial(_null_turns, paired, settings, direct, window))
        nulls = of_pairs["turns"]
        if words:
            nulls = np.dstack(
                [nulls, _null_shifts(small.part(slice(split, None)), settings, of_pairs["latest"], window)]
            )
        periods = [len(small.years), *np.count_nonzero(small.shares[:, split:], axis=0)]
        for column in np.flatnonzero(np.greater_equal(periods, MIN_PERIODS)):
            for name, statistic, null in zip(TESTS, statistics, nulls, strict=False):
                results[column][name] = _test(statistic[column], null[:, column])
    full = direct(model.vectors[None, :, rows[:split]])
    span = [counts.years[window.start], counts.years[window.stop - 1]] if window else None
    facts = {"words": len(set(rows)), "dimensions": model.vectors.shape[2], "periods": len(small.years)}
    return {
        "replicates": settings.replicates,
        "window": span,
        "direction": results[0],
        "words": dict(zip(words, results[1:], strict=True)),
        "agreement": _agreement(observed[0], full[0]),
        "facts": facts | {"inside": len(inside), "start": settings.window_start, "end": settings.window_end},
    }


def _replicates(small: Linearised, settings: NullSettings, window: range | None) -> Iterator[tuple[int, slice, Array]]:
    """Yield in batches a null's number, which replicates these are, and their vectors.

    Null 0 shuffles the periods. Null 1, which only a window needs, is constant drift. All words get the same orders
    and signs, whichever of them `small` has.
    """
    generator = np.random.default_rng(settings.seed)
    orders = generator.permuted(np.tile(np.arange(len(small.years))[:, None], settings.replicates), axis=0)
    signs = generator.choice([-1.0, 1.0], orders.shape)
    drift = ConstantDrift.fit(small.years, small.scores, small.shares) if window else None
    size = max(1, _BATCH_CELLS // small.scores.size)
    for batch in (slice(start, start + size) for start in range(0, settings.replicates, size)):
        order = orders[:, batch]
        yield 0, batch, small.trajectories(small.scores[order], small.shares[order])
        if drift:
            yield 1, batch, small.trajectories(drift.scores(order, signs[:, batch]), small.shares[:, None])


def _null_turns(
    paired: Linearised, settings: NullSettings, direct: Callable[[Array], Array], window: range | None
) -> dict[str, Array]:
    """Return the `turns` under each test's own null, and each null's (replicates, dimensions) `latest` directions."""
    turns = np.empty((len(TESTS) if window else 1, settings.replicates, 1))
    latest = np.zeros((2, settings.replicates, paired.scores.shape[2]))
    for null, batch, vectors in _replicates(paired, settings, window):
        directions, tests = direct(vectors), _TESTS_OF_NULL[null]
        turns[tests, batch], latest[null, batch] = _turns(directions, paired.years, window)[tests], directions[:, -1]
    return {"turns": turns, "latest": latest}


def _null_shifts(words: Linearised, settings: NullSettings, latest: Array, window: range | None) -> Array:
    """Return the `_shifts` under each test's own null, against the `latest` directions of the same replicates."""
    shifts = np.empty((len(TESTS) if window else 1, settings.replicates, words.shares.shape[1]))
    for null, batch, vectors in _replicates(words, settings, window):
        tests = _TESTS_OF_NULL[null]
        shifts[tests, batch] = _shifts(vectors, latest[null, batch], words.years, window)[tests]
    return shifts


def _directions(vectors: Array, estimator: Estimator, weighting: Weighting) -> Array:
    """Return the (replicates, periods, dimensions) directions of the pairs' words, male and female by turns."""
    return gender_directions(vectors[:, :, 1::2] - vectors[:, :, 0::2], estimator, weighting)[0]


def _turns(directions: Array, years: Array, window: range | None) -> Array:
    """Return the direction's (tests, replicates, 1) statistics."""
    centre = directions.mean(axis=1, keepdims=True)
    turns = _degrees(directions, centre * reciprocal(np.linalg.norm(centre, axis=2, keepdims=True)))
    spread = np.sqrt(np.square(turns).mean(axis=1))[:, None]
    return _statistics(spread, lambda a, b: _degrees(directions[:, a], directions[:, b])[..., None], years, window)


def _shifts(vectors: Array, latest: Array, years: Array, window: range | None) -> Array:
    """Return the (tests, replicates, words) statistics of the words' bias against the `latest` directions."""
    biases = np.einsum("rtwd,rd->rtw", vectors, latest) * reciprocal(np.sqrt(np.vecdot(vectors, vectors)))
    return _statistics(biases.std(axis=1), lambda a, b: np.abs(biases[:, a] - biases[:, b]), years, window)


def _statistics(spread: Array, distance: Callable[[slice, slice], Array], years: Array, window: range | None) -> Array:
    """Return the statistics as in `TESTS`, from the `distance` between periods. No window leaves only the `spread`."""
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
