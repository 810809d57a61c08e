"""The bias study's section of the report."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from matplotlib.figure import Figure

from genderlens.diachronic.measures.explorer_index import ExplorerIndex
from genderlens.report.section import Chapter, Section
from genderlens.report.table import Table
from genderlens.storage import Json
from genderlens.studies.bias.analysis import BiasResult
from genderlens.studies.bias.report import sentences
from genderlens.studies.bias.report.axis import axis_table, verdict_sentences
from genderlens.studies.bias.report.changes import change_findings, change_table
from genderlens.studies.bias.report.discovery import discovery_findings
from genderlens.studies.bias.report.explorer import explorer_chapters, explorer_corpora
from genderlens.studies.bias.report.figures import bias_figures, turning_figure
from genderlens.studies.bias.report.groups import contrast_table, group_findings, selection_sentences
from genderlens.studies.bias.report.methods import methods_sentences
from genderlens.studies.bias.report.summary import read_corpora, summarise
from genderlens.studies.bias.report.tables import bias_results, bias_tables, format_bias
from genderlens.studies.bias.report.terms import (
    axis_name,
    band_name,
    covers_window,
    disclaimer,
    is_invalid,
    period_name,
    span_name,
)

_HERE = Path(__file__).parent
_ORDER = ("valid", "weak", "invalid")
"""The corpora whose findings can be relied on come first."""


@dataclass(frozen=True)
class _Part:
    """The template shows each corpus under the prefixes that its tables and its figures have."""

    bias: BiasResult
    prefix: str
    figure_prefix: str

    @property
    def text(self) -> Json:
        """Return the names and sentences that the template puts around the tables and figures."""
        bias = self.bias
        return {
            "axis": axis_name(bias),
            "band": band_name(bias),
            "window": span_name(*bias["window"]) if covers_window(bias) else None,
            "verdict": " ".join(verdict_sentences(bias)),
            "changes": [] if is_invalid(bias) else list(change_findings(bias)),
            "selection": list(selection_sentences(bias)),
            "groups": [] if is_invalid(bias) else list(group_findings(bias)),
            "discovery": [] if is_invalid(bias) else list(discovery_findings(bias)),
            "held_out_years": bias["baselines"] and ", ".join(map(period_name, bias["baselines"]["held_out_years"])),
            "direction": sentences.direction_sentences(bias),
            "baselines": sentences.baseline_sentences(bias),
            "occupations": sentences.occupation_sentences(bias),
            "associations": sentences.association_sentences(bias),
        }


class BiasSection(Section):
    """This section has each dated corpus, and the explorer."""

    summarise = staticmethod(summarise)

    def __init__(self, summary: Json, artifacts: Path | None = None, index: ExplorerIndex | None = None) -> None:
        """`index` is that of a corpus that no stage has analysed."""
        super().__init__(summary, artifacts)
        corpora, self.corpora = read_corpora(summary), []
        self.indexes = {bias["corpus"]["name"]: index for bias in corpora if index}
        """The explorer's indexes that need not be read from `artifacts`, by corpus."""
        for place, bias in enumerate(corpora):
            prefix = f"{bias['corpus']['name']}-" if place else ""
            # Outside a study, figures need no mark that tells them from those of the gender study.
            self.corpora.append(_Part(bias, prefix, "" if summary.get("alone") else f"bias-{prefix}"))
        self.corpora.sort(key=lambda part: _ORDER.index(part.bias["axis"]["verdict"]) if "axis" in part.bias else 0)
        self._results = [part.bias for part in self.corpora]

    @cached_property
    def explorer(self) -> list[Json]:
        """Return the explorer's data for each corpus whose index is at hand."""
        return explorer_corpora(self._results, self.summary, self.artifacts, self.indexes)

    def findings(self) -> Iterator[str]:
        return (paragraph for bias in self._results for paragraph in sentences.findings(bias))

    def methods(self) -> Iterator[str]:
        return (sentence for bias in self._results for sentence in methods_sentences(bias))

    def credits(self) -> Iterator[str]:
        if self._results:
            yield (
                "The bias study follows Li, Bamler and Mandt, “Quantifying Gender Bias Over Time Using Dynamic Word "
                "Embeddings”, and Bamler and Mandt (2017), “Dynamic Word Embeddings”. The English pairs follow "
                "those of Garg, Schiebinger, Jurafsky and Zou (2018)."
            )

    def tables(self) -> Iterator[Table]:
        for part in self.corpora:
            yield from (replace(table, name=part.prefix + table.name) for table in bias_tables(part.bias) if table.rows)

    def main_tables(self) -> Mapping[str, Table]:
        tables: dict[str, Table] = {}
        for bias in self._results:
            own = {"changes": change_table(bias), "groups": contrast_table(bias), "bias": bias_results(bias)}
            if is_invalid(bias):
                own = {kind: replace(table, title=f"{disclaimer(bias)} {table.title}") for kind, table in own.items()}
            own = {"axis": axis_table(bias)} | own
            tables |= {f"{kind}-{bias['corpus']['name']}": table for kind, table in own.items() if table.rows}
        return tables

    def figures(self) -> Iterator[tuple[str, Figure]]:
        if len(corpora := self._results) > 1:
            yield "bias-corpora", turning_figure(f"The {axis_name(corpora[0])} direction in each corpus", corpora)
        for part in self.corpora:
            for name, figure in bias_figures(part.bias["name"], part.bias).items():
                yield part.figure_prefix + name, figure

    def chapters(self) -> Iterator[Chapter]:
        if self._results:
            yield Chapter("bias", "Bias over time", _HERE / "bias.jinja")
        yield from explorer_chapters(self.explorer)

    def terminal(self) -> Iterator[str]:
        return map(format_bias, self._results)
