"""Workbooks in the xlsx format. A formula counts as the value that it last had."""

import warnings
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from genderlens.corpus.files import Member, on_disk
from genderlens.corpus.limits import whole_allowance
from genderlens.corpus.tables.columns import HEADER_SEARCH_LINES, Columns, Row, column_name
from genderlens.errors import InputError

_Rows = Iterator[tuple[int, list[Any]]]

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_MOST_ROWS = 1 << 20  # as in Excel
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, OSError, EOFError),
    *(LookupError, ValueError, TypeError, SyntaxError, RuntimeError, AttributeError, ArithmeticError),
)


def is_workbook(member: Member) -> bool:
    """Tell whether a file starts as xlsx or xls does. Any zip file passes for the first."""
    return member.start().startswith((_ZIP, _OLD_EXCEL))


def read_workbook(member: Member, columns: Columns, dropped: Counter[str]) -> Iterator[Row]:
    """Yield the rows of every sheet that has the columns, and count the other sheets in `dropped`."""
    others, tried = 0, []
    with sheets(member) as found:
        for label, rows in found:
            for number, cells in islice(rows, HEADER_SEARCH_LINES):
                tried.append((number, names := ["" if cell is None else column_name(cell) for cell in cells]))
                if positions := columns.find(names, file=f"{label}, row {number}"):
                    break
            else:
                others += 1
                continue
            for number, cells in rows:
                if any(str(cell).strip() for cell in cells if cell is not None):
                    named = {name: cells[place] if place < len(cells) else None for name, place in positions.items()}
                    yield Row(label, "row", number, named)
    if others == len(found):
        raise columns.missing("Add one above the rows.", file=member.label, found=columns.likeliest(tried)[1])
    if others:
        dropped["sheets without the columns"] += others


@contextmanager
def sheets(member: Member) -> Iterator[list[tuple[str, _Rows]]]:
    """Open a workbook, and give each sheet's name in messages with its numbered rows."""
    from openpyxl import load_workbook

    if member.start().startswith(_OLD_EXCEL):
        message = "this is an xls or a password-protected workbook. Save it as xlsx without a password, or as CSV."
        raise InputError(message, file=member.label)
    try:
        with on_disk(member) as path, path.open("rb") as stream:
            with zipfile.ZipFile(stream) as archive:
                whole_allowance(path, member.label).charge(sum(entry.file_size for entry in archive.infolist()))
            with warnings.catch_warnings(action="ignore"):  # of styles that it does not know
                workbook = load_workbook(stream, read_only=True, data_only=True)
            labels = {f"{member.label}, sheet {sheet.title!r}": sheet for sheet in workbook.worksheets}
            yield [(label, _rows(sheet, label)) for label, sheet in labels.items()]
    except _DAMAGE as error:
        raise member.damaged("xlsx workbook", error) from error


def _rows(sheet: Any, label: str) -> _Rows:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some programs state too few rows
    for number, cells in enumerate(sheet.iter_rows(values_only=True), 1):
        if number > _MOST_ROWS:
            raise InputError(f"has over {_MOST_ROWS:,} rows, which no spreadsheet holds. Save it as CSV.", file=label)
        # Excel writes a carriage return as _x000D_.
        yield number, [unescape(cell) if isinstance(cell, str) else cell for cell in cells]
