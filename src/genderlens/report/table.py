"""A table of the report. Cells stay numbers until they are shown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from genderlens.storage import Json

NOTE = "note"
"""The column for a caution about a row."""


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
