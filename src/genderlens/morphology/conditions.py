"""The four corpus conditions of Kann (2019, §4.1), as views of the annotated corpus."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from genderlens.corpus.conllu import Word
from genderlens.corpus.text import normalise
from genderlens.morphology.gender import is_noun
from genderlens.morphology.settings import LEMMATISED_CONTEXTS, LEMMATISED_NOUNS, Condition
from genderlens.morphology.shards import Shard, read_columns
from genderlens.storage import Array


class CodedText(NamedTuple):
    """Whole sentences are given as codes, so that nothing needs to be done in Python for each token."""

    tokens: list[str]
    """The spelling of each code. Several codes may have the same."""
    codes: Array
    starts: Array
    """(sentences,) each sentence's first place in `codes`."""

    def split_at_spaces(self) -> "CodedText":
        """Return the text with each token that holds spaces replaced by its parts."""
        sizes = np.array([token.count(" ") + 1 for token in self.tokens], np.intp)
        lengths = sizes[self.codes]
        places = np.cumsum(lengths) - lengths
        shifts = np.repeat((np.cumsum(sizes) - sizes)[self.codes] - places, lengths)
        return CodedText(" ".join(self.tokens).split(" "), shifts + np.arange(len(shifts)), places[self.starts])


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


def condition_texts(folder: Path, condition: Condition) -> Iterator[CodedText]:
    """Yield each of the folder's shards as the condition's tokens, straight from the codes of its columns."""
    token = cache(as_token)
    nouns, others = ("lemma" if condition in each else "form" for each in (LEMMATISED_NOUNS, LEMMATISED_CONTEXTS))
    for columns, starts in read_columns(folder, [others] if nouns == others else Word._fields):
        tokens, codes = list(map(token, columns[others].values)), columns[others].codes
        if nouns != others:
            tags, own = columns["tag"], columns[nouns]
            are_nouns = np.take(list(map(is_noun, tags.values)), tags.codes)
            tokens, codes = [*tokens, *map(token, own.values)], np.where(are_nouns, own.codes + len(tokens), codes)
        yield CodedText(tokens, codes, starts)


def condition_sentences(shards: Iterable[Shard], condition: Condition) -> Iterator[list[str]]:
    """Yield each sentence of the corpus as the condition's tokens."""
    for shard in shards:
        tokens = np.array([condition_token(word, condition) for word in shard.analyses], object)[shard.codes]
        yield from shard.by_sentence(tokens)
