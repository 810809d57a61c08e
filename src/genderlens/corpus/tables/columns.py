"""The columns that a reader wants of a table, and how a header is recognised."""

import json
import shlex
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any, NamedTuple

from genderlens.corpus.text import normalise
from genderlens.errors import InputError
from genderlens.phrases import some

HEADER_SEARCH_LINES = 50

_LISTED, _LONGEST_NAME = 30, 30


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
    options: Sequence[str] = ()
    """For each required column, the flag that gives it another name."""
    verbatim: Collection[str] = ()
    """The columns whose cells keep their line ends."""
    seen: set[str] = field(default_factory=set, compare=False)
    """All the names of the headers that were found are added here."""

    def find(self, names: Sequence[str], *, file: str, line: int | None = None) -> dict[str, int]:
        """Return the position of each wanted name, or nothing if these names are not the header."""
        if not all(any(name in names for name in column) for column in self.required):
            return {}
        if repeated := [name for column in self.required for name in column if names.count(name) > 1]:
            raise InputError(f"two columns are named {repeated[0]}. Rename one.", file=file, line=line)
        self.seen.update(filter(None, names))
        wanted = [name for column in (*self.required, self.optional, names if self.others else ()) for name in column]
        return {name: names.index(name) for name in wanted if name and name in names}

    def likeliest(self, rows: Sequence[tuple[int, list[str]]]) -> tuple[int, list[str]]:
        """Return the numbered row that comes nearest to a header: by its wanted names, or else the first of several."""

        def nearness(row: tuple[int, list[str]]) -> tuple[int, int]:
            return len(self.required) - len(self._lacking(row[1])), min(2, sum(map(bool, row[1])))

        return max(rows, key=nearness, default=(1, []))

    def missing(
        self, advice: str, *, file: str, line: int | None = None, found: Sequence[str] = ()
    ) -> MissingColumnsError:
        """Return the error for a table that has no header with the required columns, but the names `found`."""
        lacking = self._lacking(found)
        listing = ", ".join(self.required[place][0] for place in lacking)
        sentences = [f"no header names the {'column' if len(lacking) == 1 else 'columns'} {listing}."]
        if names := [name[:_LONGEST_NAME] for name in found if name]:
            sentences.append(f"The columns found are {some(names, most=_LISTED)}.")
        if self.options and len(names) > 1:
            sentences.append(f"Name yours with {' '.join(self._option(place, found) for place in lacking)}.")
            if "--date-column" in self.options:
                sentences.append("In the settings, they are bias.counts.date_column and text_column.")
        else:
            sentences.append("Rename one, or add it." if len(lacking) < len(self.required) else advice)
        return MissingColumnsError(" ".join(sentences) + self.remedy, file=file, line=line)

    def _lacking(self, names: Sequence[str]) -> list[int]:
        return [place for place, column in enumerate(self.required) if not any(name in names for name in column)]

    def _option(self, place: int, found: Sequence[str]) -> str:
        close = get_close_matches(self.required[place][0], found, 1, 0.7)
        return f"{self.options[place]} {shlex.quote(close[0]) if close else 'NAME'}"


def column_name(cell: object) -> str:
    """Return a header's cell as columns are named: normalised, and in lower case."""
    return normalise(str(cell)).lower()


def cell_text(value: Any) -> str:
    """Return a value of metadata as text. A workbook and a data frame write whole numbers with a fraction."""
    if value is None or value != value:
        return ""
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False, default=str)
    return normalise(str(int(value) if isinstance(value, float) and value.is_integer() else value))
