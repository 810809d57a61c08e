from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from scipy.special import expit

from genderlens.embeddings.coded import code_sentences, write_corpus
from genderlens.embeddings.descent import descend, new_scratch, row_layout
from genderlens.embeddings.settings import SkipGramSettings
from genderlens.embeddings.strata import Strata
from genderlens.simd import aligned_zeros


def corpus_of(folder, subsample):
    """Return sentences in which a word's neighbours tend to lie in its own bucket, and their corpus."""
    generator = np.random.default_rng(0)
    ranks = [int(17 ** generator.random()) + 8 * generator.integers(12, size=size) for size in [1, 2, 5, 9] * 150]
    sentences = [list(map(str, each)) for each in ranks]
    settings = SkipGramSettings(min_count=1, subsample=subsample)
    return sentences, write_corpus(code_sentences(sentences), settings, folder / "codes")


def sigmoid(scores):
    return np.where(abs(scores) < 6, expit(scores), scores > 0)


def drawn(strata, epochs):
    return (strata.draw(step, 0) for step in range(epochs * strata.chunks))


def batches_of(chunk, size, negatives):
    for block in chunk.blocks[chunk.blocks["stop"] > chunk.blocks["start"]]:
        ring, cursor = chunk.noise[block["low"] : block["high"]], block["cursor"] - block["low"]
        for number, first in enumerate(range(block["start"], block["stop"], size)):
            noise = ring.take(cursor + np.arange(negatives) + number * negatives, mode="wrap")
            yield block, chunk.pairs[first : min(first + size, block["stop"])], noise


def test_a_window_of_one_gives_each_pair_of_neighbours_once(tmp_path):
    sentences, corpus = corpus_of(tmp_path, 0)
    pairs = np.concatenate([chunk.pairs for chunk in drawn(Strata(corpus, window=1, negatives=2), 1)])
    expected = Counter(pair for each in sentences for way in (each, each[::-1]) for pair in pairwise(way))
    assert Counter((corpus.words[word], corpus.words[context]) for word, context in pairs) == expected


def test_pairs_and_negatives_are_as_frequent_as_in_word2vec(tmp_path):
    (sentences, corpus), generator, epochs = corpus_of(tmp_path, 0.002), np.random.default_rng(0), 30
    strata, rows = Strata(corpus, window=3, negatives=5), {word: row for row, word in enumerate(corpus.words)}
    expected, positives, negatives = np.zeros((3, len(rows), len(rows)))
    for sentence in sentences * epochs:
        kept = [rows[word] for word in sentence if generator.random() < corpus.kept[rows[word]]]
        for centre, context in enumerate(kept):
            reach = generator.integers(1, 4)
            for word in kept[max(0, centre - reach) : centre] + kept[centre + 1 : centre + 1 + reach]:
                expected[word, context] += 1
    for chunk in drawn(strata, epochs):
        np.add.at(positives, tuple(chunk.pairs.T), 1)
        for block, pairs, noise in batches_of(chunk, strata.batch, 5):
            np.add.at(negatives, (pairs[:, :1], noise), block["weight"])
    assert strata.buckets == 8 and corpus.kept.min() < 0.5
    assert positives.sum() == pytest.approx(expected.sum(), rel=0.02)
    assert abs(positives - expected).sum() < 0.1 * expected.sum()
    fair = 5 * np.outer(positives.sum(axis=1), corpus.noise)
    in_bucket = np.arange(len(rows))[:, None] % strata.buckets == np.arange(strata.buckets)
    assert abs((negatives - fair) @ in_bucket).sum() < 0.04 * fair.sum()
    np.testing.assert_allclose(negatives.sum(axis=0), fair.sum(axis=0), rtol=0.1)


def test_a_block_moves_only_the_buckets_that_it_holds_alone_in_its_round(tmp_path):
    strata = Strata(corpus_of(tmp_path, 0)[1], window=3, negatives=5)
    chunk = strata.draw(0, 0)
    for number, blocks in enumerate(chunk.blocks.reshape(-1, strata.threads)):
        assert set(blocks["round"]) == {number}
        assert sorted(blocks["buckets"].ravel()) == list(range(1, 1 + strata.buckets + strata.threads))
    assert (chunk.blocks["stop"] - chunk.blocks["start"]).sum() == len(chunk.pairs)
    for block, pairs, noise in batches_of(chunk, strata.batch, 5):
        assert {*(1 + pairs[:, 1] % strata.buckets), *(1 + noise % strata.buckets)} <= set(block["buckets"][:2])
        assert set(1 + strata.buckets + pairs[:, 0] % strata.threads) == {block["buckets"][2]}


@pytest.mark.parametrize(("dimensions", "negatives", "size"), [(10, 1, 1), (10, 3, 5), (100, 10, 8), (200, 11, 8)])
def test_the_compiled_steps_follow_the_gradient_of_each_batch(tmp_path, dimensions, negatives, size):
    corpus, (registers, width), rate = corpus_of(tmp_path, 0)[1], row_layout(dimensions), np.float32(0.02)
    chunk, rows = Strata(corpus, window=9, negatives=negatives).draw(0, 0), aligned_zeros(2, len(corpus.words), width)
    rows[..., :dimensions] = np.random.default_rng(0).normal(0, 0.7 * dimensions**-0.25, rows[..., :dimensions].shape)

    words, contexts = expected = rows.astype(float)
    for block, pairs, noise in batches_of(chunk, size, negatives):
        before, own = words[pairs[:, 0]], pairs[:, 1]
        positive = rate * (1 - sigmoid((before * contexts[own]).sum(axis=1)))
        negative = -rate * block["weight"] * sigmoid(before @ contexts[noise].T) * (own[:, None] != noise)
        for place, (word, context) in enumerate(pairs):
            words[word] += positive[place] * contexts[context] + negative[place] @ contexts[noise]
            contexts[context] += positive[place] * before[place]
            if place == len(pairs) // 2:
                np.add.at(contexts, noise, negative.T @ before)

    vectors, counters = (*rows.reshape(2, -1), width, registers), np.zeros(13, np.intp)
    descend(vectors, *chunk, rate, size, counters, new_scratch(width, negatives))
    np.testing.assert_allclose(rows, expected, atol=0.001)
