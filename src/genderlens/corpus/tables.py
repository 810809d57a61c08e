"""Tables with named columns, separated by tabs, commas or semicolons."""

import csv
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from genderlens.corpus.files import read_lines
from genderlens.corpus.text import normalise
from genderlens.errors import InputError

_HEADER_SEARCH_LINES = 20
_LONGEST_CELL = 1 << 30


def read_table(path: Path, columns: Sequence[str], *, quoted: bool = True) -> Iterator[tuple[int, list[str]]]:
    """Yield each row's line number and its cells in `columns`, which are lower-case names.

    Lines above the header and empty rows are skipped. Without `quoted`, a quotation mark is plain text.
    """
    csv.field_size_limit(_LONGEST_CELL)
    lines = read_lines(path)
    header_line, delimiter, names = _find_header(lines, columns, path)
    positions = [names.index(column) for column in columns]
    quoting = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    reader = csv.reader(lines, delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=True)  # type: ignore[arg-type]
    line = header_line + 1
    try:
        for row in reader:
            cells = [normalise(cell) for cell in row]
            if any(cells):
                if len(cells) <= max(positions) or any(cells[len(names) :]):
                    raise InputError(
                        f"the row has {len(cells)} cells and the header has {len(names)}. Separate cells with "
                        f"{delimiter!r}, and put a cell that holds one in double quotes.",
                        file=path,
                        line=line,
                    )
                yield line, [cells[position] for position in positions]
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"the row's quotes do not pair up ({error}). Close the quote, and double any quote inside a cell.",
            file=path,
            line=line,
        ) from error


def _find_header(lines: Iterator[str], columns: Sequence[str], path: Path) -> tuple[int, str, list[str]]:
    for number, line in enumerate(islice(lines, _HEADER_SEARCH_LINES), 1):
        for delimiter in sorted("\t,;", key=line.count, reverse=True):
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            names = [normalise(cell).lower() for cell in cells]
            if all(column in names for column in columns):
                if repeated := [column for column in columns if names.count(column) > 1]:
                    raise InputError(f"two columns are named {repeated[0]}. Rename one.", file=path, line=number)
                return number, delimiter, names
    raise InputError(
        f"no header names the columns {', '.join(columns)}. Add one, separated by tabs, commas or semicolons.",
        file=path,
        line=1,
    )
