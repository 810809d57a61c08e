"""The gender direction of each period (Li, Bamler & Mandt), with a sign that holds over time."""

import numpy as np

from genderlens.storage import Array


def gender_directions(differences: Array) -> tuple[Array, Array]:
    """Return the (periods, dimensions) unit directions, and the share of variance that each explains.

    `differences` is (periods, pairs, dimensions), female minus male. They are not centred: their mean is
    the direction. The latest direction points to the female side, and each earlier one follows the next.
    """
    _, singular, components = np.linalg.svd(differences.astype(np.float64), full_matrices=False)
    directions = components[:, 0]
    reference = differences[-1].mean(axis=0)
    for direction in directions[::-1]:
        if direction @ reference < 0:
            direction *= -1
        reference = direction
    return directions, singular[:, 0] ** 2 / (singular**2).sum(axis=1)
