"""What an MLflow run holds, made from a stage's record and the records before it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from genderlens.pipeline.records import DETAILS_FORMAT, Record
from genderlens.pipeline.stage import ARTIFACTS, DETAILS, RECORD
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
    fits = [earlier for earlier in lineage if earlier is record or earlier.step == "smooth"]
    tags = {f"dvc.input.{path}": digest for path, digest in record.inputs.items()}
    tags["dvc.stage"] = record.stage
    if "generate" in by_step:
        tags["synthetic"] = "true"
    if rule := qualification(lemmatiser):
        tags["lemmatiser_80_percent_rule"] = f"{'passed' if rule.passed else 'failed'}: {rule}"
    note = None
    if "annotate" in by_step:
        tokens, lexicon = by_step["annotate"]["tokens"], by_step.get("lexicon")
        note = shortfall_note(shortfalls(tokens, lexicon, synthetic="generate" in by_step))
    caution = {"caution": note, "mlflow.note.content": note} if note else {}
    if record.step == "bias":
        name = f"{about['corpus']}/{details['years'][0]}-{details['years'][-1]}"
    else:
        name = run_name(about)
    return Run(
        name,
        params=about | {key: value for earlier in lineage for key, value in earlier.params.items()},
        metrics={key: value for fit in fits for key, value in fit.metrics.items()}
        | {f"lemmatiser_{key}": value for key, value in lemmatiser.items()},
        curves={key: points for fit in fits for key, points in _curves(fit).items()},
        tags=tags | caution,
        children=[_child(name, about, configuration, caution) for configuration in details.get("configurations", [])],
        files=[path for path in (folder / RECORD, folder / DETAILS) if path.exists()],
        figures=_figures(name, fits, details, note),
    )


_ABOUT = ("language", "condition", "window", "repeat", "corpus", "annotator")


def lineage_of(root: Path, record: Record) -> list[Record]:
    """The record's ancestors, then itself."""
    found = {record.stage: record}
    pending = [record]
    while pending:
        for path in pending.pop().inputs:
            top, stage, *_ = [*Path(path).parts, ""]
            if top == ARTIFACTS and stage not in found and (file := root / top / stage / RECORD).exists():
                found[stage] = Record.load(file)
                pending.append(found[stage])
    return list(reversed(found.values()))


def _curves(record: Record) -> dict[str, list[tuple[int, float]]]:
    axis, *columns = record.curve[0]
    return {f"{column}_by_{axis}": [(int(row[axis]), row[column]) for row in record.curve] for column in columns}


def _child(parent: str, about: Json, configuration: Json, tags: dict[str, str]) -> Run:
    curves = {f"{key}_by_epoch": list(enumerate(values, 1)) for key, values in configuration["curves"].items()}
    name = f"{parent}/{configuration['name']}"
    return Run(name, about | configuration["params"], configuration["metrics"], curves, tags)


def _figures(name: str, fits: list[Record], details: Json, note: str | None) -> dict[str, "Figure"]:
    from genderlens.report import bias_figures, gender_figures
    from genderlens.report.drawing import curve_figure, notice_figure

    record = fits[-1]
    if record.step == "embed":
        return {"loss": curve_figure(name, record.curve)}
    if note:
        return {"too-little-data": notice_figure(name, note)}
    if record.step == "window":
        return {"scores": gender_figures.scores_figure({name: details["scores"]})}
    if record.step == "probe":
        return {"sweep": gender_figures.sweep_figure(name, details["configurations"], record.metrics["majority"])}
    if record.step == "dimension":
        return {
            "scores": gender_figures.scores_figure({name: details["scores"]}),
            "objective": curve_figure(name, record.curve),
        }
    return bias_figures.bias_figures(name, details) | {"elbo": curve_figure(name, fits[0].curve)}
