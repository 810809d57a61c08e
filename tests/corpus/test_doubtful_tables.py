"""Tables that have two columns for one thing, stray quotes, cut cells or stray years."""

import json
import warnings
from collections import Counter

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genderlens.corpus.dated.documents import dated_documents
from genderlens.corpus.dated.strays import plausible_years
from genderlens.corpus.document import Reading
from genderlens.errors import InputError, InputWarning
from support.forms import delimited, workbook

pytestmark = pytest.mark.filterwarnings("error::genderlens.errors.InputWarning")
WHOLE = "She met the nurse near the ward, and then went home."
CUT = WHOLE[:30] + "…"


@pytest.fixture
def read(write):
    def read(content, name="t.csv", dropped=None, **reading):
        path = write(name, delimited(content) if isinstance(content, list) else content)
        documents = dated_documents(path, Reading(**reading), Counter() if dropped is None else dropped)
        return [(*date, text) for text, date, _ in documents]

    return read


@pytest.mark.parametrize("month", ["3", "March", "marzo"])
def test_year_and_month_go_before_a_date_of_another_year(read, month):
    rows = [("year", "month", "created_at", "text"), (1987, month, "2024-05-01", "a")]
    with pytest.warns(InputWarning, match="line 2: year says 1987, and created_at says 2024. The first was believed"):
        assert read(rows, months=True) == [(1987, 3, "a")]
    assert read(rows, date_column="created_at") == [(2024, 5, "a")]


def test_a_date_gives_a_year_its_month_only_if_they_belong_together(read):
    def table(date):
        return [("year", "date", "text"), (1987, date, "a")]

    assert read(table("1987-05-01")) == [(1987, 5, "a")]
    with pytest.warns(InputWarning, match="The second has months, and was believed"):
        assert read(table("1988-01-09"), months=True) == [(1988, 1, "a")]
    with pytest.raises(InputError, match=r"line 2: year says 1987, and date says 2024.*--date-column"):
        read(table("2024-05-01"), months=True)


def test_the_whole_text_goes_before_a_cut_one(read):
    rows = [("year", "text", "full_text"), (2016, CUT, WHOLE), (2016, "", WHOLE), (2016, WHOLE, "")]
    assert read(rows) == [(2016, None, WHOLE)] * 3
    assert read([("year", "text", "body"), (2016, CUT, WHOLE)]) == [(2016, None, WHOLE)]
    tweets = [{"text": CUT, "extended_tweet": {"full_text": WHOLE}}, {"text": WHOLE}]
    tweets.append({"full_text": f"RT @{'a' * 30}: {CUT}", "retweeted_status": {"full_text": WHOLE}})
    lines = "".join(json.dumps({"created_at": "Wed Mar 04 10:00:00 +0000 2016", **each}) + "\n" for each in tweets)
    assert read(lines, "t.jsonl") == [(2016, 3, WHOLE)] * 3


def test_a_longer_column_of_other_text_is_named(read):
    rows = [("year", "body", "speech"), (2016, "Lower house", WHOLE)]
    with pytest.warns(InputWarning, match="the column body was read, although speech has 41 more characters"):
        read(rows)
    assert read(rows, text_column="speech") == [(2016, None, WHOLE)]
    with pytest.warns(InputWarning, match="although full_text has"):
        assert read([("year", "text", "full_text"), (2016, "She left.", "files/2016/whole.pdf")])[0][2] == "She left."


def test_a_missing_value_is_no_document(read):
    rows = [("year", "text"), *((2016, text) for text in ("NA", "[deleted]", "nan", "NULL", "None of them", "Na"))]
    dropped = Counter()
    assert [text for *_, text in read(rows, dropped=dropped)] == ["None of them", "Na"]
    assert list(dropped.values()) == [4]


def test_cut_cells_are_named(read):
    rows = [("year", "text"), (2016, WHOLE), (2017, (WHOLE * 700)[:32_767])]
    with pytest.warns(InputWarning, match="row 3: 1 of 2 texts, this one first, were cut at Excel's limit of 32,767"):
        read(workbook(rows), "t.xlsx")
    with pytest.warns(InputWarning, match="line 2: 6 of 6 texts, this one first, end in an ellipsis"):
        read([rows[0], *[(2016, CUT)] * 6])
    with pytest.warns(InputWarning, match="stop at 255 characters"):
        read([rows[0], *[(2016, (WHOLE * 5)[:255])] * 6])


