"""Ends a run that has nothing to compute without Prefect, whose server would take most of that run's time to start."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module

from genderlens.console import say
from genderlens.errors import GenderlensError
from genderlens.execution.stage_command import is_declared, planned_stages
from genderlens.pipeline.dvc.commands import stale_stages
from genderlens.pipeline.dvc.files import release_dead_locks
from genderlens.pipeline.stage import CHECK
from genderlens.tracking.background import Tracker
from genderlens.workspace.final_check import say_current
from genderlens.workspace.layout import FLOWS, Workspace
from genderlens.workspace.preparation import Request, edited_params, version_data
from genderlens.workspace.status import study_status
from genderlens.workspace.unread_data import announce_unread_data


def finish_if_up_to_date(workspace: Workspace, request: Request) -> bool:
    """Tell whether the request changes nothing. If so, publish what MLflow lacks. The caller holds the lock.

    The flow is always called if it is the user's own, or if its runs go to a Prefect server that is up already.
    """
    if os.environ.get("PREFECT_API_URL") or not workspace.is_as_shipped(FLOWS) or not _is_current(workspace, request):
        return False
    params, stages = planned_stages(workspace)
    say(f"Profile {params.profile}: 0 of {len(stages)} stages to bring up to date.")
    with Tracker(workspace.publisher(label=request.label), stages) as tracker:
        tracker.connect()
        for stage in stages:
            tracker.publish(stage)
    say_current(len(stages))
    return True


def _is_current(workspace: Workspace, request: Request) -> bool:
    if not (workspace.root / "dvc.lock").exists():
        return False
    try:
        params, stages = planned_stages(workspace)
    except GenderlensError:  # the request mends the settings
        return False
    if edited_params(workspace, request).validated() != params or not is_declared(workspace, stages):
        return False
    release_dead_locks(workspace.root)
    announce_unread_data(workspace, workspace.graph(params))
    version_data(workspace)
    with suppress(GenderlensError), ThreadPoolExecutor() as pool:  # the flow mends what it can, and reports the rest
        changes = pool.submit(stale_stages, workspace.root)
        import_module("mlflow")  # either way it is needed next
        return changes.result() == {CHECK: []} and not study_status(workspace, lambda _: changes.result())["stale"]
    return False
