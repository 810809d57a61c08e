"""A linear probe in closed form, cheap enough to be fitted anew for every shuffle of the labels."""

import numpy as np

from genderlens.storage import Array

_FOLDS = 10


class LinearProbe:
    """Fisher's discriminant with a ridge weighs both genders equally. All that needs no label is done once."""

    def __init__(self, training: Array, queries: Array) -> None:
        centre = training.mean(axis=0, dtype=np.float64)
        centred = training - centre
        scatter = centred.T @ centred
        values, axes = np.linalg.eigh(scatter)
        whitening = axes / np.sqrt(values.clip(min=0) + (np.trace(scatter) / len(training) or 1))
        self._training, self._queries = centred @ whitening, (queries - centre) @ whitening

    def predict(self, labels: Array) -> Array:
        """Return (labellings, queries) true for feminine, from (labellings, training nouns) labels."""
        feminine, masculine = (
            side @ self._training / np.maximum(side.sum(axis=1, keepdims=True), 1) for side in (labels, ~labels)
        )
        direction = feminine - masculine
        threshold = (direction * (feminine + masculine) / 2).sum(axis=1, keepdims=True)
        answers: Array = direction @ self._queries.T > threshold
        return answers


class CrossValidation:
    """Each noun is classified by a linear probe that was fitted without its fold."""

    def __init__(self, vectors: Array, generator: np.random.Generator, *, groups: Array | None = None) -> None:
        """Nouns with the same number in `groups` share a fold."""
        groups = np.arange(len(vectors)) if groups is None else groups
        folds = generator.permutation(groups.max() + 1)[groups] % _FOLDS
        self._held_out = [folds == fold for fold in np.unique(folds)]
        self._probes = [LinearProbe(vectors[~rows], vectors[rows]) for rows in self._held_out]

    def predict(self, labels: Array) -> Array:
        """Return (labellings, nouns) true for feminine, from labels of the same shape."""
        answers = np.empty_like(labels)
        for rows, probe in zip(self._held_out, self._probes, strict=True):
            answers[:, rows] = probe.predict(labels[:, ~rows])
        return answers
