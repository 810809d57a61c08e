"""A first-order conditional random field over each word's candidate analyses, compiled by numba.

An analysis scores the weights of its joint features, plus those of the word's and the context's
features for each part of its tag. Neighbouring analyses add a weight for each view of their tags.
All weights share one hashed table.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit

from genderlens.morphology.tagger.features import CONTEXT, Entry, Tagset
from genderlens.storage import Array

WEIGHTS = 1 << 21
_MASK = WEIGHTS - 1
_PRUNING_MARGIN = 12.0  # an analysis this far behind on the word alone is beyond the context's help
_NEGLIGIBLE = 1e-4


class Lattice(NamedTuple):
    """Sentences as word types, and the types' entries stacked."""

    types: Array
    """(tokens,) the row of each token's type."""
    bounds: Array
    """(sentences + 1,) where each sentence starts in `types`."""
    offsets: Array
    """(types + 1,) where each type's candidates start in `tags` and `joint`."""
    attributes: Array
    own: Array
    tags: Array
    joint: Array
    context: Array


def build_lattice(entries: Sequence[Entry], types: Sequence[int], lengths: Sequence[int]) -> Lattice:
    attributes, own, tags, joint = zip(*entries, strict=True)
    return Lattice(
        np.array(types, np.int64),
        np.cumsum([0, *lengths]),
        np.cumsum([0, *map(len, tags)]),
        np.stack(attributes),
        np.stack(own),
        np.concatenate(tags),
        np.concatenate(joint),
        CONTEXT,
    )


@njit(cache=True, inline="always")
def _mix(first: int, second: int) -> int:
    mixed = (np.int64(first) * 0x2545F491 + np.int64(second) * 0x1B873593) & 0xFFFFFFFF
    mixed = ((mixed ^ (mixed >> 15)) * 0x2C1B3C6D) & 0xFFFFFFFF
    return int(mixed ^ (mixed >> 13))


@njit(cache=True)
def _context(lattice: Lattice, words: Array, position: int) -> Array:
    hashes = np.empty(len(lattice.context), np.uint32)
    for template in range(len(hashes)):
        mixed = template + 1
        for column in (0, 2):
            at = position + lattice.context[template, column]
            inside = 0 <= at < len(words)
            mixed = _mix(mixed, lattice.attributes[words[at], lattice.context[template, column + 1]] if inside else 0)
        hashes[template] = mixed
    return hashes


@njit(cache=True, inline="always")
def _tag_score(weights: Array, hashes: Array, parts: Array, tag: int) -> float:
    score = 0.0
    for column in range(parts.shape[1]):
        if parts[tag, column] >= 0:
            for feature in hashes:
                score += weights[(feature + parts[tag, column]) & _MASK]
    return score


@njit(cache=True)
def _word_scores(weights: Array, lattice: Lattice, tagset: Tagset, word: int) -> Array:
    """The part of each candidate's score that needs no context."""
    first = lattice.offsets[word]
    scores = np.empty(lattice.offsets[word + 1] - first)
    for choice in range(len(scores)):
        scores[choice] = _tag_score(weights, lattice.own[word], tagset.parts, lattice.tags[first + choice])
        for feature in lattice.joint[first + choice]:
            scores[choice] += weights[feature & _MASK]
    return scores


@njit(cache=True, inline="always")
def _transition(weights: Array, views: Array, before: int, after: int) -> float:
    score = 0.0
    for view in range(views.shape[1]):
        score += weights[_mix(views[before, view], views[after, view]) & _MASK]
    return score


@njit(cache=True)
def decode(weights: Array, lattice: Lattice, tagset: Tagset) -> Array:
    """Viterbi: for each token, the number of its best candidate."""
    offsets, tags, views = lattice.offsets, lattice.tags, tagset.views
    alone = np.empty(len(tags))
    for word in range(len(offsets) - 1):
        scores = _word_scores(weights, lattice, tagset, word)
        alone[offsets[word] : offsets[word + 1]] = np.where(scores < scores.max() - _PRUNING_MARGIN, -np.inf, scores)
    widest = np.diff(offsets).max()
    chosen = np.empty(len(lattice.types), np.int64)
    for sentence in range(len(lattice.bounds) - 1):
        start = lattice.bounds[sentence]
        words = lattice.types[start : lattice.bounds[sentence + 1]]
        best = np.full((len(words), widest), -np.inf)
        back = np.zeros((len(words), widest), np.int64)
        for position, word in enumerate(words):
            hashes = _context(lattice, words, position)
            for choice in range(offsets[word + 1] - offsets[word]):
                if alone[offsets[word] + choice] == -np.inf:
                    continue
                tag = tags[offsets[word] + choice]
                arrival = -np.inf if position else 0.0
                previous = words[position - 1]
                for earlier in range(offsets[previous + 1] - offsets[previous] if position else 0):
                    score = best[position - 1, earlier]
                    if score > -np.inf:
                        score += _transition(weights, views, tags[offsets[previous] + earlier], tag)
                        if score > arrival:
                            arrival, back[position, choice] = score, earlier
                in_context = _tag_score(weights, hashes, tagset.parts, tag)
                best[position, choice] = arrival + alone[offsets[word] + choice] + in_context
        last = best[-1].argmax()
        for position in range(len(words) - 1, -1, -1):
            chosen[start + position] = last
            last = back[position, last]
    return chosen


