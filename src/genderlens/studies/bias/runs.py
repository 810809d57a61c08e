"""The MLflow run of a bias result, whether a stage or a command made it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from genderlens.diachronic.embeddings import RESULT_FILE, RESULT_FORMAT
from genderlens.pipeline.records import StageResults
from genderlens.report.drawing import curve_figure
from genderlens.storage import Json, link_or_copy
from genderlens.studies.bias.analysis import BiasResult
from genderlens.studies.bias.measuring.metrics import direction_curve
from genderlens.studies.bias.report.figures import FIGURE_NAMES
from genderlens.studies.bias.report.figures.measures import bias_figures
from genderlens.studies.bias.report.sentences import direction_sentences, findings
from genderlens.studies.bias.report.summary import figure_prefix, stage_result
from genderlens.studies.bias.steps import MODEL
from genderlens.tracking.inputs import dataset_titles, word_list_params
from genderlens.tracking.runs import DESCRIPTION, InReport, Run, stepped_curves, write_model

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def bias_run(result: BiasResult, save_model: Callable[[Path], None]) -> Run:
    """Return the result's run. `save_model` writes the fitted model to a file."""

    def fill(folder: Path) -> None:
        save_model(folder / MODEL)
        RESULT_FORMAT.write(folder / RESULT_FILE, {key: result.get(key) for key in ("settings", "pairs", "poles")})

    corpus, baselines = result["corpus"], result["baselines"]
    name = f"{corpus['name']}/{int(result['years'][0])}-{int(result['years'][-1])}"
    pairs = " ".join(f"{pair['male']}/{pair['female']}" for pair in result["pairs"] if pair["used"])
    held_out = {f"held_out_{method}": own for method, own in baselines["likelihood"].items()} if baselines else {}
    description = findings(result) if "axis" in result else direction_sentences(result)
    verdict = {"verdict": result["axis"]["verdict"]} if "axis" in result else {}
    return Run(
        name,
        result["settings"] | {"corpus": corpus["name"], "bias.words": list(result["words"]), "pairs": pairs},
        {key: float(value) for key, value in (result["metrics"] | held_out | {"tokens": corpus["tokens"]}).items()},
        stepped_curves(direction_curve(result)),
        {DESCRIPTION: " ".join(description), **verdict},
        figures=partial(bias_figures, name, result),
        model=partial(write_model, loader=f"{__package__}.mlflow_model", fill=fill, text_columns=["word"]),
    )


def describe_runs(lineage: StageResults, plain: Run) -> list[Run]:
    """Return the stage's run, which also has its files, its lineage and the curve of its fit."""
    fit = lineage.one("smooth")
    result = stage_result(lineage, lineage.records[-1])
    run = bias_run(result, partial(link_or_copy, lineage.path(fit, MODEL)))

    def bound() -> dict[str, "Figure"]:
        return {"elbo": curve_figure(run.name, fit.curve)}

    return [
        replace(
            run,
            params=_data_params(lineage, result) | run.params,
            curves=run.curves | stepped_curves(fit.curve),
            tags=plain.tags | run.tags,
            files=plain.files,
            figures=lambda: run.figures() | bound(),
            datasets=plain.datasets,
            in_report=InReport(partial(_report_names, result["corpus"]["name"]), bound),
        )
    ]


def _report_names(corpus: str, summary: Json) -> dict[str, str]:
    """Return the report's name for each figure that a corpus may have."""
    return {name: figure_prefix(summary, corpus) + name for name in chain(*FIGURE_NAMES.values())}


def _data_params(lineage: StageResults, result: BiasResult) -> Json:
    """Describe the corpus, and the treebanks and corrections by which its agreement was removed, if it was."""
    params: Json = {"corpus_title": result["name"], "corpus_tokens": int(result["corpus"]["tokens"])}
    for index in (each for each in lineage.records if "code" in each.arguments):
        params |= {"datasets": dataset_titles(lineage, index), **word_list_params(lineage, index)}
    return params
