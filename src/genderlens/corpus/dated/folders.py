"""Files, folders and archives of dated tables, of TEI, and of texts that are dated by their names."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NoReturn

from genderlens.corpus.dated.dates import Date, date_of_path, parse_date
from genderlens.corpus.dated.tables import FILE_NAMES, NO_MONTH, table_documents
from genderlens.corpus.document import Document, Reading
from genderlens.corpus.files import ABOUT_THE_CORPUS, Member, members, unzipped_members
from genderlens.corpus.markup import without_markup
from genderlens.corpus.running.formats import Format, is_table, recognise
from genderlens.corpus.running.tei import tei_parts
from genderlens.corpus.running.wikiextractor import read_articles
from genderlens.corpus.tables.columns import MissingColumnsError
from genderlens.corpus.text import printable
from genderlens.errors import InputError

_UN_SPEECH = re.compile(r"(?P<country>[A-Z]{2,3})_(?P<session>\d{1,3})_(?P<year>\d{4})\.txt", re.IGNORECASE)
_UN_SESSION = re.compile(r"Session \d{1,3} - \d{4}")
_NUMBER = re.compile(r"(?<![0-9])[0-9]{3,4}(?![0-9])")
_FIRST_YEAR, _LONGEST_STEP = 1000, 100
_TEXT = re.compile(r"|\.(?:txt|text|md|[0-9]+)")
_OFFICE_LOCK = "~$"
_OTHER, _UNDATED, _NO_COLUMNS = "files that are not text", "files without a date", "tables without the columns"

_Named = Callable[[], Date | None]
"""This gives the date in a file's path. It is asked only if need be, as it refuses an unclear one."""


def is_debate(member: Member) -> bool:
    """Tell whether a file is a speech of the UN General Debates, in the folder of its session."""
    return bool(_UN_SPEECH.fullmatch(member.path.name) and _UN_SESSION.fullmatch(member.path.parent.name))


def debate_documents(path: Path, reading: Reading, dropped: Counter[str]) -> Iterator[Document]:
    """Yield the speeches with their country and session, but not the notes and tables that lie beside them."""
    for member in unzipped_members(path):
        if speech := _UN_SPEECH.fullmatch(member.path.name):
            yield _plain(member, Date(int(speech["year"])), reading, dropped, **speech.groupdict())
        else:
            dropped["files that are not speeches"] += 1


def file_documents(member: Member, reading: Reading, dropped: Counter[str]) -> Iterator[Document]:
    """Yield the documents of a file that is the whole corpus. Unless it is marked up, it has to be a table."""
    if (kind := recognise(member)) in _MARKED_UP:
        return _MARKED_UP[kind](member, partial(_clear_date, member), reading, dropped)
    return table_documents(member, reading, dropped)


def folder_documents(path: Path, reading: Reading, dropped: Counter[str]) -> Iterator[Document]:
    """Yield each file's documents. Files that cannot be dated are counted in `dropped`, or refused if a majority."""
    skipped: Counter[str] = Counter()
    first_problem: InputError | None = None
    files, speeches = 0, False
    series: dict[tuple[str, str], tuple[int, Date | None]] = {}
    for member in members(path, dropped):
        if not member.is_among(reading.include):
            dropped["files that `include` leaves out"] += 1
            continue
        name, named = member.path.name, partial(_date, member, series)
        try:
            if speech := _UN_SPEECH.fullmatch(name):
                speeches = True
                yield _plain(member, Date(int(speech["year"])), reading, dropped, **speech.groupdict())
            elif ABOUT_THE_CORPUS.fullmatch(name) or name.startswith(_OFFICE_LOCK):
                skipped[_OTHER] += 1
                continue
            elif (kind := recognise(member)) in _MARKED_UP:
                yield from _MARKED_UP[kind](member, named, reading, dropped)
            elif is_table(member, reading):
                yield from table_documents(member, reading, dropped, named=_clear_date(member))
            elif _TEXT.fullmatch(member.path.suffix.lower()):
                yield _plain(member, named() or _undated(member, "its name nor its folder's"), reading, dropped)
            else:
                skipped[_OTHER] += 1
                continue
            files += 1
        except (MissingColumnsError, _UndatedError) as error:
            skipped[_UNDATED if isinstance(error, _UndatedError) else _NO_COLUMNS] += 1
            first_problem = first_problem or error
    if first_problem and not speeches and skipped[_UNDATED] + skipped[_NO_COLUMNS] > files:
        raise first_problem
    if not files:
        texts = "text file with a date in its name, like 1987-03-04.txt or ALB_25_1970.txt"
        problem = f"holds no {texts}, no TEI, and no table with the columns year and text"
        raise InputError(f"{problem}. Check the path.", file=path)
    dropped.update({"files that are not speeches": skipped.total()} if speeches and skipped else skipped)


