"""Results as sentences, data frames and figures: the same as in the report."""

from collections.abc import Mapping
from functools import cached_property
from os import PathLike
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from genderlens.analysis.bias_output import bias_summary, keep_result, prepare_folder
from genderlens.diachronic.atlas import Atlas
from genderlens.diachronic.embeddings import RESULT_FILE, RESULT_FORMAT, DynamicEmbeddings, load_model
from genderlens.errors import InputError
from genderlens.pipeline.records import Record
from genderlens.pipeline.stage import ARTIFACTS, ATLAS, RECORD
from genderlens.report.bias_terms import all_corpora, followed
from genderlens.report.contents import all_figures, all_tables
from genderlens.report.findings import findings
from genderlens.report.methods import methods_paragraph
from genderlens.report.page import PAGE, SUMMARY, write_report
from genderlens.report.summary import SUMMARY_FORMAT
from genderlens.storage import Json

AnyPath = str | PathLike[str]


class Results:
    """What an analysis or a whole study found."""

    def __init__(self, summary: Json, details: Json | None = None, atlases: Mapping[str, Atlas] | None = None) -> None:
        self._summary, self._atlases = summary, atlases
        self.details: Json = details or summary
        """Every number: what the command of the same name prints with --json, or a study's summary.json."""

    def __repr__(self) -> str:
        return "\n".join([*self.findings, *(f"Warning: {warning}" for warning in self.warnings)])

    @property
    def findings(self) -> list[str]:
        """The paragraphs that open the report."""
        return findings(self._summary)

    @property
    def warnings(self) -> list[str]:
        """What to beware of before relying on them."""
        return list(self._summary["warnings"])

    @property
    def methods(self) -> str:
        """A paragraph for a paper, from the settings that were used."""
        return methods_paragraph(self._summary)

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """By the name of their files. The ends of a column's interval are `COLUMN low` and `COLUMN high`."""
        return {name: pd.DataFrame(table.rows) for name, table in all_tables(self._summary).items() if table.rows}

    @cached_property
    def figures(self) -> dict[str, Figure]:
        """By the name of their files."""
        return dict(all_figures(self._summary))

    def save(self, folder: AnyPath) -> Path:
        """Write the report with its figures and tables, and return the report's path."""
        folder = Path(folder).expanduser()
        if (folder / SUMMARY).exists():
            SUMMARY_FORMAT.read(folder / SUMMARY)
        elif (folder / PAGE).exists():
            raise InputError(f"holds a {PAGE} of other results. Give another folder.", file=folder)
        write_report(folder, self._summary, atlases=self._atlases)
        return folder / PAGE


class BiasResults(Results):
    """The results of one dated corpus, with its model."""

    def __init__(self, result: Json, model: DynamicEmbeddings) -> None:
        super().__init__(bias_summary(result), result)
        self.model: DynamicEmbeddings = model
        """Vectors, neighbours and the trajectory of any word."""

    @property
    def trajectories(self) -> pd.DataFrame:
        """A row for each word that was asked for in each period: `word`, `year`, `mean`, `low` and `high`."""
        curves = [
            pd.DataFrame(
                {"word": word, "year": self.details["years"], **{key: found[key] for key in ("mean", "low", "high")}}
            )
            for word, found in followed(self.details).items()
        ]
        return pd.concat(curves, ignore_index=True)

    def save(self, folder: AnyPath) -> Path:
        """Write what `genderlens bias -o` does, and return the report's path."""
        prepare_folder(folder := Path(folder).expanduser())
        keep_result(folder, self.details, self.model)
        return folder / PAGE


def load_results(folder: AnyPath = ".") -> Results:
    """Open a workspace, its `results/`, or a folder that `save` or `genderlens bias -o` wrote."""
    folder = Path(folder).expanduser()
    if (folder / RESULT_FILE).is_file():
        return BiasResults(RESULT_FORMAT.read(folder / RESULT_FILE), load_model(folder))
    for results in (folder, folder / "results"):
        if (results / SUMMARY).is_file():
            summary = SUMMARY_FORMAT.read(results / SUMMARY)
            return Results(summary, atlases=_atlases(summary, results.resolve().parent / ARTIFACTS))
    raise InputError("holds no results. Give a workspace after `genderlens run`, or a folder of -o.", file=folder)


def _atlases(summary: Json, artifacts: Path) -> dict[str, Atlas]:
    """Those that the workspace still has for these very results."""
    atlases = {}
    for bias in all_corpora(summary):
        stage = f"bias-{bias['corpus']['name']}"
        path, digest = artifacts / stage / ATLAS, summary.get("provenance", {}).get("stages", {}).get(stage)
        if path.is_file() and Record.load(path.with_name(RECORD)).digest == digest:
            atlases[bias["corpus"]["name"]] = Atlas.load(path)
    return atlases
