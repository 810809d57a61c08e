"""The gender direction of each period (Li, Bamler & Mandt), with a sign that holds over time."""

import numpy as np

from genderlens.diachronic.settings import Estimator
from genderlens.storage import Array

SAME_AXIS = 0.5
"""Two directions whose cosine is nearer to zero than this are taken for different components."""


def gender_directions(differences: Array, estimator: Estimator = "principal_component") -> tuple[Array, Array]:
    """Return the (..., periods, dimensions) unit directions, and the share of variance that each explains.

    `differences` is (..., periods, pairs, dimensions), female minus male. They are not centred: their mean is
    the direction. A period whose differences are all zero gets a zero direction.
    """
    differences = np.asarray(differences, np.float64)
    directions = means = unit(differences.mean(axis=-2))
    if estimator == "principal_component":
        _, weights = np.linalg.eigh(differences @ differences.swapaxes(-1, -2))
        directions = unit(np.vecmat(weights[..., -1], differences))
        directions *= _signs(directions, means)[..., None]
    along = np.square(np.matvec(differences, directions)).sum(axis=-1)
    total = np.einsum("...pd,...pd->...", differences, differences)
    return directions, np.minimum(along / np.where(total > 0, total, 1), 1)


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
