"""Would an effect of the margin's size have shown in these very vectors?

A probe keeps only part of a weak effect, so a score near chance does not by itself exclude one. The control
shuffles the genders, plants an effect from which an ideal classifier would gain exactly the margin, and looks for it.
"""

from typing import NamedTuple

import numpy as np
from scipy.stats import norm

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
    return float(2 * norm.ppf(accuracy))


def positive_control(vectors: Array, feminine: Array, scored: Array, settings: VerdictSettings) -> PositiveControl:
    """`vectors` is (nouns, dimensions), and `scored` marks the evaluation nouns among them."""
    generator = np.random.default_rng(settings.seed)
    left, values, _ = np.linalg.svd(vectors - vectors.mean(axis=0, dtype=np.float64), full_matrices=False)
    white = left[:, values > 1e-6 * values[0]] * np.sqrt(len(vectors))
    if not white.size:
        return PositiveControl(0.0, 1.0)
    distance = class_distance(0.5 + settings.margin)
    null, planted = np.empty((2, _PLANTINGS))
    for trial in range(_PLANTINGS):
        labels = np.empty_like(feminine)
        for part in (scored, ~scored):
            labels[part] = generator.permutation(feminine[part])
        direction = generator.normal(size=white.shape[1])
        shift = np.outer(labels - labels.mean(), distance * direction / np.linalg.norm(direction))
        null[trial], planted[trial] = (_strength(each, labels, scored) for each in (white, white + shift))
    found = (planted > np.quantile(null, 1 - settings.alpha)).mean()
    return PositiveControl(float(found), p_value(-_strength(white, feminine, scored), -planted))


def _strength(white: Array, feminine: Array, scored: Array) -> float:
    """The correlation of the scored nouns' genders with their places on a direction fitted to all other nouns."""
    signs = feminine - feminine.mean()
    rows, own = white[scored], signs[scored]
    places = rows @ (signs @ white) - own * np.einsum("nd,nd->n", rows, rows)
    places -= places.mean()
    return float(places @ own / (np.linalg.norm(places) * np.linalg.norm(own - own.mean()) or 1))
