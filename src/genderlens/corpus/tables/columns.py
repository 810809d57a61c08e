"""The columns that a reader wants of a table, and how a header is recognised."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from genderlens.corpus.text import normalise
from genderlens.errors import InputError

HEADER_SEARCH_LINES = 50


class MissingColumnsError(InputError):
    """The file has no header with the columns that were asked for."""


class Row(NamedTuple):
    file: str
    """With its sheet, in a workbook."""
    unit: str
    """What `number` counts: `line`, `row` or `record`."""
    number: int
    cells: dict[str, Any]

    @property
    def place(self) -> str:
        """Return how messages name the row."""
        return f"{self.file}, {self.unit} {self.number}"


@dataclass(frozen=True)
class Columns:
    """These are the columns to read, by lower-case name."""

    required: Sequence[Sequence[str]]
    """Each under any of its names. Messages use the first."""
    optional: Sequence[str] = ()
    remedy: str = ""
    others: bool = False
    """Whether every other column that has a name is read too."""

    def find(self, names: Sequence[str], *, file: str, line: int | None = None) -> dict[str, int]:
        """Return the position of each wanted name, or nothing if these names are not the header."""
        if not all(any(name in names for name in column) for column in self.required):
            return {}
        if repeated := [name for column in self.required for name in column if names.count(name) > 1]:
            raise InputError(f"two columns are named {repeated[0]}. Rename one.", file=file, line=line)
        wanted = [name for column in (*self.required, self.optional, names if self.others else ()) for name in column]
        return {name: names.index(name) for name in wanted if name and name in names}

    def missing(self, advice: str, *, file: str, line: int | None = None) -> MissingColumnsError:
        """Return the error for a table that has no header with the required columns."""
        listing = ", ".join(column[0] for column in self.required)
        message = f"no header names the columns {listing}. {advice}{self.remedy}"
        return MissingColumnsError(message, file=file, line=line)


def column_name(cell: object) -> str:
    """Return a header's cell as columns are named: normalised, and in lower case."""
    return normalise(str(cell)).lower()
