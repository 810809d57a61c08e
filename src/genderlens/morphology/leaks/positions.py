"""Which words stand near which, within a sentence."""

from collections.abc import Iterator

import numpy as np

from genderlens.morphology.gender import is_noun
from genderlens.morphology.shards import Shard
from genderlens.storage import Array


def neighbours(shard: Shard, reach: int = 1) -> Iterator[tuple[Array, Array]]:
    """For each distance and side, yield the places of words and those of their neighbours there."""
    sentence = np.searchsorted(shard.starts, np.arange(len(shard.codes)), side="right")
    for distance in range(1, reach + 1):
        left = np.flatnonzero(sentence[distance:] == sentence[:-distance])
        yield left, left + distance
        yield left + distance, left


def touches_noun(shard: Shard) -> Array:
    """Return (words,) whether each stands directly before or after a noun."""
    nouns = np.array([is_noun(word.tag) for word in shard.analyses])[shard.codes]
    touches = np.zeros(len(nouns), bool)
    for places, others in neighbours(shard):
        touches[places] |= nouns[others]
    return touches
