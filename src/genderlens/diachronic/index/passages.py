"""The sentences in which a term is used, with their dates and metadata."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from genderlens.corpus.text import normalise
from genderlens.diachronic.index.search import find_terms, pattern_of
from genderlens.diachronic.index.store import BLOCK, CorpusIndex
from genderlens.diachronic.results import Passage
from genderlens.diachronic.terms import Term
from genderlens.storage import Array

_LONGEST = 1000
"""Text without full stops is cut to so many characters around the term."""
_QUOTABLE = range(6, 41)
"""The report quotes sentences of so many words, where there are enough."""
_CANDIDATES = 1000
"""It chooses them among at most so many uses."""
_LONGEST_CELL = 80
_MOST_SAMPLED = 10_000
"""A whole vocabulary gets at most so many sentences."""
_DRAWN = 16
"""Each of them is chosen among about so many uses."""


def find_passages(
    index: CorpusIndex,
    term: Term,
    *,
    near: Term | None = None,
    documents: Array | None = None,
    limit: int | None = None,
) -> tuple[int, list[Passage]]:
    """Return how many sentences have the term, and those sentences in the order of time.

    They must also have the term `near`, and lie in the `documents` that are marked. A `limit` takes an even spread.
    """
    starts, *others = find_terms(index, [term, near] if near else [term])
    starts = _within(index, starts, documents)
    for other in others:
        starts = starts[np.isin(index.sentences_of(starts), index.sentences_of(other))]
    starts = _first_in_each_sentence(index, starts, index.times)
    return len(starts), _passages(index, _spread(starts, limit or len(starts)))


def quote_terms(
    index: CorpusIndex, terms: Sequence[Term], *, count: int, documents: Array | None = None
) -> dict[str, list[Passage]]:
    """Return a few sentences for each term that occurs in the `documents` that are marked."""
    uses = (_within(index, starts, documents) for starts in find_terms(index, terms))
    return {term.key: own for term, own in zip(terms, quote_uses(index, uses, count=count), strict=True) if own}


def quote_vocabulary(
    index: CorpusIndex, words: Sequence[str], *, count: int, documents: Array | None = None
) -> dict[str, list[Passage]]:
    """Return up to `count` sentences for each word, from a random sample of its uses in the `documents` marked.

    A large vocabulary gets fewer for each word, and none for its last words.
    """
    words, count = words[:_MOST_SAMPLED], min(count, max(1, _MOST_SAMPLED // max(1, len(words))))
    share = 1 if documents is None else np.diff(index.document_starts)[documents].sum() / len(index.tokens)
    if not (count and share):
        return {}
    patterns = {word: pattern_of(index, (word,)) for word in words}
    codes = {word: pattern[0] for word, pattern in patterns.items() if len(pattern) == 1}
    chances = np.zeros(len(index.words), np.float32)
    for own in codes.values():
        chances[own] = np.maximum(chances[own], _DRAWN * count / share / max(1, index.totals[own].sum()))
    drawn = _within(index, _draw(index, chances), documents)
    drawn = drawn[np.argsort(index.tokens[drawn], kind="stable")]
    bounds = np.searchsorted(index.tokens[drawn], np.arange(len(index.words) + 1))
    uses = (
        np.concatenate([drawn[:0], *(drawn[bounds[code] : bounds[code + 1]] for code in own)]) for own in codes.values()
    )
    return {word: own for word, own in zip(codes, quote_uses(index, uses, count=count), strict=True) if own}


def _draw(index: CorpusIndex, chances: Array) -> Array:
    """Return the positions of some tokens, each of which is drawn with the chance of its code."""
    generator, found = np.random.default_rng(0), []
    for start in range(0, len(index.tokens), BLOCK):
        own = chances.take(index.tokens[start : start + BLOCK])
        found.append(start + np.flatnonzero(generator.random(len(own), np.float32) < own))
    return np.concatenate(found)


def quote_uses(index: CorpusIndex, uses: Iterable[Array], *, count: int) -> list[list[Passage]]:
    """Return a few sentences for each array of positions. They are spread evenly over it, whatever they say."""
    chosen, times = [], index.times
    for positions in uses:
        starts = _first_in_each_sentence(index, positions[:: 1 + len(positions) // _CANDIDATES], times)
        sentences = index.sentences_of(starts)
        lengths = index.sentence_starts[sentences + 1] - index.sentence_starts[sentences]
        quotable = starts[(lengths >= _QUOTABLE.start) & (lengths < _QUOTABLE.stop)]
        chosen.append(_spread(quotable if len(quotable) >= count else starts, count))
    passages = iter(_passages(index, np.concatenate([np.empty(0, int), *chosen])))
    return [[_brief(next(passages)) for _ in starts] for starts in chosen]


def _within(index: CorpusIndex, starts: Array, documents: Array | None) -> Array:
    return starts if documents is None else starts[documents[index.documents_of(starts)]]


def _first_in_each_sentence(index: CorpusIndex, starts: Array, times: Array) -> Array:
    """Return one use for each sentence, in the order of their documents' `times`."""
    starts = starts[np.unique(index.sentences_of(starts), return_index=True)[1]]
    return starts[np.argsort(times[index.documents_of(starts)], kind="stable")]


def _spread(starts: Array, count: int) -> Array:
    return starts if len(starts) <= count else starts[(2 * np.arange(count) + 1) * len(starts) // max(1, 2 * count)]


def _passages(index: CorpusIndex, starts: Array) -> list[Passage]:
    sentences, of_sentences = np.unique(index.sentences_of(starts), return_inverse=True)
    documents, of_documents = np.unique(index.documents_of(starts), return_inverse=True)
    texts, metadata = index.sentences(sentences), index.metadata(documents)
    passages: list[Passage] = []
    for start, sentence, document in zip(starts.tolist(), of_sentences.tolist(), of_documents.tolist(), strict=True):
        year, month = int(index.years[documents[document]]), int(index.months[documents[document]])
        if len(text := normalise(texts[sentence])) > _LONGEST:
            first, end = index.sentence_starts[sentences[sentence] :][:2]
            text = _around(text, index.forms[index.tokens[start]], share=(start - first) / (end - first))
        date = f"{year}-{month:02}" if month else str(year)
        passages.append({"date": date, "year": year, "text": text, "metadata": metadata[document]})
    return passages


def _around(text: str, word: str, *, share: float) -> str:
    """Cut a text around the word, which stands after about this `share` of it."""
    guess = int(share * len(text))
    places = (found.start() for found in re.finditer(rf"\b{re.escape(word)}\b", text, re.IGNORECASE))
    start = max(0, min(places, key=lambda place: abs(place - guess), default=guess) - _LONGEST // 2)
    part = text[start : start + _LONGEST]
    if start:
        part = f"… {part.partition(' ')[2]}"
    return f"{part.rpartition(' ')[0]} …" if start + _LONGEST < len(text) else part


def _brief(passage: Passage) -> Passage:
    """Leave out the long cells, which are further texts and no description of this one."""
    cells = passage["metadata"].items()
    return passage | {"metadata": {name: value for name, value in cells if 0 < len(value) <= _LONGEST_CELL}}
