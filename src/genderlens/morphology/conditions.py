"""The four corpus conditions of Kann (2019, §4.1), as views of the annotated corpus."""

from collections.abc import Iterable, Iterator

import numpy as np

from genderlens.corpus.conllu import Word
from genderlens.corpus.text import normalise
from genderlens.morphology.gender import is_noun
from genderlens.morphology.settings import LEMMATISED_CONTEXTS, LEMMATISED_NOUNS, Condition
from genderlens.morphology.shards import Shard


def as_token(text: str) -> str:
    """A word as embeddings know it: lower-cased, and free of the white space that vector files cannot hold."""
    return normalise(text).lower().replace(" ", "_")


def condition_token(word: Word, condition: Condition) -> str:
    lemmatised = condition in (LEMMATISED_NOUNS if is_noun(word.tag) else LEMMATISED_CONTEXTS)
    return as_token(word.lemma if lemmatised else word.form)


def condition_sentences(shards: Iterable[Shard], condition: Condition) -> Iterator[list[str]]:
    for shard in shards:
        tokens = np.array([condition_token(word, condition) for word in shard.analyses], object)[shard.codes]
        yield from shard.by_sentence(tokens)
