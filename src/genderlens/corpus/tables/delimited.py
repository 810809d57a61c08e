"""Tables in text, separated by tabs, commas or semicolons."""

import csv
import re
import warnings
from collections.abc import Iterator
from itertools import chain, islice, pairwise
from typing import Any, NamedTuple

from genderlens.corpus.limits import LONGEST_CELL
from genderlens.corpus.tables.columns import HEADER_SEARCH_LINES, Columns, column_name
from genderlens.corpus.text import normalise
from genderlens.errors import InputError, InputWarning
from genderlens.phrases import plural

_DELIMITERS = "\t,;"
_LONGEST_KEY = 80


class _Header(NamedTuple):
    line: int
    delimiter: str
    width: int
    positions: dict[str, int]
    key: int
    """The position of the first required column, such as that of the dates."""
    is_quoted: bool


def parse_table(
    lines: Iterator[str], columns: Columns, *, file: str, quoted: bool = True
) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each row's line number and its cells by name. Without `quoted`, a quotation mark is plain text."""
    header = _find_header(lines, columns, file)
    positions = header.positions
    needed = max(positions[next(name for name in column if name in positions)] for column in columns.required)
    verbatim = {place for name, place in positions.items() if name in columns.verbatim}
    for line, row in _Rows(lines, header, file, quoted=quoted):
        cells = [cell.strip() if place in verbatim else normalise(cell) for place, cell in enumerate(row)]
        if any(cells):
            if len(cells) <= needed or any(cells[header.width :]):
                problem = f"the row has {len(cells)} cells and the header has {header.width}"
                remedy = f"Separate cells with {header.delimiter!r}, and put a cell that holds one in double quotes."
                raise InputError(f"{problem}. {remedy}", file=file, line=line)
            yield line, {name: cells[place] for name, place in positions.items() if place < len(cells)}


class _Rows:
    """This splits the lines below a header into rows, and keeps a stray quote from swallowing any.

    Files with tabs are as often written without quoting as with it, so there a row that is whole is taken as it is.
    """

    def __init__(self, lines: Iterator[str], header: _Header, file: str, *, quoted: bool) -> None:
        self._lines, self._header, self._file, self._quoted = lines, header, file, quoted
        self._line = header.line + 1
        self._taken: list[str] = []
        """The lines of the row that is being read."""
        self._row_names: bool | None = None
        """Whether each row starts with its name, for which R writes no cell in the header."""
        self._has_warned = False

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        quoting = csv.QUOTE_MINIMAL if self._quoted else csv.QUOTE_NONE
        try:
            for row in _reader(self._feed(), self._header.delimiter, quoting):
                if self._row_names is None and any(row):
                    is_named = row[0] in ("0", "1") or (self._header.is_quoted and self._taken[0].startswith('"'))
                    self._row_names = is_named and len(row) == self._header.width + 1 and bool(row[-1])
                if len(self._taken) > 1:
                    self._check_swallowed(row)
                yield self._line, row[1:] if self._row_names else row
                self._line += len(self._taken)
                self._taken.clear()
        except csv.Error as error:
            message = f"the row's quotes do not pair up ({error}). Close the quote, and double any quote inside a cell."
            raise InputError(message, file=self._file, line=self._line) from error

    def _feed(self) -> Iterator[str]:
        may_be_unquoted = self._quoted and self._header.delimiter == "\t"
        for line, following in pairwise(chain(self._lines, [""])):
            self._taken.append(line)
            is_start = len(self._taken) == 1
            yield self._requoted(line, following) if may_be_unquoted and is_start and '"' in line else line

    def _requoted(self, line: str, following: str) -> str:
        """Return the line so that its quotes are read as text, if it is a whole row that cannot be read otherwise."""
        cells = line.removesuffix("\n").split("\t")
        has_name = self._row_names or (self._row_names is None and self._header.is_quoted and line.startswith('"1"'))
        if len(cells) != self._header.width + has_name:
            return line
        reader = _reader(iter([line, '"']), "\t")  # the second line closes a quote that the first leaves open
        try:
            next(reader)
        except csv.Error:
            pass
        else:
            is_dated = _shape(cells[self._header.key + has_name])
            is_followed = self._is_row(following, cells) and (is_dated or '"' not in following)
            if reader.line_num == 1 or (following and not is_followed):
                return line
            if not self._has_warned:
                self._has_warned = True
                message = "a quote opens here and is not closed. The row is whole, so such quotes were read as text."
                warnings.warn(f"{self._file}, line {self._line}: {message}", InputWarning, stacklevel=1)
        plain = (cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell for cell in cells)
        return "\t".join('"{}"'.format(cell.replace('"', '""')) for cell in plain) + "\n"

    def _is_row(self, line: str, like: list[str]) -> bool:
        """Tell whether a line has enough cells, and the same pattern of numbers as the row `like` in its key."""
        cells, key = line.split(self._header.delimiter), self._header.key + bool(self._row_names)
        return len(cells) >= len(like) > key and _shape(cells[key]) == _shape(like[key])

    def _check_swallowed(self, row: list[str]) -> None:
        key = self._header.key + bool(self._row_names)
        if key < len(row) and _shape(row[key]) and all(self._is_row(line, row) for line in self._taken):
            lost = plural(len(self._taken) - 1, "line")
            problem = f"a quote opens here and takes {lost} into one cell, though each looks like a row"
            remedy = "If they are rows, close the quote, and double any quote inside a cell."
            warnings.warn(f"{self._file}, line {self._line}: {problem}. {remedy}", InputWarning, stacklevel=1)


def _shape(cell: str) -> list[int]:
    """Return how many pairs of digits each number in a short cell has, which dates in one format have in common."""
    numbers = re.findall("[0-9]+", cell) if len(cell) <= _LONGEST_KEY else []
    return [(len(number) + 1) // 2 for number in numbers]


def _reader(lines: Iterator[str], delimiter: str, quoting: int = csv.QUOTE_MINIMAL) -> Any:
    return csv.reader(lines, delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=True)  # type: ignore[arg-type]


def _find_header(lines: Iterator[str], columns: Columns, file: str) -> _Header:
    tried: list[tuple[int, list[str]]] = []
    for number, line in enumerate(islice(lines, HEADER_SEARCH_LINES), 1):
        for delimiter in sorted(_DELIMITERS, key=line.count, reverse=True):
            names = [column_name(cell) for cell in split_line(line, delimiter)]
            if positions := columns.find(names, file=file, line=number):
                key = positions[next(name for name in columns.required[0] if name in positions)]
                return _Header(number, delimiter, len(names), positions, key, line.startswith('"'))
            tried.append((number, names))
    number, names = columns.likeliest(tried)
    raise columns.missing("Add one, separated by tabs, commas or semicolons.", file=file, line=number, found=names)


def split_line(line: str, delimiter: str | None = None) -> list[str]:
    """Return one line's cells. Without a `delimiter`, the one that the line has most of is taken."""
    csv.field_size_limit(LONGEST_CELL)
    return next(csv.reader([line], delimiter=delimiter or max(_DELIMITERS, key=line.count), skipinitialspace=True))
