import datetime
from pathlib import PurePosixPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genderlens.corpus.dated.dates import date_of_path, parse_date

DAYS = st.dates(datetime.date(1000, 1, 1), datetime.date(2099, 12, 31))
CLEAR = ["%Y-%m-%d", "%Y%m%d", "%Y/%m/%d", "%Y-%m", "%d %B %Y", "%b %d, %Y", "%d-%b-%Y", "%Y-%m-%dT23:59:59-0500"]


@given(DAYS, st.sampled_from([*CLEAR, "%a, %d %b %Y 10:00:00 +0100", "%Y年%m月%d日", "%Y-%m-00"]))
def test_a_clear_date_gives_its_year_and_month(day, spelling):
    assert parse_date(day.strftime(spelling)) == parse_date(day) == (day.year, day.month)


@given(DAYS, st.sampled_from(["%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y"]))
def test_a_month_that_could_be_the_day_is_not_guessed(day, spelling):
    certain = day.day > 12 or day.day == day.month
    assert parse_date(day.strftime(spelling)) == (day.year, day.month if certain else None)


@given(st.text("0123456789-/.: TQMar年", max_size=14))
def test_a_year_is_never_made_up(text):
    try:
        year, month = parse_date(text)
    except ValueError as error:
        year, month = str(error), None
    assert "1987-03-04" in year if isinstance(year, str) else str(year) in text
    assert month in (None, *range(1, 13))


@pytest.mark.parametrize(
    ("cell", "date"), [(1987.0, (1987, None)), ("1987Q2", (1987, 4)), ("4. März 1987", (1987, None))]
)
def test_other_spellings(cell, date):
    assert parse_date(cell) == date


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        (None, "the date is missing"),
        ("3/4/87", "a year of four digits"),
        ("1987-02-30", "no date of the calendar"),
        ("1987-88", "no date of the calendar"),
        ("1980s", "no date of the calendar"),
        ("1987 to 1988", "more than one year"),
        (31840, "may count days or seconds"),
        (541814400000, "date_format='iso'"),
    ],
)
def test_what_is_no_date_names_the_cause(cell, cause):
    with pytest.raises(ValueError, match=cause):
        parse_date(cell)


@pytest.mark.parametrize(
    ("name", "date"),
    [
        ("speech_1987.txt", (1987, None)),
        ("export-2024/19870304.txt", (1987, 3)),
        ("1987/03/speech.txt", (1987, 3)),
        ("1980s/1987.txt", (1987, None)),
        ("1790-Washington-1.txt", (1790, None)),
        ("Marshall 1987.txt", (1987, None)),
        ("speech.txt", None),
    ],
)
def test_dates_in_paths(name, date):
    assert date_of_path(PurePosixPath(name)) == date


@pytest.mark.parametrize("name", ["1987-1988.txt", "1987/1991.txt"])
def test_a_path_with_two_years_is_refused(name):
    with pytest.raises(ValueError, match="names the years 1987 and"):
        date_of_path(PurePosixPath(name))
