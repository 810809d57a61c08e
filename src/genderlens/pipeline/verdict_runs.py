"""The MLflow runs of the verdicts, the leak audits and the tests across languages."""

from dataclasses import replace
from pathlib import Path

from genderlens.pipeline.lineage import lineage_of, sources
from genderlens.pipeline.records import DETAILS_FORMAT, Record
from genderlens.pipeline.runs import KINDS, Run
from genderlens.pipeline.stage import ARTIFACTS, DETAILS, RECORD
from genderlens.report.leaks import audit_sentence
from genderlens.storage import Json

KIND = "verdict"
STEPS = ("verdict", "audit", "transfer")

_DESCRIPTION = "mlflow.note.content"


def describe_verdict_runs(root: Path, record: Record) -> list[Run]:
    lineage = lineage_of(root, record)
    upstream = [earlier for earlier in lineage if earlier.step in KINDS]
    settings = {key: value for earlier in lineage for key, value in earlier.params.items()}
    runs = []
    for run in _describe(root, record, settings):
        own = run.params.get("language"), run.params.get("condition")
        before = [each for each in upstream if _concerns(each, *own)]
        datasets = sources([each for each in lineage if _concerns(each, *own) and each.step != "evidence"])
        runs.append(replace(run, datasets=datasets, upstream=before))
    return runs


def _concerns(record: Record, language: str | None, condition: str | None) -> bool:
    own = {"language": language, "condition": condition}
    return all(value is None or record.arguments.get(key, value) == value for key, value in own.items())


def _describe(root: Path, record: Record, settings: Json) -> list[Run]:
    folder = root / ARTIFACTS / record.stage
    details = DETAILS_FORMAT.read(folder / DETAILS)
    tags = {"dvc.stage": record.stage} | {f"dvc.input.{path}": digest for path, digest in record.inputs.items()}
    if record.step == "verdict":
        return [_verdict_run(verdict, record, settings, tags) for verdict in details["verdicts"]]
    about = {key: record.arguments[key] for key in ("language", "condition", "window") if key in record.arguments}
    if record.step == "audit":
        name = f"{about['language']}/audit"
        text = audit_sentence(record.arguments["name"], details | {"metrics": record.metrics})
    else:
        from genderlens.report.transfer import transfer_sentence

        name = f"transfer/{about['condition']}"
        text = transfer_sentence({about["condition"]: details}, about["condition"])
    files = [folder / RECORD, folder / DETAILS]
    return [Run(name, about | settings, record.metrics, {}, tags | {_DESCRIPTION: text}, files=files)]


def _verdict_run(verdict: Json, record: Record, settings: Json, tags: dict[str, str]) -> Run:
    about = {key: verdict[key] for key in ("language", "condition", "includes_animates")}
    name = f"{about['language']}/{about['condition']}/{'cross-validation' if about['includes_animates'] else 'verdict'}"
    metrics = {key: float(value) for key, value in verdict.items() if type(value) in (int, float)}
    metrics |= dict(zip(("interval_low", "interval_high"), verdict["interval"], strict=True))
    own = {"verdict": verdict["verdict"], "verdict_sentence": verdict["sentence"], _DESCRIPTION: verdict["sentence"]}
    if about["language"] in record.arguments["synthetic"]:
        own["synthetic"] = "true"
    if not verdict["tested"]:
        own["caution"] = verdict["reason"]
    curves = {"balanced_accuracy_by_seed": list(enumerate(verdict["by_seed"]))}
    return Run(name, about | settings, metrics, curves, tags | own)
