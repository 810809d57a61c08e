"""Which stages the next run would bring up to date, and why. It changes no file of the study."""

import json
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TypedDict

from genderlens.config.schema import Params, flatten
from genderlens.phrases import some
from genderlens.pipeline.dvc.commands import Change, stale_stages
from genderlens.pipeline.dvc.files import LockedStage, declared_stages, dvc_hash, locked_stages
from genderlens.pipeline.records import producer
from genderlens.pipeline.stage import CHECKPOINTS, Stage
from genderlens.tracking.outbox import Outbox
from genderlens.workspace.layout import Workspace

listed = partial(some, most=3)


class Status(TypedDict):
    """`stale` has each stage's reasons, and `waiting` the stale stages that each of the other affected ones follows."""

    profile: str
    stages: int
    stale: dict[str, list[str]]
    waiting: dict[str, list[str]]
    resumable: list[str]
    unpublished: list[str]


def study_status(workspace: Workspace) -> Status:
    """Compare the settings, the code and the files with what DVC last recorded."""
    root, params = workspace.root, workspace.params_file().validated()
    stages, locked = workspace.graph(params).stages, locked_stages(root)
    declared, changes = (declared_stages(root), stale_stages(root)) if locked else ([], {})
    stale: dict[str, list[str]] = {}
    waiting: dict[str, list[str]] = {}
    for name, stage in stages.items():
        if name not in locked:
            reasons = ["it has never run"]
        elif name not in declared:
            reasons = ["the last run's settings did not have it"]
        else:
            reasons = [*_code(root, stage, locked[name]), *_settings(stage, params, locked[name])]
            reasons += _files(stage, changes.get(name, []))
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
            for part, what in (("code", "code"), ("libraries", "libraries"), ("arguments", "definition")):
                if keys := sorted(key for key in old[part] | new[part] if old[part].get(key) != new[part].get(key)):
                    yield f"its {what} changed: {listed(keys)}"
            return
    yield "its code, libraries or definition changed"


def _settings(stage: Stage, params: Params, locked: LockedStage) -> Iterator[str]:
    """Compare with the settings themselves, as dvc.yaml may be older than they are."""
    for group in stage.params:
        before = locked.params.get(group)
        for key, value in flatten({group: params.at(group)}).items():
            old = before if key == group else (before or {}).get(key.removeprefix(f"{group}."))
            if old != value or group not in locked.params:
                yield f"{key}: {json.dumps(old, ensure_ascii=False)} -> {json.dumps(value, ensure_ascii=False)}"


def _files(stage: Stage, changes: list[Change]) -> list[str]:
    paths = defaultdict(list)
    for change in changes:
        if change.path not in (stage.fingerprint_path, "params.yaml"):
            paths[f"{change.side} {change.state}"].append(change.path)
    return [f"{what}: {listed(own)}" for what, own in paths.items()]
