"""The compiled passes over every character and every token. All other work is done once for each type."""

from collections.abc import Sequence
from unicodedata import category

import numpy as np
import pyarrow as pa

from genderlens.jit import compiled
from genderlens.morphology.strings import code_points, hash_letters
from genderlens.morphology.tokenising.sentence_ends import BEGINS, CLOSES, ENDS, ENDS_UNSPACED, UNLEARNED, SentenceEnds
from genderlens.storage import Array

JOINED, SPACED, NEW_LINE = range(3)
"""What comes before a token."""

_OTHER, _SPACE, _LINE_FEED, _WORD, _DOT, _HYPHEN, _APOSTROPHE = range(7)
_KINDS = {"\n": _LINE_FEED, ".": _DOT, "-": _HYPHEN, "'": _APOSTROPHE, "’": _APOSTROPHE}


def scan(text: str, *, joiners: str = "") -> tuple[list[str], Array, Array]:
    """Cut text into runs. Return the distinct ones, each run's place among them, and what comes before it.

    A run is a row of dots or hyphens, one other symbol, or words joined by single marks with perhaps a last dot or
    apostrophe: `l'homme`, `3.500,5`, `Sra.`. The `joiners` count as letters.
    """
    letters = code_points(text)
    kinds = _mark_present(letters, int(letters.max(initial=0)) + 1)
    present = np.flatnonzero(kinds)
    kinds[present] = [_WORD if letter in joiners else _kind(letter) for letter in map(chr, present.tolist())]
    spans, hashes, gaps = _find_runs(letters, kinds)
    distinct = pa.array(hashes).dictionary_encode()
    codes = distinct.indices.to_numpy()
    examples = np.empty(len(distinct.dictionary), np.int64)
    examples[codes] = np.arange(len(codes))
    starts, stops = spans[examples].T.tolist()
    return [text[start:stop] for start, stop in zip(starts, stops, strict=True)], codes, gaps


def sentence_starts(
    tokens: Sequence[str], codes: Array, gaps: Array, sizes: Array, *, longest: int, ends: SentenceEnds = UNLEARNED
) -> Array:
    """Return the places of the tokens that begin a sentence. `sizes` counts the words in each token of the text."""
    return np.flatnonzero(_find_starts(np.array(ends.roles(tokens), np.uint8)[codes], gaps, sizes, longest))


def _kind(letter: str) -> int:
    return _KINDS.get(letter, _SPACE if letter.isspace() else _WORD if category(letter)[0] in "LMN" else _OTHER)


@compiled()
def _mark_present(letters: Array, size: int) -> Array:
    present = np.zeros(size, np.uint8)
    for letter in letters:
        present[letter] = 1
    return present


@compiled()
def _find_runs(letters: Array, kinds: Array) -> tuple[Array, Array, Array]:
    size = len(letters)
    spans, hashes, gaps = np.empty((size, 2), np.int64), np.empty(size, np.int64), np.empty(size, np.uint8)
    found, at, gap = 0, 0, NEW_LINE
    while at < size:
        start, first = at, kinds[letters[at]]
        at += 1
        if first in (_SPACE, _LINE_FEED):
            gap = max(gap, SPACED if first == _SPACE else NEW_LINE)
            continue
        while first in (_DOT, _HYPHEN) and at < size and letters[at] == letters[start]:
            at += 1
        while first == _WORD and at < size:
            kind = kinds[letters[at]]
            if kind != _WORD:
                following = kinds[letters[at + 1]] if at + 1 < size else _SPACE
                if kind in (_SPACE, _LINE_FEED) or following != _WORD:
                    at += kind == _APOSTROPHE or (kind == _DOT and following != _DOT)
                    break
            at += 1
        spans[found, 0], spans[found, 1] = start, at
        hashes[found], gaps[found] = hash_letters(letters, start, at), gap
        found, gap = found + 1, JOINED
    return spans[:found], hashes[:found], gaps[:found]


@compiled()
def _find_starts(roles: Array, gaps: Array, sizes: Array, longest: int) -> Array:
    starts = np.zeros(len(roles), np.bool_)
    ended, length = BEGINS, 0  # `ended` is the role of the last token that is no closing mark
    for at in range(len(roles)):
        if gaps[at] == SPACED:
            opens = ended in (ENDS, ENDS_UNSPACED) and roles[at] in (BEGINS, CLOSES)
        else:
            opens = ended == ENDS_UNSPACED and roles[at] == BEGINS
        if opens or gaps[at] == NEW_LINE or length >= longest:
            starts[at], length = True, 0
        length += sizes[at]
        if roles[at] != CLOSES or gaps[at] == NEW_LINE:
            ended = roles[at]
    return starts
