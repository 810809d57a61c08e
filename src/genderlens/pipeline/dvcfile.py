"""Writes dvc.yaml. DVC's templates cannot list dependencies, so the file is generated."""

from collections.abc import Collection
from itertools import chain

from genderlens.pipeline.stage import ARTIFACTS, CHECK, CURVE, METRICS, RECORD, Stage
from genderlens.pipeline.yamlfile import format_yaml
from genderlens.storage import Json

HEADER = "# Generated from params.yaml by `genderlens run` and `genderlens fetch`. Edit params.yaml, not this file.\n"


class UncachedStage(Stage):
    """A stage whose outputs are too large to copy into DVC's cache. DVC still hashes them."""


def format_dvcfile(stages: Collection[Stage]) -> str:
    check = {
        "desc": "Check the settings, and fingerprint the code of each stage so that DVC sees it change",
        "cmd": f"genderlens stage {CHECK}",
        "always_changed": True,
        "outs": [{f"{ARTIFACTS}/{CHECK}": {"persist": True, "cache": False}}],
    }
    plots = [
        {stage.name: {"template": "linear", "x": stage.plot[0], "y": {stage.path(CURVE): stage.plot[1]}}}
        for stage in stages
        if stage.plot
    ]
    return HEADER + format_yaml(
        {"stages": {CHECK: check} | {stage.name: _entry(stage) for stage in stages}, "plots": plots}
    )


def _entry(stage: Stage) -> Json:
    uncached = isinstance(stage, UncachedStage)
    outputs = [{path: {"cache": False}} if uncached else path for path in map(stage.path, stage.outputs)]
    entry = {
        "desc": stage.description,
        "cmd": f"genderlens stage {stage.name}",
        "deps": list(dict.fromkeys([stage.fingerprint, *chain(*stage.inputs.values())])),
        "params": list(stage.params),
        "outs": [*outputs, *([stage.path(CURVE)] if stage.plot else []), stage.path(RECORD)],
        "metrics": [stage.path(METRICS)],
        "meta": {"threaded": True} if stage.threaded else None,
    }
    return {key: value for key, value in entry.items() if value}
