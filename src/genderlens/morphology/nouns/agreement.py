"""Learns, from the nouns that a treebank labels, how the whole corpus shows a noun's gender.

The tagger decides one token at a time, and repeats its errors. Here each noun is decided once, by all its tokens.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from scipy import sparse

from genderlens.corpus.conllu import Word, part_of_speech
from genderlens.morphology.conditions import as_token
from genderlens.morphology.gender import is_noun, is_plural, noun_gender
from genderlens.morphology.labels import NO_NOUN
from genderlens.morphology.leaks.alternations import CLOSED_CLASSES, agreement
from genderlens.morphology.shards import Shard, neighbours
from genderlens.storage import Array

_MODIFIERS = (*CLOSED_CLASSES, "ADJ")
_REACH = 2
_FOLDS = 5
_INVERSE_PENALTY = 10
_LONGEST_ENDING = 6
_CACHED_WORDS = 1 << 18


class Guess(NamedTuple):
    label: str
    probability: float


def count_cues(shards: Iterable[Shard], nouns: Sequence[str]) -> sparse.csr_array:
    """Return (nouns, cues) the square root of each cue's rate among the noun's tokens.

    The cues are a noun's own endings, the tagger's votes, and the words beside it that can agree. Of an adjective or a
    verb only the ending counts, so that no label rests on the choice of words, which is what the study tests.
    """
    rows = {noun: row for row, noun in enumerate(nouns)}
    columns: dict[Hashable, int] = {}
    names: dict[str, int] = {}

    @lru_cache(maxsize=_CACHED_WORDS)
    def describe(word: Word) -> tuple[int, ...]:
        row = rows.get(as_token(word.lemma), -1) if is_noun(word.tag) else -1
        cues = (names.setdefault(cue, len(names)) for cue in _context_cues(word))
        return row, is_plural(word.tag), part_of_speech(word.tag) in _MODIFIERS, *cues

    @lru_cache(maxsize=_CACHED_WORDS)
    def own_columns(word: Word) -> list[int]:
        return [columns.setdefault(cue, len(columns)) for cue in _own_cues(word)]

    counts, tokens = sparse.csr_array((len(nouns), 0), dtype=np.int64), np.zeros(len(nouns))
    for shard in shards:
        described = np.fromiter(chain.from_iterable(map(describe, shard.analyses)), np.int64).reshape(-1, 5)
        codes = np.flatnonzero(described[:, 0] >= 0)
        row_of, sizes = described[codes, 0], np.bincount(shard.codes, minlength=len(described))[codes]
        tokens += np.bincount(row_of, sizes, len(nouns))
        own = [own_columns(shard.analyses[code]) for code in codes.tolist()]
        lengths = np.array(list(map(len, own)), np.int64)
        entries = [(sizes.repeat(lengths), row_of.repeat(lengths), np.fromiter(chain.from_iterable(own), np.int64))]
        entries += _neighbours_cues(shard, described, list(names), columns)
        values, *places = map(np.concatenate, zip(*entries, strict=True))
        counts.resize(shape := (len(nouns), len(columns)))
        counts += sparse.csr_array((values, tuple(each.astype(np.int32) for each in places)), shape)
    rates = counts.data / tokens.repeat(np.diff(counts.indptr))
    return sparse.csr_array((np.sqrt(rates), counts.indices, counts.indptr), counts.shape)


def _own_cues(word: Word) -> Iterator[Hashable]:
    form, lemma, plural = as_token(word.form), as_token(word.lemma), is_plural(word.tag)
    yield "vote", plural, noun_gender(word.tag)
    yield "capital", word.form[:1].isupper()
    yield from (("form", plural, form[-size:]) for size in (1, 2, 3))
    yield from (("lemma", lemma[-size:]) for size in range(1, min(len(lemma), _LONGEST_ENDING) + 1))


def _context_cues(word: Word) -> tuple[str, str]:
    """Return what is written and what the tagger saw. Of a word that cannot agree, only its class counts."""
    upos, form, gender = part_of_speech(word.tag), as_token(word.form), agreement(word.tag)
    if upos in CLOSED_CLASSES:
        return "0" if form[:1].isdigit() else form, f"{upos} {gender}"
    return f"{upos} -{form[-2:] if gender or upos in _MODIFIERS else ''}", f"{upos} {gender}"


def _neighbours_cues(
    shard: Shard, described: Array, names: list[str], columns: dict[Hashable, int]
) -> Iterator[tuple[Array, Array, Array]]:
    """Yield counts with their rows and columns. New cues join `columns`, by noun, number and name.

    `described` is (analyses, 5): the noun's row or -1, whether it is plural, whether a modifier, and two of `names`.
    """
    row_of, plural, modifies = described[:, :3].T
    ordered, ranks = np.unique(names, return_inverse=True)
    cue_of, spelled, width = ranks[described[:, 3:]], ordered.tolist(), 2 * len(names)
    for side, (places, others) in enumerate(neighbours(shard, _REACH, of=row_of >= 0)):
        # A word farther off counts only if a modifier stands between.
        wanted = (abs(others - places) == 1) | (modifies[shard.codes[(places + others) // 2]] > 0)
        own = shard.codes[places[wanted]]
        for cues in cue_of[shard.codes[others[wanted]]].T:
            found, sizes = np.unique(row_of[own] * width + plural[own] * len(names) + cues, return_counts=True)
            kinds, first, inverse = np.unique(found % width, return_index=True, return_inverse=True)
            column_of = np.empty_like(kinds)
            for place in np.argsort(first).tolist():
                number, cue = divmod(int(kinds[place]), len(names))
                column_of[place] = columns.setdefault((side, number, spelled[cue]), len(columns))
            yield sizes, found // width, column_of[inverse]


def guess_labels(cues: sparse.csr_array, nouns: Sequence[str], known: Mapping[str, str]) -> dict[str, Guess]:
    """Guess each noun's label by logistic regression. A `known` noun is guessed by a model that has not seen it."""
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import StratifiedKFold, cross_val_predict

    sizes = Counter(known.values())
    rows = [row for row, noun in enumerate(nouns) if sizes[known.get(noun, "")] >= _FOLDS]
    labels = np.array([known[nouns[row]] for row in rows])
    cues = cues[:, np.flatnonzero((cues[rows] > 0).sum(axis=0) > 1)]
    model = LogisticRegression(C=_INVERSE_PENALTY, max_iter=1000).fit(cues[rows], labels)
    probabilities = model.predict_proba(cues)
    folds = StratifiedKFold(_FOLDS, shuffle=True, random_state=0)
    probabilities[rows] = cross_val_predict(model, cues[rows], labels, cv=folds, method="predict_proba")
    classes = model.classes_.tolist()
    return {noun: _guess(dict(zip(classes, own, strict=True))) for noun, own in zip(nouns, probabilities, strict=True)}


def _guess(chances: dict[str, float]) -> Guess:
    """Whether a word is a noun is one question, and its gender if it is one is another."""
    if (other := chances.pop(NO_NOUN, 0)) > 0.5:
        return Guess(NO_NOUN, float(other))
    gender = max(chances, key=chances.__getitem__)
    return Guess(gender, float(chances[gender] / (1 - other)))
