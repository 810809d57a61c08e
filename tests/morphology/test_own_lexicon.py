from collections import Counter

import pytest

from genderlens.errors import InputError
from genderlens.morphology.wordlists import NEUTERS, read_gendered_words


def test_genders_are_read_in_every_spelling_and_words_are_sorted(write):
    path = write("a.csv", "Gender;Word\nMasc.;sol\nFEMININE;Luna\nf;can\u0303a\nm;sol\nneuter;Haus\nn;Haus\n")
    dropped = Counter()
    assert list(read_gendered_words(path, dropped=dropped).items()) == [("Luna", "f"), ("caña", "f"), ("sol", "m")]
    assert dropped == {NEUTERS: 1}


def test_a_header_alone_lists_no_word(write):
    assert read_gendered_words(write("a.tsv", "word\tgender\n")) == {}


def test_words_are_compared_after_respelling(write):
    assert read_gendered_words(write("a.csv", "word,gender\nSol,m\nsol,m\n"), respell=str.lower) == {"sol": "m"}
    with pytest.raises(InputError, match="line 3: 'see' is f here and m on line 2"):
        read_gendered_words(write("a.csv", "word,gender\nSee,m\nsee,f\n"), respell=str.lower)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("mar,m/f", "'mar' has the gender 'm/f'"),
        ("mar,", "'mar' has the gender ''"),
        (",m", "the row has no word"),
        ("sol,n", "'sol' is n here and m on line 2"),
    ],
)
def test_a_bad_row_is_named(write, row, message):
    with pytest.raises(InputError, match=f"a.csv, line 3: {message}"):
        read_gendered_words(write("a.csv", f"word,gender\nsol,m\n{row}\n"))
