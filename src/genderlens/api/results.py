"""Results as sentences, data frames and figures: the same as in the report."""

from collections.abc import Mapping
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from genderlens.diachronic.embeddings import RESULT_FILE, RESULT_FORMAT, DynamicEmbeddings, load_model
from genderlens.diachronic.measures.explorer_index import ExplorerIndex
from genderlens.errors import InputError
from genderlens.pipeline.stage import ARTIFACTS, RESULTS
from genderlens.report.folder import OutputFolder
from genderlens.report.page import PAGE, SUMMARY, SUMMARY_FORMAT, Report
from genderlens.report.section import Answer
from genderlens.storage import Json
from genderlens.studies.bias.direct.output import keep_result, prepare_folder
from genderlens.studies.bias.report.section import BiasSection
from genderlens.studies.bias.report.summary import summary_of, upgraded
from genderlens.studies.bias.report.terms import followed
from genderlens.studies.registry import installed_studies

AnyPath = str | PathLike[str]

_TRAJECTORY_COLUMNS = ["word", "year", "mean", "low", "high"]


class Results:
    """Results hold what an analysis or a whole study found, as sentences, tables and figures."""

    def __init__(
        self,
        summary: Json,
        details: Json | None = None,
        atlases: Mapping[str, ExplorerIndex] | None = None,
        *,
        artifacts: Path | None = None,
    ) -> None:
        """The report's explorer takes each corpus's index from `atlases`, or else from a workspace's `artifacts`."""
        sections = [study.section()(summary, artifacts) for study in installed_studies().values()]
        for section in sections:
            if isinstance(section, BiasSection):
                section.indexes |= atlases or {}
        self._report = Report(summary, sections)
        self.details: Json = details or summary
        """Every number: what the command of the same name prints with --json, or a study's summary.json."""

    def __repr__(self) -> str:
        return self._report.terminal().rstrip()

    @property
    def answers(self) -> list[Answer]:
        """Return what opens the report: each `question`, its `answer` in one sentence, and its `certainty`."""
        return self._report.answers()

    @property
    def findings(self) -> list[str]:
        """Return what was found in more detail, as paragraphs."""
        return self._report.findings()

    @property
    def warnings(self) -> list[str]:
        """Return what to beware of before relying on the findings."""
        return list(self._report.summary["warnings"])

    @property
    def methods(self) -> str:
        """Return a methods paragraph for a paper, from the settings that were used."""
        return self._report.methods()

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Return the tables by file name. The ends of a column's interval are `COLUMN low` and `COLUMN high`."""
        return {name: pd.DataFrame(table.rows) for name, table in self._report.tables().items() if table.rows}

    @cached_property
    def figures(self) -> dict[str, Figure]:
        """Return the figures by file name."""
        return dict(self._report.figures())

    def save(self, folder: AnyPath) -> Path:
        """Write the report with its figures and tables, and return the report's path. No file of yours is replaced."""
        folder = Path(folder).expanduser()
        with OutputFolder(folder, SUMMARY, SUMMARY_FORMAT).writing() as new:
            self._report.save(new)
        return folder / PAGE


class BiasResults(Results):
    """These results are of one dated corpus, and come with its model."""

    def __init__(self, result: Mapping[str, Any], model: DynamicEmbeddings) -> None:
        self._result = upgraded(result)
        super().__init__(summary_of(self._result), dict(result))
        self.model: DynamicEmbeddings = model
        """Vectors, neighbours and the trajectory of any word."""

    @property
    def trajectories(self) -> pd.DataFrame:
        """Return a row for each followed word in each period: `word`, `year`, `mean`, `low` and `high`."""
        years = self._result["years"]
        curves = [
            pd.DataFrame({"word": word, "year": years, "mean": own["mean"], "low": own["low"], "high": own["high"]})
            for word, own in followed(self._result).items()
        ]
        return pd.concat(curves, ignore_index=True) if curves else pd.DataFrame(columns=_TRAJECTORY_COLUMNS)

    @property
    def verdict(self) -> str | None:
        """Return whether the axis is `valid`, `weak` or `invalid`. A result of the first release has no verdict."""
        return self._result["axis"]["verdict"] if "axis" in self._result else None

    def save(self, folder: AnyPath) -> Path:
        """Write what `genderlens bias -o` does, and return the report's path."""
        prepare_folder(folder := Path(folder).expanduser())
        keep_result(folder, self._result, self.model)
        return folder / PAGE


def load_results(folder: AnyPath = ".") -> Results:
    """Open a workspace, its `results/`, or a folder that `save` or `genderlens bias -o` wrote."""
    folder = Path(folder).expanduser()
    if (folder / RESULT_FILE).is_file():
        return BiasResults(RESULT_FORMAT.read(folder / RESULT_FILE), load_model(folder))
    for results in (folder, folder / RESULTS):
        if (results / SUMMARY).is_file():
            return Results(SUMMARY_FORMAT.read(results / SUMMARY), artifacts=results.resolve().parent / ARTIFACTS)
    raise InputError("holds no results. Give a workspace after `genderlens run`, or a folder of -o.", file=folder)
