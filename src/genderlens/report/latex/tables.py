"""A table as LaTeX, for `\\input`. It needs booktabs, and longtable to run over several pages."""

import math
import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from genderlens.report.latex.characters import declarations
from genderlens.report.latex.layout import GAP, LINE, Part, Placed, lay_out
from genderlens.report.latex.text import breakable, escape, plain, width, wrap
from genderlens.report.table import NOTE, Table

PAGE_SIZE = r"\usepackage[a4paper,margin=2cm]{geometry}"
PREAMBLE = (r"\documentclass{article}", PAGE_SIZE, r"\usepackage{booktabs,longtable}")
"""Every table fits the page under this preamble."""

MACROS = (
    # Some languages of babel make commands of the signs -, <, = and >.
    r"\catcode45 12 \catcode60 12 \catcode61 12 \catcode62 12 \frenchspacing",
    r"\def\GLunit{\dimexpr2\fontcharwd\font48\relax}",
    r"\def\GLsize#1#2{\small\ifdim#2\GLunit>\linewidth\footnotesize\fi\ifdim#1\GLunit>\linewidth\scriptsize\fi"
    rf"\tabcolsep={GAP / 2}\GLunit}}",
    # What is left of the line goes to the columns that wrap. A line that is too short borrows from the margins.
    r"\def\GLfit#1#2{\dimen0=\dimexpr\linewidth-#1\GLunit\relax\dimen2=0pt ",
    r"  \ifdim\dimen0<0pt \dimen2=-0.5\dimen0 \dimen0=0pt \fi\ifdim\dimen0>#2\GLunit\dimen0=#2\GLunit\fi",
    r"  \ifdim\dimen2>2cm \dimen2=2cm \fi\edef\GLslack{\dimexpr\the\dimen0\relax}\edef\GLover{\the\dimen2}}",
    r"\def\GLwidth#1#2{\dimexpr#1\GLunit+#2\GLslack\relax}",
    r"\def\GLstack#1#2#3{\begin{tabular}[#1]{@{}#2@{}}#3\end{tabular}}",
)
_TABULAR = (r"\noindent\kern-\GLover\begin{tabular}", r"\end{tabular}\kern-\GLover\par")
_LONGTABLE = (r"\LTleft=-\GLover plus1fill\LTright=\LTleft\begin{longtable}", r"\end{longtable}")
_EITHER = (
    "% A longtable, unless it stands in a float, a box or a column, or that package is not loaded.",
    rf"\def\GLbegin{{{_TABULAR[0]}}}\def\GLhead{{}}\def\GLend{{{_TABULAR[1]}}}%",
    r"\ifdefined\longtable\ifinner\else\ifdim\columnwidth<\textwidth\else",
    rf"  \def\GLbegin{{{_LONGTABLE[0]}}}\def\GLhead{{\endhead}}\def\GLend{{{_LONGTABLE[1]}}}\fi\fi\fi",
)
_MINUS = re.compile(r"(?<![\w.])-(?=\d)|(?<=\de)-")
_MOST_ROWS_IN_A_TABULAR = 40
_MOST_LINES_ON_A_PAGE = 44
_MOST_LINES_IN_A_ROW = 24
_WIDEST_PLAIN = 32.0
"""So much fits the line of any usual page in the text's own size."""
_PLAIN_GAP = 1.2
_NARROWEST_NOTE = 24.0


class Typeset(NamedTuple):
    """These lines of LaTeX set a table. They rest on the declarations of their characters, and perhaps on `MACROS`."""

    lines: list[str]
    uses_macros: bool = False
    is_tall: bool = False
    """Whether it may be taller than a page, and so cannot float."""


def format_latex(table: Table) -> str:
    """Return the file of a table, which the author can place and caption."""
    lines, uses_macros, is_tall = typeset(table)
    if not lines:
        return f"% {escape(table.title)}: no rows.\n"
    head = [f"% {escape(table.title)}", f"% Needs \\usepackage{{{'booktabs,longtable' if is_tall else 'booktabs'}}}."]
    if uses_macros:
        head.append(f"% Laid out for {PAGE_SIZE}. On a narrower line it is smaller, and may reach into the margins.")
    if definitions := [*(MACROS if uses_macros else ()), *declarations("".join(lines))]:
        lines = [*(f"{line}%" for line in (r"\begingroup", *definitions)), *lines, r"\endgroup"]
    return "\n".join([*head, *lines, ""])


def typeset(table: Table) -> Typeset:
    """Return a plain `tabular` for a small table, and otherwise one that is fitted to the line."""
    if not (parts := lay_out(table)):
        return Typeset([])
    notes = [plain(str(row.get(NOTE) or "")) for row in table.rows]
    legend = (
        [rf"\par\smallskip\noindent\parbox{{\linewidth}}{{\footnotesize\raggedright {breakable(table.legend)}}}\par"]
        if table.legend
        else []
    )
    if _is_small(parts, notes):
        return Typeset([*_plain_tabular(parts[0], notes), *legend])
    least, most = max(part.least for part in parts), max(part.least + part.slack for part in parts)
    lines, height = [rf"\par\GLsize{{{_up(least)}}}{{{_up(most)}}}%"], width(plain(table.legend)) / _WIDEST_PLAIN
    for number, part in enumerate(parts):
        if number:
            lines.append(r"\medskip\noindent\emph{Further columns}\par\nopagebreak\smallskip")
        own, own_height = _fitted(part, [""] * len(notes) if number else notes)
        lines, height = lines + own, height + own_height + 2 * bool(number)
    is_tall = height > _MOST_LINES_ON_A_PAGE or len(notes) > _MOST_ROWS_IN_A_TABULAR
    return Typeset([*lines, *legend], uses_macros=True, is_tall=is_tall)


