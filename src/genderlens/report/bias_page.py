"""The bias study's part of the report. Its template is included in the page's."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from matplotlib.figure import Figure

from genderlens.report.bias_figures import bias_figures
from genderlens.report.bias_sentences import (
    association_sentences,
    baseline_sentences,
    direction_sentences,
    occupation_sentences,
)
from genderlens.report.bias_tables import bias_tables
from genderlens.report.bias_terms import all_corpora, axis_name, band_name, period_name, span_name, window
from genderlens.report.direction_figures import turning_figure
from genderlens.report.table import Table
from genderlens.storage import Json


@dataclass(frozen=True)
class Section:
    """One corpus."""

    bias: Json
    prefix: str
    """Of the names of its tables and figures. The main corpus has none."""
    alone: bool = False
    """Outside a study, its figures need no mark that tells them from those of the gender study."""

    @property
    def figure_prefix(self) -> str:
        return "" if self.alone else f"bias-{self.prefix}"

    def tables(self) -> Iterator[Table]:
        return (replace(table, name=self.prefix + table.name) for table in bias_tables(self.bias) if table.rows)

    @property
    def text(self) -> Json:
        bias = self.bias
        return {
            "axis": axis_name(bias),
            "band": band_name(bias),
            "window": span_name(*window(bias)),
            "held_out_years": ", ".join(map(period_name, (bias.get("baselines") or {}).get("held_out_years", ()))),
            "direction": direction_sentences(bias),
            "baselines": baseline_sentences(bias),
            "occupations": occupation_sentences(bias),
            "associations": association_sentences(bias),
        }


def bias_sections(summary: Json) -> list[Section]:
    return [
        Section(bias, f"{bias['corpus']['name']}-" if place else "", summary.get("alone", False))
        for place, bias in enumerate(all_corpora(summary))
    ]


def section_figures(sections: list[Section]) -> Iterator[tuple[str, Figure]]:
    corpora = [section.bias for section in sections]
    if len(corpora) > 1:
        yield "bias-corpora", turning_figure(f"The {axis_name(corpora[0])} direction in each corpus", corpora)
    for section in sections:
        for name, figure in bias_figures(section.bias["name"], section.bias).items():
            yield section.figure_prefix + name, figure
