"""The MLflow run of a bias result, whether a stage or a command made it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from genderlens.diachronic.embeddings import RESULT_FILE, RESULT_FORMAT
from genderlens.pipeline.records import StageResults
from genderlens.report.drawing import curve_figure
from genderlens.storage import link_or_copy
from genderlens.studies.bias.analysis import BiasResult
from genderlens.studies.bias.measuring.metrics import direction_curve
from genderlens.studies.bias.report.figures import bias_figures
from genderlens.studies.bias.report.sentences import direction_sentences, findings
from genderlens.studies.bias.report.summary import stage_result
from genderlens.studies.bias.steps import MODEL
from genderlens.tracking.runs import DESCRIPTION, Run, stepped_curves, write_model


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
    run = bias_run(stage_result(lineage, lineage.records[-1]), partial(link_or_copy, lineage.path(fit, MODEL)))
    curves, tags = run.curves | stepped_curves(fit.curve), plain.tags | run.tags
    figures = lambda: run.figures() | {"elbo": curve_figure(run.name, fit.curve)}  # noqa: E731
    return [replace(run, curves=curves, tags=tags, figures=figures, files=plain.files, datasets=plain.datasets)]
