"""Finds where words and phrases stand in an index."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from genderlens.batching import batches
from genderlens.diachronic.index.store import BLOCK, CorpusIndex
from genderlens.diachronic.terms import Phrase, Term
from genderlens.diachronic.words import spelt
from genderlens.storage import Array

Pattern = list[list[int]]
"""A pattern has, for each token of a phrase, the codes that may stand there."""

_MOST_POSITIONS = 50_000_000
_MOST_KEPT = 1_000_000
_LEAST_SHARE = 0.2
"""A lemma that has fewer tokens than this share of the form that is spelt alike is taken for the tagger's mistake."""


def respelt(index: CorpusIndex, word: str) -> str:
    """Return a word in the spelling of a lemmatised corpus's language, which may write ß as ss."""
    return spelt(index.spelling.word(word)) if index.spelling else word


def is_lemma(index: CorpusIndex, word: str) -> bool:
    """Tell whether a word is counted as itself, which in lemmatised text an inflected form is not."""
    as_word, as_form = (int(index.totals[codes.get(word, [])].sum()) for codes in index.codes)
    return as_word >= _LEAST_SHARE * as_form


def lemma_of(index: CorpusIndex, word: str) -> str | None:
    """Return the usual lemma of a word that is only an inflected form."""
    if is_lemma(index, word := respelt(index, word)):
        return None
    return index.words[max(index.codes[1][word], key=index.totals.__getitem__)]


def pattern_of(index: CorpusIndex, phrase: Phrase) -> Pattern:
    """Return the tokens of a phrase. A lemma stands for all its forms, and a hyphenated word may stand in parts."""
    by_word, by_form = index.codes
    contractions = index.about.get("grammar", {}).get("contractions", {})
    pattern = []
    for word in (respelt(index, word) for word in phrase):
        is_whole = word in by_word or word in by_form
        for part in contractions.get(word) or ([word] if is_whole else word.split("-")):
            if len(phrase) > 1:
                pattern.append(sorted({*by_word.get(part, []), *by_form.get(part, [])}))
            else:
                pattern.append((by_word if is_lemma(index, part) else by_form).get(part, []))
    return pattern


def find_patterns(index: CorpusIndex, patterns: Sequence[Pattern]) -> Iterator[Array]:
    """Yield the position of the first token of each pattern's uses, in rising order. No use spans two sentences."""

    def size(codes: list[int]) -> int:
        return int(index.totals[codes].sum())

    for batch in batches(patterns, lambda pattern: min(map(size, pattern)), _MOST_POSITIONS):
        rarest = [min(range(len(pattern)), key=[*map(size, pattern)].__getitem__) for pattern in batch]
        found = _positions(index, (code for pattern, at in zip(batch, rarest, strict=True) for code in pattern[at]))
        for pattern, at in zip(batch, rarest, strict=True):
            parts = [part for code in pattern[at] for part in found[code]]
            starts = np.sort(np.concatenate([np.empty(0, np.int64), *parts]), kind="stable") - at
            yield starts if len(pattern) == 1 else _whole(index, pattern, starts)


def find_terms(index: CorpusIndex, terms: Sequence[Term]) -> Iterator[Array]:
    """Yield the positions of each term's uses, in rising order."""
    found = find_patterns(index, [pattern_of(index, phrase) for term in terms for phrase in term.phrases])
    for term in terms:
        yield np.sort(np.concatenate([next(found) for _ in term.phrases]), kind="stable")


def _positions(index: CorpusIndex, codes: Iterable[int]) -> dict[int, list[Array]]:
    """Return each code's positions, block by block, from at most one pass over the tokens.

    The tests, the groups and the quotes all look for the same terms, so the index keeps what was found, up to a limit.
    """
    known = dict(index.positions)
    found = _scan(index, missing) if (missing := [code for code in codes if code not in known]) else {}
    if index.totals[[*known, *found]].sum() <= _MOST_KEPT:
        index.positions.update(found)
    return known | found


def _scan(index: CorpusIndex, codes: Iterable[int]) -> dict[int, list[Array]]:
    found: dict[int, list[Array]] = {code: [] for code in codes}
    slots = np.zeros(len(index.words), np.min_scalar_type(len(found)))  # numpy sorts 16 bits in linear time
    slots[list(found)] = np.arange(1, len(found) + 1)
    for start in range(0, len(index.tokens), BLOCK):
        block = slots.take(index.tokens[start : start + BLOCK])
        hits = np.flatnonzero(block)
        ends = np.bincount(block[hits], minlength=len(found) + 1)[1:].cumsum()
        in_order = start + hits.take(np.argsort(block.take(hits), kind="stable"))
        for parts, part in zip(found.values(), np.split(in_order, ends), strict=False):
            parts.append(part)
    return found


def _whole(index: CorpusIndex, pattern: Pattern, starts: Array) -> Array:
    starts = starts[(starts >= 0) & (starts + len(pattern) <= len(index.tokens))]
    for offset, codes in enumerate(pattern):
        starts = starts[np.isin(index.tokens[starts + offset], codes)]
    whole: Array = starts[index.sentences_of(starts) == index.sentences_of(starts + len(pattern) - 1)]
    return whole
