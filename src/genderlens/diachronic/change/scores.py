"""A phrase's score in each row of a sample: how gendered its contexts are, beyond what word frequencies explain.

Each word of the vocabulary has one gender score for all periods. A phrase's observed score is the mean over its
contexts. Its expected score is the mean that it would have if it kept its associations, and only the frequencies of the
words in the rest of the text differed from row to row. This is indirect standardisation, and like skip-gram it goes by
pointwise mutual information: neither the phrase's own frequency nor a rise of `she` everywhere moves it.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from genderlens.batching import batches
from genderlens.diachronic.change.linearised import reciprocal
from genderlens.diachronic.change.sample import Contexts, Sample
from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.measures.axis import Axis
from genderlens.diachronic.measures.direction import pooled_vectors, unit
from genderlens.diachronic.measures.space import Space
from genderlens.diachronic.terms import Phrase
from genderlens.storage import Array

LONG_TEXT = 2000
"""A row of this many tokens is held half against its own word frequencies, and half against those of its cell."""
MOST_USES = 20
"""However often one unit uses a phrase, it weighs no more than this many units that use it once."""
MOST_ASSOCIATION = 4
"""Beyond this many times chance, a context belongs to the phrase, and does not follow its frequency in other text."""
_LEFT_OUT = np.linspace(1, 0, 11)
_NO_MASS = 1e-6


class Scores(NamedTuple):
    """The first six arrays have an entry for each row in which the phrase has contexts."""

    rows: Array
    uses: Array
    weights: Array
    observed: Array
    adjusted: Array
    """This is the observed score, less the expected one, plus the mean of that."""
    borrowed: Array
    """This share of the expected score is the cell's, and the rest the row's own."""
    influence: Array
    """This says, for every row of the sample, how far its text moves the expected score of its cell."""


class _Rest(NamedTuple):
    """The rest of each row is its text less this share, `left_out`, of the tokens beside a phrase."""

    left_out: float
    tokens: Array
    sums: Array
    masses: Array
    """The rest gives the phrase this mass of expected contexts, whose scores have those `sums`."""
    cell_masses: Array
    is_known: Array
    shrunk: Array
    """This is the weight of each part of a row's own mass, in its expected score."""


def score_vocabulary(space: Space, axis: Axis, counts: Counts) -> Array:
    """Return each word's score as a context: the cosine of its pooled context vector with the pooled direction.

    The scale is then set so that the means over the words' contexts have the mean and the spread of the words' bias.
    """
    cosines = unit(pooled_vectors(space.model.contexts, space.model.frequencies)) @ axis.pooled
    sums, sizes = np.zeros((2, len(cosines)))
    for matrix in counts.positive:
        sums += matrix @ cosines - matrix.diagonal() * cosines
        sizes += matrix @ np.ones(len(cosines)) - matrix.diagonal()
    known = sizes > 0
    weights = np.minimum(sizes, np.median(sizes[known]))[known]  # the noise in rare words' means is no spread
    series = np.stack([unit(space.pooled[known]) @ axis.pooled, sums[known] / sizes[known]])
    centres = np.average(series, axis=1, weights=weights)
    spreads = np.sqrt(np.average(np.square(series - centres[:, None]), axis=1, weights=weights))
    scores: Array = centres[0] + (cosines - centres[1]) * spreads[0] / (spreads[1] or 1)
    return scores


