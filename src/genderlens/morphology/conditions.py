"""The four corpus conditions of Kann (2019, §4.1), as views of the annotated corpus."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping

import numpy as np

from genderlens.corpus.conllu import Word
from genderlens.corpus.text import normalise
from genderlens.morphology.gender import is_noun
from genderlens.morphology.settings import LEMMATISED_CONTEXTS, LEMMATISED_NOUNS, Condition
from genderlens.morphology.shards import Shard


def as_token(text: str) -> str:
    """Spell a word as embeddings know it: lower-cased, and free of the white space that vector files cannot hold."""
    return normalise(text).lower().replace(" ", "_")


def count_by(words: Mapping[Word, int], key: Callable[[Word], str]) -> Counter[str]:
    """Add up the counts of the words that share a key."""
    counts: Counter[str] = Counter()
    for word, count in words.items():
        counts[key(word)] += count
    return counts


def count_forms(words: Mapping[Word, int]) -> Counter[str]:
    """Add up the counts of the words whose forms are the same token."""
    return count_by(words, lambda word: as_token(word.form))


def condition_token(word: Word, condition: Condition) -> str:
    """Return the word's lemma as a token if the condition lemmatises such words, and otherwise its form."""
    lemmatised = condition in (LEMMATISED_NOUNS if is_noun(word.tag) else LEMMATISED_CONTEXTS)
    return as_token(word.lemma if lemmatised else word.form)


def condition_sentences(shards: Iterable[Shard], condition: Condition) -> Iterator[list[str]]:
    """Yield each sentence of the corpus as the condition's tokens."""
    for shard in shards:
        tokens = np.array([condition_token(word, condition) for word in shard.analyses], object)[shard.codes]
        yield from shard.by_sentence(tokens)
