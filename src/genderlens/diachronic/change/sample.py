"""The documents of a corpus, gathered into the rows that tests resample, and the contexts that a phrase has in them."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import starmap
from typing import NamedTuple

import numpy as np
from scipy import sparse

from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.index.search import find_patterns, pattern_of
from genderlens.diachronic.index.store import BLOCK, CorpusIndex
from genderlens.diachronic.terms import Phrase
from genderlens.storage import Array

MOST_UNITS = 2000
"""More units than this are left out in runs of neighbours, which is the delete-a-group jackknife (Kott 2001)."""
_MOST_USES = 50_000
"""Of a phrase that occurs more often, an evenly spread sample stands for the rest in the tests."""
_Around = Callable[[Array, Array], tuple[Array, Array, Array, Array]]


class Contexts(NamedTuple):
    """These are the words around a phrase. The first four arrays have an entry for each such token."""

    rows: Array
    words: Array
    """These are places in the vocabulary."""
    weights: Array
    """These fall with the distance, as in the counts."""
    tokens: Array
    """These say how many tokens of the text each entry stands for: none, if an earlier entry has the same token."""
    uses: Array
    """This has the phrase's number of uses in each row of the sample."""


@dataclass(frozen=True)
class Sample(ABC):
    """A row holds all the text that one unit has in one cell, and a cell is a period, or a part of one."""

    units: Array
    periods: Array
    cells: Array
    """All three have a number for each row."""
    frequencies: sparse.csr_array
    """These are the (rows, vocabulary) counts of words."""

    @abstractmethod
    def contexts(self, phrases: Sequence[Phrase]) -> Iterator[Contexts]:
        """Yield the contexts of each phrase. A phrase's own words are none of them."""

    def all_contexts(self, phrases: Sequence[Phrase]) -> Iterator[Iterable[Contexts]]:
        """Yield the contexts of all the uses of each phrase, however many they are, in parts that add up."""
        return ([own] for own in self.contexts(phrases))


@dataclass(frozen=True)
class DocumentSample(Sample):
    """This sample is made of an index's documents."""

    index: CorpusIndex
    window: int
    words: Sequence[str]
    vocabulary: Array
    """This has the place among those `words` of each of the index's codes, or -1."""
    document_rows: Array
    """This has each document's row, or -1 if it is left out."""
    documents: Array
    """This has each row's first document."""

    def contexts(self, phrases: Sequence[Phrase]) -> Iterator[Contexts]:
        """Yield each phrase's contexts, from one pass over the tokens for many phrases."""
        for starts, documents, around in self._uses(phrases):
            step = 1 + len(starts) // _MOST_USES
            yield Contexts(*around(starts[::step], documents[::step]), self._count(documents))

    def all_contexts(self, phrases: Sequence[Phrase]) -> Iterator[Iterable[Contexts]]:
        """Yield each phrase's contexts in parts of `_MOST_USES` uses."""

        def parts(starts: Array, documents: Array, around: _Around) -> Iterator[Contexts]:
            for first in range(0, len(starts), _MOST_USES):
                own = slice(first, first + _MOST_USES)
                yield Contexts(*around(starts[own], documents[own]), self._count(documents[own]))

        return starmap(parts, self._uses(phrases))

    def _count(self, documents: Array) -> Array:
        return np.bincount(self.document_rows[documents], minlength=len(self.units))

    def _uses(self, phrases: Sequence[Phrase]) -> Iterator[tuple[Array, Array, _Around]]:
        """Yield the starts and documents of each phrase's uses in the sample, and what finds their contexts."""
        patterns = [pattern_of(self.index, phrase) for phrase in phrases]
        for pattern, starts in zip(patterns, find_patterns(self.index, patterns), strict=True):
            vocabulary = self.vocabulary.copy()
            vocabulary[[code for codes in pattern for code in codes]] = -1
            documents = self.index.documents_of(starts)
            inside = self.document_rows[documents] >= 0
            yield starts[inside], documents[inside], partial(self._around, length=len(pattern), vocabulary=vocabulary)

    def _around(
        self, starts: Array, documents: Array, length: int, vocabulary: Array
    ) -> tuple[Array, Array, Array, Array]:
        between = np.arange(self.window)
        places = np.concatenate([-1 - between, length + between])[:, None] + starts
        first, end = (self.index.document_starts[documents + side] for side in (0, 1))
        words = vocabulary.take(self.index.tokens.take(places, mode="clip"))
        found = np.flatnonzero(is_context := (places >= first) & (places < end) & (words >= 0))
        reached = np.concatenate([[0], np.minimum(starts + length + self.window, end)[:-1]])
        rows = np.tile(self.document_rows[documents], len(places)).take(found)
        weights = np.tile(1 - between / self.window, 2).repeat(is_context.sum(axis=1))
        return rows, words.take(found).astype(np.intp), weights, (places >= reached).take(found).astype(float)


