"""The columns that describe an index's documents, and choosing documents by them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches

import numpy as np

from genderlens.corpus.tables.columns import column_name
from genderlens.corpus.text import normalise
from genderlens.diachronic.index.store import CorpusIndex
from genderlens.errors import InputError
from genderlens.phrases import some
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
        filters.setdefault(column, []).append(value)
    return filters


class Metadata:
    """This gives each document's value in any column, as text. Messages name the corpus as `source`."""

    def __init__(self, index: CorpusIndex, source: str) -> None:
        self._index, self._source = index, source
        self._columns: dict[str, Array] = {}

    def column(self, name: str, option: str) -> Array:
        """Return each document's value, which is empty if it has none. `option` is what asked for the column."""
        name, known = column_name(name), self._index.about["columns"]
        if name in self._columns:
            return self._columns[name]
        if name in known:
            values = self._index.column(name)
        elif name == _YEAR:
            values = list(map(str, self._index.years.tolist()))
        else:
            names = sorted({*known, _YEAR})
            close = "".join(f" Did you mean {each}?" for each in get_close_matches(name, names, 1))
            problem = f"has no column {name!r} for {option}. Its columns are {some(names, most=_LISTED)}.{close}"
            raise InputError(problem, file=self._source)
        return self._columns.setdefault(name, np.array(values, object))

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
                    raise InputError(f"{problem}. Give one such as {some(map(repr, usual), 'or')}.", file=self._source)
                chosen |= {value} if value in alike else alike
            passes &= np.array([value in chosen for value in values], bool)
        if not passes.any():
            raise InputError("no document meets all the conditions of --where. Leave one out.", file=self._source)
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
            raise InputError(f"{problem}. Give --unit another column, or leave it out.", file=self._source)
        return np.where(values == "", len(names) + own, numbers)
