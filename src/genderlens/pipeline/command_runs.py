"""MLflow runs of the commands that work on a user's own files."""

import hashlib
import json
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from genderlens.corpus.text import printable
from genderlens.pipeline.checksums import checksum
from genderlens.pipeline.console import say
from genderlens.pipeline.lineage import Source
from genderlens.pipeline.runs import Run
from genderlens.pipeline.tracking import Publisher
from genderlens.pipeline.vector_metrics import vector_metrics
from genderlens.pipeline.workspace import Workspace
from genderlens.storage import Json

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def log_result(
    workspace: Workspace,
    kind: str,
    result: Json,
    *,
    name: str,
    inputs: Mapping[str, Path],
    checksums: Mapping[str, str] | None = None,
    curves: Mapping[str, list[tuple[int, float]]] | None = None,
    figures: Callable[[], dict[str, "Figure"]] = dict,
) -> None:
    """One run for each distinct result. `result` is what the command prints as JSON, with `settings` and `sentence`.

    `checksums` are those of further inputs, which the command has read already.
    """
    # A pipe cannot be read a second time.
    hashes = {f"input.{role}": checksum(path, "sha256") for role, path in inputs.items() if path.is_file()}
    hashes |= {f"input.{role}": digest for role, digest in (checksums or {}).items()}
    metrics = vector_metrics(result)
    identity = {"settings": result["settings"], "inputs": hashes, "metrics": metrics}
    identity |= {"curves": curves} if curves else {}
    digest = hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:32]
    tags = hashes | {"mlflow.note.content": result["sentence"]}
    for prefix, judged in (("", result), ("cross_validation_", result.get("cross_validation", {}))):
        if "verdict" in judged:
            tags |= {f"{prefix}verdict": judged["verdict"], f"{prefix}verdict_sentence": judged["sentence"]}
    params = result["settings"] | {role: printable(str(path)) for role, path in inputs.items()}

    datasets = [
        Source(printable(str(inputs.get(role, role))), digest.rpartition(":")[2][:32], role)
        for role, digest in ((key.removeprefix("input."), digest) for key, digest in hashes.items())
    ]

    def describe() -> list[Run]:
        return [Run(printable(name), params, metrics, dict(curves or {}), tags, figures=figures(), datasets=datasets)]

    if cause := Publisher(workspace).publish_runs(kind, digest, describe):
        say(f"Warning: MLflow did not take this result ({cause}). Run the command again to log it.")