@dataclass(frozen=True)
class PeriodSample(Sample):
    """N-grams have no documents, so each period is one unit, and only the words of the vocabulary have contexts."""

    counts: Counts

    def contexts(self, phrases: Sequence[Phrase]) -> Iterator[Contexts]:
        """Yield each word's rows of the counts."""
        places = {(word,): place for place, word in enumerate(self.counts.words)}
        for phrase in phrases:
            own = [places[phrase]] if phrase in places else []
            found = sparse.vstack([matrix[own] for matrix in self.counts.positive], format="coo")
            others = ~np.isin(found.col, own)
            weights = found.data[others].astype(float)
            yield Contexts(
                found.row[others], found.col[others], weights, weights, self.counts.frequencies[:, own].sum(1)
            )


def sample_periods(counts: Counts) -> PeriodSample:
    """Return the sample of a corpus that has counts alone."""
    each = np.arange(len(counts.years))
    return PeriodSample(each, each, each, sparse.csr_array(counts.frequencies.astype(float)), counts)


def sample_documents(
    index: CorpusIndex,
    words: Sequence[str],
    *,
    window: int,
    periods: Array,
    units: Array,
    groups: Array | None = None,
    strata: Array | None = None,
) -> DocumentSample:
    """Gather documents into cells by their `periods` and `groups`, and into rows by their `units` and `strata` too.

    All four are numbers. A document whose period is negative is left out. `words` is the vocabulary of contexts.
    """
    kept = np.flatnonzero(periods >= 0)
    keys = periods[kept] if groups is None else groups[kept] * (periods.max() + 1) + periods[kept]
    cells = np.unique(keys, return_inverse=True)[1]
    runs = _runs(units[kept], cells)
    keys = runs * (cells.max() + 1) + cells
    keys = keys if strata is None else keys * (strata.max() + 1) + strata[kept]
    _, firsts, rows = np.unique(keys, return_index=True, return_inverse=True)
    document_rows = np.full(len(periods), -1)
    document_rows[kept] = rows
    places = {word: place for place, word in enumerate(words)}
    vocabulary = np.array([places.get(word, -1) for word in index.words], np.int32)
    frequencies = _frequencies(index, vocabulary, document_rows, shape=(len(firsts), len(words)))
    about = runs[firsts], periods[kept][firsts], cells[firsts], frequencies
    return DocumentSample(*about, index, window, words, vocabulary, document_rows, kept[firsts])


def _runs(units: Array, cells: Array) -> Array:
    """Number the units from 0. If they are too many, those that first occur in the same cell share their numbers."""
    _, firsts, units = np.unique(units, return_index=True, return_inverse=True)
    if len(firsts) <= MOST_UNITS:
        return units
    homes = cells[firsts]
    order = np.argsort(homes, kind="stable")
    sizes = np.bincount(homes)
    runs = np.minimum(sizes, np.maximum(sizes * MOST_UNITS // len(firsts), 8))  # a small cell keeps enough to resample
    ranks = np.arange(len(order)) - (sizes.cumsum() - sizes)[homes[order]]
    numbers = np.empty(len(firsts), int)
    numbers[order] = (runs.cumsum() - runs)[homes[order]] + ranks * runs[homes[order]] // sizes[homes[order]]
    numbered: Array = numbers[units]
    return numbered


def _frequencies(
    index: CorpusIndex, vocabulary: Array, document_rows: Array, *, shape: tuple[int, int]
) -> sparse.csr_array:
    """Count by a sparse product, which needs no sorting. The words outside the vocabulary share a spare column."""
    kept, columns = np.flatnonzero(document_rows >= 0), np.where(vocabulary < 0, shape[1], vocabulary).astype(np.int32)
    places = document_rows[kept].astype(np.int32), kept.astype(np.int32)
    gather = sparse.csr_array((np.ones(len(kept), np.float32), places), (shape[0], len(document_rows)))
    total = sparse.csr_array(shape)
    for start in range(0, len(index.tokens), BLOCK):
        words = columns.take(index.tokens[start : start + BLOCK])
        ends = (index.document_starts.clip(start, start + len(words)) - start).astype(np.int32)
        uses = sparse.csr_array((np.ones(len(words), np.float32), words, ends), (len(document_rows), shape[1] + 1))
        total += (gather @ uses)[:, :-1]
    total.sort_indices()
    return total
