"""A table of the report, and its files: CSV, and LaTeX for `\\input`. Cells stay numbers until they are shown."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from genderlens.storage import Json, write_csv

NOTE = "note"
"""The column for a caution about a row."""
_ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "#$%&_{}"},
        # After a row's end, these would be read as its option. The others form ligatures or shorthands.
        **{character: f"{{{character}}}" for character in "[]*`"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
    }
)
_CONTROL = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_DOUBLED = re.compile(r"([-',])(?=\1)")
_MINUS = re.compile(r"(?<![\w.])-(?=\d)|(?<=\de)-")
_MOST_ROWS_ON_A_PAGE = 40
_WIDEST_CELL = 30
"""A column wraps if it has a cell of more characters."""


def with_interval(column: str, value: float | None, interval: Sequence[float] | None) -> Json:
    """Return a value and its interval as three cells of a row, which the page and LaTeX show as one."""
    return {column: value} | interval_cells(column, interval)


def interval_cells(column: str, interval: Sequence[float] | None) -> Json:
    """Return the two cells that hold the ends of a column's interval."""
    return dict(zip(_ends(column), interval or (None, None), strict=True))


def _ends(column: str) -> tuple[str, str]:
    return f"{column} low", f"{column} high"


@dataclass(frozen=True)
class Table:
    """A table's `name` is that of its files, and all its rows have the same keys."""

    name: str
    title: str
    rows: list[Json]
    formats: Mapping[str, str] = field(default_factory=dict)
    """A format specification for each column of numbers."""
    header: Sequence[str] = ()
    """The columns that it has even without a row."""
    headings: Mapping[str, str] = field(default_factory=dict)
    """What readers see in place of a column's key. The CSV file keeps the key."""
    labels: Mapping[str, Mapping[Any, str]] = field(default_factory=dict)
    """By column, what readers see in place of a value. The CSV file keeps the value."""
    shown: Sequence[str] = ()
    """The columns that readers see, in this order, if not all. The CSV file has them all."""
    legend: str = ""
    """What a reader needs to understand the table. It stands below it, wherever it is shown."""

    @property
    def columns(self) -> list[str]:
        return list(self.rows[0]) if self.rows else list(self.header)

    @property
    def shown_columns(self) -> list[str]:
        """These are the columns that are neither empty nor the ends of intervals."""
        ends = {end for column in self.columns for end in _ends(column)}
        columns = [column for column in self.shown if column in self.columns] or self.columns
        filled = [column for column in columns if any(row[column] not in (None, "") for row in self.rows)]
        return [column for column in filled or columns if column not in ends]

    def heading(self, column: str) -> str:
        return self.headings.get(column, column.replace("_", " "))

    def show(self, column: str, value: Any) -> str:
        """Return a value in its column's format, or its label."""
        if column in self.labels and value in self.labels[column]:
            return self.labels[column][value]
        return "" if value is None else format(value, self.formats.get(column, ""))

    def interval(self, row: Json, column: str) -> str:
        """Return a cell's interval in brackets, or nothing if it has none."""
        low, high = (self.show(column, row.get(end)) for end in _ends(column))
        return f"({low} to {high})" if low and row[column] is not None else ""

    def cell(self, row: Json, column: str) -> str:
        return f"{self.show(column, row[column])} {self.interval(row, column)}".rstrip()


def escape(text: str) -> str:
    """Return a text that LaTeX prints as it is."""
    return _DOUBLED.sub(r"\1{}", _CONTROL.sub(" ", text).translate(_ESCAPES))


def format_latex(table: Table) -> str:
    """Return a `longtable` for a long table, and else a `tabular`, which the author can place and caption."""
    if not (columns := [column for column in table.shown_columns if column != NOTE and table.rows]):
        return f"% {escape(table.title)}: no rows.\n"
    texts = [[table.cell(row, column) for column in columns] for row in table.rows]
    widths = {column: max(len(row[place]) for row in texts) for place, column in enumerate(columns)}
    wide = [column for column in columns if column not in table.formats and widths[column] > _WIDEST_CELL]
    wrapped = f"p{{{0.55 / max(1, len(wide)):.2f}\\linewidth}}"
    shape = "".join("r" if column in table.formats else wrapped if column in wide else "l" for column in columns)
    is_long = len(table.rows) > _MOST_ROWS_ON_A_PAGE
    environment = "longtable" if is_long else "tabular"
    lines = [
        f"% {escape(table.title)}",
        f"% Needs \\usepackage{{{'booktabs,longtable' if is_long else 'booktabs'}}}.",
        f"\\begin{{{environment}}}{{{shape}}}",
        r"\toprule",
        " & ".join(escape(table.heading(column)) for column in columns) + r" \\",
        r"\midrule\endhead" if is_long else r"\midrule",
    ]
    for row, cells in zip(table.rows, texts, strict=True):
        escaped = (
            _MINUS.sub("$-$", escape(cell)) if column in table.formats else escape(cell)
            for column, cell in zip(columns, cells, strict=True)
        )
        lines.append(" & ".join(escaped) + r" \\")
        if note := row.get(NOTE):
            lines.append(f"\\multicolumn{{{len(columns)}}}{{l}}{{\\quad\\emph{{{escape(note)}}}}} \\\\")
    return "\n".join([*lines, r"\bottomrule", f"\\end{{{environment}}}", ""])


def save_table(table: Table, folder: Path) -> list[str]:
    """Write tables/NAME as CSV and LaTeX, and return those paths."""
    names = [f"tables/{table.name}.{suffix}" for suffix in ("csv", "tex")]
    write_csv(folder / names[0], table.rows, header=table.header)
    (folder / names[1]).write_text(format_latex(table), "utf-8")
    return names
