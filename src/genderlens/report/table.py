"""A table of the report. Cells stay numbers until they are shown."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from genderlens.storage import Json

NOTE = "note"
"""The column for a caution about a row."""


def with_interval(column: str, value: float | None, interval: Sequence[float] | None) -> Json:
    """Three cells of a row, which the page and LaTeX show as one."""
    return {column: value} | interval_cells(column, interval)


def interval_cells(column: str, interval: Sequence[float] | None) -> Json:
    return dict(zip(_ends(column), interval or (None, None), strict=True))


def _ends(column: str) -> tuple[str, str]:
    return f"{column} low", f"{column} high"


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    rows: list[Json]
    formats: Mapping[str, str] = field(default_factory=dict)
    """A format specification for each column of numbers."""

    @property
    def columns(self) -> list[str]:
        return list(self.rows[0]) if self.rows else []

    @property
    def shown_columns(self) -> list[str]:
        """Neither the empty ones, nor the ends of intervals."""
        ends = {end for column in self.columns for end in _ends(column)}
        filled = (column for column in self.columns if any(row[column] not in (None, "") for row in self.rows))
        return [column for column in filled if column not in ends]

    def heading(self, column: str) -> str:
        return column if "not_nouns" in column else column.replace("_", " ")

    def show(self, column: str, value: Any) -> str:
        return "" if value is None else format(value, self.formats.get(column, ""))

    def interval(self, row: Json, column: str) -> str:
        """In brackets, or empty if the cell has none."""
        low, high = (self.show(column, row.get(end)) for end in _ends(column))
        return f"({low} to {high})" if low and row[column] is not None else ""

    def cell(self, row: Json, column: str) -> str:
        return f"{self.show(column, row[column])} {self.interval(row, column)}".rstrip()
