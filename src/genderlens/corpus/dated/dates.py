"""Dates as people write them, in a cell or in a file's name. Nothing is guessed."""

import datetime
import re
from contextlib import suppress
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

from dateutil import parser

from genderlens.corpus.dated.month_names import in_english
from genderlens.corpus.text import normalise

_YEAR = re.compile(r"([0-9]{3,4})(?:[.,]0+)?")
_COMPACT = re.compile(r"([0-9]{8})(?:(?<=^(?:19|20).{6})[0-9]{6})?(?:[.,]0+)?")
_FULL_YEAR = re.compile(r"(?<![0-9])[0-9]{4}(?![0-9])")
_ZONE = re.compile(r"(:[0-9]{2}(?:\.[0-9]+)?) ?[+-][0-9]{4}")
_YEAR_AND_MONTH = re.compile(r"([0-9]{4})[-/](0?[1-9]|1[0-2])|(0?[1-9]|1[0-2])[-/.]([0-9]{4})")
_FOREIGN = re.compile(r"(?:[12]?[0-9]|0[1-9]|3[01])\.? (?:de )?([^\W\d]{3,}\.?) (?:de )?([0-9]{4})")
_YEAR_FIRST = re.compile(r"([0-9]{4})(?:年(?: ?(0?[1-9]|1[0-2])月(?: ?[0-9]{1,2}日)?)?|-(?:00|(0[1-9]|1[0-2]))-00)")
_QUARTER = re.compile(r"([0-9]{4})[- ]?Q([1-4])|Q([1-4])[- ]([0-9]{4})")
_COUNT_OF_TIME = re.compile(r"-?(?:[0-9]{5}|[0-9]{9,})(?:[.,][0-9]+)?")
_LONGEST_DATE = 80
_COUNTED = {"unix": (1970, 1, 1), "unix_ms": (1970, 1, 1), "excel": (1899, 12, 30)}
"""The formats that count time, each with the day that it counts from."""
_MOST_SECONDS = 10**11
_NAMES_A_MONTH = re.compile(r"%[mbBjcx]")
_WEEKDAY = re.compile(r"(?:mon|tues|wednes|thurs|fri|satur|sun)day|year")
_IN_FULL = "Write it in full, as in 1987 or 1987-03-04."
_OR_FORMAT = "Write it in full, as in 1987 or 1987-03-04, or give a --date-format such as %d/%m/%y."

_A_YEAR = r"(?:1[0-9]|20)[0-9]{2}"
NAMED_YEAR = re.compile(rf"(?<![0-9]){_A_YEAR}(?![0-9])")
_MONTH_NAME = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_NAMED_DATES = [
    re.compile(rf"(?<![0-9])(?:{pattern})(?![0-9])", re.IGNORECASE)
    for pattern in (
        rf"{_A_YEAR}-[0-9]{{1,2}}-[0-9]{{1,2}}",
        rf"[0-9]{{1,2}}-(?:[0-9]{{1,2}}|{_MONTH_NAME})-{_A_YEAR}",
        rf"{_A_YEAR}[01][0-9][0-3][0-9]",
        rf"{_A_YEAR}-[01][0-9]",
        rf"(?<![a-z]){_MONTH_NAME}-(?:[0-9]{{1,2}}-)?{_A_YEAR}|{_A_YEAR}-{_MONTH_NAME}",
    )
]
_SHORT_DATE = re.compile(r"(?<![0-9])[0-9]{1,2}-[0-9]{1,2}-[0-9]{2}(?![0-9])")
_SEPARATORS = re.compile(r"[-_., ]+")


class Date(NamedTuple):
    year: int
    month: int | None = None
    """None if it is not given, or could be the day, as in 03/04/1987."""

    @property
    def time(self) -> float:
        """Return the start of the month, in years."""
        return self.year + (self.month - 1) / 12 if self.month and self.month > 1 else self.year


def parse_date(value: object, *, date_format: str | None = None, language: str | None = None) -> Date:
    """Read the date in a cell, or raise a ValueError that names the cause and the remedy.

    `date_format` is one of strptime's, or `unix`, `unix_ms` or `excel`. Months may be named in `language`.
    """
    if isinstance(value, datetime.date):
        return Date(value.year, value.month)
    text = "" if value is None else normalise(str(value))
    return _parse_as(text, date_format, language) if text and date_format else _parse_text(text, language)


def checked_format(date_format: str) -> str:
    """Return a format that `parse_date` can use. Raise a ValueError for any other."""
    with suppress(ValueError, re.error):
        moment = datetime.datetime(1987, 3, 4, tzinfo=datetime.UTC)
        if date_format in _COUNTED or moment.strptime(moment.strftime(date_format), date_format).year == moment.year:
            return date_format
    raise ValueError(f"{date_format!r} gives no year. Write it as in %d/%m/%y, or as unix, unix_ms or excel")


@lru_cache(maxsize=1 << 14)
def _parse_as(text: str, date_format: str, language: str | None) -> Date:
    with suppress(ValueError, OverflowError):
        if date_format in _COUNTED:
            moment = datetime.datetime(*_COUNTED[date_format]) + _duration(float(text.replace(",", ".")), date_format)
        else:
            moment = datetime.datetime.strptime(text, date_format)
        has_month = date_format in _COUNTED or _NAMES_A_MONTH.search(date_format)
        return Date(moment.year, moment.month if has_month else None)
    if _YEAR.fullmatch(text) or re.match("[0-9]{4}-[0-9]{2}-[0-9]{2}", text):  # no format can be meant for these
        return _parse_text(text, language)
    raise ValueError(f"{text[:40]!r} is no date in the format {date_format}. Mend it, or change --date-format.")


