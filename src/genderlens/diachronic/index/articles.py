"""Guesses nouns' grammatical gender from the words before them, in a language of which nothing else is known."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from genderlens.diachronic.index.search import find_patterns, pattern_of
from genderlens.diachronic.index.store import CorpusIndex
from genderlens.diachronic.pairs import Pair
from genderlens.morphology.gender import FEMININE, MASCULINE
from genderlens.storage import Array

_LEAST_SHARE, _ONE_SIDED = 0.05, 0.1
_FEWEST_USES, _AFTER_AN_ARTICLE = 20, 0.2


def guess_genders(index: CorpusIndex, pairs: Sequence[Pair], words: Sequence[str]) -> dict[str, str]:
    """Return the gender of those `words` that nearly always follow the articles of one side of the pairs.

    An article is a word that often stands before one side's word, and hardly ever before the other's, in most pairs.
    A language that has none gives no genders.
    """

    def before(listed: Sequence[str]) -> list[Array]:
        found = find_patterns(index, [pattern_of(index, (word,)) for word in listed])
        return [index.tokens[starts[starts > 0] - 1] for starts in found]

    counts = np.stack([np.bincount(codes, minlength=len(index.words)) for codes in before([*chain(*pairs)])])
    shares = counts / counts.sum(axis=1, keepdims=True).clip(min=1)
    male, female = np.median(shares[0::2], axis=0), np.median(shares[1::2], axis=0)
    articles = [(own >= _LEAST_SHARE) & (other <= _ONE_SIDED * own) for own, other in ((male, female), (female, male))]
    if not all(map(np.any, articles)):
        return {}
    genders = {}
    for word, codes in zip(words, before(words), strict=True):
        masculine, feminine = (int(own[codes].sum()) for own in articles)
        uses = masculine + feminine
        if uses >= max(_FEWEST_USES, _AFTER_AN_ARTICLE * len(codes)) and min(masculine, feminine) <= _ONE_SIDED * uses:
            genders[word] = FEMININE if feminine > masculine else MASCULINE
    return genders
