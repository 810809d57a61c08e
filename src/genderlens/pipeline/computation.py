"""Calls a stage's function, on any host. Its result waits apart from the outputs until DVC has recorded it."""

import hashlib
import json
import os
import shutil
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import Any
from uuid import uuid4

from pydantic import BaseModel

from genderlens.errors import InputError
from genderlens.pipeline.checksums import dvc_hash
from genderlens.pipeline.disk import remove
from genderlens.pipeline.fingerprints import fingerprint
from genderlens.pipeline.records import Record
from genderlens.pipeline.settings import Params
from genderlens.pipeline.stage import ARTIFACTS, CHECKPOINTS, CURVE, FETCHED, METRICS, RECORD, Context, Outcome, Stage
from genderlens.pipeline.workspace import Workspace
from genderlens.progress import Progress, Watch, unwatched
from genderlens.sharing import ALONE, Share
from genderlens.storage import Json, link_or_copy, write_csv, write_json

_FINISHED = "finished"


class Computation:
    """A stage with the code, settings and inputs that it has now."""

    def __init__(
        self, workspace: Workspace, stage: Stage, params: Params, *, inputs: dict[str, str] | None = None
    ) -> None:
        """`inputs` are the hashes that another process has just found, which spares reading large files again."""
        self._workspace, self._stage = workspace, stage
        self.inputs = inputs or _hash_inputs(workspace.root, stage)
        self._settings = {key: params.at(key) for key in stage.params}
        self._used = flatten(self._settings)
        if stage.corpus:
            self._settings |= {f"bias.{group}": getattr(params.bias.of(stage.corpus), group) for group in stage.groups}
        identity = json.dumps([fingerprint(stage), self._used, self.inputs], sort_keys=True)
        self._key = f"{stage.name}/{hashlib.sha256(identity.encode()).hexdigest()[:16]}"
        self._finished = workspace.state / _FINISHED / self._key

    def is_finished(self) -> bool:
        """Whether a whole result is waiting."""
        # Listing the folder makes a network file system look again.
        if self._finished not in self._finished.parent.glob("*"):
            return False
        with suppress(InputError, OSError):
            outputs = Record.load(self._finished / RECORD).outputs
            if all((self._finished / name).exists() for name in self._files()) and outputs == self._hash(
                self._finished
            ):
                return True
        return False

    def compute(self, *, threads: int, progress: Progress, watch: Watch = unwatched, share: Share = ALONE) -> None:
        state, stage = self._workspace.state, self._stage
        checkpoints, scratch = state / CHECKPOINTS / self._key, state / "scratch" / stage.name / uuid4().hex[:8]
        if not share.step:
            others = (other for other in checkpoints.parent.glob("*") if other != checkpoints)
            for outdated in (*others, scratch.parent, self._finished.parent):
                remove(outdated)
        scratch.mkdir(parents=True)
        inputs = {role: [_resolve(self._workspace.root / path) for path in own] for role, own in stage.inputs.items()}
        context = Context(
            inputs, self._settings, stage.arguments, scratch, state, threads, progress, self._key, watch, share
        )
        try:
            started = _processor_seconds()
            outcome: Outcome = import_module(f"genderlens.pipeline.stages.{stage.step}").run(context)
            sys.stderr.write(f"{stage.name}: {_processor_seconds() - started:.1f} s of processor time\n")
            if changed := self._changed():
                remove(checkpoints.parent)
                raise InputError(f"{changed} changed while {stage.name} ran, so its result was discarded. Run again.")
            self._record(outcome, scratch)
            self._finished.parent.mkdir(parents=True, exist_ok=True)
            scratch.rename(self._finished)
            remove(checkpoints.parent)
        finally:
            remove(scratch)

    def install(self) -> None:
        """Link the result into place, the record last."""
        folder = self._workspace.root / self._stage.folder
        folder.mkdir(parents=True, exist_ok=True)
        for name in reversed(self._files()):
            remove(folder / name)
        for name in self._files():
            if (source := self._finished / name).is_dir():
                shutil.copytree(source, folder / name, copy_function=lambda *paths: link_or_copy(*map(Path, paths)))
            else:
                link_or_copy(source, folder / name)

    def _files(self) -> list[str]:
        return [*self._stage.outputs, *([CURVE] if self._stage.plot else []), METRICS, RECORD]

    def _hash(self, folder: Path) -> dict[str, str]:
        return {self._stage.path(name): dvc_hash(folder / name) for name in self._stage.outputs}

    def _changed(self) -> str | None:
        """DVC would record the new value against this result, and its run cache would keep the pair."""
        now = self._workspace.params_file().validated()
        after = flatten({key: _still(now, key) for key in self._stage.params})
        after |= _hash_inputs(self._workspace.root, self._stage)
        return next((key for key, value in (self._used | self.inputs).items() if after[key] != value), None)

    def _record(self, outcome: Outcome, folder: Path) -> None:
        stage = self._stage
        write_json(folder / METRICS, outcome.metrics)
        if stage.plot:
            write_csv(folder / CURVE, outcome.curve)
        results = dict(outcome.metrics), [dict(row) for row in outcome.curve], dict(outcome.dropped)
        record = Record(stage.name, stage.step, stage.arguments, self._used, self.inputs, self._hash(folder), *results)
        record.save(folder / RECORD)


def forget_recorded(workspace: Workspace, stage: str = "*") -> None:
    """Drop the waiting results that dvc.lock holds by now."""
    lock = workspace.root / "dvc.lock"
    recorded = lock.read_text("utf-8", "replace") if lock.exists() else ""
    for record in list(workspace.state.glob(f"{_FINISHED}/{stage}/*/{RECORD}")):
        if dvc_hash(record) in recorded:
            remove(record.parents[1])


def _processor_seconds() -> float:
    return time.process_time() + os.times().children_user + os.times().children_system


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
    """A fetched dataset is the one file, or folder of parts, in its folder: its name depends on where it came from."""
    return max(path.iterdir()) if path.name == FETCHED and path.parents[1].name == ARTIFACTS else path


def flatten(params: Mapping[str, Any]) -> Json:
    flat = {}
    for key, value in params.items():
        if isinstance(value, BaseModel):
            flat.update({f"{key}.{name}": item for name, item in value.model_dump().items()})
        else:
            flat[key] = value
    return flat
