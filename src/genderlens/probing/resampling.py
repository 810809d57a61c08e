"""Resamples nouns, the independent units. Every resample repeats each split's choice of a model."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import ndtri

from genderlens.storage import Array

_ROWS_AT_ONCE = 250
_BOOTSTRAP_SAMPLES = 500


def distinct_models(predictions: Array) -> Array:
    """Return (models, nouns) from (..., nouns), with each row once and in its first place."""
    rows = predictions.reshape(-1, predictions.shape[-1])
    _, first = np.unique(np.packbits(rows, axis=1), axis=0, return_index=True)
    models: Array = rows[np.sort(first)]
    return models


def scores(predictions: Array, labels: Array, weights: Array | int = 1, *, balanced: bool = True) -> Array:
    """Return the accuracy along the last axis. Balanced, it is both genders' mean, or one half if one is absent."""
    feminine, masculine = weights * labels, weights * ~labels
    hits = (feminine * predictions).sum(axis=-1), (masculine * ~predictions).sum(axis=-1)
    totals = feminine.sum(axis=-1), masculine.sum(axis=-1)
    if not balanced:
        return np.asarray(sum(hits) / np.maximum(sum(totals), 1))
    mean = sum(hit / np.maximum(total, 1) for hit, total in zip(hits, totals, strict=True)) / 2
    return np.where(np.minimum(*totals) > 0, mean, 0.5)


def best_models(models: Array, labels: Array, weights: Array, *, balanced: bool) -> Array:
    """Return the (rows,) first of the (models, nouns) that scores highest on each row of `labels` and `weights`."""
    feminine, masculine = weights * labels, weights * ~labels
    # The gain from answering "feminine", in whole numbers so that ties are exact.
    if balanced:
        gains = feminine * masculine.sum(axis=1, keepdims=True) - masculine * feminine.sum(axis=1, keepdims=True)
    else:
        gains = feminine - masculine
    best: Array = (gains.astype(np.float32) @ models.T.astype(np.float32)).argmax(axis=1)
    return best


def selected_scores(models: Array, labels: Array, weights: Array, dev: Array, *, balanced: bool = True) -> Array:
    """Return the (rows,) mean test score of the models that the dev halves choose. `dev` is (splits, nouns)."""
    by_split = []
    for half in dev:
        best = best_models(models[:, half], labels[:, half], weights[:, half], balanced=balanced)
        by_split.append(scores(models[best][:, ~half], labels[:, ~half], weights[:, ~half], balanced=balanced))
    mean: Array = np.mean(by_split, axis=0)
    return mean


def observed_score(models: Array, feminine: Array, dev: Array, *, balanced: bool = True) -> float:
    """Return `selected_scores` for the true (nouns,) genders, with each noun counted once."""
    return float(selected_scores(models, feminine[None], np.ones((1, len(feminine)), int), dev, balanced=balanced)[0])


def shuffles(feminine: Array, count: int, generator: np.random.Generator) -> Iterator[Array]:
    """Yield `count` shuffles of the labels, in blocks of (rows, nouns)."""
    for done in range(0, count, _ROWS_AT_ONCE):
        yield generator.permuted(np.tile(feminine, (min(_ROWS_AT_ONCE, count - done), 1)), axis=1)


def p_value(observed: float, null: Array) -> float:
    """Return the share of the `null` statistics that reach the observed one, which counts as one of them."""
    return float((1 + (null >= observed - 1e-12).sum()) / (1 + len(null)))


def bootstrap_error(
    seeds: Sequence[Array], feminine: Array, dev: Array, generator: np.random.Generator, *, balanced: bool = True
) -> float:
    """Estimate the standard error of the score's mean over several pools of models.

    A noun drawn twice stays in its half, so no copy of it helps to choose the model that it tests.
    """
    weights = np.empty((_BOOTSTRAP_SAMPLES, len(feminine)), int)
    for stratum in (feminine, ~feminine) if balanced else (np.ones_like(feminine),):
        size = int(stratum.sum())
        weights[:, stratum] = generator.multinomial(size, np.full(size, 1 / size), _BOOTSTRAP_SAMPLES)
    labels = np.broadcast_to(feminine, weights.shape)
    return float(np.mean([selected_scores(each, labels, weights, dev, balanced=balanced) for each in seeds], 0).std())


def balanced_size(feminine: Array) -> float:
    """Return the number of nouns that would measure balanced accuracy as well, if half had each gender."""
    return float(4 * feminine.sum() * (~feminine).sum() / len(feminine))


def wilson_interval(score: float, error: float, *, nouns: float, tail: float) -> tuple[float, float]:
    """Return Wilson's interval for as many independent nouns as would give this error, and at most `nouns`."""
    if error > 0 and 0 < score < 1:
        nouns = min(nouns, score * (1 - score) / error**2)
    spread = ndtri(tail) ** 2 / nouns
    centre, half = score + spread / 2, np.sqrt(spread * score * (1 - score) + spread**2 / 4)
    low, high = (centre - half) / (1 + spread), (centre + half) / (1 + spread)
    return float(np.clip(low, 0, score)), float(np.clip(high, score, 1))


def holm(p_values: Sequence[float] | Array) -> Array:
    """Return the p-values after Holm's correction, in the order given."""
    values = np.asarray(p_values, float)
    order = np.argsort(values, kind="stable")
    corrected = np.empty(len(values))
    corrected[order] = np.maximum.accumulate(values[order] * np.arange(len(values), 0, -1))
    return corrected.clip(max=1)


def holm_levels(p_values: Sequence[float] | Array, alpha: float) -> Array:
    """Return the level that each test's own p-value has to reach, given the results of the others."""
    values = np.asarray(p_values, float)
    levels = []
    for place in range(len(values)):
        others = np.sort(np.delete(values, place))
        passed = others <= alpha / np.arange(len(values), 1, -1)
        levels.append(alpha / (len(values) - np.cumprod(passed).sum()))
    return np.array(levels)
