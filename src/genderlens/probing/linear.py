"""A linear probe in closed form, cheap enough to be fitted anew for every shuffle of the labels."""

import numpy as np

from genderlens.storage import Array

_FOLDS = 10


class _Discriminant:
    """All that needs no label is done once. Both sets of (nouns, dimensions) have had the training mean taken off."""

    def __init__(self, training: Array, queries: Array) -> None:
        scatter = training.T @ training
        values, axes = np.linalg.eigh(scatter)
        self._whitening = axes / np.sqrt(values.clip(min=0) + (np.trace(scatter) / len(training) or 1))
        self._queries, self._nouns = queries @ self._whitening, len(training)

    def classify(self, sums: Array, counts: Array) -> Array:
        """Classify the queries by the feminine training nouns' (labellings, dimensions) sums and their counts.

        The masculine nouns' sum is the opposite, as the vectors are centred.
        """
        both = (counts > 0) & (counts < self._nouns)
        feminine, masculine = (both / np.maximum(size, 1) for size in (counts, self._nouns - counts))
        direction = sums @ self._whitening
        threshold = (direction**2).sum(axis=1) * (feminine - masculine) / 2
        answers: Array = (direction @ self._queries.T > threshold[:, None]) & both[:, None]
        return answers


class LinearProbe:
    """Fisher's discriminant with a ridge weighs both genders equally."""

    def __init__(self, training: Array, queries: Array) -> None:
        centre = training.mean(axis=0, dtype=np.float64)
        self._training = training - centre
        self._discriminant = _Discriminant(self._training, queries - centre)

    def predict(self, labels: Array) -> Array:
        """Return (labellings, queries) true for feminine, from (labellings, training nouns) labels."""
        return self._discriminant.classify(labels.astype(np.float64) @ self._training, labels.sum(axis=1))


class CrossValidation:
    """Each noun is classified by a linear probe that was fitted without its fold."""

    def __init__(self, vectors: Array, generator: np.random.Generator, *, groups: Array | None = None) -> None:
        """Nouns with the same number in `groups` share a fold."""
        groups = np.arange(len(vectors)) if groups is None else groups
        folds = generator.permutation(groups.max() + 1)[groups] % _FOLDS
        self._held_out = [np.flatnonzero(folds == fold) for fold in np.unique(folds)]
        centred = vectors - vectors.mean(axis=0, dtype=np.float64)
        self._vectors = [centred[rows] for rows in self._held_out]
        self._folds = []
        for rows in self._held_out:
            centre = (training := np.delete(centred, rows, axis=0)).mean(axis=0)
            self._folds.append((rows, centre, _Discriminant(training - centre, centred[rows] - centre)))

    def predict(self, labels: Array) -> Array:
        """Return (labellings, nouns) true for feminine, from labels of the same shape.

        Each fold's feminine vectors are added up once, and its probe learns from the total less that sum.
        """
        own = [labels[:, rows].astype(np.float64) for rows in self._held_out]
        sums = [each @ vectors for each, vectors in zip(own, self._vectors, strict=True)]
        total, feminine, answers = sum(sums), labels.sum(axis=1), np.empty_like(labels)
        for fold, (rows, centre, discriminant) in enumerate(self._folds):
            counts = feminine - own[fold].sum(axis=1)
            answers[:, rows] = discriminant.classify(total - sums[fold] - np.outer(counts, centre), counts)
        return answers
