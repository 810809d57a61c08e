from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genderlens.corpus.conllu import Sentence, Word
from genderlens.morphology.conditions import CodedText, as_token, condition_sentences, condition_texts
from genderlens.morphology.shards import count_words, read_shards, write_shards


def spelled(texts):
    return [[text.tokens[code] for code in part] for text in texts for part in np.split(text.codes, text.starts[1:])]


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("forms", "las llaves bonitas"),
        ("lemmata", "el llave bonito"),
        ("nouns", "las llave bonitas"),
        ("not_nouns", "el llaves bonito"),
    ],
)
def test_the_four_conditions(tmp_path, condition, expected):
    words = [Word("Las", "el", "DET"), Word("llaves", "llave", "NOUN|Gender=Fem"), Word("bonitas", "bonito", "ADJ")]
    write_shards(tmp_path, [Sentence(words)])
    assert list(condition_sentences(read_shards(tmp_path), condition)) == [expected.split()]
    assert spelled(condition_texts(tmp_path, condition)) == [expected.split()]


def test_a_contraction_becomes_its_words():
    text = CodedText(["de el", "mar", "a lo que"], np.array([1, 0, 1, 2, 0]), np.array([0, 3, 4]))
    assert spelled([text.split_at_spaces()]) == [["mar", "de", "el", "mar"], ["a", "lo", "que"], ["de", "el"]]


def test_tokens_hold_no_white_space():
    assert as_token("10\u00a0000 Años") == "10_000_años"


WORD = st.builds(Word, st.text("añ", min_size=1, max_size=2), st.sampled_from("xy"), st.sampled_from(["NOUN", "X"]))


@given(st.lists(st.lists(WORD, min_size=1, max_size=5), max_size=8), st.integers(1, 10))
def test_shards_of_any_size_hold_the_whole_corpus(tmp_path_factory, sentences, size):
    folder = tmp_path_factory.mktemp("shards")
    write_shards(folder, map(Sentence, sentences), shard_words=size)
    forms = [[word.form for word in words] for words in sentences]
    assert list(condition_sentences(read_shards(folder), "forms")) == forms
    assert spelled(condition_texts(folder, "forms")) == forms
    assert count_words(read_shards(folder)) == Counter(word for words in sentences for word in words)
