"""Tables with a column of dates and a column of texts."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from genderlens.corpus.dated.dates import Date, parse_date
from genderlens.corpus.files import Member
from genderlens.corpus.tables.columns import Columns, column_name
from genderlens.corpus.tables.records import read_records
from genderlens.errors import InputError


def _spellings(names: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name.replace("_", gap) for name in names.split() for gap in ("_", " ", "-", "")))


_DATES = _spellings(
    "year date date_time timestamp published published_at publication_date publication_year publish_date pub_date "
    "date_published created_at"
)
_TEXTS = _spellings("text full_text content body speech transcript")
_MONTH = "month"
_REMEDY = " If they have other names, give those as date_column and text_column."
NO_MONTH = "Write dates as in 1987-03-04, or count by years."


class Document(NamedTuple):
    """A document is a text, a date, and whatever else its corpus says of it, by lower-case name."""

    text: str
    date: Date
    metadata: Mapping[str, Any]


@dataclass(frozen=True)
class Reading:
    """A reading says what is asked of a dated corpus."""

    date_column: str | None = None
    text_column: str | None = None
    months: bool = False
    """Whether a date without a certain month is refused."""
    metadata: bool = True
    """Whether to read what only the metadata needs: a table's other columns, and the speakers of Congress."""

    @property
    def dates(self) -> tuple[str, ...]:
        """Return the names that the column of dates may have, best first."""
        return (column_name(self.date_column),) if self.date_column else _DATES

    @property
    def texts(self) -> tuple[str, ...]:
        """Return the names that the column of texts may have, best first."""
        return (column_name(self.text_column),) if self.text_column else _TEXTS

    def columns(self, *, dated: bool = False) -> Columns:
        """Return the columns to read. A file that is `dated` by its name needs no column of dates."""
        if dated:
            return Columns([self.texts], [*self.dates, _MONTH], _REMEDY, self.metadata)
        return Columns([self.dates, self.texts], [_MONTH], _REMEDY, self.metadata)


def table_documents(
    member: Member, reading: Reading, dropped: Counter[str], *, named: Date | None = None
) -> Iterator[Document]:
    """Yield a document for each row, with its cells other than the text as metadata.

    Where several columns would do, the first of the usual names is read. `named` dates a table that has no dates.
    """
    dates, texts = reading.dates, reading.texts
    for row in read_records(member, reading.columns(dated=bool(named)), dropped):
        cells = row.cells
        given = [cells[name] for name in dates if name in cells]
        try:
            date = _date(given, cells.get(_MONTH), months=reading.months) if given or not named else named
            if reading.months and not date.month:
                shown = repr(str(given[-1])[:40]) if given else "the file's name"
                raise ValueError(f"{shown} leaves the month open, and the periods are months. {NO_MONTH}")
            text = _text(cells.pop(next(name for name in texts if name in cells)))
        except ValueError as error:
            raise InputError(str(error), file=row.place) from error
        yield Document(text, date, cells)


def _date(given: list[Any], month: Any, *, months: bool) -> Date:
    """The first cell decides the year. A fuller date beside it, or a column of months, adds the month."""
    date = parse_date(given[0] if given else None)
    if date.month:
        return date
    by_month = [f"{date.year}-{str(month).removesuffix('.0')}"] if month else []
    for cell in (*given[1:], *by_month):
        try:
            fuller = parse_date(cell)
        except ValueError:
            continue
        if fuller.month and (months or fuller.year == date.year):
            return fuller
    return date


def _text(cell: Any) -> str:
    if isinstance(cell, bytes):
        try:
            return cell.decode()
        except UnicodeDecodeError as error:
            raise ValueError("the text is not UTF-8. Save it as UTF-8.") from error
    if isinstance(cell, list) and all(isinstance(part, str) for part in cell):
        return " ".join(cell)
    if isinstance(cell, list | dict):
        raise ValueError("the text is a nested structure. Give it as a string, or as a list of strings.")
    return "" if cell is None or cell != cell else str(cell)  # a data frame writes an empty cell as NaN
