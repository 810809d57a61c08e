"""A table of the report. Cells stay numbers until they are shown."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from genderlens.storage import Json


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
    def filled_columns(self) -> list[str]:
        return [column for column in self.columns if any(row[column] not in (None, "") for row in self.rows)]

    def show(self, column: str, value: Any) -> str:
        return "" if value is None else format(value, self.formats.get(column, ""))
