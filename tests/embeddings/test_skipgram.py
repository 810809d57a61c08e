import random

import numpy as np
import pytest
from scipy.special import expit

from genderlens.embeddings.compiled import train_pairs
from genderlens.embeddings.settings import SkipGramSettings
from genderlens.embeddings.skipgram import train_skipgram
from genderlens.embeddings.vectors import load_vectors, look_up, save_vectors
from genderlens.errors import InputError
from genderlens.simd import LANES

SETTINGS = SkipGramSettings(dimensions=10, subsample=0)


def topics(count):
    generator = random.Random(0)
    return [[f"{topic}{generator.randrange(8)}" for _ in range(6)] for topic in generator.choices("añ", k=count)]


@pytest.fixture(params=["gensim", "compiled"])
def settings(request):
    return SETTINGS.model_copy(update={"trainer": request.param})


def test_training_is_repeatable_lowers_the_loss_and_survives_saving(tmp_path, settings):
    (first, losses), (second, _) = (train_skipgram(topics(100), settings, window=2, threads=2) for _ in range(2))
    assert losses[-1] < losses[0]
    save_vectors(first, tmp_path / "vectors.bin")
    words = second.index_to_key
    np.testing.assert_array_equal(look_up(load_vectors(tmp_path / "vectors.bin"), words), look_up(second, words))


def test_words_far_into_a_long_line_are_trained(settings):
    line = ["x", "y"] * 10_000 + [token for sentence in topics(1000) for token in sentence]
    vectors, _ = train_skipgram([line], settings, window=2)
    assert vectors.similarity("a1", "a2") > vectors.similarity("a1", "ñ2") + 0.2


def test_both_trainers_learn_the_same():
    sentences = [[*sentence, "rare"] if number == 7 else sentence for number, sentence in enumerate(topics(6000))]
    settings = [SkipGramSettings(dimensions=10, subsample=0.02, trainer=trainer) for trainer in ("gensim", "compiled")]
    (theirs, their_losses), (ours, our_losses) = (train_skipgram(sentences, each, window=2) for each in settings)
    assert ours.index_to_key == theirs.index_to_key
    np.testing.assert_allclose(our_losses, their_losses, rtol=0.01)
    np.testing.assert_allclose(ours.vectors @ ours.vectors.T, theirs.vectors @ theirs.vectors.T, atol=0.15)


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
            for target, error in zip(targets, errors, strict=True):
                words[tokens[other]] += error * contexts[target]
                contexts[target] += error * word

    train_pairs(tuple(vectors.reshape(2, -1)), tokens, windows, (table, starts, negatives), rates, (0,))
    np.testing.assert_allclose(vectors, expected, atol=0.002)


def test_a_missing_word_is_named_with_near_matches():
    vectors, _ = train_skipgram([["llave", "puerta"]] * 10, SETTINGS, window=2)
    with pytest.raises(InputError, match=r"'llaves' has no vector \(near matches: llave"):
        look_up(vectors, ["puerta", "llaves"])


def test_too_little_text_is_refused():
    with pytest.raises(InputError, match="min_count"):
        train_skipgram([["solo"]], SETTINGS, window=2)
