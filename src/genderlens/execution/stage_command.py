"""Runs one stage in this process. It is what each command in dvc.yaml does."""

import os
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from genderlens.config.schema import Params
from genderlens.config.yamlfile import write_if_changed
from genderlens.console import progress_bar
from genderlens.errors import GenderlensError, InputError
from genderlens.execution import events
from genderlens.execution.computation import Computation, forget_recorded
from genderlens.fingerprints import load_parsed, save_parsed
from genderlens.pipeline.dvc.cache import Cache
from genderlens.pipeline.dvc.files import format_dvcfile, format_entry
from genderlens.pipeline.environment import ELSEWHERE, THREADS_VARIABLE, core_budget
from genderlens.pipeline.parent_watchdog import follow_parent
from genderlens.pipeline.stage import ARTIFACTS, CHECK, Stage
from genderlens.progress import Progress, Watch, unwatched
from genderlens.workspace.layout import CATALOGUE, Workspace

_PLAN_FILES = ("params.yaml", CATALOGUE)
_plans: dict[tuple[Path, tuple[bytes | None, ...]], tuple[Params, dict[str, Stage]]] = {}


def run_stage(workspace: Workspace, name: str) -> None:
    """Run a stage. Under plain DVC this also does what a flow would: lock, draw the progress and publish."""
    if threads := os.environ.get(THREADS_VARIABLE):
        follow_parent()
    with events.reporting_refusals() if threads else workspace.lock():
        params, stages = current_stages(workspace, name)
        if name == CHECK:
            _check(workspace, stages)
        elif threads:
            _for_a_flow(workspace, stages[name], params, int(threads))
        else:
            _alone(workspace, stages, name, params)


def _for_a_flow(workspace: Workspace, stage: Stage, params: Params, threads: int) -> None:
    if threads != ELSEWHERE:
        execute(workspace, stage, params, threads=threads, progress=events.progress_events(), watch=events.curve_event)
    elif (computation := Computation(workspace, stage, params)).is_finished():
        computation.install()
    else:
        events.emit({"wanted": True})
        raise GenderlensError(f"{stage.name} is left to the cluster.")


def _alone(workspace: Workspace, stages: Mapping[str, Stage], name: str, params: Params) -> None:
    from genderlens.tracking.background import Tracker

    forget_recorded(workspace)
    with Tracker(workspace.publisher(), stages) as tracker:
        with progress_bar(name) as progress:
            threads, watch = core_budget(params.cores), partial(tracker.watch, name)
            execute(workspace, stages[name], params, threads=threads, progress=progress, watch=watch)
        tracker.publish(name)


def planned_stages(workspace: Workspace) -> tuple[Params, dict[str, Stage]]:
    """Return the settings and the stages. They are kept for as long as the files that decide them stay the same."""
    paths = (workspace.root / name for name in _PLAN_FILES)
    key = workspace.root, tuple(path.read_bytes() if path.exists() else None for path in paths)
    if key not in _plans:
        params = workspace.params_file().validated()
        _plans.clear()
        _plans[key] = params, workspace.graph(params).stages
    return _plans[key]


def is_declared(workspace: Workspace, stages: Mapping[str, Stage], name: str = CHECK) -> bool:
    """Tell whether dvc.yaml has the stage `name` as it is planned. For any other name, the whole file is compared."""
    text = _read(workspace.root / "dvc.yaml") or ""
    return format_entry(stages[name]) in text if name in stages else format_dvcfile(stages.values()) == text


def current_stages(workspace: Workspace, name: str) -> tuple[Params, dict[str, Stage]]:
    """Return the settings and the stages, or refuse if what DVC knows of the stage `name` is not what would run."""
    params, stages = planned_stages(workspace)
    if not is_declared(workspace, stages, name):
        raise InputError("no longer matches params.yaml. Run `genderlens fetch` to regenerate it.", file="dvc.yaml")
    load_parsed(workspace.parsed_code)
    if name == CHECK:
        return params, stages
    if name not in stages:
        raise InputError(f"has no stage {name!r}. `dvc stage list` names the stages.", file="dvc.yaml")
    if _read(workspace.root / stages[name].fingerprint_path) != stages[name].fingerprint():
        raise InputError(
            f"the code or the libraries of {name} are not those that the stage `{CHECK}` saw. Run again, or "
            f"`dvc repro {name}`. A cluster's workers need the same installation as the flow."
        )
    return params, stages


def execute(
    workspace: Workspace, stage: Stage, params: Params, *, threads: int, progress: Progress, watch: Watch = unwatched
) -> None:
    """Put the stage's outputs in place. A result that a stopped run left waiting is not computed again."""
    computation = Computation(workspace, stage, params)
    if not computation.is_finished():
        computation.compute(threads=threads, progress=progress, watch=watch)
    computation.install()


def _check(workspace: Workspace, stages: Mapping[str, Stage]) -> None:
    forget_recorded(workspace)
    Cache(workspace.root).repair()  # every stage follows this one, under plain DVC too
    for stage in stages.values():
        write_if_changed(workspace.root / stage.fingerprint_path, stage.fingerprint())
    save_parsed(workspace.parsed_code)
    for path in (workspace.root / ARTIFACTS / CHECK).iterdir():
        if path.stem not in stages:
            path.unlink()


def _read(path: Path) -> str | None:
    return path.read_text("utf-8") if path.exists() else None
