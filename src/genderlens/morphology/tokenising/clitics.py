"""Splits written tokens that the treebank does not show into their words: `mirarla`, or Hebrew `ובבית`.

A reading is a rule for the token's start, a host, and a rule for its end. A log-linear model picks one.
Stored weights are keyed by the features' hashes: a change to those needs a new version of the tagger format.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from genderlens.jit import compiled
from genderlens.morphology import strings
from genderlens.morphology.strings import EMPTY_HASH, Strings, hash_letters, mix, pack, slot_of
from genderlens.storage import Array

SOURCE_SHIFT = 16

_LONG_HOST = 5  # a shorter host of an ending must be a known word, or Carla would be split like mirarla
_SHORTEST_HOST = 2
_FEATURES = 13
_BATCH = 8192


class Readings(NamedTuple):
    """Readings are listed token by token, the whole token first. A token that no rule fits has none."""

    tokens: Array
    starts: Array
    ends: Array
    features: Array
    """(readings, features) 64-bit hashes."""


@dataclass(frozen=True)
class Clitics:
    starts: list[list[str]]
    """Rules: how a token starts, and the clitics that this stands for. The first is `[""]`."""
    ends: list[list[str]]
    """Rules: how a token ends, what completes the host, and the clitics. The first is `["", ""]`."""
    hosts: dict[str, int]
    """Known words, each with a positive number for its usual part of speech.

    In training, the bits from SOURCE_SHIFT on hold 1 + the place of the only token that shows the word, if only
    one does. That token does not know the word.
    """
    features: list[int]
    weights: list[float]

    def split(self, tokens: Sequence[str]) -> dict[int, list[str]]:
        """Return, by place, the likeliest words of those lower-cased tokens that have several."""
        found = {}
        for first in range(0, len(tokens) if self.weights else 0, _BATCH):
            readings = self.readings(tokens[first : first + _BATCH])
            table, weights = self._weights
            scores = weights[strings.look_up(table, readings.features.ravel())].reshape(-1, _FEATURES).sum(axis=1)
            order = np.lexsort((-scores, readings.tokens))
            best = order[np.diff(readings.tokens, prepend=-1) > 0]
            best = best[readings.starts[best] + readings.ends[best] > 0]
            for place, start, end in zip(*(column[best].tolist() for column in readings[:3]), strict=True):
                found[first + place] = self.words(tokens[first + place], start, end)
        return found

    def words(self, token: str, start: int, end: int) -> list[str]:
        """Split the token by the rules with these places in `starts` and `ends`."""
        (before, *first), (after, completion, *last) = self.starts[start], self.ends[end]
        return [*first, token[len(before) : len(token) - len(after)] + completion, *last]

    def readings(self, tokens: Sequence[str]) -> Readings:
        """List the ways in which the rules can split each lower-cased token, with their features."""
        letters, (heads, tails, completions) = pack(tokens), self._rules
        starts, ends = _fitting(letters, heads, False), _fitting(letters, tails, True)
        counts = starts.sum(axis=1)
        ends[(counts == 1) & (ends.sum(axis=1) == 1)] = False
        rows, end = np.nonzero(ends)
        start = np.nonzero(starts)[1][strings.ranges(strings.offsets_of(counts)[rows], counts[rows])]
        rows, end = np.repeat(rows, counts[rows]), np.repeat(end, counts[rows])
        features = np.zeros((len(rows), _FEATURES), np.int64)
        valid = _describe(letters, heads, tails, completions, self._hosts, Readings(rows, start, end, features))
        return Readings(rows[valid], start[valid], end[valid], features[valid])

    @cached_property
    def _rules(self) -> tuple[Strings, Strings, Strings]:
        heads, tails = (pack([rule[0] for rule in rules]) for rules in (self.starts, self.ends))
        return heads, tails, pack([bare(rule[1]) for rule in self.ends])

    @cached_property
    def _hosts(self) -> Array:
        values = np.array(list(self.hosts.values()), np.int64)
        return strings.hash_table(strings.keys_of(pack(list(self.hosts)), np.zeros_like(values)), values)

    @cached_property
    def _weights(self) -> tuple[Array, Array]:
        table = strings.hash_table(np.array(self.features, np.int64), np.arange(1, len(self.features) + 1))
        return table, np.array([0, *self.weights])


def bare(word: str) -> str:
    """Strip the underscores by which some treebanks mark where a clitic was cut off."""
    return word.strip("_")


def end_feature(rule: int) -> int:
    """Return the feature that says no more than which ending was split off."""
    return int(_feature(0, rule, 0))


@compiled()
def _feature(template: int, first: int, second: int) -> int:
    return mix(mix(mix(EMPTY_HASH, template), first), second)


@compiled()
def _fitting(tokens: Strings, rules: Strings, at_end: bool) -> Array:
    """Tell for (tokens, rules) whether the token is longer than the rule's letters, and starts or ends with them."""
    fits = np.zeros((len(tokens.offsets) - 1, len(rules.offsets) - 1), np.bool_)
    for token in range(fits.shape[0]):
        start, stop = tokens.offsets[token], tokens.offsets[token + 1]
        for rule in range(fits.shape[1]):
            first, size = rules.offsets[rule], rules.offsets[rule + 1] - rules.offsets[rule]
            at, same = stop - size if at_end else start, 0
            while same < size < stop - start and tokens.letters[at + same] == rules.letters[first + same]:
                same += 1
            fits[token, rule] = same == size
    return fits


@compiled()
def _describe(
    tokens: Strings, heads: Strings, tails: Strings, completions: Strings, hosts: Array, readings: Readings
) -> Array:
    """Fill in the features, and return which readings leave a possible host."""
    letters, features = tokens.letters, readings.features
    valid = np.zeros(len(features), np.bool_)
    for row in range(len(features)):
        token, start, end = readings.tokens[row], readings.starts[row], readings.ends[row]
        first = tokens.offsets[token] + heads.offsets[start + 1] - heads.offsets[start]
        last = tokens.offsets[token + 1] - (tails.offsets[end + 1] - tails.offsets[end])
        host, size = hash_letters(letters, first, last), last - first
        for at in range(completions.offsets[end], completions.offsets[end + 1]):
            host, size = mix(host, completions.letters[at]), size + 1
        entry = hosts[slot_of(hosts, mix(host, 0)), 1]
        known = 0 if entry >> SOURCE_SHIFT == token + 1 else entry & (1 << SOURCE_SHIFT) - 1
        valid[row] = first < last and (known > 0 or size >= (_LONG_HOST if end else _SHORTEST_HOST if start else 0))
        sides = 2 * (start > 0) + (end > 0)
        features[row, 0] = _feature(0, end, 0)
        features[row, 1] = _feature(1, end, known)
        features[row, 2] = _feature(2, sides, size if known else 0)
        features[row, 3] = _feature(3, sides, size)
        for length in range(1, 4):
            features[row, 3 + length] = _feature(
                3 + length, end, hash_letters(letters, max(first, last - length), last)
            )
        if len(heads.offsets) > 2:  # the language has clitics at the start
            one, two = (
                hash_letters(letters, first, min(last, first + 1)),
                hash_letters(letters, first, min(last, first + 2)),
            )
            features[row, 7] = _feature(7, start, known)
            features[row, 8] = _feature(8, 2 * start + (end > 0), hash_letters(letters, max(first, last - 2), last))
            features[row, 9] = _feature(9, start, one)
            features[row, 10] = _feature(10, start, two)
            features[row, 11] = _feature(11, size, two)
            features[row, 12] = _feature(12, 0, hash_letters(letters, first, min(last, first + 3)))
    return valid
