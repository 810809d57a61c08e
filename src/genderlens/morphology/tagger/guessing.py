"""Guesses a word's analyses from the treebank words that end like it. Compiled by numba."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from genderlens.jit import compiled
from genderlens.morphology.strings import EMPTY_HASH, Strings, hash_letters, mix, offsets_of, slot_of
from genderlens.morphology.tagger.edit_trees import Edit, EditTree, Replace
from genderlens.storage import Array

LONGEST_ENDING = 6
RULES_PER_ENDING = 30
GUESSES_EXAMINED = 40
_GUESSES_KEPT = 14  # besides those that lead to a known lemma
_ANY = _MIDDLE = -1


class Edits(NamedTuple):
    """Edit trees are flattened. A tree fixes the length of all but its middle, so it reads a head and a tail."""

    lowers: Array
    heads: Array
    """(edits,) the head's length. It is -1 if the tree fits one whole word only."""
    patterns: Strings
    """The letters that head and tail must have, or _ANY."""
    outputs: Strings
    """The lemma: letters, _MIDDLE, and -2 - i for the word's letter at place i of the pattern."""


class Guesser(NamedTuple):
    endings: Array
    """A hash table from an ending's key to its first entry, shifted by 8 bits, and its number of entries."""
    entry_rules: Array
    rule_edits: Array
    rule_tags: Array
    edits: Edits
    lemmas: Array
    """A hash table of the known lemmas with their part of speech."""
    tag_classes: Array


def flatten(edits: Sequence[Edit]) -> Edits:
    """Turn edit trees into arrays that compiled code can apply."""
    heads, patterns, outputs = [], [], []
    for tree, _, _ in edits:
        pattern: list[int] = []
        output: list[int] = []
        if isinstance(tree, Replace):
            heads.append(-1)
            _unfold(tree, len(tree.old), pattern, output)
        else:
            heads.append(tree.prefix)
            _unfold(tree.left, tree.prefix, pattern, output)
            output.append(_MIDDLE)
            _unfold(tree.right, tree.suffix, pattern, output)
        patterns.append(pattern)
        outputs.append(output)
    lowers = np.array([edit.lowers for edit in edits], bool)
    return Edits(lowers, np.array(heads, np.int64), _stack(patterns), _stack(outputs))


def _unfold(tree: EditTree, size: int, pattern: list[int], output: list[int]) -> None:
    if isinstance(tree, Replace):
        pattern += map(ord, tree.old)
        output += map(ord, tree.new)
    else:
        _unfold(tree.left, tree.prefix, pattern, output)
        for _ in range(size - tree.prefix - tree.suffix):
            output.append(-2 - len(pattern))
            pattern.append(_ANY)
        _unfold(tree.right, tree.suffix, pattern, output)


def _stack(rows: Sequence[list[int]]) -> Strings:
    values = np.array([value for row in rows for value in row], np.int32)
    return Strings(values, offsets_of(np.array([len(row) for row in rows], np.int64)))


@compiled()
def ending_keys(lowers: Strings, shapes: Array) -> Array:
    """Hash (words, LONGEST_ENDING + 1) each ending with the word's shape, by length; 0 if the word is shorter."""
    keys = np.zeros((len(shapes), LONGEST_ENDING + 1), np.int64)
    for word in range(len(shapes)):
        start, stop = lowers.offsets[word], lowers.offsets[word + 1]
        keys[word, 0] = mix(EMPTY_HASH, shapes[word])
        for size in range(1, min(LONGEST_ENDING, stop - start) + 1):
            keys[word, size] = mix(keys[word, size - 1], lowers.letters[stop - size])
    return keys


@compiled(inline="always")
def _apply(edits: Edits, edit: int, letters: Array, start: int, stop: int, lemmas: Array, end: int) -> int:
    """Write the lemma at `end` of `lemmas`, and return its length: 0 if the edit does not fit."""
    first = edits.patterns.offsets[edit]
    size, head = edits.patterns.offsets[edit + 1] - first, edits.heads[edit]
    middle = stop - start - size
    if middle < 0 or (middle == 0) != (head < 0):
        return 0
    for place in range(size):
        wanted = edits.patterns.letters[first + place]
        if wanted != _ANY and wanted != letters[start + place + (middle if place >= head else 0)]:
            return 0
    length = 0
    for at in range(edits.outputs.offsets[edit], edits.outputs.offsets[edit + 1]):
        letter = edits.outputs.letters[at]
        if letter == _MIDDLE:
            for place in range(middle):
                lemmas[end + length + place] = letters[start + head + place]
            length += middle
        else:
            place = -2 - letter
            lemmas[end + length] = letter if letter >= 0 else letters[start + place + (middle if place >= head else 0)]
            length += 1
    return length


@compiled()
def guess(
    guesser: Guesser,
    spellings: Strings,
    endings: Array,
    taken: Array,
    taken_offsets: Array,
    found: Array,
    lemmas: Strings,
) -> int:
    """Try the entries of each word's `endings` in turn, and return the number of guesses.

    `spellings` holds the words, and then the same in lower case. `taken` holds the keys of the analyses that
    each has already. A guess fills a row of `found` with its word and entry, and a string of `lemmas`.
    """
    edits, letters, words = guesser.edits, spellings.letters, len(endings)
    tried = np.full(len(guesser.rule_tags), -1)
    examined = np.empty(GUESSES_EXAMINED, np.int64)
    count = 0
    for word in range(words):
        rank = 0
        for ending in endings[word]:
            if not ending or rank == GUESSES_EXAMINED:
                continue
            span = guesser.endings[slot_of(guesser.endings, ending), 1]
            for entry in range(span >> 8, (span >> 8) + (span & 255)):
                rule = guesser.entry_rules[entry]
                if tried[rule] == word or rank == GUESSES_EXAMINED:
                    continue
                tried[rule] = word
                edit, tag, end = guesser.rule_edits[rule], guesser.rule_tags[rule], lemmas.offsets[count]
                row = word + words * edits.lowers[edit]
                size = _apply(
                    edits, edit, letters, spellings.offsets[row], spellings.offsets[row + 1], lemmas.letters, end
                )
                if not size:
                    continue
                lemma = hash_letters(lemmas.letters, end, end + size)
                key, repeated = mix(lemma, tag), False
                for earlier in range(rank):
                    repeated |= examined[earlier] == key
                if repeated:
                    continue
                examined[rank] = key
                rank += 1
                for earlier in range(taken_offsets[word], taken_offsets[word + 1]):
                    repeated |= taken[earlier] == key
                known = mix(lemma, guesser.tag_classes[tag])
                if not repeated and (rank <= _GUESSES_KEPT or guesser.lemmas[slot_of(guesser.lemmas, known), 1]):
                    found[count, 0], found[count, 1] = word, entry
                    count += 1
                    lemmas.offsets[count] = end + size
    return count
