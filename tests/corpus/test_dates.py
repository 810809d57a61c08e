import datetime
from pathlib import PurePosixPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genderlens.corpus.dated.dates import checked_format, date_of_path, parse_date
from genderlens.corpus.dated.month_names import LANGUAGES
from genderlens.datasets.catalogue import load_catalogue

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
    ("cell", "date"),
    [
        (1987.0, (1987, None)),
        ("1987Q2", (1987, 4)),
        (19870304101500, (1987, 3)),
        ("March 4, 1987, Wednesday, Late City Edition", (1987, 3)),
        ("4 maart 1987", (1987, None)),
    ],
)
def test_other_spellings(cell, date):
    assert parse_date(cell) == date


MONTHS = {
    "bg": "4 {} 1987 г.|януари февруари март април май юни юли август септември октомври ноември декември",
    "de": "4. {} 1987 Montag|Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
    "es": "lunes, 4 de {} de 1987|enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre "
    "diciembre",
    "fr": "mardi 1er {} 1987|janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "he": "4 ב{} 1987|ינואר פברואר מרץ אפריל מאי יוני יולי אוגוסט ספטמבר אוקטובר נובמבר דצמבר",
    "it": "4 {} 1987|gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "pl": "4 {} 1987 r.|stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października listopada "
    "grudnia",
    "ro": "{} 1987|ianuarie februarie martie aprilie mai iunie iulie august septembrie octombrie noiembrie decembrie",
    "ru": "4 {} 1987 года|января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
    "sk": "4. {} 1987|januára februára marca apríla mája júna júla augusta septembra októbra novembra decembra",
}


def test_the_months_of_every_language_of_the_catalogue():
    assert {*load_catalogue().languages} - {"synthetic"} <= {*MONTHS} == {*LANGUAGES}
    for entry in MONTHS.values():
        pattern, names = entry.split("|")
        assert [parse_date(pattern.format(name)) for name in names.split()] == [(1987, n) for n in range(1, 13)]


def test_the_language_that_is_given_names_the_months():
    assert [parse_date("4. listopada 1987", language=code).month for code in (None, "hr", "zz")] == [11, 10, 11]
    assert parse_date("4 maart 1987", language="nl-be") == (1987, 3)


@given(st.dates(datetime.date(1974, 1, 1), datetime.date(2068, 12, 31)))
def test_a_format_settles_what_is_not_guessed(day):
    seconds = 86_400 * (day - datetime.date(1970, 1, 1)).days
    for cell, date_format in [
        *((day.strftime(spelling), spelling) for spelling in ("%d/%m/%y", "%m/%d/%Y", "%Y%m%d%H")),
        *((seconds * unit, "unix") for unit in (1, 1.0, 10**3, 10**9)),
        (seconds * 1000, "unix_ms"),
        (seconds // 86_400 + 25_569, "excel"),
    ]:
        assert parse_date(cell, date_format=checked_format(date_format)) == (day.year, day.month)


def test_a_format_makes_up_no_month_and_no_year():
    assert parse_date("FY87", date_format="FY%y") == (1987, None)
    with pytest.raises(ValueError, match="'13/13/87' is no date in the format %d/%m/%y"):
        parse_date("13/13/87", date_format="%d/%m/%y")
    for useless in ("dd/mm/yyyy", "%d/%m", "%Q", "%Y%Y"):
        with pytest.raises(ValueError, match="gives no year"):
            checked_format(useless)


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
