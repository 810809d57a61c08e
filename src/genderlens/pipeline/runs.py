"""What an MLflow run holds, made from a stage's record and the records before it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from genderlens.pipeline.bias_settings import main_key
from genderlens.pipeline.lineage import Source, lineage_of, sources
from genderlens.pipeline.models import model_writer
from genderlens.pipeline.records import DETAILS_FORMAT, Record
from genderlens.pipeline.stage import ARTIFACTS, DETAILS, RECORD
from genderlens.report.bias_sentences import direction_sentences
from genderlens.report.names import run_name
from genderlens.report.rules import qualification, shortfall_note, shortfalls
from genderlens.storage import Json

if TYPE_CHECKING:
    from matplotlib.figure import Figure

KINDS = {
    "embed": "embedding",
    "probe": "classifier",
    "window": "classifier",
    "dimension": "gender-dimension",
    "bias": "dynamic-bias",
    "own_probe": "classifier",
    "own_dimension": "gender-dimension",
}
"""The steps whose results are runs, with the value of the tag `kind`."""


@dataclass(frozen=True)
class Run:
    name: str
    params: Json
    metrics: dict[str, float]
    curves: dict[str, list[tuple[int, float]]]
    tags: dict[str, str] = field(default_factory=dict)
    children: list["Run"] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    figures: dict[str, "Figure"] = field(default_factory=dict)
    datasets: list[Source] = field(default_factory=list)
    upstream: list[Record] = field(default_factory=list)
    """The results before it that are runs themselves."""
    model: Callable[[Path], None] | None = None
    """Writes an MLflow model to a new folder."""


def describe_run(root: Path, record: Record) -> Run:
    """Settings and input hashes of the whole lineage are included, so that runs compare on any of them."""
    folder = root / ARTIFACTS / record.stage
    lineage = lineage_of(root, record)
    details = DETAILS_FORMAT.read(folder / DETAILS) if (folder / DETAILS).exists() else {}
    about = {key: value for earlier in lineage for key, value in earlier.arguments.items() if key in _ABOUT}
    if record.step == "window":
        about |= {"window": "chosen", "windows": record.arguments["windows"]}
    by_step = {earlier.step: earlier.metrics for earlier in lineage}
    lemmatiser = by_step.get("tagger") or by_step.get("score", {})
    fits = [earlier for earlier in lineage if earlier is record or earlier.step in ("smooth", "baselines")]
    sweep = [
        {"configuration": number, "training_loss": losses[-1]}
        for number, configuration in enumerate(details.get("configurations", []), 1)
        if (losses := configuration["curves"].get("training_loss"))
    ]
    curves = [*(fit.curve for fit in fits), sweep]
    tags = {f"dvc.input.{path}": digest for path, digest in record.inputs.items()}
    tags["dvc.stage"] = record.stage
    if "generate" in by_step:
        tags["synthetic"] = "true"
    if rule := qualification(lemmatiser):
        tags["lemmatiser_80_percent_rule"] = f"{'passed' if rule.passed else 'failed'}: {rule}"
    note = None
    if own := details.get("result"):
        tags["mlflow.note.content"] = own["sentence"]
        tags |= {"verdict": own["verdict"], "verdict_sentence": own["sentence"]} if "verdict" in own else {}
    elif "annotate" in by_step:
        tokens, lexicon = by_step["annotate"]["tokens"], by_step.get("lexicon")
        note = shortfall_note(shortfalls(tokens, lexicon, synthetic="generate" in by_step))
    caution = {"caution": note, "mlflow.note.content": note} if note else {}
    if record.step == "bias":
        name = f"{about['corpus']}/{int(details['years'][0])}-{int(details['years'][-1])}"
        if "nulls" in details:
            tags["mlflow.note.content"] = " ".join(direction_sentences(details))
    else:
        name = run_name(about)
    return Run(
        name,
        params=about | {main_key(key): value for earlier in lineage for key, value in earlier.params.items()},
        metrics={key: value for fit in fits for key, value in fit.metrics.items()}
        | {f"lemmatiser_{key}": value for key, value in lemmatiser.items()},
        curves={key: points for rows in curves for key, points in stepped_curves(rows).items()},
        tags=tags | caution,
        children=[_child(name, about, configuration, caution) for configuration in details.get("configurations", [])],
        files=[path for path in (folder / RECORD, folder / DETAILS) if path.exists()],
        figures=_figures(name, fits, details, note),
        datasets=sources(lineage),
        upstream=[earlier for earlier in lineage[:-1] if earlier.step in KINDS],
        model=model_writer(root, lineage, details),
    )


_ABOUT = ("language", "condition", "window", "repeat", "corpus", "annotator", "vectors")


def stepped_curves(rows: Sequence[Mapping[str, float]]) -> dict[str, list[tuple[int, float]]]:
    """Each column by the first. MLflow's steps are whole, so periods that start within a year are numbered."""
    if not rows:
        return {}
    axis, *columns = rows[0]
    if any(row[axis] % 1 for row in rows):
        return stepped_curves([{"period": number, **row} for number, row in enumerate(rows, 1)])
    return {f"{column}_by_{axis}": [(int(row[axis]), row[column]) for row in rows] for column in columns}


def _child(parent: str, about: Json, configuration: Json, tags: dict[str, str]) -> Run:
    curves = {f"{key}_by_epoch": list(enumerate(values, 1)) for key, values in configuration["curves"].items()}
    name = f"{parent}/{configuration['name']}"
    return Run(name, about | configuration["params"], configuration["metrics"], curves, tags)


def _figures(name: str, fits: list[Record], details: Json, note: str | None) -> dict[str, "Figure"]:
    from genderlens.report import bias_figures, gender_figures
    from genderlens.report.drawing import curve_figure, notice_figure
    from genderlens.report.sweep_figure import sweep_figure

    record = fits[-1]
    if record.step == "embed":
        return {"loss": curve_figure(name, record.curve)}
    if own := details.get("result"):
        return {"scores": gender_figures.scores_figure({name: own["scores"]})} if "scores" in own else {}
    if note:
        return {"too-little-data": notice_figure(name, note)}
    if record.step == "window":
        return {"scores": gender_figures.scores_figure({name: details["scores"]})}
    if record.step == "probe":
        return {"sweep": sweep_figure(name, details["configurations"], record.metrics["majority"])}
    if record.step == "dimension":
        return {
            "scores": gender_figures.scores_figure({name: details["scores"]}),
            "objective": curve_figure(name, record.curve),
        }
    (smooth,) = (fit for fit in fits if fit.step == "smooth")
    return bias_figures.bias_figures(name, details) | {"elbo": curve_figure(name, smooth.curve)}