@njit(cache=True)
def potentials(weights: Array, lattice: Lattice, tagset: Tagset, words: Array) -> list[Array]:
    """Per position, the (previous candidates, candidates) scores. The first position has one row."""
    tables = []
    before = np.zeros(1, np.int64)
    for position, word in enumerate(words):
        tags = lattice.tags[lattice.offsets[word] : lattice.offsets[word + 1]]
        scores = _word_scores(weights, lattice, tagset, word)
        hashes = _context(lattice, words, position)
        table = np.empty((len(before), len(tags)))
        for choice, tag in enumerate(tags):
            table[:, choice] = scores[choice] + _tag_score(weights, hashes, tagset.parts, tag)
            for earlier in range(len(before) if position else 0):
                table[earlier, choice] += _transition(weights, tagset.views, before[earlier], tag)
        tables.append(table)
        before = tags
    return tables


@njit(cache=True)
def marginals(tables: list[Array]) -> list[Array]:
    """Forward-backward: the probability of each cell of `potentials`."""
    cells = []
    forward = np.ones(1)
    for table in tables:
        joint = (np.exp(table - table.max()) + 1e-100) * forward.reshape(-1, 1)
        joint /= joint.sum()
        forward = joint.sum(axis=0)
        cells.append(joint)
    for position in range(len(cells) - 2, -1, -1):
        cells[position] *= cells[position + 1].sum(axis=1) / cells[position].sum(axis=0)
    return cells


@njit(cache=True, inline="always")
def _adagrad(weights: Array, squares: Array, feature: int, gradient: float, rate: float) -> None:
    squares[feature & _MASK] += gradient * gradient
    weights[feature & _MASK] -= rate * gradient / np.sqrt(squares[feature & _MASK])


@njit(cache=True)
def train_epoch(
    weights: Array, squares: Array, lattice: Lattice, tagset: Tagset, gold: Array, order: Array, rate: float
) -> float:
    """One AdaGrad pass over the sentences in `order`. Returns their negative log-likelihood."""
    loss = 0.0
    by_part = np.zeros(tagset.parts.max() + 1)
    for sentence in order:
        start = lattice.bounds[sentence]
        words = lattice.types[start : lattice.bounds[sentence + 1]]
        for position, errors in enumerate(marginals(potentials(weights, lattice, tagset, words))):
            word, first = words[position], lattice.offsets[words[position]]
            truth, before = gold[start + position], gold[start + position - 1] if position else 0
            loss -= np.log((errors[before, truth] + 1e-300) / (errors[before].sum() + 1e-300))
            errors[before, truth] -= 1
            for choice, error in enumerate(errors.sum(axis=0)):
                tag = lattice.tags[first + choice]
                for earlier in range(len(errors) if position else 0):
                    if abs(errors[earlier, choice]) > _NEGLIGIBLE:
                        previous = lattice.tags[lattice.offsets[words[position - 1]] + earlier]
                        for view in range(tagset.views.shape[1]):
                            feature = _mix(tagset.views[previous, view], tagset.views[tag, view])
                            _adagrad(weights, squares, feature, errors[earlier, choice], rate)
                if abs(error) > _NEGLIGIBLE:
                    for feature in lattice.joint[first + choice]:
                        _adagrad(weights, squares, feature, error, rate)
                    for part in tagset.parts[tag]:
                        if part >= 0:
                            by_part[part] += error
            hashes = np.concatenate((lattice.own[word], _context(lattice, words, position)))
            for part in np.flatnonzero(by_part):
                for feature in hashes:
                    _adagrad(weights, squares, feature + part, by_part[part], rate)
                by_part[part] = 0
    return loss
