"""Which stages the next run would bring up to date, and why. It changes no file of the study."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

from genderlens.pipeline import dvc
from genderlens.pipeline.computation import flatten
from genderlens.pipeline.fingerprints import fingerprint
from genderlens.pipeline.graph import Graph
from genderlens.pipeline.lineage import producer
from genderlens.pipeline.outbox import Outbox
from genderlens.pipeline.settings import Params
from genderlens.pipeline.stage import CHECKPOINTS, Stage
from genderlens.pipeline.workspace import Workspace
from genderlens.pipeline.yamlfile import plain, read_yaml
from genderlens.report.names import some
from genderlens.storage import Json

_NAMED = 3
_STATES = {"deleted": "missing", "modified": "changed"}


def study_status(workspace: Workspace) -> Json:
    """`stale` has each stage's reasons, and `waiting` the stale stages that each of the other affected ones follows."""
    root, params = workspace.root, workspace.params_file().validated()
    stages = Graph(params, workspace.catalogue()).stages
    started = all((root / name).exists() for name in (".dvc", "dvc.yaml", "dvc.lock"))
    locked = plain(read_yaml(root / "dvc.lock")).get("stages", {}) if started else {}
    declared = read_yaml(root / "dvc.yaml")["stages"] if started else {}
    changes = dvc.status(root) if started else {}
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
        "unpublished": [result.record.stage for result in Outbox(workspace)],
    }


def _code(root: Path, stage: Stage, entry: Json) -> Iterator[str]:
    """DVC would see this only after the stage `check` has run."""
    recorded = next((dep.get("md5") for dep in entry.get("deps", []) if dep["path"] == stage.fingerprint), None)
    now = fingerprint(stage)
    if _md5(now) == recorded:
        return
    with suppress(OSError):
        if _md5(before := (root / stage.fingerprint).read_text("utf-8")) == recorded:
            old, new = json.loads(before), json.loads(now)
            for part, what in (("code", "code"), ("libraries", "libraries"), ("arguments", "definition")):
                if keys := sorted(key for key in old[part] | new[part] if old[part].get(key) != new[part].get(key)):
                    yield f"its {what} changed: {listed(keys)}"
            return
    yield "its code, libraries or definition changed"


def _settings(stage: Stage, params: Params, entry: Json) -> Iterator[str]:
    """From the settings themselves, as dvc.yaml may be older than they are."""
    recorded = entry.get("params", {}).get("params.yaml", {})
    for group in stage.params:
        before = recorded.get(group)
        for key, value in flatten({group: params.at(group)}).items():
            old = before if key == group else (before or {}).get(key.removeprefix(f"{group}."))
            if old != value or group not in recorded:
                yield f"{key}: {json.dumps(old, ensure_ascii=False)} -> {json.dumps(value, ensure_ascii=False)}"


def _files(stage: Stage, changes: list[Json | str]) -> Iterator[str]:
    for heading, what in (("changed deps", "input"), ("changed outs", "output")):
        found: Json = next(
            (change[heading] for change in changes if isinstance(change, dict) and heading in change), {}
        )
        by_state: dict[str, list[str]] = {}
        for path, state in found.items():
            if path not in (stage.fingerprint, "params.yaml"):
                by_state.setdefault(_STATES.get(state) or state, []).append(path)
        for state, paths in by_state.items():
            yield f"{what} {state}: {listed(paths)}"


def listed(names: list[str]) -> str:
    return some(names, most=_NAMED)


def _md5(text: str) -> str:
    return hashlib.md5(text.encode(), usedforsecurity=False).hexdigest()
