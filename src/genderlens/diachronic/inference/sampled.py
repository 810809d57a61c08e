"""One period's likelihood on the CPU: n+ exactly, and n- from a sample of each word's contexts."""

import math
from typing import Any

import numpy as np
from scipy import sparse

from genderlens.diachronic.inference.cells import CHUNK, VALUE, Scratch, sum_sides
from genderlens.diachronic.inference.problem import negative_factors
from genderlens.jit import compiled
from genderlens.storage import Array

_FEWEST_SAMPLES = 16
_SAMPLES_PER_NON_ZERO = 2  # which cost less than the non-zero itself


class SampledLikelihood:
    """A sample of contexts gives unbiased estimates of the log-likelihood, its gradient and its curvature.

    Words are sorted by count and taken in chunks. A chunk's sample grows as the root of its count, which gives the
    least noise for the work. Contexts heavy enough to be drawn for certain are summed exactly, and the others are
    drawn one from each stratum of equal weight. A word has at least `samples` on average, and more where n+ is
    dense. With as many as there are words, all is exact.
    """

    def __init__(self, positive: sparse.csr_array, *, negative_ratio: float, samples: int) -> None:
        if not positive.has_canonical_format:
            (positive := positive.copy()).sum_duplicates()
        a, b = negative_factors(positive, negative_ratio)
        indices, data = positive.indices.astype(np.int32, copy=False), positive.data.astype(np.float32, copy=False)
        self._positive = positive.indptr.astype(np.int64), indices, data
        self._words = np.argsort(-a, kind="stable")[: np.count_nonzero(a)].astype(np.int32)
        a, b = a[self._words], b[self._words]
        self._edges = np.concatenate([[0], np.cumsum(b)])
        samples = max(samples, _SAMPLES_PER_NON_ZERO * positive.nnz // max(1, len(a)))
        strata = [self._strata(b, size) for size in _sample_sizes(a, samples)]
        self.chunks = len(strata)
        self._starts = np.cumsum([0, *(each.shape[1] for each in strata)])
        lows, widths, weights = np.hstack([np.empty((3, 0)), *strata])
        firsts, lasts = (
            np.searchsorted(self._edges[1:-1], at, side="right").astype(np.int32) for at in (lows, lows + widths)
        )
        self._table: tuple[Any, ...] = lows, widths, weights.astype(np.float32), firsts, lasts
        self._rows = np.stack([a, b * a.sum()]).astype(np.float32)
        # For V's gradient the sample stands for words: it was drawn for b, and they weigh a.
        self._reweighting = (a / (b * a.sum())).astype(np.float32)

    def _strata(self, b: Array, size: int) -> Array:
        """Return (3, size): where each stratum starts on the cumulated b, how wide it is, and its weight."""
        left = self._edges[-1] - self._edges[:size]
        light = b[:size] * (size - np.arange(size)) < left
        exact = int(light.argmax()) if size < len(b) and light.any() else size
        strata = np.stack([self._edges[:size] + b[:size] / 2, np.zeros(size), b[:size]])
        if drawn := size - exact:
            strata[1:, exact:] = left[exact] / drawn
            strata[0, exact:] = self._edges[exact] + np.arange(drawn) * left[exact] / drawn
        return strata

    def accumulate(
        self,
        vectors: Array,
        side: int | None,
        uniform: Array,
        results: tuple[Array, Array, Array],
        wanted: int,
        share: slice = slice(None),
        scratch: Scratch | None = None,
    ) -> None:
        """Fill `results` for a share of the chunks of U (side 0), of V (side 1), or of both (None). See `sum_sides`.

        `vectors` is (2, words, dimensions), and so are the gradient and the curvature of both sides. `uniform` has
        `slots` numbers in [0, 1), which choose the sample.
        """
        sample, weights = np.empty(self.slots, np.int32), np.empty((2, self.slots), np.float32)
        _choose(self._table, uniform, (self._edges, self._words, self._reweighting), sample, weights)
        factors = self._rows
        if side is not None:
            factors, weights = factors[side : side + 1], weights[side : side + 1]
            vectors, results = vectors[::-1] if side else vectors, (results[0], results[1][None], results[2][None])
        rows, columns = (self._words, factors), (self._starts, sample, weights)
        sum_sides(
            self._positive, rows, columns, np.arange(*share.indices(self.chunks)), vectors, results, wanted, scratch
        )

    @property
    def slots(self) -> int:
        """Return how many uniform numbers it takes to choose one sample."""
        return int(self._starts[-1])

    def value(self, vectors: Array, generator: np.random.Generator) -> float:
        """Estimate the log-likelihood of (2, words, dimensions) vectors from one sample."""
        values = np.zeros(self.chunks)
        self.accumulate(vectors, 0, generator.random(self.slots), (values, vectors[0], vectors[0]), VALUE)
        return float(values.sum())


@compiled(nogil=True, error_model="numpy", _nrt=False)
def _choose(strata: tuple[Array, ...], uniform: Array, words: tuple[Array, ...], sample: Array, weights: Array) -> None:
    """Draw a word from each stratum into `sample`, with its (2, slots) `weights` for U and for V.

    `strata` has their starts, widths and weights, and their first and last words, between which a bisection is short.
    `words` has the cumulated b, the words in that order, and what turns a weight for U into one for V.
    """
    (lows, widths, masses, firsts, lasts), (edges, order, reweighting) = strata, words
    for n in range(len(lows)):
        point, found, left = lows[n] + widths[n] * uniform[n], np.int64(firsts[n]), lasts[n] - firsts[n] + 1
        while left > 1:
            half = left >> 1
            found += half * (edges[np.uint64(found + half)] <= point)
            left -= half
        sample[n], weights[0, n], weights[1, n] = order[found], masses[n], masses[n] * reweighting[found]


def _sample_sizes(a: Array, samples: int) -> list[int]:
    """Size each chunk's sample by the root of its count, between a floor and all words, `samples` on average."""
    if not len(a):
        return []
    roots = np.sqrt([chunk.mean() for chunk in np.split(a, range(CHUNK, len(a), CHUNK))])
    low, high = 0.0, len(a) / roots[-1] + 1
    for _ in range(30):
        middle = (low + high) / 2
        too_many = np.clip(middle * roots, _FEWEST_SAMPLES, len(a)).mean() > samples
        low, high = (low, middle) if too_many else (middle, high)
    return [min(math.ceil(high * root / _FEWEST_SAMPLES) * _FEWEST_SAMPLES, len(a)) for root in roots]
