"""A treebank's tags, numbered, with the parts and the coarser views of each that the model weighs."""

from collections.abc import Iterable
from itertools import count
from typing import NamedTuple
from zlib import crc32

import numpy as np

from genderlens.corpus.conllu import features, part_of_speech
from genderlens.storage import Array

UNKNOWN_TAG = "X"

_STRIDE = 0x9E3779B1
_AGREEMENT = ("Gender", "Number", "Case", "VerbForm")


class TagArrays(NamedTuple):
    parts: Array
    """(tags, width) ids of the whole tag, its part of speech and each feature; padded with -1."""
    views: Array
    """(tags, views) hashes of the coarser tags between which transitions are weighted."""


def salt(template: int) -> int:
    """Return where a template's CRC-32 starts, so that equal values of different templates differ."""
    return template * _STRIDE & 0xFFFFFFFF


class Tagset:
    def __init__(self, tags: Iterable[str]) -> None:
        self.names = sorted({UNKNOWN_TAG, *tags})
        self.ids = {tag: number for number, tag in enumerate(self.names)}
        self.class_names = sorted(set(map(part_of_speech, self.names)))
        self.classes = np.array([self.class_names.index(part_of_speech(tag)) for tag in self.names])
        """(tags,) each one's part of speech."""
        genders: dict[str | None, int] = {}
        numbers = [genders.setdefault(features(tag).get("Gender"), len(genders)) for tag in self.names]
        self.gender_bits: Array = 1 << np.array(numbers) % 63

        ids: dict[str, int] = {}
        parts = [[ids.setdefault(part, len(ids)) for part in tag.split("|")] for tag in self.names]
        width = 1 + max(map(len, parts))
        padded = [[len(ids) + number, *row, *[-1] * width][:width] for number, row in enumerate(parts)]
        self.arrays = TagArrays(np.array(padded, np.int64), np.array(list(map(_views, self.names)), np.uint32))


def _views(tag: str) -> list[int]:
    upos, values = part_of_speech(tag), features(tag)
    views = [tag, upos, *(f"{upos} {values.get(name)}" for name in _AGREEMENT)]
    return list(map(crc32, map(str.encode, views), map(salt, count())))
