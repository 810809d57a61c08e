"""Every kind of table gives one result, however it was saved."""

import datetime
from collections import Counter

import pytest

from genderlens.corpus.dated.documents import dated_documents
from genderlens.corpus.dated.tables import Reading
from genderlens.diachronic.pairs import read_pair_table
from genderlens.diachronic.wordlists import read_followed_words, read_occupations
from genderlens.diachronic.words import split_words
from genderlens.errors import InputError
from genderlens.morphology.conditions import as_token
from genderlens.morphology.leaks.repair import read_merges
from genderlens.morphology.wordlists import read_gendered_words, read_overrides
from support.forms import FORMS, NAMED_COLUMN_FORMS, delimited, read_dated, workbook

pytestmark = pytest.mark.filterwarnings("ignore::genderlens.errors.InputWarning")

NOUNS = {"montaña": "f", "año": "m", "árbol": "m", "canción": "f", "río": "m", "leña": "f", "corazón": "m"}
PAIRS = [("niño", "niña"), ("señor", "señora"), ("tío", "tía"), ("él", "ella"), ("capitán", "capitana")]
TEXTS = [(1987, 'La niña dijo: "mañana, quizá"; él no.'), (1990, "Una canción\nen dos líneas"), (1990, "El señor")]
TABLES = {
    "lexicon": ([("word", "gender"), *NOUNS.items()], lambda path: read_gendered_words(path, respell=as_token), NOUNS),
    "overrides": ([("word", "gender"), *NOUNS.items()], read_overrides, NOUNS),
    "merges": ([("word", "token"), *PAIRS], read_merges, dict(PAIRS)),
    "pairs": ([("male", "female"), *PAIRS], read_pair_table, (PAIRS, ("male", "female"))),
    "poles": ([("mayor", "menor"), *PAIRS], read_pair_table, (PAIRS, ("mayor", "menor"))),
    "words": ([("word", "note"), *((word, "x") for word in NOUNS)], read_followed_words, list(NOUNS)),
    "occupations": (
        [("year", "occupation", "share"), (1970, "niñera", 0.97), (1970, "albañil", 0.01), (1980, "policía", 0.1)],
        read_occupations,
        {"niñera": {1970: 0.97}, "albañil": {1970: 0.01}, "policía": {1980: 0.1}},
    ),
    "dated": (
        [("year", "text"), *TEXTS],
        lambda path: [(year, split_words(text)) for year, text in read_dated(path, Counter())],
        [(year, split_words(text)) for year, text in TEXTS],
    ),
}


@pytest.mark.parametrize(
    ("table", "form"),
    [(table, form) for table in TABLES for form in (FORMS if table == "poles" else FORMS | NAMED_COLUMN_FORMS)],
)
def test_the_form_does_not_change_the_result(write, table, form):
    rows, read, expected = TABLES[table]
    assert read(write(form, (FORMS | NAMED_COLUMN_FORMS)[form](rows))) == expected


@pytest.mark.parametrize("read", [read_gendered_words, read_overrides])
@pytest.mark.parametrize(
    "genders", [("M", "F"), ("masc", "fem"), ("Masculine", "FEMININE"), ("m.", "Fem."), ("Gender=Masc", "Gender=Fem")]
)
def test_genders_in_any_spelling(write, read, genders):
    path = write("a.xlsx", workbook([("Lemma", "Gender"), *zip(("sol", "luna"), genders, strict=True)]))
    assert read(path) == {"luna": "f", "sol": "m"}


@pytest.mark.parametrize(
    "date",
    [
        *("1987-03-24", "1987/03/24", "19870324", "24.03.1987", "24/03/1987", "3/24/1987", "24-Mar-1987", "1987-03"),
        *("24 March 1987", "March 24, 1987", "Mar 24th, 1987", "March 1987", "1987-03-24T10:00:00Z"),
        *("1987-03-24 10:00", "Tue, 24 Mar 1987 10:00:00 +0100", datetime.date(1987, 3, 24)),
    ],
)
@pytest.mark.parametrize("save", [delimited, workbook])
def test_dates_in_any_spelling(write, save, date):
    path = write("t", save([("Date", "Text"), (date, "Peace")]))
    assert [each[:2] for each in dated_documents(path, Reading(months=True), Counter())] == [("Peace", (1987, 3))]


@pytest.mark.parametrize("save", [delimited, workbook])
@pytest.mark.parametrize(
    ("date", "cause"),
    [("03/04/1987", "leaves the month open"), ("03/24/87", "a year of four digits"), (31860, "may count days")],
)
def test_an_ambiguous_date_is_named(write, save, date, cause):
    path = write("t", save([["Speeches"], ("date", "text"), (date, "Peace")]))
    with pytest.raises(InputError, match=f"(line|row) 3: .*{cause}"):
        list(dated_documents(path, Reading(months=True), Counter()))


def test_two_lists_in_one_workbook_are_not_merged(write):
    path = write("a.xlsx", workbook([("word", "gender"), ("sol", "m")], [("word", "gender"), ("luna", "f")]))
    with pytest.raises(InputError, match="sheet 'Sheet1': has the same columns as sheet 'Sheet'"):
        read_gendered_words(path)


@pytest.mark.parametrize("content", ["Nurse\n\nengineer\r\n", "nurse, engineer\n", workbook([["nurse"], ["engineer"]])])
def test_words_to_follow_need_no_header(write, content):
    assert read_followed_words(write("words", content)) == ["nurse", "engineer"]
