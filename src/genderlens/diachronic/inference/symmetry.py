"""What the likelihood ignores: a rotation of one period's U and V together, and a stretch of U that V undoes."""

import numpy as np

from genderlens.storage import Array

_RIDGE = 0.01  # of the mean eigenvalue. It leaves dimensions that are not in use alone, and does not move the optimum


def procrustes(product: Array) -> Array:
    """The orthogonal R that brings X R nearest to Y, from X'Y. Leading axes are kept."""
    left, _, right = np.linalg.svd(product.astype(np.float64))
    rotation: Array = left @ right
    return rotation


def aligning_rotations(products: Array) -> Array:
    """The R_t that minimise sum_t w_t |X_t R_t - X_(t+1) R_(t+1)|^2, from the (periods - 1, d, d) X_t'X_(t+1).

    This is the problem of Bamler & Mandt (2018), who take gradient steps on its expansion. On a chain each term
    depends on its own R_t R_(t+1)' alone, so Procrustes solves it exactly for any weights. The middle period stays.
    """
    rotations = [np.eye(products.shape[-1])]
    for relative in procrustes(products):
        rotations.append(relative.T @ rotations[-1])
    aligned: Array = np.stack(rotations) @ rotations[len(rotations) // 2].T
    return aligned


def balancing_stretch(energies: Array) -> Array:
    """The symmetric A and A^-1 for which U A and V A^-1 have the highest prior, from U' Pi U and V' Pi V.

    There the two are equal, so A^2 is the geometric mean of the first's inverse and the second.
    """
    size = energies.shape[-1]
    of_u, of_v = energies + (_RIDGE * np.trace(energies.mean(axis=0)) / size + 1e-12) * np.eye(size)
    root, inverse_root = _power(of_u, 0.5), _power(of_u, -0.5)
    square = inverse_root @ _power(root @ of_v @ root, 0.5) @ inverse_root
    return np.stack([_power(square, 0.5), _power(square, -0.5)])


def _power(symmetric: Array, exponent: float) -> Array:
    values, vectors = np.linalg.eigh(symmetric)
    result: Array = (vectors * values**exponent) @ vectors.T
    return result


def principal_axes(vectors: Array, weights: Array) -> Array:
    """The eigenvectors of the weighted second moment of (2, words, dimensions) vectors, largest first."""
    scaled = (vectors * np.sqrt(weights, dtype=np.float32)[:, None]).reshape(-1, vectors.shape[-1])
    axes: Array = np.linalg.eigh((scaled.T @ scaled).astype(np.float64)).eigenvectors[:, ::-1]
    return axes
