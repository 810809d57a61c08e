import textwrap

from hypothesis import given
from hypothesis import strategies as st

from genderlens.corpus.running.documents import read_plain

PARAGRAPHS = [
    "La torre del pueblo se veía desde el camino de Soria y nadie recordaba ya quién la había levantado " * 3 + "allí.",
    "Cuando llegó el invierno cerraron la puerta grande y guardaron la llave debajo de una piedra " * 2 + "gris.",
]


def test_hard_wrapped_paragraphs_are_joined():
    for separator in ("\n\n", "\n"):
        text = separator.join(textwrap.fill(paragraph, 70) for paragraph in PARAGRAPHS)
        assert list(read_plain(text.splitlines())) == PARAGRAPHS


def test_one_sentence_or_paragraph_per_line_stays_apart():
    sentences = [f"Esta es la frase número {number} de un corpus hecho de frases sueltas." for number in range(20)]
    assert list(read_plain(sentences)) == sentences
    assert list(read_plain(PARAGRAPHS)) == PARAGRAPHS
    titled = ["Un título bastante largo que no termina en punto", "Y una frase."]
    assert list(read_plain(titled)) == titled


@given(st.lists(st.text("abc .", max_size=80)))
def test_no_word_is_lost_or_reordered(lines):
    assert " ".join(read_plain(lines)).split() == " ".join(lines).split()
