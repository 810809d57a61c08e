"""The scores of a first-order conditional random field over each word's candidate analyses, compiled by numba.

An analysis scores the weights of its joint features, plus those of the word's and the context's
features for each part of its tag. Neighbouring analyses add a weight for each view of their tags.
All weights share one hashed table.
"""

import numpy as np

from genderlens.jit import compiled
from genderlens.morphology.tagger.features import Features
from genderlens.storage import Array

WEIGHTS = 1 << 21
MASK = WEIGHTS - 1


@compiled()
def pair_feature(first: int, second: int) -> int:
    """Mix two 32-bit hashes into the hash of their ordered pair."""
    mixed = (np.int64(first) * 0x2545F491 + np.int64(second) * 0x1B873593) & 0xFFFFFFFF
    mixed = ((mixed ^ (mixed >> 15)) * 0x2C1B3C6D) & 0xFFFFFFFF
    return int(mixed ^ (mixed >> 13))


@compiled()
def context_features(templates: Array, attributes: Array, words: Array, position: int, hashes: Array) -> None:
    """Fill `hashes` for one position of a sentence, whose `words` are rows of `attributes`."""
    for template in range(len(templates)):
        mixed = template + 1
        for column in range(0, 4, 2):
            at = position + templates[template, column]
            inside = 0 <= at < len(words)
            mixed = pair_feature(mixed, attributes[words[at], templates[template, column + 1]] if inside else 0)
        hashes[template] = mixed


@compiled()
def add_tag_scores(weights: Array, hashes: Array, parts: Array, tags: Array, scores: Array, by_part: Array) -> None:
    """Add what the `hashes` give each of the `tags`. `by_part` is scratch space, infinite before and after."""
    for choice in range(len(tags)):
        for column in range(parts.shape[1]):
            part = parts[tags[choice], column]
            if part < 0:
                break
            if by_part[part] == np.inf:
                total = np.float32(0)
                for at in range(len(hashes)):
                    total += weights[np.uint32((hashes[at] + part) & MASK)]
                by_part[part] = total
            scores[choice] += by_part[part]
    for choice in range(len(tags)):
        for column in range(parts.shape[1]):
            by_part[parts[tags[choice], column]] = np.inf


@compiled()
def set_word_scores(weights: Array, features: Features, parts: Array, word: int, scores: Array, by_part: Array) -> None:
    """Set `scores` to the part of each of the word's candidates' scores that needs no context."""
    first, last = features.offsets[word], features.offsets[word + 1]
    for choice in range(last - first):
        total = np.float32(0)
        for column in range(features.joint.shape[1]):
            total += weights[np.uint32(features.joint[first + choice, column] & MASK)]
        scores[choice] = total
    add_tag_scores(weights, features.own[word], parts, features.tags[first:last], scores, by_part)


@compiled()
def transition(weights: Array, views: Array, before: int, after: int) -> float:
    """Return the score of the tag `after` following the tag `before`, summed over their views."""
    score = 0.0
    for view in range(views.shape[1]):
        score += weights[np.uint32(pair_feature(views[before, view], views[after, view]) & MASK)]
    return score


def part_scratch(parts: Array) -> Array:
    """Allocate the scratch space of `add_tag_scores`: an infinite entry for each part of a tag."""
    return np.full(parts.max() + 1, np.inf)
