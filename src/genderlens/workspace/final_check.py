"""Ends a run by checking that nothing was edited behind the stages that had finished."""

from collections import defaultdict

from genderlens.console import say
from genderlens.errors import InputError
from genderlens.pipeline.dvc.cache import Cache
from genderlens.pipeline.dvc.commands import stale_stages
from genderlens.pipeline.stage import RECORD
from genderlens.workspace.layout import Workspace
from genderlens.workspace.status import AskDvc, listed, study_status


def say_current(stages: int) -> None:
    """Say that all of so many stages are up to date."""
    say(f"Checked: all {stages} stages are up to date with the settings, the data and the code.")


def require_current(workspace: Workspace, ask_dvc: AskDvc = stale_stages) -> None:
    """Say that every stage is up to date, or raise an error that names what has changed. The caller holds the lock."""
    try:
        status = study_status(workspace, ask_dvc)
    except InputError as error:
        raise InputError(f"the report may be out of date, as an edit during the run left a fault. {error}") from error
    if not status["stale"]:
        say_current(status["stages"])
        return
    stages = workspace.graph(workspace.params_file().validated()).stages
    for name in status["misrecorded"]:
        Cache(workspace.root).forget(workspace.root / stages[name].path(RECORD))
    affected = defaultdict(list)
    for name, reasons in status["stale"].items():
        for reason in reasons:
            affected[reason].append(name)
    changes = "".join(f"  {listed(names)}: {reason}\n" for reason, names in affected.items())
    raise InputError(
        f"the report is out of date, because of changes that were made while the run went on:\n{changes}"
        "Run again. Only these stages and those after them are computed."
    )
