"""Tables with named columns, separated by tabs, commas or semicolons."""

import csv
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from genderlens.corpus.files import read_lines
from genderlens.corpus.text import normalise
from genderlens.errors import InputError

HEADER_SEARCH_LINES = 20
_LONGEST_CELL = 1 << 30


class MissingColumnsError(InputError):
    """The file has no header with the columns that were asked for."""


@dataclass(frozen=True)
class Columns:
    """The columns to read, by lower-case name."""

    required: Sequence[Sequence[str]]
    """Each under any of its names. Messages use the first."""
    optional: Sequence[str] = ()
    remedy: str = ""

    def find(self, names: Sequence[str], *, file: str, line: int | None = None) -> dict[str, int]:
        """The position of each wanted name, or nothing if these names are not the header."""
        if not all(any(name in names for name in column) for column in self.required):
            return {}
        if repeated := [name for column in self.required for name in column if names.count(name) > 1]:
            raise InputError(f"two columns are named {repeated[0]}. Rename one.", file=file, line=line)
        wanted = [name for column in (*self.required, self.optional) for name in column]
        return {name: names.index(name) for name in wanted if name in names}

    def missing(self, advice: str, *, file: str, line: int | None = None) -> MissingColumnsError:
        listing = ", ".join(column[0] for column in self.required)
        return MissingColumnsError(
            f"no header names the columns {listing}. {advice}{self.remedy}", file=file, line=line
        )


def column_name(cell: object) -> str:
    return normalise(str(cell)).lower()


def read_table(path: Path, columns: Sequence[str], *, quoted: bool = True) -> Iterator[tuple[int, list[str]]]:
    """Yield each row's line number and its cells in `columns`, which are lower-case names.

    Lines above the header and empty rows are skipped. Without `quoted`, a quotation mark is plain text.
    """
    wanted = Columns([[column] for column in columns])
    for line, cells in parse_table(read_lines(path), wanted, file=str(path), quoted=quoted):
        yield line, [cells[column] for column in columns]


def parse_table(
    lines: Iterator[str], columns: Columns, *, file: str, quoted: bool = True
) -> Iterator[tuple[int, dict[str, str]]]:
    """As `read_table`, with the cells by name."""
    csv.field_size_limit(_LONGEST_CELL)
    header_line, delimiter, width, positions = _find_header(lines, columns, file)
    needed = max(positions[next(name for name in column if name in positions)] for column in columns.required)
    quoting = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader(lines, delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=True)  # type: ignore[arg-type]
    line = header_line + 1
    try:
        for row in reader:
            cells = [normalise(cell) for cell in row]
            if any(cells):
                if len(cells) <= needed or any(cells[width:]):
                    raise InputError(
                        f"the row has {len(cells)} cells and the header has {width}. Separate cells with "
                        f"{delimiter!r}, and put a cell that holds one in double quotes.",
                        file=file,
                        line=line,
                    )
                yield line, {name: cells[place] for name, place in positions.items() if place < len(cells)}
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"the row's quotes do not pair up ({error}). Close the quote, and double any quote inside a cell.",
            file=file,
            line=line,
        ) from error


def _find_header(lines: Iterator[str], columns: Columns, file: str) -> tuple[int, str, int, dict[str, int]]:
    for number, line in enumerate(islice(lines, HEADER_SEARCH_LINES), 1):
        for delimiter in sorted("\t,;", key=line.count, reverse=True):
            names = [column_name(cell) for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))]
            if positions := columns.find(names, file=file, line=number):
                return number, delimiter, len(names), positions
    raise columns.missing("Add one, separated by tabs, commas or semicolons.", file=file, line=1)
