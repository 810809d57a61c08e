"""Learns, from the nouns that a treebank labels, how the whole corpus shows a noun's gender.

The tagger decides one token at a time, and repeats its errors. Here each noun is decided once, by all its tokens.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict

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
    counts: Counter[tuple[int, int]] = Counter()
    tokens = np.zeros(len(nouns))
    for shard in shards:
        row_of = np.array([rows.get(as_token(word.lemma), -1) if is_noun(word.tag) else -1 for word in shard.analyses])
        sizes = np.bincount(shard.codes, minlength=len(row_of))
        for code in np.flatnonzero(row_of >= 0).tolist():
            tokens[row := int(row_of[code])] += sizes[code]
            for cue in _own_cues(shard.analyses[code]):
                counts[row, columns.setdefault(cue, len(columns))] += sizes[code]
        for row, cue, count in _neighbours_cues(shard, row_of):
            counts[row, columns.setdefault(cue, len(columns))] += count
    places = np.array(list(counts), np.int32).reshape(-1, 2).T
    rates = np.array(list(counts.values())) / tokens[places[0]]
    return sparse.csr_array((np.sqrt(rates), tuple(places)), (len(nouns), len(columns)))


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


def _neighbours_cues(shard: Shard, row_of: Array) -> Iterator[tuple[int, Hashable, int]]:
    names, cue_of = np.unique([_context_cues(word) for word in shard.analyses], return_inverse=True)
    cue_of, rows = cue_of.reshape(-1, 2), row_of[shard.codes]
    plural = np.array([is_plural(word.tag) for word in shard.analyses])[shard.codes]
    modifies = np.array([part_of_speech(word.tag) in _MODIFIERS for word in shard.analyses])[shard.codes]
    shape = (row_of.max() + 1, 2, len(names))
    for side, (places, others) in enumerate(neighbours(shard, _REACH)):
        # A word farther off counts only if a modifier stands between.
        wanted = (rows[places] >= 0) & ((abs(others - places) == 1) | modifies[(places + others) // 2])
        places, others = places[wanted], others[wanted]
        for cues in cue_of[shard.codes[others]].T if len(places) else ():
            keys = np.ravel_multi_index((rows[places], plural[places].astype(int), cues), shape)
            found, sizes = np.unique(keys, return_counts=True)
            row, number, cue = np.unravel_index(found, shape)
            named = zip([side] * len(row), number.tolist(), names[cue].tolist(), strict=True)
            yield from zip(row.tolist(), named, sizes.tolist(), strict=True)


def guess_labels(cues: sparse.csr_array, nouns: Sequence[str], known: Mapping[str, str]) -> dict[str, Guess]:
    """Guess each noun's label by logistic regression. A `known` noun is guessed by a model that has not seen it."""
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
