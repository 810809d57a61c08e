"""What one language and condition shows, before it is judged together with the others."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from genderlens.probing import resampling
from genderlens.probing.linear import CrossValidation
from genderlens.probing.settings import VerdictSettings
from genderlens.storage import Array

Nouns = tuple[Array, Array]
"""(nouns, dimensions) vectors, and (nouns,) true for feminine."""

_COLLAPSED_BELOW = 0.25
_PLANTINGS = 399


@dataclass(frozen=True)
class Evidence:
    nouns: int
    balanced_accuracy: float
    """The mean of `by_seed`."""
    by_seed: list[float]
    """One for each embedding seed."""
    interval: tuple[float, float]
    upper_bound: float
    """One-sided."""
    p_value: float
    chance_error: float
    """The standard deviation of balanced accuracy where there is no effect."""
    collapsed: bool
    planted_found: float
    planted_p_value: float
    """Both are of the positive control."""


def sweep_evidence(
    predictions: Sequence[Array], training: Nouns, evaluation: Nouns, dev: Array, settings: VerdictSettings
) -> Evidence:
    """Gather the evidence from a sweep's (..., evaluation nouns) predictions, one array for each embedding seed.

    Each split chooses again, by balanced accuracy: plain accuracy favours a constant answer if one gender is rare.
    """
    generator = np.random.default_rng(settings.seed)
    pools, feminine = list(map(resampling.distinct_models, predictions)), evaluation[1]
    null = [
        np.mean([resampling.selected_scores(pool, labels, np.ones(labels.shape, int), dev) for pool in pools], axis=0)
        for labels in resampling.shuffles(feminine, settings.permutations, generator)
    ]
    chosen = [
        pool[resampling.best_models(pool[:, half], feminine[None, half], np.ones((1, 1), int), balanced=True)[0]]
        for pool in pools
        for half in dev
    ]
    vectors, labels = map(np.concatenate, zip(training, evaluation, strict=True))
    scored = np.arange(len(labels)) >= len(training[1])
    by_seed = [resampling.observed_score(pool, feminine, dev) for pool in pools]
    error = resampling.bootstrap_error(pools, feminine, dev, generator)
    return gather_evidence(by_seed, np.concatenate(null), np.array(chosen), error, (vectors, labels), scored, settings)


def accuracy_interval(predictions: Array, feminine: Array, dev: Array, settings: VerdictSettings) -> list[float]:
    """Return the interval of plain accuracy, the paper's measure, from a sweep's (..., nouns) predictions."""
    models = resampling.distinct_models(predictions)
    error = resampling.bootstrap_error([models], feminine, dev, np.random.default_rng(settings.seed), balanced=False)
    accuracy = resampling.observed_score(models, feminine, dev, balanced=False)
    return list(resampling.wilson_interval(accuracy, error, nouns=len(feminine), tail=settings.alpha / 2))


def cross_validated_evidence(vectors: Sequence[Array], feminine: Array, settings: VerdictSettings) -> Evidence:
    """Gather the evidence of a linear probe, cross-validated over all nouns, with `vectors` for each embedding seed.

    Folds share training nouns, so their errors are dependent. Each shuffle therefore fits the probes anew.
    """
    generator = np.random.default_rng(settings.seed)
    validations = [CrossValidation(each, np.random.default_rng(settings.seed)) for each in vectors]
    blocks = [
        np.mean([resampling.scores(validation.predict(labels), labels) for validation in validations], axis=0)
        for labels in resampling.shuffles(feminine, settings.permutations, generator)
    ]
    answers = np.concatenate([validation.predict(feminine[None]) for validation in validations])
    by_seed, null = resampling.scores(answers, feminine), np.concatenate(blocks)
    error = float(null.std() * 2 * np.sqrt(by_seed.mean() * (1 - by_seed.mean())))
    return gather_evidence(
        by_seed.tolist(), null, answers, error, (vectors[0], feminine), np.ones_like(feminine), settings
    )


def gather_evidence(
    by_seed: list[float],
    null: Array,
    answers: Array,
    error: float,
    nouns: Nouns,
    scored: Array,
    settings: VerdictSettings,
) -> Evidence:
    """Add the interval and the positive control. `answers` is (models, scored nouns), from the chosen models."""
    feminine = nouns[1][scored]
    score, size = float(np.mean(by_seed)), resampling.balanced_size(feminine)
    if len(by_seed) > 1:
        error = float(np.sqrt(error**2 + np.var(by_seed, ddof=1) / len(by_seed)))
    rarer = np.minimum(answers.mean(axis=1) / feminine.mean(), (~answers).mean(axis=1) / (~feminine).mean())
    control = positive_control(*nouns, scored, settings)
    return Evidence(
        nouns=len(feminine),
        balanced_accuracy=score,
        by_seed=by_seed,
        interval=resampling.wilson_interval(score, error, nouns=size, tail=settings.alpha / 2),
        upper_bound=resampling.wilson_interval(score, error, nouns=size, tail=settings.alpha)[1],
        p_value=resampling.p_value(score, null),
        chance_error=float(max(null.std(), 0.5 / np.sqrt(size))),
        collapsed=bool((rarer < _COLLAPSED_BELOW).mean() >= 0.5),
        planted_found=control.found,
        planted_p_value=control.p_value,
    )


class PositiveControl(NamedTuple):
    found: float
    """The share of planted effects that were significant."""
    p_value: float
    """The share of planted effects that looked no stronger than the real data."""


def class_distance(accuracy: float) -> float:
    """Return how far apart two unit Gaussians lie if the ideal classifier has this balanced accuracy."""
    return float(2 * ndtri(accuracy))


def positive_control(vectors: Array, feminine: Array, scored: Array, settings: VerdictSettings) -> PositiveControl:
    """Plant effects of the margin's size in (nouns, dimensions) `vectors`. `scored` marks the evaluation nouns."""
    generator = np.random.default_rng(settings.seed)
    left, values, _ = np.linalg.svd(vectors - vectors.mean(axis=0, dtype=np.float64), full_matrices=False)
    white = left[:, values > 1e-6 * values[0]] * np.sqrt(len(vectors))
    if not white.size:
        return PositiveControl(0.0, 1.0)
    distance = class_distance(0.5 + settings.margin)
    statistic = Statistic(white, scored)
    null, planted = np.empty((2, _PLANTINGS))
    for trial in range(_PLANTINGS):
        labels = np.empty_like(feminine)
        for part in (scored, ~scored):
            labels[part] = generator.permutation(feminine[part])
        direction = generator.normal(size=white.shape[1])
        null[trial] = statistic.of(labels)
        planted[trial] = statistic.of(labels, shift=distance * direction / np.linalg.norm(direction))
    found = (planted > np.quantile(null, 1 - settings.alpha)).mean()
    return PositiveControl(float(found), resampling.p_value(-statistic.of(feminine), -planted))


class Statistic:
    """The statistic correlates the scored nouns' genders with their places on a direction fitted to all other nouns."""

    def __init__(self, white: Array, scored: Array) -> None:
        self._white, self._scored, self._rows = white, scored, white[scored]
        self._squares = np.einsum("nd,nd->n", self._rows, self._rows)

    def of(self, feminine: Array, shift: Array | None = None) -> float:
        """Return the correlation with the genders moved `shift` apart. Only products change, so no vector is copied."""
        signs = feminine - feminine.mean()
        own, direction = signs[self._scored], signs @ self._white
        if shift is None:
            places = self._rows @ direction - own * self._squares
        else:
            direction += (signs @ signs) * shift
            squares = self._squares + 2 * own * (self._rows @ shift) + own**2 * (shift @ shift)
            places = self._rows @ direction + own * (shift @ direction - squares)
        places -= places.mean()
        return float(places @ own / (np.linalg.norm(places) * np.linalg.norm(own - own.mean()) or 1))
