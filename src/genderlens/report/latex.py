"""A table as LaTeX, for `\\input`. Corpus text is escaped, so it can give no command."""

import re

from genderlens.report.table import NOTE, Table

_ESCAPES = str.maketrans(
    {
        **{character: f"\\{character}" for character in "#$%&_{}"},
        # After a row's end, these would be read as its option. The others form ligatures or shorthands.
        **{character: f"{{{character}}}" for character in "[]*`"},
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
    }
)
_CONTROL = re.compile(r"[\s\x00-\x1f\x7f-\x9f]+")
_DOUBLED = re.compile(r"([-',])(?=\1)")
_MINUS = re.compile(r"(?<![\w.])-(?=\d)|(?<=\de)-")
_MOST_ROWS_ON_A_PAGE = 40
_WIDEST_CELL = 30
"""In characters. A column with a longer cell wraps."""


def escape(text: str) -> str:
    return _DOUBLED.sub(r"\1{}", _CONTROL.sub(" ", text).translate(_ESCAPES))


def format_latex(table: Table) -> str:
    """A long table is a `longtable`, and any other a `tabular`, which the author can place and caption."""
    if not (columns := [column for column in table.shown_columns if column != NOTE]):
        return f"% {escape(table.title)}: no rows.\n"
    texts = [[table.cell(row, column) for column in columns] for row in table.rows]
    wide = [
        column not in table.formats and max(len(row[place]) for row in texts) > _WIDEST_CELL
        for place, column in enumerate(columns)
    ]
    wrapped = f"p{{{0.55 / max(1, sum(wide)):.2f}\\linewidth}}"
    shape = "".join(
        "r" if column in table.formats else wrapped if wraps else "l"
        for column, wraps in zip(columns, wide, strict=True)
    )
    is_long = len(table.rows) > _MOST_ROWS_ON_A_PAGE
    environment = "longtable" if is_long else "tabular"
    lines = [
        f"% {escape(table.title)}",
        f"% Needs \\usepackage{{booktabs{',longtable' * is_long}}}.",
        f"\\begin{{{environment}}}{{{shape}}}",
        r"\toprule",
        " & ".join(escape(table.heading(column)) for column in columns) + r" \\",
        r"\midrule" + r"\endhead" * is_long,
    ]
    for row, cells in zip(table.rows, texts, strict=True):
        escaped = (
            _MINUS.sub("$-$", escape(cell)) if column in table.formats else escape(cell)
            for column, cell in zip(columns, cells, strict=True)
        )
        lines.append(" & ".join(escaped) + r" \\")
        if note := row.get(NOTE):
            lines.append(f"\\multicolumn{{{len(columns)}}}{{l}}{{\\quad\\emph{{{escape(note)}}}}} \\\\")
    return "\n".join([*lines, r"\bottomrule", f"\\end{{{environment}}}", ""])
