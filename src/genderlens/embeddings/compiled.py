"""Skip-gram's passes over the corpus in compiled code, for a gensim model whose vocabulary is built.

The objective, the subsampling, the noise and the falling rate are the model's (Mikolov et al. 2013). On one core
gensim spends most of its time searching for each negative sample and calling BLAS on it. Here negatives are read from
a table that is drawn once an epoch, and a pair's scores are all taken before any of its vectors move.
"""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
from gensim.models import Word2Vec
from scipy.special import expit

from genderlens.batching import batches
from genderlens.jit import compiled
from genderlens.simd import LANES, add_product, aligned, load, repeat, store, store_sums
from genderlens.storage import Array

_END = -1
"""Stands between sentences."""
_BLOCK_CHARACTERS = 1 << 20
_NOISE_PER_WORD, _LEAST_NOISE = 64, 1 << 16
_REACH, _STEPS = 6, 128
_SIGMOID = np.r_[0, expit((np.arange(1, 2 * _REACH * _STEPS) + 0.5) / _STEPS - _REACH), 1].astype(np.float32)
"""From -`_REACH` on, at `_STEPS` to the unit. As in word2vec it is 0 or 1 beyond, so settled pairs stop moving."""


def train_compiled(model: Word2Vec, corpus: Path, *, epochs: int, after_epoch: Callable[[], None]) -> None:
    """Train the model's vectors in place on a file with a sentence on each line."""
    generator = np.random.default_rng(model.seed)
    sizes = _encode(model, corpus, encoded := corpus.with_suffix(".ids"))
    rates = np.interp(np.cumsum([0, *sizes * epochs]), [0, epochs * sum(sizes)], [model.alpha, model.min_alpha])
    keep = np.append(model.wv.expandos["sample_int"] / 2**32, 1)  # the last is for _END
    words, contexts = _padded(model.wv.vectors), _padded(model.syn1neg)
    flat, lane_blocks = (words.reshape(-1), contexts.reshape(-1)), (0,) * (words.shape[1] // LANES)
    reach = 2 * model.window * model.negative
    for epoch in range(epochs):
        drawn = generator.integers(model.cum_table[-1], size=_LEAST_NOISE + _NOISE_PER_WORD * len(words) + reach)
        noise = generator.permutation(model.cum_table.searchsorted(np.sort(drawn), "right").astype(np.int32))
        for number, block in enumerate(_blocks(encoded, sizes), epoch * len(sizes)):
            tokens = block[generator.random(len(block)) < keep[block]]
            windows = generator.integers(1, model.window + 1, len(tokens))
            negatives = noise, generator.integers(len(noise) - reach, size=len(tokens)), model.negative
            token_rates = np.linspace(rates[number], rates[number + 1], len(tokens), dtype=np.float32)
            train_pairs(flat, tokens, windows, negatives, token_rates, lane_blocks)
        model.wv.vectors[:], model.syn1neg[:] = words[:, : model.vector_size], contexts[:, : model.vector_size]
        after_epoch()


@compiled(nogil=True, fastmath=True, error_model="numpy")
def train_pairs(
    vectors: tuple[Array, Array],
    tokens: Array,
    windows: Array,
    noise: tuple[Array, Array, int],
    rates: Array,
    blocks: tuple[int, ...],
) -> None:
    """Step once for each pair of a token and a neighbour in its window. `tokens` starts and ends with `_END`.

    `vectors` are the words' and the contexts', flat, with LANES numbers for each of `blocks`. `noise` is a table of
    words, where each token starts to read it, and how many negatives a pair has.
    """
    words, contexts = vectors
    table, starts, negatives = noise
    width, count = len(blocks) * LANES, 1 + negatives
    places, scores = np.zeros(count + 3, np.intp), np.zeros(count + 3, np.float32)
    for centre in range(len(tokens)):
        if tokens[centre] == _END:
            continue
        first, last, read = centre, centre, starts[centre]
        while centre - first < windows[centre] and tokens[first - 1] != _END:
            first -= 1
        while last - centre < windows[centre] and tokens[last + 1] != _END:
            last += 1
        places[0] = width * tokens[centre]
        for other in range(first, last + 1):
            if other == centre:
                continue
            own = width * tokens[other]
            for n in range(negatives):
                places[1 + n] = width * table[read + n]
            read += negatives
            for n in range(0, count, 4):
                a = b = c = d = repeat(0)
                for k in range(0, width, LANES):
                    part = load(words, own + k)
                    a = add_product(a, part, load(contexts, places[n] + k))
                    b = add_product(b, part, load(contexts, places[n + 1] + k))
                    c = add_product(c, part, load(contexts, places[n + 2] + k))
                    d = add_product(d, part, load(contexts, places[n + 3] + k))
                store_sums(scores, n, a, b, c, d)
            for n in range(count):
                step = min(max(np.intp((scores[n] + _REACH) * _STEPS), 0), len(_SIGMOID) - 1)
                error = np.float32(1) - _SIGMOID[step] if n == 0 else -_SIGMOID[step] * (places[n] != places[0])
                scores[n] = rates[centre] * error
            for k in range(0, width, LANES):
                moved = part = load(words, own + k)
                for n in range(count):
                    size, context = repeat(scores[n]), load(contexts, places[n] + k)
                    moved = add_product(moved, size, context)
                    store(contexts, places[n] + k, add_product(context, size, part))
                store(words, own + k, moved)


def _encode(model: Word2Vec, corpus: Path, encoded: Path) -> list[int]:
    """Write the words' rows in blocks of whole sentences, and return the blocks' lengths. Rare words are left out."""
    rows, sizes = model.wv.key_to_index | {"\n": _END}, []
    with corpus.open(encoding="utf-8") as lines, encoded.open("wb") as stream:
        for batch in batches(lines, len, _BLOCK_CHARACTERS):
            tokens = "".join(["\n", *batch]).replace("\n", " \n ").split(" ")
            block = np.array([rows[token] for token in tokens if token in rows], np.int32)
            stream.write(block.tobytes())
            sizes.append(len(block))
    return sizes


def _blocks(encoded: Path, sizes: list[int]) -> Iterator[Array]:
    with encoded.open("rb") as stream:
        for size in sizes:
            yield np.frombuffer(stream.read(4 * size), np.int32)


def _padded(vectors: Array) -> Array:
    """Copy the vectors, with zeros up to whole lanes. These stay zero in training."""
    padded = aligned(len(vectors), -(-vectors.shape[1] // LANES) * LANES)
    padded[:, : vectors.shape[1]] = vectors
    return padded