def test_texts_that_are_only_long_or_trail_off_are_not_cut(read):
    texts = [(WHOLE * 700)[:32_767], WHOLE * 700, *(WHOLE * size + "…" for size in range(1, 9))]
    assert len(read([("year", "text"), *((2016, text) for text in texts)])) == 10


@given(st.lists(st.tuples(*[st.text('a" ', max_size=4)] * 2).map("b".join), min_size=1))
def test_a_table_with_tabs_and_no_quoting_loses_no_row(read, texts):
    with warnings.catch_warnings(action="ignore"):
        found = read("year\ttext\n" + "".join(f"{2000 + place}\t{text}\n" for place, text in enumerate(texts)))
    assert [(year, text.replace('"', "").split()) for year, _, text in found] == [
        (2000 + place, text.replace('"', "").split()) for place, text in enumerate(texts)
    ]


def test_a_quote_that_would_swallow_rows_is_named(read):
    table = 'year,text\n2016,a\n2016,"b\n2017,c\n2018,d\n2019,e"\n'
    with pytest.warns(InputWarning, match="line 3: a quote opens here and is not closed"):
        assert [text for *_, text in read(table.replace(",", "\t"))] == ["a", '"b', "c", "d", 'e"']
    with pytest.warns(InputWarning, match="line 3: a quote opens here and takes 3 lines into one cell"):
        read(table)
    assert read('text,year\n"She came.\nHe left.",1987\n') == [(1987, None, "She came.\nHe left.")]


def test_a_quoted_cell_may_have_tabs_and_line_ends(read):
    text = "Peace.\n34.\tSecurity\n35.\tTrade"
    assert read(delimited([("year", "text"), (1970, text), (1971, "b")], "\t"))[0] == (1970, None, text)


def test_r_writes_row_names_and_backslashes(read):
    table = '"date"\t"text"\n"1"\t"2016-03-04"\t"She said \\"no\\"."\n"2"\t"2017-03-04"\t"Yes"\n'
    assert read(table) == [(2016, 3, 'She said "no".'), (2017, 3, "Yes")]


@pytest.mark.filterwarnings("ignore:The default 'epoch' date format")
@pytest.mark.parametrize("orient", ["columns", "index", "split", "table", "records"])
@pytest.mark.parametrize("indent", [None, 2])
def test_json_as_pandas_writes_it(read, orient, indent):
    frame = pd.DataFrame({"date": pd.to_datetime(["1912-04-15", "1971-02-03", "2016-03-04"]), "text": [*"abc"]})
    found = read(frame.to_json(orient=orient, indent=indent), "t.json")
    assert found == [(1912, 4, "a"), (1971, 2, "b"), (2016, 3, "c")]


def test_unix_time_is_read_from_a_column_so_named(read):
    assert read('{"created_utc": 1457085600, "body": "a"}\n', "t.jsonl") == [(2016, 3, "a")]
    assert read("timestamp_ms,text\n1457085600000,a\n") == [(2016, 3, "a")]
    with pytest.raises(InputError, match=r"line 2: .*--date-format unix"):
        read("date,text\n1457085600,a\n")


@pytest.mark.parametrize("form", [delimited, workbook, lambda rows: json.dumps([dict(zip(*rows[1:], strict=True))])])
def test_a_missing_column_is_named_with_those_found(read, form):
    message = "no header names the column text. The columns found are id, year and texts. Name yours with --text-col"
    with pytest.raises(InputError, match=message + "umn texts"):
        read(form([("Speeches",), ("id", "Year", "Texts"), (1, 2016, "a")]))


@pytest.mark.parametrize(
    ("documents", "span"),
    [
        ({216: 1, 2016: 30, 2019: 30, 9999: 1}, (2016, 2019)),
        ({1970: 2, 2016: 30, 2019: 30, 2106: 1}, (2016, 2019)),
        ({2016: 3, 2019: 3, 9999: 4}, (2016, 2019)),
        ({1790: 1, **dict.fromkeys(range(1850, 2000), 1)}, (1790, 1999)),
        ({1900: 10, 2016: 30, 2019: 30}, (1900, 2019)),
        ({200: 5, 1500: 5}, (200, 1500)),
        ({2005: 1, 2019: 500}, (2005, 2019)),
    ],
)
def test_only_few_and_far_years_are_strays(documents, span):
    assert plausible_years(documents) == span


def test_counts_of_days_that_look_like_years_are_named(command, write):
    path = write("t.csv", "date,text\n7400,She came\n7765,He left\n")
    assert "t.csv, line 3: the year 7765 has not come yet" in command("add", "corpus", path, "--dry-run").err
