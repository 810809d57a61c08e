"""One LaTeX document with a report's answers, methods, main tables and figures, and the .bib that it cites."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from genderlens.report.latex.bibliography import Bibliography
from genderlens.report.latex.characters import declarations
from genderlens.report.latex.tables import MACROS, PREAMBLE, typeset
from genderlens.report.latex.text import breakable, plain, shortened
from genderlens.report.section import Answer
from genderlens.report.table import Table
from genderlens.storage import atomic

if TYPE_CHECKING:
    from genderlens.report.page import Report

DOCUMENT, REFERENCES = "genderlens-report.tex", "genderlens-references.bib"

_STEM = DOCUMENT.removesuffix(".tex")
_OPENING = (
    "% genderlens writes this file anew with each report, so edit a copy. Compile it in its folder:",
    f"%   pdflatex {_STEM}; bibtex {_STEM}; pdflatex {_STEM}; pdflatex {_STEM}",
    *PREAMBLE,
    r"\usepackage{graphicx,iftex,url}",
    r"\usepackage[numbers,sort]{natbib}",
    r"\ifPDFTeX",
    r"  \IfFileExists{lmodern.sty}{\usepackage{lmodern}\usepackage[T1]{fontenc}}{}",
    r"\fi",
)
_OTHER_SCRIPTS = (
    r"\ifPDFTeX\else",
    r"  \usepackage{fontspec}",
    r"  \IfFontExistsTF{DejaVu Sans}{\setmainfont{DejaVu Sans}[Scale=0.8]}{} % or any font with your script",
    r"  \ifLuaTeX\usepackage[bidi=basic,english]{babel}\babelprovide{hebrew}\fi",
    r"\fi",
)
_SETTINGS = (
    r"\renewcommand{\sloppy}{\tolerance=1000 \emergencystretch=12em}\sloppy",
    r"\setlength{\belowcaptionskip}{4pt}",
    r"\extrafloats{200}",
    r"\makeatletter\setlength{\@fptop}{0pt}\setlength{\@fpsep}{20pt}\makeatother",
)
_SUBSTITUTES = (
    r"\ifPDFTeX\par\noindent\emph{This PDF gives Hebrew letter by letter in Latin italics, and a character of any "
    r"other script that it lacks by its Unicode number. LuaLaTeX sets the real characters.}\par\fi"
)
_NON_LATIN = re.compile("[\u0400-\u1dff\u2e80-\U0010ffff]")
_SUBSTITUTED = re.compile("[\u0530-\u1dff\u2e80-\U0010ffff]")
_TEXT_POINTS = (481.0, 500.0)
"""A figure may be as wide as the text, and about two thirds as tall."""
_WIDEST_CAPTION = 900.0


def save_document(report: "Report", folder: Path, files: Collection[str]) -> None:
    """Write the document and its .bib beside the page. Of the figures, it shows those that are among `files`."""
    provenance = report.summary.get("provenance")
    version = provenance["versions"]["genderlens"] if provenance else None
    bibliography = Bibliography(report.citations(), report.summary["credits"], version)
    body, references = "\n".join(_body(report, bibliography, folder, files)), bibliography.format()
    lines = [
        *_OPENING,
        *(_OTHER_SCRIPTS if _NON_LATIN.search(body + references) else ()),
        *_SETTINGS,
        r"\begin{document}",
        *declarations(body + references),
        r"\begin{center}\LARGE Results from genderlens\end{center}",
        *([_SUBSTITUTES] if _SUBSTITUTED.search(body + references) else []),
        body,
        r"\end{document}",
    ]
    for name, text in ((DOCUMENT, "\n".join(lines) + "\n"), (REFERENCES, references)):
        with atomic(folder / name) as scratch:
            scratch.write_text(text, "utf-8")


def _body(report: "Report", bibliography: Bibliography, folder: Path, files: Collection[str]) -> Iterator[str]:
    if answers := report.answers():
        yield "\n\\section*{Answers}"
    for number, answer in enumerate(answers, 1):
        yield from _answer(answer, number, folder, files)
    if warnings := report.summary["warnings"]:
        yield "\n\\section*{Warnings}"
        yield from _items(map(breakable, warnings))
    yield from ("\n\\section*{Methods}", bibliography.cite_in(*report.methods_paragraphs()))
    if bibliography.datasets:
        cited = "; ".join(breakable(each.title) + each.citation for each in bibliography.datasets)
        yield from ("\n\\section*{Data}", f"The results rest on these datasets: {cited}.")
    if tables := report.main_tables():
        yield from ("\n\\section*{Tables}", r"\begingroup", *MACROS)
        for number, table in enumerate(tables.values(), 1):
            yield from _table(table, number)
        yield r"\endgroup"
    yield from ("\n\\clearpage", r"\nocite{*}", r"\bibliographystyle{unsrtnat}")
    yield rf"\bibliography{{{REFERENCES.removesuffix('.bib')}}}"


def _answer(answer: Answer, number: int, folder: Path, files: Collection[str]) -> Iterator[str]:
    path = f"figures/{answer.figure}.pdf"
    reference = rf" See Figure~\ref{{fig:answer-{number}}}." if path in files else ""
    yield f"\n\\subsection*{{{breakable(shortened(plain(answer.question), _WIDEST_CAPTION / 4))}}}"
    yield f"{breakable(answer.answer)}{reference}\n"
    yield rf"\smallskip\noindent\emph{{How sure is this?}} {breakable(answer.certainty)}"
    if path in files:
        yield r"\begin{figure}[!htbp]\centering"
        yield rf"\includegraphics[width={_share_of_line(folder / path):.2f}\linewidth]{{{path}}}"
        yield rf"{_caption(answer.caption or answer.question)}\label{{fig:answer-{number}}}"
        yield r"\end{figure}"


def _share_of_line(figure: Path) -> float:
    """A figure keeps its own size, and so that of its letters, if the page has room."""
    box = re.search(rb"/MediaBox \[ 0 0 ([\d.]+) ([\d.]+) \]", figure.read_bytes())
    across, down = map(float, box.groups()) if box else _TEXT_POINTS
    return min(1, across / _TEXT_POINTS[0] * min(1, _TEXT_POINTS[1] / down))


def _table(table: Table, number: int) -> Iterator[str]:
    lines, _, is_tall = typeset(table)
    caption = rf"{_caption(table.title)}\label{{tab:{number}}}"
    if not is_tall:
        yield from ("\n\\begin{table}[!htbp]\\centering\\small", caption, *lines, r"\end{table}")
        return
    # It cannot float, so it starts a page. A longtable would count itself a second time.
    yield "\n\\clearpage\\begingroup" if number > 1 else r"\begingroup"
    yield from (rf"\expandafter\def\csname @captype\endcsname{{table}}{caption}", *lines)
    yield rf"\endgroup\setcounter{{table}}{{{number}}}"


def _caption(text: str) -> str:
    return rf"\caption{{{breakable(shortened(plain(text), _WIDEST_CAPTION))}}}"


def _items(texts: Iterator[str]) -> Iterator[str]:
    yield from (r"\begin{itemize}", *(rf"\item {text}" for text in texts), r"\end{itemize}")
