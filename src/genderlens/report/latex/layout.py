"""Fits a table's columns to the line of an A4 page. Widths are in units of two digits.

A table that is too wide first wraps its headings and its long texts, and then puts intervals below their values. If it
is still too wide, it is split into parts, each of which repeats the columns that name the rows.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from genderlens.report.latex.text import plain, shortened, width
from genderlens.report.table import NOTE, Table

LINE = 56.0
"""So much fits between margins of 2 cm, at 8 points."""
GAP = 0.9

_WIDEST_NUMBER = 14.0
_WIDEST_WORD = 12.0
_WIDEST_HEADING = 90.0
_WIDEST_NAMES = 24.0
_PROSE = 40.0


class _Style(NamedTuple):
    heading_lines: int
    text_width: float
    stacks: bool


_STYLES = (
    _Style(1, 26, False),
    _Style(2, 20, False),
    _Style(4, 14, False),
    _Style(4, 14, True),
    _Style(5, 8, True),
)
"""They go from the most spacious to the tightest."""


@dataclass(frozen=True)
class Column:
    """A column has each row's value as text, and its interval if it has one."""

    heading: str
    values: list[str]
    intervals: list[str]
    has_format: bool

    @cached_property
    def cells(self) -> list[str]:
        return [f"{value} {own}" if own else value for value, own in zip(self.values, self.intervals, strict=True)]

    @cached_property
    def widest(self) -> float:
        """This is the width of its widest cell on one line."""
        return max(map(self._width, set(self.cells)), default=0)

    @cached_property
    def is_numeric(self) -> bool:
        """Numbers never wrap, so a column with an absurdly long one counts as text."""
        return self.has_format and self._stacked <= _WIDEST_NUMBER

    @cached_property
    def _stacked(self) -> float:
        return max(map(self._width, {*self.values, *self.intervals}), default=0)

    @cached_property
    def _longest_word(self) -> float:
        return max(map(width, set(" ".join(self.cells).split(" "))))

    def _width(self, text: str) -> float:
        return width(text.replace("-", "−") if self.has_format else text)

    def width_in(self, style: _Style) -> float:
        """Return the width that it needs in a style."""
        heading = width(self.heading)
        if style.heading_lines > 1:
            word = min(max(map(width, self.heading.split(" "))), _WIDEST_WORD)
            heading = min(heading, max(word, min(1.25 * heading / style.heading_lines, 2 * style.text_width)))
        if self.is_numeric:
            return max(heading, self._stacked if style.stacks else self.widest)
        text = style.text_width * (1.75 if self.widest > _PROSE else 1)
        return max(heading, min(self.widest, max(text, min(self._longest_word, _WIDEST_WORD))))


class Placed(NamedTuple):
    """A column has at least this width. One that wraps takes a `share` of what is left of the line."""

    column: Column
    width: float
    stacks: bool = False
    share: float = 0

    @property
    def wraps(self) -> bool:
        return not self.column.is_numeric and self.column.widest > self.width


class Part(NamedTuple):
    """A part's columns need the width `least`, and could use `slack` more."""

    columns: list[Placed]
    least: float
    slack: float


def lay_out(table: Table) -> list[Part]:
    """Return the parts of a table, of which there is one unless it cannot fit the line."""
    columns = [_column(table, name) for name in table.shown_columns if name != NOTE]
    return [_place(part) for part in _split(columns)] if columns else []


def _column(table: Table, name: str) -> Column:
    values = [plain(table.show(name, row[name])) for row in table.rows]
    has_intervals = f"{name} low" in table.columns
    intervals = [plain(table.interval(row, name)) if has_intervals else "" for row in table.rows]
    return Column(shortened(plain(table.heading(name)), _WIDEST_HEADING), values, intervals, name in table.formats)


def _total(columns: Sequence[Column], style: _Style = _STYLES[-1]) -> float:
    return sum(column.width_in(style) + GAP for column in columns) - GAP


def _split(columns: list[Column]) -> list[list[Column]]:
    if _total(columns) <= LINE:
        return [columns]
    names = columns[:1]
    for column in columns[1:]:
        are_distinct = len(set(zip(*(each.cells for each in names), strict=True))) == len(column.cells)
        if are_distinct or column.has_format or _total([*names, column]) > _WIDEST_NAMES:
            break
        names.append(column)
    rest = columns[len(names) :]
    parts = _fill(names, rest, LINE)
    # The shortest line that needs no more parts makes them about equally wide.
    even = (_fill(names, rest, line) for line in range(int(LINE) // 2, int(LINE)))
    return next((each for each in even if len(each) == len(parts)), parts)


def _fill(names: list[Column], rest: list[Column], line: float) -> list[list[Column]]:
    parts = [[*names, rest[0]]]
    for column in rest[1:]:
        if _total([*parts[-1], column]) > line:
            parts.append([*names])
        parts[-1].append(column)
    return parts


def _place(columns: list[Column]) -> Part:
    style = next((each for each in _STYLES if _total(columns, each) <= LINE), _STYLES[-1])
    placed = []
    for column in columns:
        wraps = not column.is_numeric and column.widest > column.width_in(style)
        own = column.width_in(_STYLES[-1] if wraps else style)
        placed.append(Placed(column, own, stacks=column.is_numeric and column.widest > own))
    wishes = [min(each.column.widest, 3 * LINE) - each.width if each.wraps else 0 for each in placed]
    if slack := sum(wishes):
        placed = [each._replace(share=wish / slack) for each, wish in zip(placed, wishes, strict=True)]
    return Part(placed, sum(each.width + GAP for each in placed) - GAP, slack)
