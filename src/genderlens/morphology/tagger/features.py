"""The tagger's feature templates. A feature is the CRC-32 of its parts, joined by spaces.

Stored weights are indexed by these hashes: a change here needs a new version of the tagger format.
"""

from collections.abc import Sequence
from itertools import islice, product
from typing import NamedTuple
from zlib import crc32

import numpy as np

from genderlens.corpus.conllu import part_of_speech
from genderlens.jit import compiled
from genderlens.morphology.strings import Strings, offsets_of, pack
from genderlens.morphology.tagger.candidates import EVIDENCE, LEMMA_EVIDENCE, SHAPES, Candidates, Dictionary
from genderlens.morphology.tagger.tagset import salt
from genderlens.storage import Array

WORD, SUFFIX2, SUFFIX3, SHAPE, LIKELY_TAG, LIKELY_CLASSES = range(6)
"""The attributes of a word that its neighbours see."""

CONTEXT = np.array(
    [
        *[(offset, WORD, offset, WORD) for offset in (-2, -1, 1, 2)],
        *[(offset, LIKELY_TAG, offset, LIKELY_TAG) for offset in (-2, -1, 1, 2)],
        *[(offset, kind, offset, kind) for offset in (-1, 1) for kind in (SUFFIX2, SUFFIX3, LIKELY_CLASSES)],
        *[(offset, kind, 0, kind) for offset in (-1, 1) for kind in (WORD, SHAPE, LIKELY_CLASSES)],
        *[(offset, LIKELY_TAG, 0, own) for offset in (-1, 1) for own in (WORD, SHAPE)],
        (-1, LIKELY_CLASSES, 1, LIKELY_CLASSES),
    ],
    np.int64,
)
"""Each context feature joins two attributes: (offset, attribute, offset, attribute)."""

_OWN, _JOINT = 100, 200  # the first template of each kind
_WHOLE = 1 << 40
_KNOWN = (False, True)
_CRC_TABLE = np.array([crc32(bytes([byte]), 0xFFFFFFFF) ^ 0xFFFFFFFF for byte in range(256)], np.int64)


class Features(NamedTuple):
    """Word types are described by the hashes of their features."""

    attributes: Array
    """(words, attributes)"""
    own: Array
    """(words, features) of the word alone, weighted by each part of a tag."""
    offsets: Array
    """(words + 1,) where each word's candidates start in `tags` and `joint`."""
    tags: Array
    joint: Array
    """(candidates, features) that tie the lemma to the word and the tag."""


