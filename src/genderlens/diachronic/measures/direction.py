"""The gender direction of each period (Li, Bamler & Mandt), with a sign that holds over time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from genderlens.diachronic.model import DynamicModel
from genderlens.diachronic.settings import Estimator
from genderlens.storage import Array

SAME_AXIS = 0.5
"""Two directions whose cosine is nearer to zero than this are taken for different components."""
_HALF_WEIGHT = 200
"""A pair whose rarer word has this count weighs half as much as a very frequent one."""


class Weighting(NamedTuple):
    """The `discriminant` is the pairs' weighted mean difference, times the `precision` of the vocabulary's vectors.

    That is Fisher's discriminant with a ridge. It plays down the directions in which all words differ much, such as
    that from things to people, of which every pair's difference has a little.
    """

    pairs: Array
    precision: Array

    @classmethod
    def of(cls, model: DynamicModel, pairs: Sequence[tuple[str, str]]) -> "Weighting":
        """Weigh each pair by the inverse of its error's variance, which its rarer word's count decides.

        A part of that error is the pair's own meaning, which no amount of text removes, so no pair outweighs the rest.
        """
        counts = model.frequencies[:, [[model.words.index(word) for word in pair] for pair in pairs]].sum(axis=0)
        rarer = counts.min(axis=1)
        size = len(model.words) - len(model.fit.get("folded", ()))
        units = unit(pooled_vectors(model.vectors[:, :size], model.frequencies[:, :size]))
        covariance = np.atleast_2d(np.cov(units[np.isfinite(units).all(axis=1)].T))
        ridge = (np.trace(covariance) / len(covariance) or 1) * np.eye(len(covariance))
        return cls(rarer / (rarer + _HALF_WEIGHT), np.linalg.inv(covariance + ridge))


def gender_directions(
    differences: Array, estimator: Estimator = "principal_component", weighting: Weighting | None = None
) -> tuple[Array, Array]:
    """Return the (..., periods, dimensions) unit directions, and the share of variance that each explains.

    `differences` is (..., periods, pairs, dimensions), female minus male. They are not centred: their mean is
    the direction. A period whose differences are all zero gets a zero direction. Only the `discriminant`
    needs the `weighting`, and is the plain mean without one.
    """
    differences = np.asarray(differences, np.float64)
    directions = means = unit(differences.mean(axis=-2))
    if estimator == "discriminant" and weighting:
        directions = unit(np.vecmat(weighting.pairs, differences) @ weighting.precision)
    elif estimator == "principal_component":
        _, loadings = np.linalg.eigh(differences @ differences.swapaxes(-1, -2))
        directions = unit(np.vecmat(loadings[..., -1], differences))
        directions *= _signs(directions, means)[..., None]
    along = np.square(np.matvec(differences, directions)).sum(axis=-1)
    total = np.einsum("...pd,...pd->...", differences, differences)
    return directions, np.minimum(along / np.where(total > 0, total, 1), 1)


def pooled_vectors(vectors: Array, frequencies: Array) -> Array:
    """Return each word's mean of (periods, words, dimensions) vectors, in which a period counts by the word's uses."""
    pooled = np.zeros(vectors.shape[1:])
    for share, period in zip(frequencies / frequencies.sum(axis=0).clip(min=1), vectors, strict=True):
        pooled += share[:, None] * period
    return pooled


def unit(vectors: Array) -> Array:
    """Scale the last axis to length one. A zero vector stays zero."""
    lengths = np.sqrt(np.vecdot(vectors, vectors))[..., None]
    scaled: Array = vectors / np.where(lengths > 0, lengths, 1)
    return scaled


def _signs(components: Array, means: Array) -> Array:
    """The latest component points to the female side, and each earlier one follows the next.

    Where the first component trades places with another, the next says nothing of the sign, and following it
    could turn all earlier periods to the male side. So the stretch before such a break takes the side of its
    own mean differences, provided that those hold steady enough to have a side.
    """
    links = np.vecdot(components[..., :-1, :], components[..., 1:, :])
    leaning = np.vecdot(components, means)
    steady = np.vecdot(means[..., :-1, :], means[..., 1:, :]).sum(axis=-1) > SAME_AXIS * links.shape[-1]
    breaks = (np.abs(links) < SAME_AXIS) & steady[..., None]
    follow = np.where(links < 0, -1.0, 1.0)
    stretch = leaning.copy()  # summed from the start of each stretch, under the sign of the period reached
    for t in range(links.shape[-1]):
        stretch[..., t + 1] += np.where(breaks[..., t], 0, follow[..., t] * stretch[..., t])
    stretch[..., -1] = leaning[..., -1]
    signs = np.where(stretch < 0, -1.0, 1.0)
    for t in reversed(range(links.shape[-1])):
        signs[..., t] = np.where(breaks[..., t], signs[..., t], follow[..., t] * signs[..., t + 1])
    return signs
