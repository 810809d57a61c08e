"""Tables in text, separated by tabs, commas or semicolons."""

import csv
from collections.abc import Iterator
from itertools import islice

from genderlens.corpus.limits import LONGEST_CELL
from genderlens.corpus.tables.columns import HEADER_SEARCH_LINES, Columns, column_name
from genderlens.corpus.text import normalise
from genderlens.errors import InputError

_DELIMITERS = "\t,;"


def parse_table(
    lines: Iterator[str], columns: Columns, *, file: str, quoted: bool = True
) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each row's line number and its cells by name. Without `quoted`, a quotation mark is plain text."""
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
                    problem = f"the row has {len(cells)} cells and the header has {width}"
                    remedy = f"Separate cells with {delimiter!r}, and put a cell that holds one in double quotes."
                    raise InputError(f"{problem}. {remedy}", file=file, line=line)
                yield line, {name: cells[place] for name, place in positions.items() if place < len(cells)}
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        message = f"the row's quotes do not pair up ({error}). Close the quote, and double any quote inside a cell."
        raise InputError(message, file=file, line=line) from error


def _find_header(lines: Iterator[str], columns: Columns, file: str) -> tuple[int, str, int, dict[str, int]]:
    for number, line in enumerate(islice(lines, HEADER_SEARCH_LINES), 1):
        for delimiter in sorted(_DELIMITERS, key=line.count, reverse=True):
            names = [column_name(cell) for cell in split_line(line, delimiter)]
            if positions := columns.find(names, file=file, line=number):
                return number, delimiter, len(names), positions
    raise columns.missing("Add one, separated by tabs, commas or semicolons.", file=file, line=1)


def split_line(line: str, delimiter: str | None = None) -> list[str]:
    """Return one line's cells. Without a `delimiter`, the one that the line has most of is taken."""
    csv.field_size_limit(LONGEST_CELL)
    return next(csv.reader([line], delimiter=delimiter or max(_DELIMITERS, key=line.count), skipinitialspace=True))
