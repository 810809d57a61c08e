"""What a study gives the report. Everything in it is made from the summary, which holds all the numbers."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from genderlens.pipeline.records import StageResults
from genderlens.report.table import Table
from genderlens.storage import Json

if TYPE_CHECKING:
    from matplotlib.figure import Figure

NEW_PARAGRAPH = ""


class Chapter(NamedTuple):
    """A chapter's template has the macros of page.jinja, and gets its section as `study`."""

    anchor: str
    title: str
    template: Path
    appendix: bool = False
    """Whether it follows every study's main chapters."""
    script: str = ""
    """JavaScript that the page runs. No other script is allowed to."""
    style: str = ""
    """CSS that the page needs for this chapter."""


class Answer(NamedTuple):
    """An answer is what the report's first screen, the terminal and the gathered LaTeX file say of one question."""

    question: str
    answer: str
    """This is one plain sentence."""
    certainty: str
    """This says how sure the answer is and why, with any warning that changes how it is to be read."""
    anchor: str
    """The chapter or heading with this anchor has the evidence."""
    figure: str | None = None
    """The name of the one figure that shows the answer."""
    caption: str = ""


class Section:
    """A study's section overrides what it has something to say in. It must also accept a summary without its keys."""

    def __init__(self, summary: Json, artifacts: Path | None = None) -> None:
        """`artifacts` is the folder of the stages' outputs, if they are at hand."""
        self.summary, self.artifacts = summary, artifacts

    @staticmethod
    def summarise(results: StageResults) -> Json:
        """Return the study's keys of summary.json, and its `warnings`."""
        return {}

    def answers(self) -> Iterable[Answer]:
        """Yield its questions with their answers, the main one first."""
        return ()

    def findings(self) -> Iterable[str]:
        """Yield what it found, in paragraphs. They open the report if it gives no answers, and else follow those."""
        return ()

    def methods(self) -> Iterable[str]:
        """Yield its sentences of the methods, with `NEW_PARAGRAPH` wherever another paragraph starts."""
        return ()

    def credits(self) -> Iterable[str]:
        """Yield a sentence for each work that it follows."""
        return ()

    def citations(self) -> Iterable[str]:
        """Yield a BibTeX entry for each work that a paper with these results should cite."""
        return ()

    def unrepeatable(self) -> Iterable[str]:
        """Yield a clause for each reason why the same settings may give other results."""
        return ()

    def tables(self) -> Iterable[Table]:
        """Yield every table."""
        return ()

    def main_tables(self) -> Mapping[str, Table]:
        """Return the tables that a flow run's page shows, each by a slug."""
        return {}

    def figures(self) -> Iterable[tuple[str, "Figure"]]:
        """Yield every figure, with the name of its files."""
        return ()

    def save_figures(self, folder: Path) -> Iterable[tuple[str, list[str]]]:
        """Write every figure below `folder`, and yield its name with the paths of its files."""
        from genderlens.report.drawing import save_figure

        return ((name, save_figure(figure, folder, name)) for name, figure in self.figures())

    def chapters(self) -> Iterable[Chapter]:
        """Yield its parts of the page."""
        return ()

    def terminal(self) -> Iterable[str]:
        """Yield the blocks of text that a run prints, if it gives no answers."""
        return self.findings()
