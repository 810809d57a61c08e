import pytest
from hypothesis import given
from hypothesis import strategies as st

from genderlens.corpus.conllu import Contraction, Sentence, Word
from genderlens.morphology.tokeniser import MAX_SENTENCE_TOKENS, Tokeniser


@pytest.fixture(scope="module")
def tokeniser():
    splits = {"del": "de el", "mirarla": "mirar la", "cantarla": "cantar la", "darla": "dar la"}
    sentences = [
        Sentence([Word(form) for form in words.split()], [Contraction(token, 0, 2)]) for token, words in splits.items()
    ]
    return Tokeniser.from_json(Tokeniser.learn([*sentences, Sentence([Word("Sra."), Word("casa")])]).to_json())


def split(tokeniser, text):
    return [" ".join(sentence.forms) for sentence in tokeniser.sentences(text)]


def test_sentences_end_at_marks_but_not_at_abbreviations(tokeniser):
    text = '-¿Viene? dijo la Sra. Gil. "Son 3.500,5 reales." ¡Ay! pobre D. Juan... Fin'
    assert split(tokeniser, text) == [
        "- ¿ Viene ? dijo la Sra. Gil .",
        '" Son 3.500,5 reales . "',
        "¡ Ay ! pobre D. Juan ...",
        "Fin",
    ]


def test_contractions_are_split_in_any_case(tokeniser):
    assert split(tokeniser, "Del río del DEL") == ["De el río de el DE EL"]


def test_clitics_are_split_from_unseen_verbs_but_not_from_names(tokeniser):
    assert split(tokeniser, "guardarla darla Carla charla") == ["guardar la dar la Carla charla"]


def test_an_endless_sentence_is_cut_without_loss(tokeniser):
    lengths = [len(sentence.words) for sentence in tokeniser.sentences("y " * (MAX_SENTENCE_TOKENS + 5))]
    assert lengths == [MAX_SENTENCE_TOKENS, 5]


@given(st.text() | st.text("del Sra.¿?-'1,"))
def test_every_visible_character_lands_in_a_token(tokeniser, text):
    tokens = [token for sentence in tokeniser.sentences(text) for token, _ in sentence.tokens()]
    assert "".join(tokens) == "".join(text.split())
