"""Ends a run by checking that nothing was edited behind the stages that had finished."""

from collections import defaultdict

from genderlens.console import say
from genderlens.errors import InputError
from genderlens.pipeline.dvc.cache import Cache
from genderlens.pipeline.stage import RECORD
from genderlens.workspace.layout import Workspace
from genderlens.workspace.status import listed, study_status


def require_current(workspace: Workspace) -> None:
    """Say that every stage is up to date, or raise an error that names what has changed. The caller holds the lock."""
    try:
        status = study_status(workspace)
    except InputError as error:
        raise InputError(f"the report may be out of date, as an edit during the run left a fault. {error}") from error
    if not status["stale"]:
        say(f"Checked: all {status['stages']} stages are up to date with the settings, the data and the code.")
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
