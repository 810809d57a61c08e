"""A second table, whose rows give documents further columns."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from genderlens.corpus.files import single_member
from genderlens.corpus.tables.columns import Columns, Row, cell_text, column_name
from genderlens.corpus.tables.records import read_records
from genderlens.errors import InputError

Key = tuple[str, ...]
"""A key has a value for each column of the join, in small letters."""
_EMPTY_FRACTION = re.compile(r"(?<=[0-9])\.0+$")


class JoinedTable(NamedTuple):
    """A document's values in the columns `on` are the key of its `rows`."""

    file: Path
    on: list[str]
    columns: list[str]
    rows: dict[Key, list[Row]]

    def values(self, column: str) -> dict[Key, str]:
        """Return each key's value in a column. Rows that share a key must agree on it."""
        values = {}
        for key, (first, *others) in self.rows.items():
            values[key] = value = cell_text(first.cells.get(column))
            for other in others:
                if (second := cell_text(other.cells.get(column))) != value:
                    problem = f"{', '.join(key)!r} has the {column} {second!r} here, and {value!r} in {first.unit}"
                    remedy = "Keep one row for each key, or join on a further column with another --on."
                    raise InputError(f"{problem} {first.number}. {remedy}", file=other.place)
        return values


def as_key(values: Iterable[str]) -> Key:
    """Return the key of some cells. pandas writes 12 as 12.0 in a column that has a gap."""
    return tuple(_EMPTY_FRACTION.sub("", value.casefold()) for value in values)


def read_joined(file: Path, keys: Sequence[str], own_columns: Collection[str]) -> JoinedTable:
    """Read a table that is joined on `keys`, or without any on each of the documents' `own_columns` that it has.

    A key is `COLUMN`, or `COLUMN=ITS_COLUMN` where the table has another name for it.
    """
    sides = {column_name(ours): column_name(theirs or ours) for ours, _, theirs in (key.partition("=") for key in keys)}
    remedy = " Name the key with --on COLUMN, or with --on COLUMN=ITS_COLUMN if the table has another name for it."
    columns = Columns([[name] for name in sides.values()] or [sorted(own_columns)], others=True, remedy=remedy)
    with single_member(file) as member:
        found = list(read_records(member, columns, Counter()))
    sides = sides or {name: name for name in sorted(columns.seen.intersection(own_columns))}
    rows: dict[Key, list[Row]] = {}
    for row in found:
        if all(key := as_key(cell_text(row.cells.get(name)) for name in sides.values())):
            rows.setdefault(key, []).append(row)
    if not rows:
        raise InputError("has no row with a key. Give it a row for each speaker, country or the like.", file=file)
    if not (further := sorted(columns.seen - {*sides.values()})):
        raise InputError("has no column besides its key. Add those that describe the documents.", file=file)
    return JoinedTable(file, list(sides), further, rows)
