"""Fits the chain model's weights by AdaGrad on the conditional likelihood. Compiled by numba."""

from typing import NamedTuple

import numpy as np

from genderlens.jit import compiled
from genderlens.morphology.tagger.features import Features
from genderlens.morphology.tagger.scoring import (
    MASK,
    add_tag_scores,
    context_features,
    pair_feature,
    part_scratch,
    set_word_scores,
    transition,
)
from genderlens.morphology.tagger.tagset import TagArrays
from genderlens.storage import Array

_MARGIN = 8.0  # a wrong analysis this far behind, transitions aside, has next to no share in the gradient
_NEGLIGIBLE = 1e-4


class Lattice(NamedTuple):
    """The training sentences are held as rows of word types."""

    features: Features
    types: Array
    """(tokens,) the row of each token's type."""
    gold: Array
    """(tokens,) the place of the true analysis among the type's."""
    bounds: Array
    """(sentences + 1,) where each sentence starts."""
    templates: Array


class Trellis(NamedTuple):
    """A trellis is the working space for one sentence. A position's first analysis is the true one."""

    sizes: Array
    rows: Array
    """(positions, width) the candidates kept, as rows of `Features.tags`."""
    cells: Array
    """(positions, width, width) by analysis, then the one before it: scores, and later probabilities."""
    hashes: Array
    """(positions, templates) the context features."""
    scores: Array
    by_part: Array


def new_trellis(lattice: Lattice, tagset: TagArrays) -> Trellis:
    """Allocate room for the lattice's longest sentence and its most ambiguous word."""
    length, width = np.diff(lattice.bounds).max(), np.diff(lattice.features.offsets).max()
    return Trellis(
        np.empty(length, np.int64),
        np.empty((length, width), np.int64),
        np.empty((length, width, width)),
        np.empty((length, len(lattice.templates)), np.uint32),
        np.empty(width),
        part_scratch(tagset.parts),
    )


@compiled()
def potentials(weights: Array, lattice: Lattice, tagset: TagArrays, sentence: int, trellis: Trellis) -> None:
    """Fill the trellis with the sentence's plausible analyses and their scores."""
    features, start = lattice.features, lattice.bounds[sentence]
    words = lattice.types[start : lattice.bounds[sentence + 1]]
    sizes, rows, cells, hashes, scores, by_part = trellis
    tags = features.tags
    for position in range(len(words)):
        first, last = features.offsets[words[position]], features.offsets[words[position] + 1]
        context_features(lattice.templates, features.attributes, words, position, hashes[position])
        set_word_scores(weights, features, tagset.parts, words[position], scores, by_part)
        add_tag_scores(weights, hashes[position], tagset.parts, tags[first:last], scores, by_part)
        truth, size = lattice.gold[start + position], 1
        rows[position, 0] = first + truth
        best = -np.inf
        for choice in range(last - first):
            best = max(best, scores[choice])
        for choice in range(last - first):
            if choice != truth and scores[choice] > best - _MARGIN:
                rows[position, size] = first + choice
                size += 1
        sizes[position] = size
        for choice in range(size):
            row = rows[position, choice]
            cells[position, choice, 0] = scores[row - first]
            for earlier in range(sizes[position - 1] if position else 0):
                link = transition(weights, tagset.views, tags[rows[position - 1, earlier]], tags[row])
                cells[position, choice, earlier] = scores[row - first] + link


@compiled()
def marginals(trellis: Trellis, length: int) -> float:
    """Turn the scores into probabilities by forward-backward, and return the true path's negative log-likelihood."""
    sizes, cells, mass = trellis.sizes, trellis.cells, trellis.scores
    loss, mass[0] = 0.0, 1.0
    for position in range(length):
        size, before = sizes[position], sizes[position - 1] if position else 1
        top, total = -np.inf, 0.0
        for choice in range(size):
            for earlier in range(before):
                top = max(top, cells[position, choice, earlier])
        loss += top - cells[position, 0, 0]
        for choice in range(size):
            for earlier in range(before):
                cells[position, choice, earlier] = (np.exp(cells[position, choice, earlier] - top) + 1e-100) * mass[
                    earlier
                ]
                total += cells[position, choice, earlier]
        loss += np.log(total)
        for choice in range(size):
            mass[choice] = 0
            for earlier in range(before):
                cells[position, choice, earlier] /= total
                mass[choice] += cells[position, choice, earlier]
    for position in range(length - 2, -1, -1):
        before = sizes[position - 1] if position else 1
        for choice in range(sizes[position]):
            forward = smoothed = 0.0
            for earlier in range(before):
                forward += cells[position, choice, earlier]
            for later in range(sizes[position + 1]):
                smoothed += cells[position + 1, later, choice]
            for earlier in range(before):
                cells[position, choice, earlier] *= smoothed / forward
    return loss


@compiled()
def _adagrad(weights: Array, squares: Array, feature: int, gradient: float, rate: float) -> None:
    at = np.uint32(feature & MASK)
    squares[at] += gradient * gradient
    weights[at] -= rate * gradient / np.sqrt(squares[at])


@compiled()
def train_epoch(
    weights: Array, squares: Array, lattice: Lattice, tagset: TagArrays, trellis: Trellis, order: Array, rate: float
) -> float:
    """Make one AdaGrad pass over the sentences in `order`, and return their negative log-likelihood."""
    features, (parts, views) = lattice.features, tagset
    sizes, rows, cells, hashes = trellis.sizes, trellis.rows, trellis.cells, trellis.hashes
    loss = 0.0
    by_part = np.zeros(len(trellis.by_part))
    for sentence in order:
        start = lattice.bounds[sentence]
        length = lattice.bounds[sentence + 1] - start
        potentials(weights, lattice, tagset, sentence, trellis)
        loss += marginals(trellis, length)
        for position in range(length):
            cells[position, 0, 0] -= 1
            for choice in range(sizes[position]):
                row, error = rows[position, choice], 0.0
                tag = features.tags[row]
                for earlier in range(sizes[position - 1] if position else 1):
                    share = cells[position, choice, earlier]
                    error += share
                    if position and abs(share) > _NEGLIGIBLE:
                        previous = features.tags[rows[position - 1, earlier]]
                        for view in range(views.shape[1]):
                            _adagrad(
                                weights, squares, pair_feature(views[previous, view], views[tag, view]), share, rate
                            )
                if abs(error) > _NEGLIGIBLE:
                    for column in range(features.joint.shape[1]):
                        _adagrad(weights, squares, features.joint[row, column], error, rate)
                    for column in range(parts.shape[1]):
                        if parts[tag, column] >= 0:
                            by_part[parts[tag, column]] += error
            word = lattice.types[start + position]
            for choice in range(sizes[position]):
                for column in range(parts.shape[1]):
                    part = parts[features.tags[rows[position, choice]], column]
                    if part >= 0 and abs(by_part[part]) > _NEGLIGIBLE:
                        for at in range(features.own.shape[1]):
                            _adagrad(weights, squares, features.own[word, at] + part, by_part[part], rate)
                        for at in range(hashes.shape[1]):
                            _adagrad(weights, squares, hashes[position, at] + part, by_part[part], rate)
                    if part >= 0:
                        by_part[part] = 0
    return loss
