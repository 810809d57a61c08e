"""Ridge probes in closed form, cheap enough to refit for every shuffle and resample.

`vectors` is (concepts, dimensions) from `standardise`, and `folds` gives each concept's fold. The penalty is the
number of concepts, which is the mean eigenvalue of their scatter matrix. So no label has a say in it.
"""

import numpy as np

from genderlens.storage import Array

_TINY = 1e-12


def standardise(vectors: Array) -> Array:
    """Rows of one length, then centred and scaled to a mean variance of 1."""
    rows = vectors.astype(np.float64)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True).clip(_TINY)
    rows -= rows.mean(axis=0)
    scaled: Array = rows / max(np.sqrt(np.mean(rows**2)), _TINY)
    return scaled


def predict_held_out(vectors: Array, labels: Array, weights: Array, folds: Array) -> Array:
    """(weightings, labellings, concepts) each concept's label, by a probe trained on the other folds.

    `labels` is (labellings, concepts) and `weights` is (weightings, concepts). Fold -1 is only ever trained on.
    The threshold lies midway between the classes' means, as balanced accuracy asks.
    """
    predictions = np.zeros((len(weights), *labels.shape), bool)
    penalised = _moments(vectors, weights) + len(vectors) * np.eye(vectors.shape[1])
    for fold in np.unique(folds[folds >= 0]):
        test = folds == fold
        kept = weights * ~test
        mean = _means(vectors, kept)
        scatter = penalised - _moments(vectors[test], weights[:, test])
        scatter -= (kept.sum(axis=1, keepdims=True) * mean)[:, :, None] * mean[:, None]
        feminine, masculine = (_means(vectors, kept[:, None] * side) for side in (labels, ~labels))
        directions = np.linalg.solve(scatter, (feminine - masculine).mT).mT
        thresholds = (directions * (feminine + masculine) / 2).sum(axis=2, keepdims=True)
        predictions[:, :, test] = directions @ vectors[test].T > thresholds
    return predictions


def smoother_within(vectors: Array, groups: Array, folds: Array) -> Array:
    """(concepts, concepts) S, for which S @ labels is each concept's score by a probe trained on the other folds.

    Every vector first loses the training mean of its group. So a score says which way a concept departs from its
    group, and nothing of the group itself.
    """
    smoother = np.zeros((len(vectors), len(vectors)))
    penalty = len(vectors) * np.eye(vectors.shape[1])
    for fold in np.unique(folds):
        test = folds == fold
        centred = vectors - _means(vectors, np.array([~groups, groups]) & ~test)[groups.astype(int)]
        train = centred[~test]
        smoother[np.ix_(test, ~test)] = np.linalg.solve(train.T @ train + penalty, centred[test].T).T @ train.T
    return smoother


def balanced_accuracies(predictions: Array, labels: Array, weights: Array) -> Array:
    """The mean of the two classes' weighted recalls. The concepts are on the last axis, and the rest broadcast."""
    right = predictions == labels
    feminine, masculine = (
        (right * side).sum(axis=-1) / side.sum(axis=-1) for side in (weights * labels, weights * ~labels)
    )
    accuracies: Array = (feminine + masculine) / 2
    return accuracies


def _means(vectors: Array, weights: Array) -> Array:
    means: Array = weights @ vectors / np.maximum(weights.sum(axis=-1, keepdims=True), _TINY)
    return means


def _moments(vectors: Array, weights: Array) -> Array:
    return np.array([(rows := vectors * root[:, None]).T @ rows for root in np.sqrt(weights)])
