import random

import numpy as np
import pytest

from genderlens.embeddings.settings import SkipGramSettings
from genderlens.embeddings.skipgram import train_skipgram
from genderlens.embeddings.vectors import load_vectors, look_up, save_vectors
from genderlens.errors import InputError

SETTINGS = SkipGramSettings(dimensions=10, subsample=0)


def topics(count):
    generator = random.Random(0)
    return [[f"{topic}{generator.randrange(8)}" for _ in range(6)] for topic in generator.choices("añ", k=count)]


def test_training_is_repeatable_lowers_the_loss_and_survives_saving(tmp_path):
    (first, losses), (second, _) = (train_skipgram(topics(100), SETTINGS, window=2, threads=2) for _ in range(2))
    assert losses[-1] < losses[0]
    save_vectors(first, tmp_path / "vectors.bin")
    words = second.index_to_key
    np.testing.assert_array_equal(look_up(load_vectors(tmp_path / "vectors.bin"), words), look_up(second, words))


def test_words_far_into_a_long_line_are_trained():
    line = ["x", "y"] * 10_000 + [token for sentence in topics(1000) for token in sentence]
    vectors, _ = train_skipgram([line], SETTINGS, window=2)
    assert vectors.similarity("a1", "a2") > vectors.similarity("a1", "ñ2") + 0.2


def test_a_missing_word_is_named_with_near_matches():
    vectors, _ = train_skipgram([["llave", "puerta"]] * 10, SETTINGS, window=2)
    with pytest.raises(InputError, match=r"'llaves' has no vector \(near matches: llave"):
        look_up(vectors, ["puerta", "llaves"])


def test_too_little_text_is_refused():
    with pytest.raises(InputError, match="min_count"):
        train_skipgram([["solo"]], SETTINGS, window=2)
