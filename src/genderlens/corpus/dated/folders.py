"""Folders and archives of texts that are dated by their names, and of dated tables."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from genderlens.corpus.dated.dates import Date, date_of_path
from genderlens.corpus.dated.tables import NO_MONTH, Document, Reading, table_documents
from genderlens.corpus.files import ABOUT_THE_CORPUS, Member, members, unzipped_members
from genderlens.corpus.tables.columns import MissingColumnsError, column_name
from genderlens.corpus.text import printable
from genderlens.errors import InputError

_UN_SPEECH = re.compile(r"(?P<country>[A-Z]{2,3})_(?P<session>\d{1,3})_(?P<year>\d{4})\.txt", re.IGNORECASE)
_UN_SESSION = re.compile(r"Session \d{1,3} - \d{4}")
_NUMBER = re.compile(r"(?<![0-9])[0-9]{3,4}(?![0-9])")
_FIRST_YEAR, _LONGEST_STEP = 1000, 100
_TABLES = (".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson", ".parquet", ".pq", ".xlsx", ".xlsm", ".xls")
_TEXT = re.compile(r"|\.(?:txt|text|md|[0-9]+)")
_OFFICE_LOCK = "~$"
_OTHER, _UNDATED, _NO_COLUMNS = "files that are not text", "files without a date", "tables without the columns"


def is_debate(member: Member) -> bool:
    """Tell whether a file is a speech of the UN General Debates, in the folder of its session."""
    return bool(_UN_SPEECH.fullmatch(member.path.name) and _UN_SESSION.fullmatch(member.path.parent.name))


def debate_documents(path: Path, reading: Reading, dropped: Counter[str]) -> Iterator[Document]:
    """Yield the speeches with their country and session, but not the notes and tables that lie beside them."""
    for member in unzipped_members(path):
        if speech := _UN_SPEECH.fullmatch(member.path.name):
            yield _document(member, Date(int(speech["year"])), reading, **speech.groupdict())
        else:
            dropped["files that are not speeches"] += 1


def folder_documents(path: Path, reading: Reading, dropped: Counter[str]) -> Iterator[Document]:
    """Yield each file's documents. Files that cannot be dated are counted in `dropped`, or refused if a majority."""
    skipped: Counter[str] = Counter()
    first_problem: InputError | None = None
    files, speeches = 0, False
    series: dict[tuple[str, str], tuple[int, Date | None]] = {}
    for member in members(path, dropped):
        name, suffix = member.path.name, member.path.suffix.lower()
        is_read = suffix in _TABLES or _TEXT.fullmatch(suffix)
        if speech := _UN_SPEECH.fullmatch(name):
            speeches = True
            yield _document(member, Date(int(speech["year"])), reading, **speech.groupdict())
        elif ABOUT_THE_CORPUS.fullmatch(name) or name.startswith(_OFFICE_LOCK) or not is_read:
            skipped[_OTHER] += 1
            continue
        elif suffix in _TABLES or _starts_with_header(member, reading):
            try:
                yield from table_documents(member, reading, dropped, named=_clear_date(member))
            except MissingColumnsError as error:
                skipped[_NO_COLUMNS] += 1
                first_problem = first_problem or error
                continue
        elif date := _date(member, series):
            yield _document(member, date, reading)
        else:
            skipped[_UNDATED] += 1
            problem = "neither its name nor its folder's has a date, and most files here cannot be dated"
            remedy = "Name them as in 1987-03-04.txt or 1987/speech.txt."
            first_problem = first_problem or InputError(f"{problem}. {remedy}", file=member.label)
            continue
        files += 1
    if first_problem and not speeches and skipped[_UNDATED] + skipped[_NO_COLUMNS] > files:
        raise first_problem
    if not files:
        texts = "text file with a date in its name, like 1987-03-04.txt or ALB_25_1970.txt"
        raise InputError(f"holds no {texts}, and no table with the columns year and text. Check the path.", file=path)
    dropped.update({"files that are not speeches": skipped.total()} if speeches and skipped else skipped)


def _starts_with_header(member: Member, reading: Reading) -> bool:
    """A spreadsheet saves a table with tabs as .txt."""
    names = [column_name(cell.strip('"\r')) for cell in member.head().partition("\n")[0].split("\t", 100)[:100]]
    return bool(reading.columns().find(names, file=member.label, line=1))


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


def _document(member: Member, date: Date, reading: Reading, **metadata: str) -> Document:
    if reading.months and not date.month:
        raise InputError(f"its name leaves the month open, and the periods are months. {NO_MONTH}", file=member.label)
    return Document("".join(member.lines()), date, {"file": printable(str(member.path)), **metadata})