def _duration(count: float, date_format: str) -> datetime.timedelta:
    """Unix time that is too large for seconds counts their thousandths, or millionths, or billionths."""
    if date_format == "excel":
        return datetime.timedelta(days=count)
    seconds = count / 1000 if date_format == "unix_ms" else count
    for _ in range(3):
        seconds /= 1000 if abs(seconds) >= _MOST_SECONDS else 1
    return datetime.timedelta(seconds=seconds)


@lru_cache(maxsize=1 << 14)
def _parse_text(text: str, language: str | None = None) -> Date:
    if not text:
        raise ValueError(f"the date is missing. {_IN_FULL}")
    if year := _YEAR.fullmatch(text):
        return Date(int(year[1]))
    if both := _YEAR_AND_MONTH.fullmatch(text):
        return Date(int(both[1] or both[4]), int(both[2] or both[3]))
    if (partial := _YEAR_FIRST.fullmatch(text)) and int(partial[1]):
        return Date(int(partial[1]), int(partial[2] or partial[3] or 0) or None)
    if quarter := _QUARTER.fullmatch(text):
        return Date(int(quarter[1] or quarter[4]), 3 * int(quarter[2] or quarter[3]) - 2)
    with suppress(ValueError):
        moment = datetime.datetime.fromisoformat(compact[1] if (compact := _COMPACT.fullmatch(text)) else text)
        return Date(moment.year, moment.month)
    shown = repr(text[:40])
    if _COUNT_OF_TIME.fullmatch(text):
        raise ValueError(
            f"{shown} is not a year. It may count days or seconds, but does not say from when. Give "
            "--date-format unix, unix_ms or excel, or save dates as in 1987-03-04 (in pandas, date_format='iso')."
        )
    years = _FULL_YEAR.findall(_ZONE.sub(r"\1", text))
    if not years:
        raise ValueError(f"{shown} is not a year, nor a date with a year of four digits. {_OR_FORMAT}")
    if len(years) > 1:
        raise ValueError(f"{shown} names more than one year. Give a single date, as in 1987 or 1987-03-04.")
    if date := _written_out(text, years[0], language):
        return date
    # Newspapers' archives go on after the year, with the weekday and the edition.
    start, _, rest = text.partition(years[0])
    is_named = any(map(str.isalpha, start)) and rest.startswith((" ", ","))
    if is_named and (date := _written_out(start + years[0], years[0], language)) and date.month:
        return date
    if (foreign := _FOREIGN.fullmatch(text)) and not parser.parserinfo().month(foreign[1].rstrip(".")):
        return Date(int(foreign[2]))
    raise ValueError(f"{shown} is no date of the calendar. {_OR_FORMAT}")


def _written_out(text: str, year: str, language: str | None) -> Date | None:
    """Languages that disagree on the month leave the year."""
    if len(text) > _LONGEST_DATE:
        return None
    if date := _either_order(text, year):
        return date
    readings = in_english(text, language) if any(map(str.isalpha, text)) else []
    dates = {date for each in readings if (date := _either_order(_WEEKDAY.sub("", each).strip(), year))}
    return Date(int(year)) if len(dates) > 1 else next(iter(dates), None)


def _either_order(text: str, year: str) -> Date | None:
    """dateutil fills in and guesses, so it is asked twice, and only what both answers share is believed."""
    year_first = text.startswith(year)
    try:
        first = parser.parse(text, default=datetime.datetime(1, 1, 1), ignoretz=True)
        second = parser.parse(text, default=datetime.datetime(2, 12, 1), ignoretz=True, dayfirst=not year_first)
    except (ValueError, ArithmeticError):
        return None
    if not first.year == second.year == int(year) or re.fullmatch(r"[0-9]{4}[-/][0-9]+", text):  # 2015-16
        return None
    return Date(first.year, first.month if first.month == second.month else None)


def date_of_path(path: PurePosixPath) -> Date | None:
    """Return the date in a file's name, or else in its nearest dated folder's. An unclear one is a ValueError."""
    own, folder = _dates_in(path.name), _folder_date(path.parts[:-1])
    if not own:
        if not folder and (short := _SHORT_DATE.search(_SEPARATORS.sub("-", path.name))):
            raise ValueError(f"the date {short[0]} in its name has a year of two digits. {_IN_FULL}")
        return folder
    if len(own) == 1 and own[0].month:
        return own[0]
    if folder and folder.year in (date.year for date in own):
        return folder
    # A folder such as export-2024 dates nothing, and one such as 1980 may hold a decade.
    named_by_year = folder and str(folder.year) in path.parts and folder.year != own[0].year // 10 * 10
    if len(own) > 1 or named_by_year:
        years = sorted({date.year for date in (*own, *([folder] if folder and named_by_year else []))})
        raise ValueError(f"its path names the years {' and '.join(map(str, years))}. Rename it so that one is left.")
    return own[0]


def _folder_date(folders: tuple[str, ...]) -> Date | None:
    for depth in reversed(range(len(folders))):
        if len(dates := _dates_in(folders[depth])) == 1:
            if folders[depth] == str(dates[0].year) and depth + 1 < len(folders):
                with suppress(ValueError):
                    if (date := _parse_text(f"{folders[depth]}-{folders[depth + 1]}")).year == dates[0].year:
                        return date
            return dates[0]
    return None


def _dates_in(name: str) -> list[Date]:
    """Return the name's one full date, or else each number that could be a year."""
    name = _SEPARATORS.sub("-", name)
    for pattern in _NAMED_DATES:
        dates = set()
        for found in pattern.findall(name):
            with suppress(ValueError):
                dates.add(_parse_text(found))
        if dates:
            years = sorted({date.year for date in dates})
            return list(dates) if len(dates) == 1 else [Date(year) for year in years]
    return [Date(int(year)) for year in dict.fromkeys(NAMED_YEAR.findall(name))]
