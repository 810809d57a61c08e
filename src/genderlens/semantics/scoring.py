"""Gives each noun for a person or a thing the mean rating of its adjectives."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from genderlens.morphology.nouns.inventory import LabelledNoun
from genderlens.semantics.pairs import Adjectives
from genderlens.semantics.wordnet import THING, Wordnet


class ScoredNoun(NamedTuple):
    language: str
    word: str
    gender: str
    kind: str
    category: str
    concepts: list[int]
    family: str
    tokens: int
    adjectives: int
    """The number of its distinct rated adjectives, which is its weight."""
    score: float


def score_nouns(
    language: str, nouns: Iterable[LabelledNoun], wordnet: Wordnet, adjectives: Adjectives, *, min_adjectives: int
) -> list[ScoredNoun]:
    """Score the persons and the things that have enough rated adjectives."""
    scored = []
    for noun in nouns:
        meaning, score, size = wordnet.meaning(noun.word), adjectives.score(noun.word), len(adjectives.rated(noun.word))
        if meaning and score is not None and size >= min_adjectives:
            scored.append(ScoredNoun(language, noun.word, noun.gender, *meaning, noun.family, noun.count, size, score))
    return scored


def rated_shares(nouns: Iterable[LabelledNoun], wordnet: Wordnet, adjectives: Adjectives) -> dict[str, float]:
    """Return, by gender, the share of the things' adjectives that are rated. A split paradigm would lower one."""
    pairs, rated = Counter[str](), Counter[str]()
    for noun in nouns:
        if (meaning := wordnet.meaning(noun.word)) and meaning.kind == THING:
            pairs[noun.gender] += len(adjectives.by_noun.get(noun.word, ()))
            rated[noun.gender] += len(adjectives.rated(noun.word))
    return {gender: rated[gender] / size for gender, size in sorted((+pairs).items())}
