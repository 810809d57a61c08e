"""The rows of a table in any format: delimited text, JSON, Parquet or xlsx, told apart by their content."""

import json
import re
import warnings
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

from genderlens.corpus.files import Member
from genderlens.corpus.nested import on_disk
from genderlens.corpus.tables import HEADER_SEARCH_LINES, Columns, column_name, parse_table
from genderlens.errors import InputError

Record = tuple[str, dict[str, Any]]
"""How messages name a row, and its cells by column."""

_PARQUET, _ZIP, _OLD_EXCEL = b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"')
_PARQUET_ROWS = 256


def read_records(member: Member, columns: Columns, dropped: Counter[str]) -> Iterator[Record]:
    head, start = member.head(), member.stream.peek()[:4]
    if start == _PARQUET:
        return _read_parquet(member, columns)
    if start == _ZIP:
        return _read_workbook(member, columns, dropped)
    if start == _OLD_EXCEL:
        message = "this is an xls or a password-protected workbook. Save it as xlsx without a password, or as CSV."
        raise InputError(message, file=member.label)
    if opening := _JSON.match(head):
        return _read_json(member, columns, is_list=bool(opening[1]))
    rows = parse_table(member.lines(), columns, file=member.label)
    return ((f"{member.label}, line {line}", cells) for line, cells in rows)


def _read_json(member: Member, columns: Columns, *, is_list: bool) -> Iterator[Record]:
    if is_list:
        numbered = enumerate(_parse_json("".join(member.lines()), member.label, 1), 1)
    else:
        lines = enumerate(member.lines(), 1)
        numbered = ((number, _parse_json(line, member.label, number)) for number, line in lines if line.strip())  # type: ignore[assignment]
    for earlier, (number, record) in enumerate(numbered):
        place = f"{member.label}, {'record' if is_list else 'line'} {number}"
        if not isinstance(record, dict):
            raise InputError('this is no object. Write it like {"year": 1987, "text": "..."}.', file=place)
        if not (positions := columns.find([column_name(key) for key in record], file=place)):
            if not earlier:
                raise columns.missing("Give every object these keys.", file=place)
            keys = " and ".join(column[0] for column in columns.required)
            raise InputError(f"the object needs the keys {keys}. Add what it lacks, or remove it.", file=place)
        values = list(record.values())
        yield place, {name: values[position] for name, position in positions.items()}


def _parse_json(text: str, file: str, line: int) -> Any:
    try:
        return json.loads(text.rstrip())
    except (ValueError, RecursionError) as error:
        cause, line = getattr(error, "msg", "too large or too deep"), line + getattr(error, "lineno", 1) - 1
        message = f"this is not valid JSON ({cause}). Write one whole object on each line, or a list of objects."
        raise InputError(message, file=file, line=line) from error


def _read_parquet(member: Member, columns: Columns) -> Iterator[Record]:
    import pyarrow
    from pyarrow import parquet

    try:
        with on_disk(member) as path, parquet.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as table:
            names = table.schema_arrow.names
            if not (positions := columns.find([column_name(name) for name in names], file=member.label)):
                raise columns.missing(f"It has {', '.join(names[:20])}. Rename them.", file=member.label)
            batches = table.iter_batches(_PARQUET_ROWS, columns=[names[place] for place in positions.values()])
            for number, row in enumerate((row for batch in batches for row in batch.to_pylist()), 1):
                yield f"{member.label}, row {number}", {name: row[names[place]] for name, place in positions.items()}
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise _damaged("Parquet file", error, member) from error


def _read_workbook(member: Member, columns: Columns, dropped: Counter[str]) -> Iterator[Record]:
    """Every sheet that has the columns. A formula counts as the value that it last had."""
    from openpyxl import load_workbook

    try:
        with on_disk(member) as path, path.open("rb") as stream:
            with warnings.catch_warnings(action="ignore"):  # of styles that it does not know
                sheets = load_workbook(stream, read_only=True, data_only=True).worksheets
            others = 0
            for sheet in sheets:
                sheet.reset_dimensions()  # some programs state too few rows
                rows = enumerate(sheet.iter_rows(values_only=True), 1)
                label = f"{member.label}, sheet {sheet.title!r}"
                headers = (
                    columns.find([column_name(cell) for cell in row], file=f"{label}, row {number}")
                    for number, row in islice(rows, HEADER_SEARCH_LINES)
                )
                if positions := next(filter(None, headers), None):
                    for number, row in rows:
                        if any(str(cell).strip() for cell in row if cell is not None):
                            yield f"{label}, row {number}", {name: _cell(row, at) for name, at in positions.items()}
                else:
                    others += 1
    except (
        zipfile.BadZipFile,
        zlib.error,
        OSError,
        EOFError,
        LookupError,
        ValueError,
        TypeError,
        SyntaxError,
    ) as error:
        raise _damaged("xlsx workbook", error, member) from error
    if others == len(sheets):
        raise columns.missing("Add one above the rows.", file=member.label)
    if others:
        dropped["sheets without the columns"] += others


def _cell(row: tuple[Any, ...], position: int) -> Any:
    from openpyxl.utils.escape import unescape

    value = row[position] if position < len(row) else None
    return unescape(value) if isinstance(value, str) else value  # Excel writes a carriage return as _x000D_


def _damaged(kind: str, error: Exception, member: Member) -> InputError:
    cause = str(error).partition("\n")[0][:100]
    return InputError(f"this is no whole {kind} ({cause}). Save it again, or as CSV.", file=member.label)
