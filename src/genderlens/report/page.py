"""The report: one HTML file that needs no other, with its figures and tables also beside it."""

import base64
import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, NotRequired, Self, TypedDict, cast

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from genderlens.fingerprints import Software
from genderlens.pipeline.stage import ARTIFACTS
from genderlens.report.exports import save_table
from genderlens.report.latex.document import DOCUMENT, REFERENCES, save_document
from genderlens.report.section import NEW_PARAGRAPH, Answer, Chapter, Section
from genderlens.report.table import Table
from genderlens.report.terminal import format_answer, format_warnings
from genderlens.storage import Format, Json, atomic

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PAGE, SUMMARY = "report.html", "summary.json"
SUMMARY_FORMAT = Format("summary", 1)

_HERE = Path(__file__).parent
_RIGHT_TO_LEFT = re.compile("{0}(?:[ _-]{0})*".format("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+"))


class Provenance(Software):
    """The results were made from inputs with these hashes, and the stages' results have these."""

    inputs: dict[str, str]
    stages: dict[str, str]


class Summary(TypedDict):
    """Every summary has these keys. Each study adds its own."""

    warnings: list[str]
    credits: list[Json]
    settings: Json
    dropped: dict[str, dict[str, int]]
    provenance: NotRequired[Provenance]


class Report:
    """A report joins the studies' sections, which are all made from one summary."""

    def __init__(self, summary: Json, sections: Sequence[Section]) -> None:
        self.summary, self._sections = cast(Summary, summary), sections

    @classmethod
    def load(cls, folder: Path, sections: Iterable[type[Section]]) -> Self:
        """Read the report whose summary.json is in this folder."""
        summary = SUMMARY_FORMAT.read(folder / SUMMARY)
        return cls(summary, [section(summary, folder.resolve().parent / ARTIFACTS) for section in sections])

    def answers(self) -> list[Answer]:
        """Return each study's questions with their answers."""
        return [answer for section in self._sections for answer in section.answers()]

    def citations(self) -> list[str]:
        """Return the BibTeX entries of the works that the studies follow."""
        return list(dict.fromkeys(entry for section in self._sections for entry in section.citations()))

    def findings(self) -> list[str]:
        """Return what the studies found, in paragraphs for a reader who knows none of their papers."""
        return [paragraph for section in self._sections for paragraph in section.findings() if paragraph]

    def methods(self) -> str:
        """Return the methods as one paragraph."""
        return " ".join(self.methods_paragraphs())

    def methods_paragraphs(self) -> list[str]:
        """Return one or more paragraphs for each study, from the settings that the stages really used."""
        runs = (run for section in self._sections for run in groupby(section.methods(), NEW_PARAGRAPH.__ne__))
        paragraphs = [" ".join(sentences) for is_text, sentences in runs if is_text]
        if provenance := self.summary.get("provenance"):
            paragraphs.append(f"All analyses were run with genderlens {provenance['versions']['genderlens']}.")
        return paragraphs

    def tables(self) -> dict[str, Table]:
        """Return every table by the name of its files."""
        own = (table for section in self._sections for table in section.tables())
        return {table.name: table for table in (*own, *self._closing_tables())}

    def main_tables(self) -> dict[str, Table]:
        """Return the few tables that a flow run's page shows, each by a slug."""
        return {slug: table for each in self._sections for slug, table in each.main_tables().items() if table.rows}

    def figures(self) -> Iterator[tuple[str, "Figure"]]:
        """Yield every figure with the name of its files."""
        for section in self._sections:
            yield from section.figures()

    def terminal(self) -> str:
        """Return the short text that a run prints, in the order of the page."""
        blocks = [
            block
            for section in self._sections
            for block in [*map(format_answer, section.answers())] or section.terminal()
        ]
        blocks.append(format_warnings(self.summary["warnings"]))
        return "\n\n".join(filter(None, blocks)) + "\n"

    def save(self, folder: Path) -> None:
        """Write the page with its figures and tables, and summary.json."""
        self.write_page(folder)
        SUMMARY_FORMAT.write(folder / SUMMARY, self.summary)

    def write_page(self, folder: Path) -> list[str]:
        """Write report.html, the LaTeX document, figures/ and tables/, and return the files in those two folders."""
        tables, images = self.tables(), {}
        files = [name for table in tables.values() for name in save_table(table, folder)]
        for subfolder in ("figures", "tables"):
            (folder / subfolder).mkdir(parents=True, exist_ok=True)
        for name, paths in (saved for section in self._sections for saved in section.save_figures(folder)):
            files += paths
            images[name] = f"data:image/svg+xml;base64,{_base64((folder / 'figures' / f'{name}.svg').read_bytes())}"
        save_document(self, folder, files)
        with atomic(folder / PAGE) as scratch:
            scratch.write_text(self._render(tables, images), "utf-8")
        return files

    def _render(self, tables: Mapping[str, Table], images: Mapping[str, str]) -> str:
        jinja = Environment(loader=FileSystemLoader(_HERE), autoescape=True, undefined=StrictUndefined)
        jinja.trim_blocks = jinja.lstrip_blocks = True
        jinja.filters |= {"isolate": _isolate, "template": lambda path: jinja.from_string(path.read_text("utf-8"))}
        answers = [(section, list(section.answers())) for section in self._sections]
        chapters = [(chapter, section) for section, own in answers for chapter in _in_order(section.chapters(), own)]
        downloads = (_HERE / "downloads.js").read_text("utf-8")
        scripts = [downloads, *(chapter.script for chapter, _ in chapters if chapter.script)]
        return jinja.get_template("page.jinja").render(
            report=self,
            summary=self.summary,
            tables=tables,
            images=images,
            answers=[answer for _, own in answers for answer in own],
            unanswered=[text for section, own in answers if not own for text in section.findings() if text],
            details=[text for section, own in answers if own for text in section.findings() if text],
            chapters=sorted(chapters, key=lambda each: each[0].appendix),
            explained=set(),
            document=DOCUMENT,
            references=REFERENCES,
            downloads=downloads,
            script_hashes=[_base64(hashlib.sha256(script.encode()).digest()) for script in scripts],
            works=[sentence for section in self._sections for sentence in section.credits()],
            unrepeatable=[clause for section in self._sections for clause in section.unrepeatable()],
        )

    def _closing_tables(self) -> Iterator[Table]:
        rows = [
            {"stage": stage, "left out": reason, "count": count}
            for stage, counts in self.summary["dropped"].items()
            for reason, count in counts.items()
        ]
        yield Table("left-out", "What each stage left out", rows, {"count": ","}, ("stage", "left out", "count"))
        settings = {key: json.dumps(value, ensure_ascii=False) for key, value in self.summary["settings"].items()}
        origin = self.summary.get("provenance")
        for name, title, columns, values in (
            ("settings", "Every setting", ("key", "value"), settings),
            ("input-hashes", "The inputs", ("input", "hash"), origin and origin["inputs"]),
            ("result-hashes", "Each stage's result", ("stage", "hash"), origin and origin["stages"]),
            ("versions", "The software", ("package", "version"), origin and origin["versions"]),
        ):
            if values:
                yield Table(name, title, [dict(zip(columns, item, strict=True)) for item in values.items()])


def _in_order(chapters: Iterable[Chapter], answers: Sequence[Answer]) -> list[Chapter]:
    """Return a section's chapters in the order of its answers. Those that no answer points to come last."""
    anchors = [answer.anchor for answer in answers]
    return sorted(chapters, key=lambda each: anchors.index(each.anchor) if each.anchor in anchors else len(anchors))


def _isolate(text: str) -> Markup:
    """Escape a text. Right-to-left words are isolated, or they would reorder the lists and numbers around them."""
    return Markup(_RIGHT_TO_LEFT.sub(r"<bdi>\g<0></bdi>", str(escape(text))))


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
