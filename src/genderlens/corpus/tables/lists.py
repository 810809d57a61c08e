"""Lexicons and word lists: one table in any format, whose cells are read as text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from genderlens.corpus.files import single_member
from genderlens.corpus.tables.columns import HEADER_SEARCH_LINES, Columns
from genderlens.corpus.tables.delimited import split_line
from genderlens.corpus.tables.records import read_records
from genderlens.corpus.tables.workbooks import is_workbook, sheets
from genderlens.corpus.text import normalise
from genderlens.errors import InputError


def read_table(
    path: Path, columns: Sequence[str | Sequence[str]], *, quoted: bool = True
) -> Iterator[tuple[int, list[str]]]:
    """Yield each row's number and its cells in `columns`. Each of those is a lower-case name, or several that will do.

    Lines above the header and empty rows are skipped. Without `quoted`, a quotation mark is plain text.
    """
    wanted = [[column] if isinstance(column, str) else column for column in columns]
    with single_member(path) as member:
        first = None
        for row in read_records(member, Columns(wanted), Counter(), quoted=quoted):
            if row.file != (first := first or row.file):
                sheet = first.removeprefix(f"{member.label}, ")
                raise InputError(f"has the same columns as {sheet}. Keep each list in its own file.", file=row.file)
            cells = (next(row.cells[name] for name in names if name in row.cells) for names in wanted)
            yield row.number, [_text(cell) for cell in cells]


def leading_rows(path: Path, count: int | None = HEADER_SEARCH_LINES) -> list[list[str]]:
    """Return a table's first rows, or all, seeking no header. A workbook gives its first sheet with several rows."""
    with single_member(path) as member:
        if not is_workbook(member):
            return [list(map(normalise, split_line(line))) for line in islice(member.lines(), count)]
        with sheets(member) as found:
            tables = [[list(map(_text, cells)) for _, cells in islice(rows, count)] for _, rows in found]
    return max(tables, key=lambda rows: min(2, sum(map(any, rows))), default=[])


def _text(cell: object) -> str:
    return "" if cell is None or cell != cell else normalise(str(cell))  # a data frame writes an empty cell as NaN
