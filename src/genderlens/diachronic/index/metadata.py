"""The columns that describe an index's documents, and choosing documents by them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path

import numpy as np

from genderlens.corpus.tables.columns import column_name
from genderlens.corpus.text import normalise
from genderlens.diachronic.index.joined import JoinedTable, Key, as_key, read_joined
from genderlens.diachronic.index.store import CorpusIndex
from genderlens.errors import InputError
from genderlens.phrases import in_words, some
from genderlens.storage import Array

Filters = Mapping[str, Sequence[str]]
"""A document passes if, in each of these columns, it has one of the values."""

_YEAR = "year"
_LISTED = 20


def parse_filters(assignments: Iterable[str]) -> dict[str, list[str]]:
    """Read options such as `--where party=Whig`. Those for one column are alternatives."""
    filters: dict[str, list[str]] = {}
    for assignment in assignments:
        column, equals, value = assignment.partition("=")
        if not equals or not column.strip():
            raise InputError(f"--where {assignment!r} is not COLUMN=VALUE. Write it as in --where party=Whig.")
        filters.setdefault(column_name(column), []).append(value)
    return filters


class Metadata:
    """This gives each document's value in any column, as text. Messages name the corpus as `source`."""

    def __init__(self, index: CorpusIndex, source: str, table: Path | None = None, keys: Sequence[str] = ()) -> None:
        """A `table`, joined on its `keys`, adds its columns to the documents' own."""
        self._index, self.source, self._own = index, source, {*index.about["columns"], _YEAR}
        self._columns: dict[str, Array] = {}
        self._table: JoinedTable | None = None
        self._keys: list[Key] = []
        self.unmatched = Counter[str]()
        """This counts the documents whose key the table lacks, by that key."""
        if table:
            self._join(read_joined(table, keys, self._own))

    @property
    def names(self) -> list[str]:
        """Return the names of all the columns."""
        return sorted(self._own.union(self._table.columns if self._table else ()))

    def column(self, name: str, option: str) -> Array:
        """Return each document's value, which is empty if it has none. `option` is what asked for the column."""
        if (name := column_name(name)) in self._columns:
            return self._columns[name]
        if not len(self._index.years):
            raise InputError("has no document with words. Give it a row for each text.", file=self.source)
        if name not in self.names:
            close = "".join(f" Did you mean {each}?" for each in get_close_matches(name, self.names, 1))
            problem = f"has no column {name!r} for {option}. Its columns are {some(self.names, most=_LISTED)}.{close}"
            raise InputError(problem, file=self.source)
        if self._table and name in self._table.columns:
            if name in self._own:
                problem = f"has the column {name}, and so has {self.source}"
                raise InputError(f"{problem}. Rename it here, so that {option} can choose.", file=self._table.file)
            joined = self._table.values(name)
            values = [joined.get(key, "") for key in self._keys]
        elif name in self._index.about["columns"]:
            values = self._index.column(name)
        else:
            values = list(map(str, self._index.years.tolist()))
        return self._columns.setdefault(name, np.array(values, object))

    def _join(self, table: JoinedTable) -> None:
        written = list(zip(*(self.column(name, "--on") for name in table.on), strict=True))
        self._table, self._keys = table, list(map(as_key, written))
        lacking = (values for values, key in zip(written, self._keys, strict=True) if key not in table.rows)
        self.unmatched.update(map(", ".join, lacking))
        if self.unmatched.total() == len(written):
            ours, theirs = (some(map(repr, keys), most=3) for keys in (self.unmatched, map(", ".join, table.rows)))
            problem = f"no row has a document's {in_words(table.on)}. The documents have {ours}, and the table {theirs}"
            raise InputError(f"{problem}. Name the right columns with --on COLUMN=ITS_COLUMN.", file=table.file)

    def passing(self, filters: Filters) -> Array:
        """Return whether each document passes. Letter case is ignored, and a value that no document has is refused."""
        passes = np.ones(len(self._index.years), bool)
        for name, wanted in filters.items():
            values = self.column(name, "--where")
            counts, chosen = Counter(values), set[str]()
            for value in map(normalise, wanted):
                if not (alike := {each for each in counts if each.casefold() == value.casefold()}):
                    usual = get_close_matches(value, counts) or [each for each, _ in counts.most_common()]
                    problem = f"no document has the {column_name(name)} {value!r}"
                    raise InputError(f"{problem}. Give one such as {some(map(repr, usual), 'or')}.", file=self.source)
                chosen |= alike
            passes &= np.array([value in chosen for value in values], bool)
        if filters and not passes.any():
            raise InputError("no document meets all the conditions of --where. Leave one out.", file=self.source)
        return passes

    def units(self, name: str | None) -> Array:
        """Return a number for each document's unit. A document without a value is a unit of its own."""
        own = np.arange(len(self._index.years))
        if not name:
            return own
        values = self.column(name, "--unit")
        names, numbers = np.unique(values, return_inverse=True)
        if len(names) < 2:
            problem = f"every document has the same {name}, {names[0]!r}, so there is nothing to resample"
            raise InputError(f"{problem}. Give --unit another column, or leave it out.", file=self.source)
        return np.where(values == "", len(names) + own, numbers)
