"""Answers, warnings, tables and labelled lines as a terminal shows them."""

import re
import textwrap
from collections.abc import Mapping, Sequence

from genderlens.report.section import Answer
from genderlens.report.table import NOTE, Table

_WIDTH = 100
_MOST_WARNINGS = 8
_SENTENCE_END = re.compile(r"(?<=[^A-Z]{3}\.) (?=[A-Z])")


def wrapped(text: str) -> str:
    """Return a paragraph whose further lines are indented."""
    return textwrap.fill(text, _WIDTH, subsequent_indent="  ")


def format_answer(answer: Answer) -> str:
    """Return a question, and below it its answer and how sure that is."""
    parts = (answer.answer, f"How sure? {answer.certainty}")
    lines = (textwrap.fill(part, _WIDTH, initial_indent="  ", subsequent_indent="    ") for part in parts)
    return "\n".join([wrapped(answer.question), *lines])


def format_warnings(warnings: Sequence[str]) -> str:
    """Return the first sentences of the first warnings, and say so if the report has more."""
    starts = [_SENTENCE_END.split(warning)[0] for warning in warnings[:_MOST_WARNINGS]]
    lines = [wrapped(f"Warning: {start}") for start in starts]
    if starts != list(warnings):
        more = len(warnings) - len(starts)
        lines.append(f"The report has the warnings in full{f', and {more} more' if more else ''}.")
    return "\n".join(lines)


def format_rows(rows: Mapping[str, str]) -> str:
    """Return a line for each label and its text."""
    width = max([25, *(len(label) + 2 for label in rows)])
    return "\n".join(f"  {label:<{width}}{text}" for label, text in rows.items())


def format_table(table: Table, *, intervals: bool = False) -> str:
    """Return a table in aligned columns. A row's note takes the place of its numbers."""
    columns = []
    for column in table.shown_columns:
        if column != NOTE:
            shown = (table.cell(row, column) if intervals else table.show(column, row[column]) for row in table.rows)
            cells = [table.heading(column), *shown]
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