class Scorer:
    """A scorer gives phrases their scores in one sample, from the `vocabulary`'s."""

    def __init__(self, sample: Sample, vocabulary: Array) -> None:
        self.sample, self.vocabulary = sample, vocabulary
        rows = len(sample.units)
        self._sizes = sample.frequencies.sum(axis=1)
        self._by_cell = sample.frequencies.T @ sparse.csc_array((np.ones(rows), (np.arange(rows), sample.cells)))
        self._cell_sizes = self._by_cell.sum(axis=0)

    def whole_text(self) -> Scores:
        """Return the mean score of all the words in each row, as if every token were a use of one phrase."""
        rows = np.flatnonzero(self._sizes)
        sizes = self._sizes[rows]
        means = (self.sample.frequencies @ self.vocabulary)[rows] / sizes
        weights = sizes / (1 + np.bincount(self.sample.units, self._sizes)[self.sample.units[rows]] / LONG_TEXT)
        return Scores(rows, sizes, weights, means, means, np.zeros(len(rows)), np.zeros(len(self._sizes)))

    def score(self, phrases: Sequence[Phrase]) -> Iterator[Scores]:
        """Yield the scores of each phrase. Several share one product with the rows' frequencies."""
        cost = 8 * len(self._sizes)
        for batch in batches(self.sample.contexts(phrases), lambda own: len(own.rows) + cost, 1_000_000):
            associations = list(map(self._associations, batch))
            factors = np.hstack([self._factors(own) for own, _ in associations])
            sums = (self.sample.frequencies @ factors).T.reshape(len(batch), 2, -1)
            for contexts, (own, fixed), whole in zip(batch, associations, sums, strict=True):
                yield self._scores(contexts, own, fixed, whole)

    def word_weights(self, contexts: Contexts, pulls: Array) -> Array:
        """Return what each word's score is multiplied by, in the sum of a phrase's adjusted scores times `pulls`.

        The `pulls` are those of a contrast, with one for each row of the sample. The result sums to 0, as they do.
        """
        ratios, fixed = self._associations(contexts)
        rest = self._rest(contexts, ratios, fixed, (self.sample.frequencies @ self._factors(ratios)).T)
        shares = contexts.weights * (pulls * reciprocal(self._by_row(contexts, contexts.weights)[0]))[contexts.rows]
        borrowed = self._over_cell(pulls * (1 - rest.masses * rest.shrunk))
        expected = np.where(rest.is_known, pulls * rest.shrunk + borrowed * reciprocal(rest.cell_masses), 0)
        if rest.is_known.any():
            expected += rest.is_known * pulls[~rest.is_known].sum() / rest.masses[rest.is_known].sum()
        observed, beside = (
            np.bincount(contexts.words, values, len(ratios))
            for values in (shares, contexts.tokens * expected[contexts.rows])
        )
        weights: Array = observed - ratios * (expected @ self.sample.frequencies - rest.left_out * beside)
        return weights - fixed * float(expected @ rest.tokens)

    def _factors(self, ratios: Array) -> Array:
        """Return what a token of each word adds to the sum of a phrase's expected scores, and to their mass."""
        return np.column_stack([ratios * self.vocabulary, ratios])

    def _by_row(self, contexts: Contexts, *values: Array) -> Array:
        """Return the (values, rows) sums. A row's contexts come in runs, which are quicker to sum than single ones."""
        firsts = np.flatnonzero(np.r_[True, contexts.rows[1:] != contexts.rows[:-1]][: len(contexts.rows)])
        rows, size = contexts.rows[firsts], len(self._sizes)
        return np.stack([np.bincount(rows, np.add.reduceat(own, firsts), size) for own in values], dtype=float)

    def _over_cell(self, values: Array) -> Array:
        """Return for each row the sum over its cell."""
        return np.bincount(self.sample.cells, values)[self.sample.cells]

    def _associations(self, contexts: Contexts) -> tuple[Array, Array]:
        """Return how much each token of a word adds to the phrase's expected contexts, and the part that is fixed.

        The first is the Mantel-Haenszel ratio over the cells. A collocate's weight beyond `MOST_ASSOCIATION` is the
        same in every row. So is that of a word that occurs more often beside the phrase than elsewhere.
        """
        size, cells = len(self.vocabulary), self.sample.cells[contexts.rows]
        elsewhere = self._cell_sizes - np.bincount(cells, contexts.tokens, len(self._cell_sizes))
        rates = np.bincount(cells, contexts.weights, len(elsewhere)) * reciprocal(elsewhere)
        beside = np.bincount(contexts.words, contexts.tokens * rates[cells], size)
        by_chance = (self._by_cell @ rates - beside).clip(min=0)
        found = np.bincount(contexts.words, contexts.weights, size)
        ratios = np.minimum(found * reciprocal(np.maximum(by_chance, beside)), MOST_ASSOCIATION)
        return ratios, (found - ratios * by_chance).clip(min=0) / (rates @ elsewhere or 1)

    def _rest(self, contexts: Contexts, ratios: Array, fixed: Array, whole: Array) -> _Rest:
        """`whole` has each row's sum and mass, with the tokens beside the phrase and without the fixed part.

        A phrase that becomes more frequent may bring its contexts along, and then they must be left out. Or it may
        enter text that was there anyway, and then they must stay. So that share of them is left out which makes the
        expected score vary least between the cells. It matters only for a phrase that is in much of the text.
        """
        near = contexts.tokens * ratios[contexts.words]
        parts = near * self.vocabulary[contexts.words], near, contexts.tokens
        beside, per_token = self._by_row(contexts, *parts), [fixed @ self.vocabulary, fixed.sum()]
        everything = np.vstack([whole + np.outer(per_token, self._sizes), self._sizes])
        beside[:2] += np.outer(per_token, beside[2])
        in_cells, beside_in_cells = (
            np.stack([np.bincount(self.sample.cells, own) for own in each]) for each in (everything, beside)
        )
        tried = in_cells - _LEFT_OUT[:, None, None] * beside_in_cells
        means, weights = tried[:, 0] * reciprocal(tried[:, 1]), beside_in_cells[2] * (tried[0, 1] > _NO_MASS)
        weights *= reciprocal(weights.sum(keepdims=True))
        left_out = _LEFT_OUT[(np.square(means - (means @ weights)[:, None]) @ weights).round(12).argmin()]
        sums, masses, tokens = everything - left_out * beside
        masses, tokens = masses.clip(min=0), tokens.clip(min=0)
        cell_masses = self._over_cell(masses)
        shrunk = reciprocal(masses + LONG_TEXT * cell_masses * reciprocal(self._over_cell(tokens)))
        return _Rest(left_out, tokens, sums, masses, cell_masses, cell_masses > _NO_MASS, shrunk)

    def _scores(self, contexts: Contexts, ratios: Array, fixed: Array, whole: Array) -> Scores:
        _, _, sums, masses, cell_masses, is_known, shrunk = self._rest(contexts, ratios, fixed, whole)
        overall = sums[is_known].sum() / masses[is_known].sum() if is_known.any() else 0
        of_cell = np.where(is_known, self._over_cell(sums) * reciprocal(cell_masses), overall)
        excess = np.where(is_known, sums - of_cell * masses, 0)

        sizes, scored = self._by_row(contexts, contexts.weights, contexts.weights * self.vocabulary[contexts.words])
        rows = np.flatnonzero(sizes)
        observed = scored[rows] / sizes[rows]
        units, expected = self.sample.units, (of_cell + excess * shrunk)[rows]
        weights = sizes[rows] / (1 + (np.bincount(units, contexts.uses)[units[rows]] - 1) / MOST_USES)
        adjusted = observed - expected + (np.average(expected, weights=weights) if len(rows) else 0)
        borrowed = 1 - (masses * shrunk)[rows]
        return Scores(
            rows, contexts.uses[rows], weights, observed, adjusted, borrowed, excess * reciprocal(cell_masses)
        )
