"""Sorts a chunk's pairs into blocks that threads can train side by side (stratified SGD).

Words and contexts are dealt into a few buckets by their rank. A block has the pairs of one bucket of words and one of
contexts, and takes its negatives from a third. The blocks of a round share no bucket, and every bucket meets its
blocks in the order of the rounds. So the result is the same however many threads take them.

Negatives from the context's own bucket would be biased. Instead each word's pairs take the buckets in turn, and a
negative weighs as much as its bucket's share of the noise, times the number of buckets. So every word meets every
negative with the expected weight that it has in word2vec.
"""

from typing import NamedTuple

import numpy as np

from genderlens.embeddings.coded import CodedCorpus
from genderlens.embeddings.descent import BATCH, BLOCK
from genderlens.embeddings.sampling import draw_noise, sort_pairs, subsample
from genderlens.storage import Array

_CHUNK_PAIRS, _FEWEST_CHUNKS, _MOST_CHUNKS = 1 << 16, 128, 1024
"""A chunk has so many pairs if that gives an epoch between these numbers of chunks.

Larger chunks suit more threads, but they disturb the order of the text, so the vectors differ more from gensim's.
"""
_FEWEST_TOKENS, _MOST_PAIRS, _MOST_NOISE = 512, 1 << 21, 1 << 22
_BLOCK_PAIRS, _FEWEST_BUCKETS, _MOST_BUCKETS = 64, 8, 32
_MOST_CLASHES = 0.1
"""Two negatives from one bucket may be the same word with about this chance."""
_MOST_REPEATS = 3
"""A batch may expect to step so many times on one negative."""


class Chunk(NamedTuple):
    """These are as `descend` takes them."""

    pairs: Array
    noise: Array
    blocks: Array


