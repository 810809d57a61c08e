"""Calls a stage's function, on any host. Its result waits apart from the outputs until DVC has recorded it."""

import os
import sys
import time
from contextlib import suppress
from itertools import chain
from pathlib import Path
from uuid import uuid4

from genderlens.config.schema import Params, flatten
from genderlens.errors import InputError
from genderlens.fingerprints import digest
from genderlens.pipeline.disk import remove
from genderlens.pipeline.dvc.files import dvc_hash, is_recorded
from genderlens.pipeline.records import Record
from genderlens.pipeline.stage import ARTIFACTS, CHECKPOINTS, CURVE, FETCHED, METRICS, RECORD, Context, Outcome, Stage
from genderlens.progress import Progress, Watch, unwatched
from genderlens.sharing import ALONE, Share
from genderlens.storage import copy_tree, write_csv, write_json
from genderlens.workspace.layout import Workspace

_FINISHED = "finished"


class Computation:
    """A computation is a stage with the code, settings and inputs that it has now."""

    def __init__(
        self, workspace: Workspace, stage: Stage, params: Params, *, inputs: dict[str, str] | None = None
    ) -> None:
        """`inputs` are the hashes that another process has just found, which spares reading large files again."""
        self._workspace, self._stage = workspace, stage
        self.inputs = inputs or _hash_inputs(workspace.root, stage)
        declared = {key: params.at(key) for key in stage.params}
        self._settings, self._used = declared | dict(stage.values), flatten(declared)
        self._key = f"{stage.name}/{digest([stage.fingerprint(), self._used, self.inputs])[:16]}"
        self._finished = workspace.state / _FINISHED / self._key

    def is_finished(self) -> bool:
        """Tell whether a whole result is waiting."""
        # Listing the folder makes a network file system look again.
        if self._finished not in self._finished.parent.glob("*"):
            return False
        with suppress(InputError, OSError):
            outputs = Record.load(self._finished / RECORD).outputs
            is_whole = all((self._finished / name).exists() for name in self._files())
            return is_whole and outputs == self._hash(self._finished)
        return False

    def compute(self, *, threads: int, progress: Progress, watch: Watch = unwatched, share: Share = ALONE) -> None:
        """Call the step's function in a scratch folder, and leave its result waiting for `install`."""
        state, stage = self._workspace.state, self._stage
        checkpoints, scratch = state / CHECKPOINTS / self._key, state / "scratch" / stage.name / uuid4().hex[:8]
        if not share.step:
            others = (other for other in checkpoints.parent.glob("*") if other != checkpoints)
            for outdated in (*others, scratch.parent, self._finished.parent):
                remove(outdated)
        scratch.mkdir(parents=True)
        inputs = {role: [_resolve(self._workspace.root / path) for path in own] for role, own in stage.inputs.items()}
        declared = inputs, self._settings, stage.arguments
        context = Context(*declared, scratch, state, threads, progress, self._key, watch, share)
        try:
            started = _processor_seconds()
            outcome = stage.step.run(context)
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
            copy_tree(self._finished / name, folder / name, link=True)

    def _files(self) -> list[str]:
        return [*self._stage.outputs, *([CURVE] if self._stage.step.plot else []), METRICS, RECORD]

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
        if stage.step.plot:
            write_csv(folder / CURVE, outcome.curve)
        results = dict(outcome.metrics), [dict(row) for row in outcome.curve], dict(outcome.dropped)
        about = stage.name, stage.step.name, stage.arguments, self._used
        Record(*about, self.inputs, self._hash(folder), *results).save(folder / RECORD)


def forget_recorded(workspace: Workspace, stage: str = "*") -> None:
    """Drop the waiting results that dvc.lock holds by now."""
    for record in list(workspace.state.glob(f"{_FINISHED}/{stage}/*/{RECORD}")):
        if is_recorded(workspace.root, record):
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
