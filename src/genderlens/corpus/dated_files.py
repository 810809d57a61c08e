"""Folders and archives of texts that are dated by their names, and of dated tables."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from genderlens.corpus.dated_tables import NO_MONTH, Reading, read_dated_table
from genderlens.corpus.dates import Date, date_of_path
from genderlens.corpus.files import ABOUT_THE_CORPUS, Member, members
from genderlens.corpus.tables import MissingColumnsError, column_name
from genderlens.errors import InputError

_UN_SPEECH = re.compile(r"[A-Z]{2,3}_\d{1,3}_(\d{4})\.txt", re.IGNORECASE)
_TABLES = (".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson", ".parquet", ".pq", ".xlsx", ".xlsm", ".xls")
_TEXT = re.compile(r"|\.(?:txt|text|md|[0-9]+)")
_OFFICE_LOCK = "~$"
_OTHER, _UNDATED, _NO_COLUMNS = "files that are not text", "files without a date", "tables without the columns"


def read_dated_files(path: Path, reading: Reading, dropped: Counter[str]) -> Iterator[tuple[Date, str]]:
    """Files that cannot be dated are counted in `dropped`, and refused if they are most of the corpus."""
    skipped: Counter[str] = Counter()
    first_problem = None
    files, speeches = 0, False
    for member in members(path, dropped):
        name, suffix = member.path.name, member.path.suffix.lower()
        if speech := _UN_SPEECH.fullmatch(name):
            speeches = True
            yield _document(member, Date(int(speech[1])), reading)
        elif ABOUT_THE_CORPUS.fullmatch(name) or name.startswith(_OFFICE_LOCK) or not _is_read(suffix):
            skipped[_OTHER] += 1
            continue
        elif suffix in _TABLES or _starts_with_header(member, reading):
            try:
                yield from read_dated_table(member, reading, dropped, named=_clear_date(member))
            except MissingColumnsError as error:
                skipped[_NO_COLUMNS] += 1
                first_problem = first_problem or error
                continue
        elif date := _date(member):
            yield _document(member, date, reading)
        else:
            skipped[_UNDATED] += 1
            first_problem = first_problem or InputError(
                "neither its name nor its folder's has a date, and most files here cannot be dated. Name them as in "
                "1987-03-04.txt or 1987/speech.txt.",
                file=member.label,
            )
            continue
        files += 1
    if first_problem and not speeches and skipped[_UNDATED] + skipped[_NO_COLUMNS] > files:
        raise first_problem
    if not files:
        raise InputError(
            "holds no text file with a date in its name, like 1987-03-04.txt or ALB_25_1970.txt, and no table with "
            "the columns year and text. Check the path.",
            file=path,
        )
    dropped.update({"files that are not speeches": skipped.total()} if speeches and skipped else skipped)


def _is_read(suffix: str) -> bool:
    return suffix in _TABLES or bool(_TEXT.fullmatch(suffix))


def _starts_with_header(member: Member, reading: Reading) -> bool:
    """A spreadsheet saves a table with tabs as .txt."""
    names = [column_name(cell.strip('"\r')) for cell in member.head().partition("\n")[0].split("\t", 100)[:100]]
    return bool(reading.columns().find(names, file=member.label, line=1))


def _date(member: Member) -> Date | None:
    try:
        return date_of_path(member.path)
    except ValueError as error:
        raise InputError(str(error), file=member.label) from error


def _clear_date(member: Member) -> Date | None:
    """A table may well be named after the years that it spans."""
    with suppress(ValueError):
        return date_of_path(member.path)
    return None


def _document(member: Member, date: Date, reading: Reading) -> tuple[Date, str]:
    if reading.months and not date.month:
        raise InputError(f"its name leaves the month open, and the periods are months. {NO_MONTH}", file=member.label)
    return date, "".join(member.lines())
