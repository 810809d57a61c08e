"""Writes the report: one HTML file that needs no other, with its figures and tables also beside it."""

import base64
from collections.abc import Mapping
from pathlib import Path

from jinja2 import Environment, StrictUndefined
from matplotlib.figure import Figure

from genderlens.report.bias_figures import bias_figures
from genderlens.report.gender_figures import accuracy_figure, scores_figure, sweep_figure
from genderlens.report.names import run_name
from genderlens.report.summary import SUMMARY_FORMAT
from genderlens.report.tables import bias_tables, dropped_table, gender_tables
from genderlens.storage import Json, write_csv


def write_report(folder: Path, summary: Json) -> None:
    """Write report.html, summary.json, figures/ and tables/."""
    gender, bias = summary["gender"], summary["bias"]
    tables = [
        *(gender_tables(gender) if gender else ()),
        *(bias_tables(bias) if bias else ()),
        dropped_table(summary["dropped"]),
    ]
    for table in tables:
        write_csv(folder / "tables" / f"{table.name}.csv", table.rows)
    images = {code: _save(_language_figures(language), folder, code) for code, language in gender.items()}
    source = Path(__file__).with_suffix(".jinja").read_text("utf-8")
    page = (
        Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
        .from_string(source)
        .render(
            **summary,
            tables={table.name: table for table in tables},
            gender_images=images,
            bias_images=_save(bias_figures(bias["name"], bias), folder, "bias") if bias else {},
        )
    )
    (folder / "report.html").write_text(page, "utf-8")
    SUMMARY_FORMAT.write(folder / "summary.json", summary)


def _language_figures(language: Json) -> dict[str, Figure]:
    results = language["results"]
    figures = {
        "accuracy": accuracy_figure(language),
        "dimension": scores_figure({run_name(result): result["scores"] for result in results}),
    }
    for result in results:
        name = "sweep-{condition}-w{window}".format(**result)
        figures[name] = sweep_figure(run_name(result), result["configurations"], result["probe"]["majority"])
    return figures


def _save(figures: Mapping[str, Figure], folder: Path, prefix: str) -> dict[str, str]:
    """Save each figure as PNG, and return it as a data URL."""
    (folder / "figures").mkdir(exist_ok=True)
    urls = {}
    for name, figure in figures.items():
        figure.savefig(path := folder / "figures" / f"{prefix}-{name}.png", metadata={"Software": None})
        urls[name] = f"data:image/png;base64,{base64.b64encode(path.read_bytes()).decode()}"
    return urls
