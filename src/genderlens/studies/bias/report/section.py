"""The bias study's section of the report."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from matplotlib.figure import Figure

from genderlens.diachronic.measures.explorer_index import ExplorerIndex
from genderlens.report.citations import cited_works
from genderlens.report.section import Answer, Chapter, Section
from genderlens.report.table import Table
from genderlens.storage import Json
from genderlens.studies.bias.analysis import BiasResult
from genderlens.studies.bias.measuring.robustness import searches_of
from genderlens.studies.bias.report import sentences
from genderlens.studies.bias.report.answers.figures import axis_answer_figures, term_answer_figures
from genderlens.studies.bias.report.answers.questions import bias_answers
from genderlens.studies.bias.report.axis import verdict_sentences
from genderlens.studies.bias.report.changes import change_findings, older_test_sentences
from genderlens.studies.bias.report.discovery import search_sentences
from genderlens.studies.bias.report.explorer import explorer_chapters, explorer_corpora
from genderlens.studies.bias.report.figures.measures import bias_figures, turning_figure
from genderlens.studies.bias.report.groups import group_findings, selection_sentences
from genderlens.studies.bias.report.methods import methods_sentences
from genderlens.studies.bias.report.summary import figure_prefix, read_corpora, summarise, table_prefix
from genderlens.studies.bias.report.tables import bias_tables
from genderlens.studies.bias.report.terms import (
    axis_name,
    band_name,
    covers_window,
    disclaimer,
    interval_name,
    is_invalid,
    period_name,
    span_name,
    unit_name,
)

_HERE = Path(__file__).parent
_ORDER = ("valid", "weak", "invalid")
"""The corpora whose findings can be relied on come first."""
_MAIN_TABLES = {"axis": "axis", "changes": "changes", "groups": "groups", "bias": "bias-results"}
"""Each kind of main table has this name."""


@dataclass(frozen=True)
class _Part:
    """The template shows each corpus under the prefixes that its tables and its figures have."""

    bias: BiasResult
    prefix: str
    figure_prefix: str

    @cached_property
    def tables(self) -> dict[str, Table]:
        """Return the tables under their names without the prefix."""
        return {table.name: replace(table, name=self.prefix + table.name) for table in bias_tables(self.bias)}

    @cached_property
    def text(self) -> Json:
        """Return the names and sentences that the template puts around the tables and figures."""
        bias = self.bias
        searches = {} if is_invalid(bias) else searches_of(bias)
        return {
            "axis": axis_name(bias),
            "band": band_name(bias),
            "interval": interval_name(bias),
            "unit": unit_name(bias),
            "window": span_name(*bias["window"]) if covers_window(bias) else None,
            "verdict": " ".join(verdict_sentences(bias)),
            "is_invalid": is_invalid(bias),
            "changes": [] if is_invalid(bias) else list(change_findings(bias)),
            "older_test": [] if is_invalid(bias) else list(older_test_sentences(bias)),
            "selection": list(selection_sentences(bias)),
            "groups": [] if is_invalid(bias) else list(group_findings(bias)),
            "searches": {kind: list(search_sentences(bias, kind, own)) for kind, own in searches.items()},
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
        for bias in corpora:
            name = bias["corpus"]["name"]
            self.corpora.append(_Part(bias, table_prefix(summary, name), figure_prefix(summary, name)))
        self.corpora.sort(key=lambda part: _ORDER.index(part.bias["axis"]["verdict"]) if "axis" in part.bias else 0)
        self._figure_prefix = figure_prefix(summary)
        self._results = [part.bias for part in self.corpora]

    @cached_property
    def explorer(self) -> list[Json]:
        """Return the explorer's data for each corpus whose index is at hand."""
        return explorer_corpora(self._results, self.summary, self.artifacts, self.indexes)

    def answers(self) -> Iterator[Answer]:
        return bias_answers(self._results, self._figure_prefix)

    def findings(self) -> Iterator[str]:
        for place, bias in enumerate(self._results):
            yield from sentences.findings(bias, explain=place == 0 or bias["poles"] != self._results[0]["poles"])

    def methods(self) -> Iterator[str]:
        sources = self.summary.get("sources", {})
        return (sentence for bias in self._results for sentence in methods_sentences(bias, sources))

    def citations(self) -> Iterable[str]:
        return cited_works(self.methods())

    def credits(self) -> Iterator[str]:
        if self._results:
            yield (
                "The bias study follows Li, Bamler and Mandt, “Quantifying Gender Bias Over Time Using Dynamic Word "
                "Embeddings”, and Bamler and Mandt (2017), “Dynamic Word Embeddings”. The English pairs follow "
                "those of Garg, Schiebinger, Jurafsky and Zou (2018)."
            )

    def tables(self) -> Iterator[Table]:
        return (table for part in self.corpora for table in part.tables.values())

    def main_tables(self) -> Mapping[str, Table]:
        tables: dict[str, Table] = {}
        for part in self.corpora:
            for kind, name in _MAIN_TABLES.items():
                if (table := part.tables.get(name)) and table.rows:
                    if is_invalid(part.bias) and kind != "axis":
                        table = replace(table, title=f"{disclaimer(part.bias)} {table.title}")
                    tables[f"{kind}-{part.bias['corpus']['name']}"] = table
        return tables

    def figures(self) -> Iterator[tuple[str, Figure]]:
        corpora = self._results
        for name, figure in (axis_answer_figures(corpora) | term_answer_figures(corpora)).items():
            yield self._figure_prefix + name, figure
        if len(corpora) > 1:
            yield "bias-corpora", turning_figure(f"How the {axis_name(corpora[0])} axis turns in each corpus", corpora)
        for part in self.corpora:
            for name, figure in bias_figures(part.bias["name"], part.bias).items():
                yield part.figure_prefix + name, figure

    def chapters(self) -> Iterator[Chapter]:
        if self._results:
            yield Chapter("bias", "Bias over time", _HERE / "bias.jinja")
        yield from explorer_chapters(self.explorer)
