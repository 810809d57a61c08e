"""Writes the report: one HTML file that needs no other, with its figures and tables also beside it."""

import base64
import hashlib
import re
from collections.abc import Mapping
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from genderlens.diachronic.atlas import Atlas
from genderlens.report.bias_page import bias_sections
from genderlens.report.contents import all_figures, all_tables
from genderlens.report.explorer import explorer_data
from genderlens.report.exports import save_figure, save_table
from genderlens.report.findings import findings
from genderlens.report.gender_page import gender_text
from genderlens.report.methods import methods_paragraph
from genderlens.report.summary import SUMMARY_FORMAT
from genderlens.storage import Json, atomic

PAGE, SUMMARY = "report.html", "summary.json"

_HERE = Path(__file__).parent
_RIGHT_TO_LEFT = re.compile("{0}(?:[ _-]{0})*".format("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]+"))


def write_report(folder: Path, summary: Json, *, atlases: Mapping[str, Atlas] | None = None) -> None:
    """Write the page, and summary.json."""
    write_page(folder, summary, atlases=atlases or {})
    SUMMARY_FORMAT.write(folder / SUMMARY, summary)


def write_page(folder: Path, summary: Json, *, atlases: Mapping[str, Atlas]) -> list[str]:
    """Write report.html, figures/ and tables/. Returns the files in those two folders."""
    tables = all_tables(summary)
    files = [name for table in tables.values() for name in save_table(table, folder)]
    images = {}
    for name, figure in all_figures(summary):
        files += save_figure(figure, folder, name)
        images[name] = f"data:image/svg+xml;base64,{_base64((folder / 'figures' / f'{name}.svg').read_bytes())}"
    script = (_HERE / "explorer.js").read_text("utf-8")
    environment = Environment(
        loader=FileSystemLoader(_HERE), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters["isolate"] = _isolate
    page = environment.get_template("page.jinja").render(
        summary=summary,
        tables=tables,
        images=images,
        findings=findings(summary),
        text=gender_text(summary),
        bias_sections=bias_sections(summary),
        explorer=explorer_data(summary, atlases),
        script=script,
        script_hash=_base64(hashlib.sha256(script.encode()).digest()),
        methods=methods_paragraph(summary),
    )
    with atomic(folder / PAGE) as scratch:
        scratch.write_text(page, "utf-8")
    return files


def _isolate(text: str) -> Markup:
    """Escaped text. Right-to-left words are isolated, or they would reorder the lists and numbers around them."""
    return Markup(_RIGHT_TO_LEFT.sub(r"<bdi>\g<0></bdi>", str(escape(text))))


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
