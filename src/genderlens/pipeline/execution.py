"""Runs one stage in this process. It is what each command in dvc.yaml does."""

import hashlib
import json
import os
import shutil
from collections.abc import Mapping
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from genderlens.errors import InputError
from genderlens.pipeline import events
from genderlens.pipeline.checksums import dvc_hash
from genderlens.pipeline.console import progress_bar
from genderlens.pipeline.dvcfile import format_dvcfile
from genderlens.pipeline.environment import THREADS_VARIABLE, core_budget
from genderlens.pipeline.fingerprints import fingerprint
from genderlens.pipeline.graph import Graph
from genderlens.pipeline.records import Record
from genderlens.pipeline.settings import Params
from genderlens.pipeline.stage import (
    ARTIFACTS,
    CHECK,
    CHECKPOINTS,
    CURVE,
    FETCHED,
    METRICS,
    RECORD,
    Context,
    Outcome,
    Stage,
)
from genderlens.pipeline.tracking import Publisher
from genderlens.pipeline.workspace import Workspace
from genderlens.pipeline.yamlfile import write_if_changed
from genderlens.progress import Progress
from genderlens.storage import Json, write_csv, write_json


def run_stage(workspace: Workspace, name: str) -> None:
    """Under a flow, that flow holds the lock, draws the progress and publishes. Under plain DVC, we do."""
    if threads := os.environ.get(THREADS_VARIABLE):
        try:
            _run(workspace, name, int(threads), events.progress_events())
        except InputError as error:
            events.emit({"refused": str(error)})
            raise
    else:
        with workspace.lock():
            with progress_bar(name) as progress:
                _run(workspace, name, None, progress)
            Publisher(workspace).publish(name)


def _run(workspace: Workspace, name: str, threads: int | None, progress: Progress) -> None:
    params = workspace.params_file().validated()
    stages = Graph(params, workspace.catalogue()).stages
    if _read(workspace.root / "dvc.yaml") != format_dvcfile(stages.values()):
        raise InputError("no longer matches params.yaml. Run `genderlens fetch` to regenerate it.", file="dvc.yaml")
    if name == CHECK:
        _write_fingerprints(workspace, stages)
    elif name not in stages:
        raise InputError(f"has no stage {name!r}. `dvc stage list` names the stages.", file="dvc.yaml")
    elif _read(workspace.root / stages[name].fingerprint) != fingerprint(stages[name]):
        raise InputError(f"the code of {name} changed after the stage `{CHECK}` ran. Run again, or `dvc repro {name}`.")
    else:
        execute(workspace, stages[name], params, threads=threads or core_budget(params.cores), progress=progress)


def _write_fingerprints(workspace: Workspace, stages: Mapping[str, Stage]) -> None:
    for stage in stages.values():
        write_if_changed(workspace.root / stage.fingerprint, fingerprint(stage))
    for path in (workspace.root / ARTIFACTS / CHECK).iterdir():
        if path.stem not in stages:
            path.unlink()


def execute(workspace: Workspace, stage: Stage, params: Params, *, threads: int, progress: Progress) -> None:
    """Call the stage's function, then move its outputs into place, the record last."""
    root = workspace.root
    scratch = workspace.state / "scratch" / stage.name
    _remove(scratch)
    scratch.mkdir(parents=True)
    inputs = _hash_inputs(root, stage)
    settings = {key: params.at(key) for key in stage.params}
    used = _flatten(settings)
    if stage.corpus:
        settings |= {f"bias.{group}": getattr(params.bias.of(stage.corpus), group) for group in stage.groups}
    key = hashlib.sha256(json.dumps([fingerprint(stage), used, inputs], sort_keys=True).encode()).hexdigest()[:16]
    checkpoints = workspace.state / CHECKPOINTS / stage.name
    for other in checkpoints.glob("*"):
        if other.name != key:
            _remove(other)
    context = Context(
        inputs={role: [_resolve(root / path) for path in paths] for role, paths in stage.inputs.items()},
        params=settings,
        arguments=stage.arguments,
        output=scratch,
        state=workspace.state,
        threads=threads,
        progress=progress,
        key=f"{stage.name}/{key}",
    )
    try:
        outcome: Outcome = import_module(f"genderlens.pipeline.stages.{stage.step}").run(context)
        # DVC would record the new values against this result, and its run cache would keep the pair.
        now = workspace.params_file().validated()
        before, after = (
            used | inputs,
            _flatten({key: _still(now, key) for key in stage.params}) | _hash_inputs(root, stage),
        )
        if changed := [key for key in before if before[key] != after[key]]:
            _remove(checkpoints)
            raise InputError(f"{changed[0]} changed while {stage.name} ran, so its result was discarded. Run again.")

        write_json(scratch / METRICS, outcome.metrics)
        if stage.plot:
            write_csv(scratch / CURVE, outcome.curve)
        outputs = {stage.path(name): dvc_hash(scratch / name) for name in stage.outputs}
        curve = [dict(row) for row in outcome.curve]
        results = dict(outcome.metrics), curve, dict(outcome.dropped)
        Record(stage.name, stage.step, stage.arguments, used, inputs, outputs, *results).save(scratch / RECORD)
        (root / stage.folder).mkdir(parents=True, exist_ok=True)
        for name in (*stage.outputs, *([CURVE] if stage.plot else []), METRICS, RECORD):
            _remove(root / stage.path(name))
            shutil.move(scratch / name, root / stage.path(name))
        _remove(checkpoints)
    finally:
        _remove(scratch)


def _still(params: Params, key: str) -> object:
    try:
        return params.at(key)
    except KeyError:  # an override that was removed
        return ...


def _hash_inputs(root: Path, stage: Stage) -> dict[str, str]:
    paths = list(chain(*stage.inputs.values()))
    for path in paths:
        if not (root / path).exists():
            raise InputError("is missing. Run `genderlens fetch`, then `dvc repro`.", file=path)
    return {path: dvc_hash(root / path) for path in paths}


def _resolve(path: Path) -> Path:
    """A fetched dataset is the one file in its folder: its name depends on where it came from."""
    return max(path.iterdir()) if path.name == FETCHED and path.parents[1].name == ARTIFACTS else path


def _flatten(params: Mapping[str, Any]) -> Json:
    flat = {}
    for key, value in params.items():
        if isinstance(value, BaseModel):
            flat.update({f"{key}.{name}": item for name, item in value.model_dump().items()})
        else:
            flat[key] = value
    return flat


def _read(path: Path) -> str | None:
    return path.read_text("utf-8") if path.exists() else None


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
