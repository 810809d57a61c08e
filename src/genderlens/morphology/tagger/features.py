"""The tagger's feature templates, hashed into the arrays that the chain model reads.

Stored weights are indexed by these hashes: a change here needs a new version of the tagger format.
"""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple
from zlib import crc32

import numpy as np

from genderlens.corpus.conllu import features, part_of_speech
from genderlens.morphology.tagger.candidates import Candidate, Dictionary, shape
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

_STRIDE = 0x9E3779B1
_AGREEMENT = ("Gender", "Number", "Case", "VerbForm")


class Tagset(NamedTuple):
    parts: Array
    """(tags, width) ids of the whole tag, its part of speech and each feature; padded with -1."""
    views: Array
    """(tags, views) hashes of the coarser tags between which transitions are weighted."""


class Entry(NamedTuple):
    """A word type as hashes."""

    attributes: Array
    own: Array
    """Features of the word alone, weighted by each part of a tag."""
    tags: Array
    """(candidates,) tag ids."""
    joint: Array
    """(candidates, features) features that tie the lemma to the word and the tag."""


def encode_tagset(tags: Sequence[str]) -> Tagset:
    ids: dict[str, int] = {}
    parts = [[ids.setdefault(part, len(ids)) for part in tag.split("|")] for tag in tags]
    width = 1 + max(map(len, parts))
    padded = [[len(ids) + number, *row, *[-1] * width][:width] for number, row in enumerate(parts)]
    views = [
        _hashes(tag, part_of_speech(tag), *(f"{part_of_speech(tag)} {features(tag).get(f)}" for f in _AGREEMENT))
        for tag in tags
    ]
    return Tagset(np.array(padded, np.int64), np.array(views, np.uint32))


def encode_word(
    form: str, candidates: Sequence[Candidate], dictionary: Dictionary, tag_ids: dict[str, int], *, given: int = 0
) -> Entry:
    """The last `given` candidates come from the gold standard, and must not show in the word's attributes."""
    lower, kind = form.lower(), shape(form)
    proposed = candidates[: len(candidates) - given] or candidates
    known = dictionary.knows(form) or dictionary.knows(lower)
    seen = [candidate for candidate in proposed if candidate.evidence.startswith(("seen", "recased"))]
    classes = sorted({part_of_speech(candidate.tag) for candidate in seen or proposed[:2]})
    attributes = _hashes(lower, lower[-2:], lower[-3:], kind, proposed[0].tag, f"{known} {classes}")
    own = _hashes(
        "",
        lower,
        f"{kind} {known}",
        *(lower[-length:] for length in range(1, 6)),
        *(lower[:length] for length in range(1, 4)),
        salt=100,
    )
    joint = []
    for lemma, tag, edit, evidence in candidates:
        upos = part_of_speech(tag)
        lemma_evidence = dictionary.lemma_evidence(lemma, tag)
        joint.append(
            _hashes(
                evidence,
                f"{evidence} {kind} {upos}",
                f"{lemma_evidence} {known}",
                f"{lemma_evidence} {known} {kind} {upos}",
                edit,
                f"{edit} {tag}",
                f"{edit} {upos} {kind}",
                f"{edit} {upos} {lower[-2:]}",
                f"{edit} {upos} {lower[-4:]}",
                f"{lemma} {upos}",
                f"{lemma[-2:]} {upos}",
                f"{lemma[-3:]} {upos}",
                f"{lemma[-4:]} {upos}",
                salt=200,
            )
        )
    tags = np.array([tag_ids[candidate.tag] for candidate in candidates], np.int64)
    return Entry(np.array(attributes, np.uint32), np.array(own, np.uint32), tags, np.array(joint, np.uint32))


def _hashes(*values: str, salt: int = 0) -> list[int]:
    """Hash each value with its position, so that equal values of different templates differ."""
    return list(map(crc32, map(str.encode, values), count(salt * _STRIDE, _STRIDE)))