class Encoder:
    """Templates with few values are tabulated. The others continue a tabulated start with a word's letters."""

    def __init__(self, dictionary: Dictionary) -> None:
        self._dictionary = dictionary
        tagset = dictionary.tagset
        classes = tagset.class_names
        self._shape = _table(SHAPE, SHAPES)
        self._tag = _table(LIKELY_TAG, tagset.names)
        pairs = [sorted({*pair}) for pair in product(classes, repeat=2)]
        self._guessed_classes = _table(LIKELY_CLASSES, [False], pairs).reshape(len(classes), -1)
        self._shape_known = _table(_OWN + 2, SHAPES, _KNOWN)
        self._evidence = _table(_JOINT, EVIDENCE), _table(_JOINT + 1, EVIDENCE, SHAPES, classes)
        self._lemma_known = _table(_JOINT + 2, LEMMA_EVIDENCE, _KNOWN)
        self._lemma_known_shape_class = _table(_JOINT + 3, LEMMA_EVIDENCE, _KNOWN, SHAPES, classes)
        self._shapes, self._classes = pack(SHAPES), pack([f" {name}" for name in classes])
        self._rules = np.empty((5, 0), np.uint32)

    def encode(self, candidates: Candidates) -> Features:
        """Hash all the features of the words and their candidates that need no context."""
        attributes, own, joint = self.attributes(candidates), self._own(candidates), self._joint(candidates)
        return Features(attributes, own, candidates.offsets, candidates.tags, joint)

    def attributes(self, candidates: Candidates) -> Array:
        """Return (words, attributes) the hashes of what a word's neighbours see of it."""
        tagset, offsets = self._dictionary.tagset, candidates.offsets
        classes = tagset.classes[candidates.tags]
        likely = self._guessed_classes[classes[offsets[:-1]], classes[np.minimum(offsets[:-1] + 1, offsets[1:] - 1)]]
        for word in np.flatnonzero(candidates.seen).tolist():
            shown = sorted(set(classes[offsets[word] : offsets[word] + candidates.seen[word]].tolist()))
            names = [tagset.class_names[number] for number in shown]
            likely[word] = _hash(LIKELY_CLASSES, f"{candidates.known[word]} {names}")
        spelled = _spelled(candidates.lowers, WORD, (_WHOLE, 2, 3))
        shapes, first_tags = self._shape[candidates.shapes], self._tag[candidates.tags[offsets[:-1]]]
        return np.column_stack([*spelled, shapes, first_tags, likely])

    def _own(self, candidates: Candidates) -> Array:
        bias, word = _spelled(candidates.lowers, _OWN, (0, _WHOLE))
        shapes = self._shape_known[candidates.shapes, candidates.known.astype(int)]
        affixes = _spelled(candidates.lowers, _OWN + 3, (1, 2, 3, 4, 5, -1, -2, -3))
        return np.column_stack([bias, word, shapes, *affixes])

    def _joint(self, candidates: Candidates) -> Array:
        words, evidence, lemma_evidence = candidates.words, candidates.evidence, candidates.lemma_evidence
        shapes, known = candidates.shapes[words], candidates.known.astype(int)[words]
        classes = self._dictionary.tagset.classes[candidates.tags]
        edit, edit_tag, *edit_class = (row[candidates.rules] for row in self._rule_hashes())
        lemmas = _spelled(candidates.spellings, _JOINT + 9, (_WHOLE, 2, 3, 4))
        columns = [
            self._evidence[0][evidence],
            self._evidence[1][evidence, shapes, classes],
            self._lemma_known[lemma_evidence, known],
            self._lemma_known_shape_class[lemma_evidence, known, shapes, classes],
            edit,
            edit_tag,
            _extend(edit_class[0], self._shapes, shapes, _WHOLE),
            _extend(edit_class[1], candidates.lowers, words, 2),
            _extend(edit_class[2], candidates.lowers, words, 4),
            *(_extend(lemma[candidates.lemmas], self._classes, classes, _WHOLE) for lemma in lemmas),
        ]
        return np.column_stack(columns)

    def _rule_hashes(self) -> Array:
        """Hash (5, rules) the edit, the edit with the tag, and three starts of the edit with the part of speech."""
        added = []
        for edit, tag in islice(self._dictionary.rules, self._rules.shape[1], None):
            texts = [edit, f"{edit} {tag}", *[f"{edit} {part_of_speech(tag)} "] * 3]
            added.append([_hash(template, text) for template, text in enumerate(texts, _JOINT + 4)])
        if added:
            self._rules = np.concatenate([self._rules, np.array(added, np.uint32).T], axis=1)
        return self._rules


def stack_features(batches: Sequence[Features]) -> Features:
    """Concatenate batches of word types, and shift their offsets to match."""
    by_size = (batch._replace(offsets=np.diff(batch.offsets)) for batch in batches)
    attributes, own, sizes, tags, joint = map(np.concatenate, zip(*by_size, strict=True))
    return Features(attributes, own, offsets_of(sizes), tags, joint)


def _hash(template: int, text: str) -> int:
    return crc32(text.encode(), salt(template))


def _table(template: int, *axes: Sequence[object]) -> Array:
    hashes = [_hash(template, " ".join(parts)) for parts in product(*(map(str, axis) for axis in axes))]
    return np.array(hashes, np.uint32).reshape([len(axis) for axis in axes])


def _spelled(strings: Strings, first_template: int, sizes: Sequence[int]) -> list[Array]:
    """Hash a template for each size: that many last letters of each string, or first ones if it is negative."""
    rows = np.arange(len(strings.offsets) - 1)
    return [
        _extend(np.full(len(rows), salt(template), np.uint32), strings, rows, size)
        for template, size in enumerate(sizes, first_template)
    ]


@compiled(inline="always")
def _add_byte(crc: int, byte: int) -> int:
    return int(_CRC_TABLE[(crc ^ byte) & 255] ^ (crc >> 8))


@compiled()
def _extend(hashes: Array, strings: Strings, rows: Array, size: int) -> Array:
    """Continue each CRC-32 with the UTF-8 of its string's last `size` letters, or first ones if that is negative."""
    result = np.empty(len(rows), np.uint32)
    letters, offsets = strings
    for at in range(len(rows)):
        start, stop = offsets[rows[at]], offsets[rows[at] + 1]
        start, stop = (max(start, stop - size), stop) if size >= 0 else (start, min(stop, start - size))
        crc = hashes[at] ^ 0xFFFFFFFF
        for place in range(start, stop):
            letter = letters[place]
            if letter < 0x80:
                crc = _add_byte(crc, letter)
                continue
            following = 1 + (letter >= 0x800) + (letter >= 0x10000)
            crc = _add_byte(crc, 0xFF80 >> following | letter >> 6 * following)
            for shift in range(6 * following - 6, -1, -6):
                crc = _add_byte(crc, 0x80 | letter >> shift & 63)
        result[at] = crc ^ 0xFFFFFFFF
    return result
