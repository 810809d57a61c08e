"""Would an effect of the margin's size have shown in these very vectors?

A probe keeps only part of a weak effect, so a score near chance does not by itself exclude one. The control
shuffles the genders, plants an effect from which an ideal classifier would gain exactly the margin, and looks for it.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtri

from genderlens.probing.resampling import p_value
from genderlens.probing.verdict_settings import VerdictSettings
from genderlens.storage import Array

_PLANTINGS = 399


class PositiveControl(NamedTuple):
    found: float
    """The share of planted effects that were significant."""
    p_value: float
    """The share of planted effects that looked no stronger than the real data."""


def class_distance(accuracy: float) -> float:
    """How far apart two unit Gaussians lie if the ideal classifier has this balanced accuracy."""
    return float(2 * ndtri(accuracy))


def positive_control(vectors: Array, feminine: Array, scored: Array, settings: VerdictSettings) -> PositiveControl:
    """`vectors` is (nouns, dimensions), and `scored` marks the evaluation nouns among them."""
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
    return PositiveControl(float(found), p_value(-statistic.of(feminine), -planted))


class Statistic:
    """The correlation of the scored nouns' genders with their places on a direction fitted to all other nouns."""

    def __init__(self, white: Array, scored: Array) -> None:
        self._white, self._scored, self._rows = white, scored, white[scored]
        self._squares = np.einsum("nd,nd->n", self._rows, self._rows)

    def of(self, feminine: Array, shift: Array | None = None) -> float:
        """`shift` moves the genders that far apart. It is added to the products, so no vector is copied."""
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
