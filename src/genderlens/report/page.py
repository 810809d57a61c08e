"""Writes the report: one HTML file that needs no other, with its figures and tables also beside it."""

import base64
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from matplotlib.figure import Figure

from genderlens.report import published
from genderlens.report.bias_page import bias_sections, section_figures
from genderlens.report.comparisons import comparison_tables
from genderlens.report.drawing import notice_figure
from genderlens.report.gender_figures import accuracy_figure, overview_figure, scores_figure, sweep_figure
from genderlens.report.leaks import audit_sentence, leak_tables
from genderlens.report.names import run_name
from genderlens.report.summary import SUMMARY_FORMAT, data_note, headline
from genderlens.report.tables import dropped_table, gender_tables
from genderlens.report.transfer import transfer_figure, transfer_sentence, transfer_table
from genderlens.report.verdicts import all_verdicts, verdict_figure, verdict_tables
from genderlens.storage import Json, write_csv

_SWEEP = "sweep-{condition}-w{window}"
_RIGHT_TO_LEFT = re.compile("([\u0590-\u08ff]+)")


def write_report(folder: Path, summary: Json) -> None:
    """Write report.html, summary.json, figures/ and tables/."""
    gender, sections = summary["gender"], bias_sections(summary)
    transfer = summary.get("transfer", {})
    judged = {code: language for code, language in gender.items() if "verdicts" in language}
    tables = [
        *(verdict_tables(judged) if judged else ()),
        *(leak_tables(judged) if judged else ()),
        *([transfer_table(transfer, gender)] if transfer else ()),
        *(gender_tables(gender) if gender else ()),
        *(comparison_tables(gender) if gender else ()),
        *(table for section in sections for table in section.tables()),
        dropped_table(summary["dropped"]),
    ]
    for table in tables:
        write_csv(folder / "tables" / f"{table.name}.csv", table.rows)
    images = {code: _save(_language_figures(language), folder, code) for code, language in gender.items()}
    several_windows = any("windows" in result for language in gender.values() for result in headline(language))
    overview = [("2", overview_figure(gender))] if several_windows or len(gender) > 1 else []
    findings = [("transfer", transfer_figure(transfer, gender))] if transfer else []
    if judged:
        findings.append(("verdicts", verdict_figure(judged, margin=summary["settings"]["gender.verdict.margin"])))
    loader = FileSystemLoader(Path(__file__).parent)
    page = (
        Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
        .get_template("page.jinja")
        .render(
            **summary,
            tables={table.name: table for table in tables},
            verdicts={code: all_verdicts(language) for code, language in judged.items()},
            audits={
                code: _RIGHT_TO_LEFT.split(audit_sentence(language["name"], language["audit"]))
                for code, language in judged.items()
            },
            transfer_sentences=[transfer_sentence(transfer, condition) for condition in transfer],
            finding_images=_save(findings, folder, "figure"),
            several_windows=several_windows,
            published_accuracy=published.ACCURACY,
            overview_images=_save(overview, folder, "figure"),
            gender_images=images,
            sweeps={code: _shown_sweeps(language) for code, language in gender.items()},
            bias_sections=sections,
            bias_images=_save(section_figures(sections), folder, "bias"),
        )
    )
    (folder / "report.html").write_text(page, "utf-8")
    SUMMARY_FORMAT.write(folder / "summary.json", summary)


def _language_figures(language: Json) -> Iterator[tuple[str, Figure]]:
    note = data_note(language)
    scores = {run_name(result): result["scores"] for result in headline(language)}
    yield "accuracy", accuracy_figure(language)
    yield "dimension", notice_figure(language["name"], note) if note else scores_figure(scores)
    for result in language["results"]:
        name, majority = run_name(result), result["probe"]["majority"]
        figure = notice_figure(name, note) if note else sweep_figure(name, result["configurations"], majority)
        yield _SWEEP.format(**result), figure


def _shown_sweeps(language: Json) -> list[str]:
    """For each condition, that of the window which most splits chose. The rest are only in figures/."""
    names = []
    for result in [] if data_note(language) else headline(language):
        chosen = Counter(split.get("window") or result["window"] for split in result["splits"])
        names.append(_SWEEP.format(condition=result["condition"], window=max(sorted(chosen), key=chosen.__getitem__)))
    return names


def _save(figures: Iterable[tuple[str, Figure]], folder: Path, prefix: str) -> dict[str, str]:
    """Save each figure as PNG, and return it as a data URL."""
    (folder / "figures").mkdir(exist_ok=True)
    urls = {}
    for name, figure in figures:
        figure.savefig(path := folder / "figures" / f"{prefix}-{name}.png", metadata={"Software": None})
        urls[name] = f"data:image/png;base64,{base64.b64encode(path.read_bytes()).decode()}"
    return urls
