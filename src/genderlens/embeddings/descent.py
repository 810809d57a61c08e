"""Skip-gram's gradient steps (Mikolov et al. 2013, equation 4), on small batches of pairs that share their negatives.

A negative's vector is then fetched once for a whole batch, and the arithmetic sets the pace instead of the memory.
"""

import numpy as np

from genderlens.embeddings.atomics import claim, increment, wait_for
from genderlens.embeddings.registers import (
    FLOATS,
    LINE,
    MOST_REGISTERS,
    dot,
    prefetch,
    read,
    scaled_onto,
    totals,
    write,
)
from genderlens.jit import compiled
from genderlens.simd import aligned_zeros
from genderlens.storage import Array

BATCH = FLOATS
"""The most pairs in a batch."""
_PLACES = [(name, np.intp) for name in ("start", "stop", "low", "high", "cursor")]
BLOCK = np.dtype([*_PLACES, ("weight", np.float32), ("round", np.int32), ("buckets", np.int32, 3)], align=True)
"""A block's pairs lie from `start` to `stop`. It reads negatives from `cursor` on, going back to `low` at `high`.

Their steps are `weight` times the usual. It waits until the counters of its three `buckets` have reached its `round`,
and adds one to each when it is done.
"""
_FEWEST_REGISTERS = 4  # each number of registers is compiled apart
_REACH = 6


def row_layout(dimensions: int) -> tuple[tuple[int, ...], int]:
    """Return a tuple with an item for each register of a stretch, and the floats in a row of whole cache lines."""
    needed = max(_FEWEST_REGISTERS, -(-dimensions // FLOATS))
    stretches = -(-needed // MOST_REGISTERS)
    registers = -(-needed // stretches)
    return (0,) * registers, -(-stretches * registers * FLOATS // LINE) * LINE


def new_scratch(width: int, negatives: int) -> tuple[Array, ...]:
    """Return the arrays that one thread of `descend` works in."""
    scores = (1 + negatives) * BATCH
    numbers = (aligned_zeros(size) for size in (BATCH * width, scores * FLOATS, scores))
    return *numbers, np.zeros(negatives, np.int32), np.zeros(BATCH, np.int32)


@compiled(forceinline=True, fastmath={"contract"}, error_model="numpy")
def _sigmoid(score: np.float32) -> np.float32:
    """It is right to 0.0001 within `_REACH`. As in word2vec it is 0 or 1 beyond, so settled pairs stop moving."""
    one, x = np.float32(1), score * np.float32(-1 / 16)
    power = one + x * (one + x * (np.float32(1 / 2) + x * (np.float32(1 / 6) + x * np.float32(1 / 24))))
    power *= power
    power *= power
    power *= power
    inside = one / (one + power * power)
    return inside if abs(score) < np.float32(_REACH) else np.float32(score > np.float32(0))


@compiled(nogil=True, fastmath={"contract"}, error_model="numpy")
def descend(
    vectors: tuple[Array, Array, int, tuple[int, ...]],
    pairs: Array,
    noise: Array,
    blocks: Array,
    rate: np.float32,
    batch: int,
    counters: Array,
    scratch: tuple[Array, ...],
) -> None:
    """Take the next of the `blocks` and step through its pairs, until none is left. Threads share the `counters`.

    `vectors` has the words' and the contexts' rows, flat, with the width and the registers of `row_layout`. `pairs` is
    (pairs, 2) words and contexts. `blocks` holds `BLOCK`s. The first counter is that of the blocks taken, and the
    others are the buckets' rounds.

    A batch's scores are all taken before any vector moves, and a negative that is the pair's own context is skipped.
    """
    words, contexts, width, registers = vectors
    before, products, errors, drawn, own = scratch
    negatives, span = len(drawn), len(registers) * FLOATS
    stretches = width // span
    for number in range(len(blocks)):
        block = blocks[number]
        for bucket in range(3):
            wait_for(counters, block["buckets"][bucket], block["round"])
        if not claim(counters, 0, number):  # only now, so that a thread that has given up its core holds nobody up
            continue
        stop, low, high, cursor, weight = block["stop"], block["low"], block["high"], block["cursor"], block["weight"]
        for first in range(block["start"], stop, batch):
            size = min(batch, stop - first)
            for n in range(negatives):
                drawn[n] = noise[cursor]
                cursor = cursor + 1 if cursor + 1 < high else low

            for stretch in range(stretches):
                k = stretch * span
                for b in range(size):
                    prefetch(words, pairs[min(first + batch + b, stop - 1), 0] * width + k, registers)
                    prefetch(contexts, noise[min(cursor + b, high - 1)] * width + k, registers)
                    own[b] = pairs[first + b, 1]
                    word = read(words, pairs[first + b, 0] * width + k, registers)
                    write(before, b * width + k, word)
                    write(products, b * FLOATS, dot(contexts, own[b] * width + k, word))
                    for n in range(negatives):
                        write(products, ((1 + n) * BATCH + b) * FLOATS, dot(contexts, drawn[n] * width + k, word))
                for n in range(size, negatives):
                    prefetch(contexts, noise[min(cursor + n, high - 1)] * width + k, registers)
                for n in range(1 + negatives):
                    scores = totals(products, n * BATCH * FLOATS)
                    write(errors, n * BATCH, scaled_onto(errors, n * BATCH, 1, scores) if stretch else scores)

            for at in range(len(errors)):
                errors[at] = -rate * weight * _sigmoid(errors[at])
            for b in range(size):
                errors[b] = rate + errors[b] / weight
            for n in range(negatives):
                row, clashes = drawn[n], False
                for b in range(BATCH):
                    clashes |= own[b] == row
                if clashes:
                    for b in range(size):
                        if own[b] == row:
                            errors[(1 + n) * BATCH + b] = 0

            # Pair by pair, the average word would meet negatives that nearly half of the batch has moved. So they move
            # after the middle pair. If they moved last, the contexts' vectors would grow at the expense of the words'.
            for stretch in range(stretches):
                k = stretch * span
                for b in range(size):
                    prefetch(contexts, pairs[min(first + batch + b, stop - 1), 1] * width + k, registers)
                    at, other = pairs[first + b, 0] * width + k, own[b] * width + k
                    word = scaled_onto(contexts, other, errors[b], read(words, at, registers))
                    for n in range(negatives):
                        word = scaled_onto(contexts, drawn[n] * width + k, errors[(1 + n) * BATCH + b], word)
                    write(words, at, word)
                    context = read(contexts, other, registers)
                    write(contexts, other, scaled_onto(before, b * width + k, errors[b], context))
                    for n in range(negatives if b == size // 2 else 0):
                        context = read(contexts, drawn[n] * width + k, registers)
                        for each in range(size):
                            context = scaled_onto(before, each * width + k, errors[(1 + n) * BATCH + each], context)
                        write(contexts, drawn[n] * width + k, context)
        for bucket in range(3):
            increment(counters, block["buckets"][bucket])
