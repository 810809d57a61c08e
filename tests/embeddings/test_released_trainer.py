import numpy as np
import pytest
from gensim.models import Word2Vec
from scipy.special import expit

from genderlens.compatibility.skipgram import train_compiled, train_pairs
from genderlens.simd import LANES


@pytest.mark.parametrize("negatives", [1, 3, 10])
def test_the_compiled_steps_follow_the_gradient_of_each_pair(negatives):
    generator = np.random.default_rng(negatives)
    vectors = generator.normal(scale=0.4, size=(2, 6, LANES)).astype(np.float32)
    tokens = np.array([-1, 0, 1, 2, 1, 3, -1, 4, -1, 5, 0, -1], np.int32)
    windows, starts = generator.integers(1, 4, len(tokens)), generator.integers(20, size=len(tokens))
    table, rates = generator.integers(6, size=80, dtype=np.int32), np.linspace(0.1, 0.05, len(tokens), dtype=np.float32)

    words, contexts = expected = vectors.astype(float)
    sentence = np.where(tokens < 0, -1, np.cumsum(tokens < 0))
    for centre in np.flatnonzero(tokens >= 0):
        near = (sentence == sentence[centre]) & (abs(np.arange(len(tokens)) - centre) <= windows[centre])
        for number, other in enumerate(np.setdiff1d(np.flatnonzero(near), centre)):
            noise = table[starts[centre] + number * negatives :][:negatives]
            targets, word = [tokens[centre], *noise[noise != tokens[centre]]], words[tokens[other]].copy()
            errors = rates[centre] * ((np.arange(len(targets)) == 0) - expit(contexts[targets] @ word))
            words[tokens[other]] += errors @ contexts[targets]
            np.add.at(contexts, targets, np.outer(errors, word))

    train_pairs(tuple(vectors.reshape(2, -1)), tokens, windows, (table, starts, negatives), rates, (0,))
    np.testing.assert_allclose(vectors, expected, atol=0.002)


def test_a_gensim_model_is_trained_in_place(write):
    path = write("corpus.txt", "a b a c b c\nx y x z y z\n" * 500 + "rare\n")
    model, similarities = Word2Vec(sg=1, vector_size=10, window=2, sample=0), []
    model.build_vocab(corpus_file=str(path))
    train_compiled(model, path, epochs=2, after_epoch=lambda: similarities.append(model.wv.similarity("a", "b")))
    assert len(similarities) == 2
    assert similarities[-1] > model.wv.similarity("a", "x") + 0.3