def _is_small(parts: list[Part], notes: list[str]) -> bool:
    columns = [each.column for each in parts[0].columns]
    whole = sum(max(each.widest, width(each.heading)) + _PLAIN_GAP for each in columns)
    widest = max([whole, *(width(note) + 2 * _PLAIN_GAP for note in notes)])
    lines = len(notes) + sum(map(bool, notes))
    return len(parts) == 1 and widest <= _WIDEST_PLAIN and lines <= _MOST_ROWS_IN_A_TABULAR


def _plain_tabular(part: Part, notes: list[str]) -> Iterator[str]:
    columns = [each.column for each in part.columns]
    yield rf"\begin{{tabular}}{{{''.join('r' if each.has_format else 'l' for each in columns)}}}"
    yield from (r"\toprule", " & ".join(escape(each.heading) for each in columns) + r" \\", r"\midrule")
    for row, note in enumerate(notes):
        yield " & ".join((_number if each.has_format else escape)(each.cells[row]) for each in columns) + r" \\"
        if note:
            yield rf"\multicolumn{{{len(columns)}}}{{l}}{{\quad\emph{{{escape(note)}}}}} \\"
    yield from (r"\bottomrule", r"\end{tabular}")


def _fitted(part: Part, notes: list[str]) -> tuple[list[str], float]:
    """Return the LaTeX of one part, and the most lines that it takes on the page."""
    headings = [wrap(each.column.heading, each.width + 0.001) for each in part.columns]
    heading = " & ".join(_stack("b", each, own) for each, own in zip(part.columns, headings, strict=True))
    rows, height = _rows(part, notes)
    height += max(map(len, headings)) + 1
    choice: tuple[str, ...] = ()
    if len(notes) > _MOST_ROWS_IN_A_TABULAR:
        (begin, end), head = _LONGTABLE, r"\endhead"
    elif height > _MOST_LINES_ON_A_PAGE:
        choice, (begin, end), head = _EITHER, (r"\GLbegin", r"\GLend"), r"\GLhead"
    else:
        (begin, end), head = _TABULAR, ""
    shape = "".join(_shape(each) for each in part.columns)
    opening = [rf"\GLfit{{{_up(part.least)}}}{{{_up(part.slack)}}}%", *choice, f"{begin}{{@{{}}{shape}@{{}}}}"]
    return [*opening, r"\toprule", rf"{heading} \\", rf"\midrule{head}", *rows, r"\bottomrule", end], height


def _shape(placed: Placed) -> str:
    if placed.wraps:
        return rf"p{{\GLwidth{{{_up(placed.width)}}}{{{math.floor(1000 * placed.share) / 1000}}}}}"
    return "r" if placed.column.is_numeric else "l"


def _rows(part: Part, notes: list[str]) -> tuple[list[str], float]:
    lines, height = [], 0.0
    end = r" \tabularnewline" if part.columns[-1].wraps else r" \\"
    is_spaced = any(each.wraps or each.stacks for each in part.columns)
    note_width = min(max(part.least, _NARROWEST_NOTE), LINE) - 1
    note_shape = rf"@{{\kern\GLunit}}p{{\GLwidth{{{note_width:.2f}}}{{{int(part.least >= _NARROWEST_NOTE)}}}}}@{{}}"
    for row, note in enumerate(notes):
        cells, heights = zip(*(_cell(each, row) for each in part.columns), strict=True)
        if is_spaced and row:
            lines.append(r"\addlinespace[2pt]")
        lines += [" & ".join(each) + end for each in zip_longest(*cells, fillvalue="")]
        height += max(heights) + 0.2 * is_spaced
        if note:
            texts, own_height = _paragraphs(note, note_width / 1.1)  # italic capitals are wider
            span = rf"\multicolumn{{{len(part.columns)}}}{{{note_shape}}}"
            lines += [rf"{span}{{\itshape{text}}} \tabularnewline" for text in texts]
            height += own_height
    return lines, height


def _cell(placed: Placed, row: int) -> tuple[list[str], int]:
    """Return a cell's LaTeX, in several rows if it is very long, and its lines on the page."""
    column = placed.column
    if placed.stacks and column.intervals[row]:
        return [_stack("t", placed, [column.values[row], column.intervals[row]])], 2
    if column.is_numeric:
        return [_number(column.cells[row])], 1
    if width(text := column.cells[row]) <= placed.width:
        return [escape(text)], 1
    return _paragraphs(text, placed.width)


def _paragraphs(text: str, line: float) -> tuple[list[str], int]:
    """A page cannot break within a row, so a text of very many lines is cut into several."""
    lines = wrap(text, line)
    texts = (
        "".join(lines[start : start + _MOST_LINES_IN_A_ROW]) for start in range(0, len(lines), _MOST_LINES_IN_A_ROW)
    )
    return [rf"\raggedright {breakable(each.strip(), line)}" for each in texts], len(lines)


def _stack(baseline: str, placed: Placed, lines: list[str]) -> str:
    texts = [(_number if baseline == "t" else escape)(line.strip()) for line in lines]
    side, joined = "r" if placed.column.is_numeric else "l", r"\\".join(texts)
    return rf"\GLstack{{{baseline}}}{{{side}}}{{{joined}}}" if len(texts) > 1 else joined


def _number(text: str) -> str:
    return _MINUS.sub("$-$", escape(text)) if "-" in text else escape(text)


def _up(value: float) -> float:
    return math.ceil(100 * value) / 100
