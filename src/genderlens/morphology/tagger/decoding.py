"""Chooses each token's analysis: candidates are pruned once for each type, then Viterbi runs over what is left."""

from typing import NamedTuple

import numpy as np

from genderlens.jit import compiled
from genderlens.morphology.tagger.features import Features
from genderlens.morphology.tagger.scoring import add_tag_scores, context_features, set_word_scores, transition
from genderlens.storage import Array


class Choices(NamedTuple):
    """Each word type keeps only the candidates that survive pruning."""

    attributes: Array
    offsets: Array
    tags: Array
    scores: Array
    """What each candidate scores without context."""


@compiled()
def transition_table(weights: Array, views: Array) -> Array:
    """Return (tags, tags) the transitions' scores, by the later tag and then the earlier."""
    table = np.empty((len(views), len(views)), np.float32)
    for after in range(len(views)):
        for before in range(len(views)):
            table[after, before] = transition(weights, views, before, after)
    return table


@compiled()
def prune(weights: Array, features: Features, parts: Array, margin: float, by_part: Array) -> Array:
    """Return (candidates,) each one's score without context, or minus infinity if it is out of the running.

    That is so if it lies `margin` behind its word's best, or behind another lemma with the same tag.
    """
    offsets, tags = features.offsets, features.tags
    scores = np.empty(len(tags))
    for word in range(len(offsets) - 1):
        first, last = offsets[word], offsets[word + 1]
        set_word_scores(weights, features, parts, word, scores[first:last], by_part)
        best = -np.inf
        for choice in range(first, last):
            best = max(best, scores[choice])
        for choice in range(first, last):
            if scores[choice] < best - margin:
                scores[choice] = -np.inf
                continue
            for other in range(first, choice):
                if tags[other] == tags[choice]:
                    scores[other if scores[other] < scores[choice] else choice] = -np.inf
    return scores


@compiled()
def viterbi(
    weights: Array,
    transitions: Array,
    parts: Array,
    templates: Array,
    choices: Choices,
    types: Array,
    bounds: Array,
    by_part: Array,
    back: Array,
) -> Array:
    """Return (tokens,) the row of `choices.tags` that each token takes on its sentence's best path.

    `bounds` are where the sentences start in `types`, and its end. `back` is scratch space, with a row
    for each word of the longest sentence and a column for each candidate of the most ambiguous word.
    """
    attributes, offsets, tags, alone = choices
    before, now = np.empty(back.shape[1]), np.empty(back.shape[1])
    hashes = np.empty(len(templates), np.uint32)
    chosen = np.empty(len(types), np.int64)
    for sentence in range(len(bounds) - 1):
        words = types[bounds[sentence] : bounds[sentence + 1]]
        earlier = count = 0
        for position in range(len(words)):
            first = offsets[words[position]]
            size = offsets[words[position] + 1] - first
            for choice in range(size):
                now[choice] = alone[first + choice]
            if size > 1:  # else the context adds the same to every path
                context_features(templates, attributes, words, position, hashes)
                add_tag_scores(weights, hashes, parts, tags[first : first + size], now, by_part)
            for choice in range(size if position else 0):
                best, origin = -np.inf, 0
                for other in range(count):
                    score = before[other] + transitions[tags[first + choice], tags[earlier + other]]
                    if score > best:
                        best, origin = score, other
                now[choice] += best
                back[position, choice] = origin
            for choice in range(size):
                before[choice] = now[choice]
            earlier, count = first, size
        last = 0
        for choice in range(count):
            if before[choice] > before[last]:
                last = choice
        for position in range(len(words) - 1, -1, -1):
            chosen[bounds[sentence] + position] = offsets[words[position]] + last
            last = back[position, last]
    return chosen
