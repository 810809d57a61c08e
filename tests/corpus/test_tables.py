import csv
import io
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genderlens.corpus.dated.sotu import sotu_documents
from genderlens.corpus.tables.lists import read_table
from genderlens.corpus.text import normalise
from genderlens.errors import InputError
from support.forms import read_dated


@given(st.lists(st.tuples(st.text('añ,;"\t\n ', max_size=8), st.text("xy", min_size=1))), st.sampled_from("\t,;"))
def test_any_table_comes_back(write, rows, delimiter):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter, quoting=csv.QUOTE_ALL).writerows([("Word", "Gender"), *rows])
    found = [cells for _, cells in read_table(write("t.csv", stream.getvalue()), ("gender", "word"))]
    assert found == [[gender, normalise(word)] for word, gender in rows]


def test_titles_and_empty_rows_are_skipped_and_lines_stay_true(write):
    path = write("t.csv", 'My list\n\nword;gender\n;\n"two\nlines";m\nsol;m\n')
    assert list(read_table(path, ("word",))) == [(5, ["two lines"]), (7, ["sol"])]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a,b\n1,2\n", "line 1: no header names the columns year, text"),
        ("year,text,year\n", "line 1: two columns are named year"),
        ("year,text\n1990,one, two\n", "line 2: the row has 3 cells"),
        ("year,text\n1990\n", "line 2: the row has 1 cells"),
        ('year,text\n1990,ok\n1991,"open\n1992,lost\n', "line 3: the row's quotes"),
        ("year,text\n90,short\n", "line 2: '90' is not a year"),
    ],
)
def test_bad_tables_name_the_line(write, content, message):
    with pytest.raises(InputError, match=message):
        list(read_dated(write("t.csv", content), Counter()))


def test_years_that_a_data_frame_wrote_as_floats(write):
    assert list(read_dated(write("t.csv", "year,text\n1990.0,Peace\n"), Counter())) == [(1990, "Peace")]


def test_un_debates_folder(write, tmp_path):
    write("un/TXT/Session 25 - 1970/ALB_25_1970.txt", "\ufeff34.\tPeace and\rsecurity.\f")
    write("un/TXT/Session 25 - 1970/._ALB_25_1970.txt", b"\x00\x05")
    write("un/TXT/Session 66 - 2011/EU_66_2011.txt", "Union.")
    write("un/README.txt", "About.")
    dropped = Counter()
    assert list(read_dated(tmp_path / "un", dropped)) == [(1970, "34. Peace and security."), (2011, "Union.")]
    assert dropped == {"files that are not speeches": 1}


def test_state_of_the_union_has_the_addresses_without_stage_directions():
    speeches = list(sotu_documents())
    assert len(speeches) == 237
    assert not any("[Laughter]" in text for text, *_ in speeches)
    assert speeches[0][1:] == ((1790, None), {"president": "George Washington", "party": "Nonpartisan"})