class Strata:
    """This is how a corpus is divided. It follows from the corpus and the settings, and never from the threads."""

    def __init__(self, corpus: CodedCorpus, *, window: int, negatives: int) -> None:
        """Choose as many buckets as leave blocks of a useful size, and enough different negatives in each.

        Batches are smaller where one word is so much of the noise that its summed steps would overshoot. Where a few
        words are most of it, as in a toy language, blocks would push them to and fro, so pairs are taken one by one.
        """
        self.corpus, self.window, self._negatives, noise = corpus, window, negatives, corpus.noise
        each = (min(window, corpus.longest) + 1) * float((corpus.counts * corpus.kept).sum()) / corpus.length
        tokens = np.clip(_CHUNK_PAIRS / each, corpus.length / _MOST_CHUNKS, corpus.length / _FEWEST_CHUNKS)
        self.tokens = max(_FEWEST_TOKENS, int(min(tokens + 1, _MOST_PAIRS / (1 + each))))
        """A chunk has about so many, before subsampling."""
        self.chunks = -(-corpus.length // self.tokens)
        """An epoch has so many."""
        by_size = np.clip((2 * self.tokens * each / _BLOCK_PAIRS) ** (1 / 3), _FEWEST_BUCKETS, _MOST_BUCKETS)
        most = min(by_size, _MOST_CLASHES / np.square(noise).sum())
        self.buckets = 1 << int(np.log2(most)) if most >= _FEWEST_BUCKETS else 1
        """The contexts have so many."""
        self.threads = max(1, self.buckets // 2)
        """So many threads can work at once, each on two buckets of contexts. The words have a bucket for each."""
        self.batch = int(np.clip(_MOST_REPEATS / (negatives * noise[0]), 1, BATCH)) if self.buckets > 1 else 1
        self.passes = 1 + int(negatives * noise[0] / (_MOST_REPEATS * BATCH))
        """If even one pair would overshoot, each chunk is trained so many times, in steps that are as much smaller."""
        self._limits = np.append(corpus.kept * 2**32, [0, 2**32]).astype(np.uint64)  # for the rare words, and for END
        dealt = np.pad(noise, (0, -len(noise) % self.buckets)).reshape(-1, self.buckets)
        self._cumulative = dealt.T.copy().cumsum(axis=1)

        self._order = self._negative, context, word = self._rounds()
        self._blocks = np.zeros(len(word), BLOCK)
        self._blocks["round"] = np.arange(len(word)) // self.threads
        partner = np.where(self._negative == context, (context ^ 1) % self.buckets, self._negative)
        self._blocks["buckets"] = 1 + np.column_stack([context, partner, self.buckets + word])
        self._blocks["weight"] = self.buckets * self._cumulative[self._negative, -1]

    def _rounds(self) -> tuple[Array, Array, Array]:
        """Return every block's buckets of negatives, contexts and words, round by round.

        A round couples the buckets that differ in given bits, and gives each couple a bucket of words. In the next
        round the two swap their roles, so that no bucket is pushed one way for long.
        """
        if self.buckets == 1:
            return (np.zeros(1, np.intp),) * 3
        turns = np.random.default_rng(0).permutation(self.buckets * self.threads)
        bits, shift = np.divmod(turns[:, None, None], self.threads)
        word, lowest = np.arange(self.threads), np.maximum(bits & -bits, 1)
        couple = (word + shift) % self.threads
        context = (couple // lowest * 2 * lowest + couple % lowest) ^ (np.maximum(bits, 1) * np.arange(2)[:, None])
        return (context ^ bits).ravel(), context.ravel(), np.broadcast_to(word, context.shape).ravel()

    @property
    def chunk_bytes(self) -> int:
        """A chunk takes at most about so much memory while it is drawn."""
        tokens = min(self.tokens + self.corpus.longest, self.corpus.length)
        pairs = tokens * min(self.window + 1, self.corpus.longest)
        noise = self.buckets * self._sets(pairs // self.batch) * self._negatives
        return 24 * tokens + 20 * pairs + 4 * noise + 2 * self._blocks.nbytes + len(self._limits)

    def _sets(self, batches: int) -> int:
        """Return how many sets of negatives each bucket gets. They are used again if that is too few."""
        return 1 + min(batches, _MOST_NOISE // self._negatives) // self.buckets

    def draw(self, step: int, seed: int) -> Chunk:
        """Subsample the chunk of this step, counted through the epochs, and draw its windows and its negatives."""
        epoch, number = divmod(step, self.chunks)
        lasting = np.random.SeedSequence(seed, spawn_key=[number]).generate_state(1, np.uint64)[0]
        bits = np.random.PCG64(np.random.SeedSequence(seed, spawn_key=[number, epoch]))
        tokens = self.corpus.read(number * self.tokens, (number + 1) * self.tokens)
        spans = np.empty((len(tokens), 2), np.int32)
        length, count = subsample(tokens, self._limits, self.window, lasting, epoch, spans)

        turns = bits.random_raw(len(self._limits) // 8 + 1).view(np.uint8)
        stops = np.zeros((self.buckets, self.buckets, self.threads), np.intp)
        pairs = np.empty((count, 2), np.int32)
        sort_pairs(tokens[:length], spans, turns, np.empty((count, 3), np.int32), stops, pairs)
        sizes = np.diff(stops.ravel(), prepend=0).reshape(stops.shape)

        batches = -(-sizes // self.batch)
        noise = np.empty((self.buckets, self._sets(int(batches.sum())), self._negatives), np.int32)
        draw_noise(self._cumulative, bits.random_raw(1)[0], noise)

        blocks, order, low = self._blocks.copy(), self._order, self._negative * noise[0].size
        earlier = batches.cumsum().reshape(sizes.shape) - batches
        blocks["start"], blocks["stop"] = (stops - sizes)[order], stops[order]
        blocks["low"], blocks["high"] = low, low + noise[0].size
        blocks["cursor"] = low + earlier[order] % noise.shape[1] * self._negatives
        return Chunk(pairs, noise.reshape(-1), blocks)