class _UndatedError(InputError):
    """Nothing dates the file."""


def _undated(member: Member, places: str) -> NoReturn:
    remedy = "Name the files as in 1987-03-04.txt or 1987/speech.txt."
    problem = f"neither {places} has a date, and most files here cannot be dated"
    raise _UndatedError(f"{problem}. {remedy}", file=member.label)


def _plain(member: Member, date: Date, reading: Reading, dropped: Counter[str], **metadata: str) -> Document:
    text = without_markup(member.text(), dropped)
    reading.account.file(member, "plain text")
    return _document(member, text, (date, FILE_NAMES), metadata, reading)


def _tei(member: Member, named: _Named, reading: Reading, dropped: Counter[str]) -> Iterator[Document]:
    for part, paragraphs in tei_parts(member, dropped):
        dated = part.dated
        if not dated or (reading.months and not dated[0].month and _is_of_year(named(), dated[0].year)):
            dated = named() or _undated(member, "its header's source nor its name"), FILE_NAMES
        yield _document(member, "\n".join(paragraphs), dated, part.metadata, reading)
    reading.account.file(member, "TEI")


def _is_of_year(date: Date | None, year: int) -> bool:
    return date is not None and date.year == year


def _articles(member: Member, named: _Named, reading: Reading, dropped: Counter[str]) -> Iterator[Document]:
    for line, attributes, paragraphs in read_articles(member, dropped):
        if name := next((name for name in reading.dates if name in attributes), None):
            try:
                dated = parse_date(attributes[name], date_format=reading.date_format, language=reading.language), name
            except ValueError as error:
                raise InputError(str(error), file=member.label, line=line) from error
        else:
            dated = named() or _undated(member, "its <doc> lines nor its path"), FILE_NAMES
        yield _document(member, "\n".join(paragraphs), dated, attributes, reading)
    reading.account.file(member, "WikiExtractor")


_MARKED_UP = {Format.TEI: _tei, Format.WIKIEXTRACTOR: _articles}


def _date(member: Member, series: dict[tuple[str, str], tuple[int, Date | None]]) -> Date | None:
    """Numbered files that run on from 999 are not of the year 1000. `series` has the last number and date of each."""
    name = str(member.path)
    numbers = {(name[: found.start()], name[found.end() :]): int(found[0]) for found in _NUMBER.finditer(name)}
    for around, number in numbers.items():
        if around in series and number >= _FIRST_YEAR and 0 < number - series[around][0] <= _LONGEST_STEP:
            series[around] = number, series[around][1]
            return series[around][1]
    try:
        date = date_of_path(member.path)
    except ValueError as error:
        raise InputError(str(error), file=member.label) from error
    for around, number in numbers.items():
        if _FIRST_YEAR - _LONGEST_STEP <= number < _FIRST_YEAR:
            series[around] = number, date
    return date


def _clear_date(member: Member) -> Date | None:
    """A table may well be named after the years that it spans."""
    with suppress(ValueError):
        return date_of_path(member.path)
    return None


def _document(
    member: Member, text: str, dated: tuple[Date, str], metadata: dict[str, str], reading: Reading
) -> Document:
    """`dated` has the date, and where it came from."""
    date, source = dated
    if reading.months and not date.month:
        given = "its name" if source == FILE_NAMES else "its date"
        raise InputError(f"{given} leaves the month open, and the periods are months. {NO_MONTH}", file=member.label)
    reading.account.document(date.year, member.label, source)
    return Document(text, date, {"file": printable(str(member.path)), **metadata})
