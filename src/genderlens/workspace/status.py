"""Which stages the next run would bring up to date, and why. It changes no file of the study."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TypedDict

from genderlens.config.schema import Params, flatten
from genderlens.errors import InputError
from genderlens.fingerprints import load_parsed
from genderlens.phrases import some
from genderlens.pipeline.dvc.commands import Change, stale_stages
from genderlens.pipeline.dvc.files import LockedStage, declared_stages, dvc_hash, locked_stages
from genderlens.pipeline.records import Record, producer
from genderlens.pipeline.stage import CHECKPOINTS, RECORD, Stage
from genderlens.storage import Json
from genderlens.tracking.outbox import Outbox
from genderlens.workspace.layout import Workspace

AskDvc = Callable[[Path], dict[str, list[Change]]]
"""It gives what `stale_stages` does."""

listed = partial(some, most=3)

_FINGERPRINT_PARTS = {"code": "code", "libraries": "libraries", "arguments": "definition", "inputs": "list of inputs"}


class Status(TypedDict):
    """`stale` has each stage's reasons, and `waiting` the stale stages that each of the other affected ones follows."""

    profile: str
    stages: int
    stale: dict[str, list[str]]
    waiting: dict[str, list[str]]
    misrecorded: list[str]
    """DVC takes these stale stages to be up to date: an edit came between their end and its recording of them."""
    resumable: list[str]
    unpublished: list[str]


def study_status(workspace: Workspace, ask_dvc: AskDvc = stale_stages) -> Status:
    """Compare the settings, the code and the files with what DVC last recorded."""
    root, params = workspace.root, workspace.params_file().validated()
    stages, locked = workspace.graph(params).stages, locked_stages(root)
    declared, changes = (declared_stages(root), ask_dvc(root)) if locked else ([], {})
    load_parsed(workspace.parsed_code)
    misrecorded: list[str] = []
    stale: dict[str, list[str]] = {}
    waiting: dict[str, list[str]] = {}
    for name, stage in stages.items():
        if name not in locked:
            reasons = ["it has never run"]
        elif name not in declared:
            reasons = ["the last run's settings did not have it"]
        else:
            record = _record(root, stage)
            reasons = [*_code(root, stage, locked[name]), *_settings(stage, params, locked[name], record)]
            reasons += _files(stage, changes.get(name, []))
            if record and name not in changes:
                if unseen := _unseen_inputs(root, record, locked[name]):
                    reasons.append(f"input changed: {listed(unseen)}")
                if unseen or any(key in record.params for key, _, _ in _differences(stage, params, record.params)):
                    misrecorded.append(name)
        parents = filter(None, map(producer, chain(*stage.inputs.values())))
        after = [each for parent in parents for each in ([parent] if parent in stale else waiting.get(parent, []))]
        if reasons:
            stale[name] = reasons
        elif after:
            waiting[name] = list(dict.fromkeys(after))
    return {
        "profile": params.profile,
        "stages": len(stages),
        "stale": stale,
        "waiting": waiting,
        "misrecorded": misrecorded,
        "resumable": [name for name in stale if any((workspace.state / CHECKPOINTS / name).glob("*/*"))],
        "unpublished": [result.record.stage for result in Outbox(root, workspace.steps)],
    }


def _code(root: Path, stage: Stage, locked: LockedStage) -> Iterator[str]:
    """Compare the fingerprints, which DVC would do only after the stage `check` has run."""
    recorded, now = locked.inputs.get(stage.fingerprint_path), stage.fingerprint()
    if dvc_hash(now) == recorded:
        return
    with suppress(OSError):
        if dvc_hash(before := (root / stage.fingerprint_path).read_text("utf-8")) == recorded:
            old, new = json.loads(before), json.loads(now)
            old.setdefault("inputs", new["inputs"])  # an earlier release did not list them
            for part, what in _FINGERPRINT_PARTS.items():
                if keys := sorted(key for key in old[part] | new[part] if old[part].get(key) != new[part].get(key)):
                    yield f"its {what} changed: {listed(keys)}"
            return
    yield "its code, libraries or definition changed"


def _record(root: Path, stage: Stage) -> Record | None:
    """Return the stage's own account of what it read. DVC reports a record that is missing or damaged."""
    with suppress(InputError):
        return Record.load(root / stage.path(RECORD))
    return None


def _settings(stage: Stage, params: Params, locked: LockedStage, record: Record | None) -> Iterator[str]:
    """Compare with the settings themselves, as dvc.yaml may be older than they are."""
    used = record.params if record else _locked_settings(locked)
    for key, old, new in _differences(stage, params, used):
        yield f"{key}: {json.dumps(old, ensure_ascii=False)} -> {json.dumps(new, ensure_ascii=False)}"


def _locked_settings(locked: LockedStage) -> Json:
    """Return the values in dvc.lock by dotted key, both of each group and of the settings in it."""
    groups = {key: value for key, value in locked.params.items() if isinstance(value, dict)}
    return locked.params | {f"{key}.{name}": value for key, group in groups.items() for name, value in group.items()}


def _differences(stage: Stage, params: Params, used: Json) -> list[tuple[str, object, object]]:
    """Return each setting whose value is not the one `used`, with that and the present one."""
    now = json.loads(json.dumps(flatten({group: params.at(group) for group in stage.params})))
    return [(key, used.get(key), value) for key, value in now.items() if used.get(key) != value]


def _unseen_inputs(root: Path, record: Record, locked: LockedStage) -> list[str]:
    """Return the user's files that DVC has recorded as they are now, though the stage read something else."""
    return [
        path
        for path, read in record.inputs.items()
        if not producer(path) and locked.inputs.get(path, read) != read and locked.inputs[path] == dvc_hash(root / path)
    ]


def _files(stage: Stage, changes: list[Change]) -> list[str]:
    paths = defaultdict(list)
    for change in changes:
        if change.path not in (stage.fingerprint_path, "params.yaml"):
            paths[f"{change.side} {change.state}"].append(change.path)
    return [f"{what}: {listed(own)}" for what, own in paths.items()]
