"""Tables with a column of dates and a column of texts."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from genderlens.corpus.dated.dates import Date, parse_date
from genderlens.corpus.document import MONTH, Document, Reading
from genderlens.corpus.files import Member
from genderlens.corpus.tables.texts import table_texts
from genderlens.errors import InputError

__all__ = ["FILE_NAMES", "NO_MONTH", "Document", "Reading", "table_documents"]

NO_MONTH = "Write dates as in 1987-03-04, give their --date-format, or count by years."
FILE_NAMES = "files' names"
_UNIX_NAME = re.compile(r"utc|unix|epoch|[-_ ]ms$")
_UNIX_TIME = re.compile(r"-?[0-9]{9,}(?:\.[0-9]+)?")


def table_documents(
    member: Member, reading: Reading, dropped: Counter[str], *, named: Date | None = None
) -> Iterator[Document]:
    """Yield a document for each row, with its cells other than the text as metadata.

    Where several columns have dates, the first of the usual names is read. `named` dates a table that has no dates.
    """
    names = reading.dates
    for row, text in table_texts(member, reading, dropped, dated=bool(named)):
        given = {name: row.cells[name] for name in names if name in row.cells}
        try:
            date = named if named and not given else _date(given, row.cells.get(MONTH), reading, row.place)
            if reading.months and not date.month:
                shown = repr(str([*given.values()][-1])[:40]) if given else "the file's name"
                raise ValueError(f"{shown} leaves the month open, and the periods are months. {NO_MONTH}")
        except ValueError as error:
            raise InputError(str(error), file=row.place) from error
        reading.account.document(date.year, row.place, next(iter(given), FILE_NAMES))
        yield Document(text, date, row.cells)


def _date(given: dict[str, Any], month: Any, reading: Reading, place: str) -> Date:
    """The first cell decides the year. A column of months, or else a fuller date beside it, adds the month."""
    (first, cell), *others = given.items()
    date = _parse(first, cell, reading)
    if month and not date.month:
        date = _with_month(date, month, reading)
    for name, cell in others:
        if date.month and str(date.year) in str(cell):
            continue
        try:
            other = _parse(name, cell, reading)
        except ValueError:
            continue
        if other.year != date.year:
            _disagree(f"{first} says {date.year}, and {name} says {other.year}", date, other, reading, place)
        # A session or a fiscal year runs on into the next, and months are those of the calendar.
        if other.month and not date.month and abs(other.year - date.year) <= reading.months:
            date = other
            reading.account.sources["dates"].add(name)
    return date


def _parse(name: str, cell: Any, reading: Reading) -> Date:
    counts_seconds = _UNIX_NAME.search(name) and _UNIX_TIME.fullmatch(str(cell))
    date_format = reading.date_format or ("unix" if counts_seconds else None)
    return parse_date(cell, date_format=date_format, language=reading.language)


def _with_month(date: Date, month: Any, reading: Reading) -> Date:
    name = str(month).removesuffix(".0")
    for spelling in (f"{date.year}-{name}", f"{name} {date.year}", name):
        with suppress(ValueError):
            if (fuller := parse_date(spelling, language=reading.language)).month and fuller.year == date.year:
                reading.account.sources["dates"].add(MONTH)
                return fuller
    return date


def _disagree(problem: str, date: Date, other: Date, reading: Reading, place: str) -> None:
    remedy = "Name the right column with --date-column."
    if not reading.months or date.month:
        reading.account.warn("dates", f"{place}: {problem}. The first was believed, here and below. {remedy}")
    elif abs(other.year - date.year) > 1:
        raise ValueError(f"{problem}, so the month is open, and the periods are months. {remedy}")
    else:
        reading.account.warn("dates", f"{place}: {problem}. The second has months, and was believed. {remedy}")
