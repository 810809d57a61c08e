"""Draws a chunk's tokens, pairs and negatives in compiled code, with word2vec's probabilities.

The draws are spread more evenly than independent ones, which makes up for the noise that shared negatives add.
"""

import numpy as np

from genderlens.embeddings.coded import END
from genderlens.jit import compiled
from genderlens.storage import Array

_HALF, _LOW_HALF = np.uint64(32), np.uint64(2**32 - 1)
_KEEPING_STEP, _WINDOW_STEP = (np.uint64(2**32 * step) for step in ((5**0.5 - 1) / 2, 2**0.5 - 1))


@compiled(forceinline=True)
def _random_bits(key: np.uint64, number: int) -> np.uint64:
    """Return this number of SplitMix64's sequence from the seed `key`."""
    bits = key + np.uint64(number) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@compiled(nogil=True)
def subsample(tokens: Array, limits: Array, window: int, key: np.uint64, epoch: int, spans: Array) -> tuple[int, int]:
    """Move the tokens that are kept to the front, and return how many they and their pairs are.

    `limits` has each word's chance to be kept, out of 2^32. `spans` gets the first and last place in each token's
    window. A token's two random numbers move on by irrational steps in each epoch, and so cover their range evenly.
    """
    length = 0
    for place in range(len(tokens)):
        token, bits = tokens[place], _random_bits(key, place)
        share = ((bits >> _HALF) + np.uint64(epoch) * _WINDOW_STEP) & _LOW_HALF
        tokens[length], spans[length, 0] = token, 1 + np.intp((share * np.uint64(window)) >> _HALF)
        length += (bits + np.uint64(epoch) * _KEEPING_STEP) & _LOW_HALF < limits[token]
    start = pairs = 0
    for stop in range(length):
        if tokens[stop] == END:
            for centre in range(start, stop):
                first, last = max(start, centre - spans[centre, 0]), min(stop - 1, centre + spans[centre, 0])
                spans[centre, 0], spans[centre, 1] = first, last
                pairs += last - first
            spans[stop, 0] = spans[stop, 1] = stop
            start = stop + 1
    return length, pairs


@compiled(nogil=True)
def sort_pairs(tokens: Array, spans: Array, turns: Array, unsorted: Array, stops: Array, pairs: Array) -> None:
    """Fill `pairs` with words and contexts, block by block, and `stops` with where each block ends.

    `stops` has an axis each for the buckets of negatives, contexts and words, and `turns` has each word's next bucket
    of negatives. As in word2vec, a token is the context of each word in its window.
    """
    buckets, word_buckets = stops.shape[1:]
    places, count = stops.ravel(), np.uintp(0)
    for centre in range(len(tokens)):
        context = tokens[centre]
        for place in range(spans[centre, 0], spans[centre, 1]):
            word = tokens[np.uintp(place + (place >= centre))]
            turn = turns[np.uintp(word)]
            turns[np.uintp(word)] = turn + 1
            couple = (turn & (buckets - 1)) * buckets + (context & (buckets - 1))
            block = couple * word_buckets + (word & (word_buckets - 1))
            places[np.uintp(block)] += 1
            unsorted[count, 0], unsorted[count, 1], unsorted[count, 2] = word, context, block
            count += np.uintp(1)
    total = 0
    for block in range(len(places)):
        places[block], total = total, total + places[block]
    for row in range(len(pairs)):
        at = np.uintp(places[np.uintp(unsorted[row, 2])])
        places[np.uintp(unsorted[row, 2])] += 1
        pairs[at, 0], pairs[at, 1] = unsorted[row, 0], unsorted[row, 1]


@compiled(nogil=True, error_model="numpy")
def draw_noise(cumulative: Array, key: np.uint64, noise: Array) -> None:
    """Fill (buckets, sets, negatives) `noise` by systematic sampling, and shuffle each column as it grows.

    `cumulative` is (buckets, words in each) the noise, summed within each bucket. A word is drawn as often as
    expected, give or take one, and a set has a word from each band of frequency.
    """
    buckets, sets, negatives = noise.shape
    draws, fresh = sets * negatives, np.zeros(sets * negatives + 1, np.int32)
    for bucket in range(buckets):
        offset = (_random_bits(key, -1 - bucket) >> _HALF) / 2**32
        scale, rank = draws / cumulative[bucket, -1], 0
        for word in range(cumulative.shape[1]):  # each word's end is marked at the first draw beyond it
            is_last = cumulative[bucket, word] == cumulative[bucket, -1]
            fresh[np.uintp(draws if is_last else cumulative[bucket, word] * scale + offset)] += 1
        for n in range(negatives):
            for row in range(sets):
                at = np.uintp(n * sets + row)
                rank, fresh[at] = rank + fresh[at], 0
                other = ((_random_bits(key, bucket * draws + n * sets + row) >> _HALF) * np.uint64(row + 1)) >> _HALF
                noise[bucket, row, n] = noise[bucket, other, n]
                noise[bucket, other, n] = rank * buckets + bucket
