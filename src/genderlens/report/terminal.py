"""Tables and labelled lines as a terminal shows them."""

import textwrap
from collections.abc import Mapping

from genderlens.report.table import NOTE, Table

_WIDTH = 100


def wrapped(text: str) -> str:
    """Return a paragraph whose further lines are indented."""
    return textwrap.fill(text, _WIDTH, subsequent_indent="  ")


def format_rows(rows: Mapping[str, str]) -> str:
    """Return a line for each label and its text."""
    return "\n".join(f"  {label:<25}{text}" for label, text in rows.items())


def format_table(table: Table, *, intervals: bool = False) -> str:
    """Return a table in aligned columns. A row's note takes the place of its numbers."""
    columns = []
    for column in table.shown_columns:
        if column != NOTE:
            shown = (table.cell(row, column) if intervals else table.show(column, row[column]) for row in table.rows)
            cells = [column, *shown]
            align = str.rjust if column in table.formats else str.ljust
            columns.append([align(cell, max(map(len, cells))) for cell in cells])
    lines = []
    for line, note in zip(zip(*columns, strict=True), [None, *(row.get(NOTE) for row in table.rows)], strict=True):
        start = f"  {line[0]}  "
        if note:
            lines.append(textwrap.fill(note, _WIDTH, initial_indent=start, subsequent_indent=" " * len(start)))
        else:
            lines.append((start + "  ".join(line[1:])).rstrip())
    return "\n".join(lines)
