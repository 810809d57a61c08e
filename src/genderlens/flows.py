"""All that a workspace's flows/studies.py imports. Users keep copies of that file, so these names cannot move."""

from pathlib import Path

from genderlens.config.arguments import Profile
from genderlens.execution.flow import run_workspace
from genderlens.morphology.leaks.settings import AnyCondition
from genderlens.studies.registry import installed_studies, open_workspace
from genderlens.workspace.preparation import Request

__all__ = ["STUDIES", "AnyCondition", "Profile", "Request", "run_graph"]

STUDIES = tuple(installed_studies())


def run_graph(root: Path, request: Request, *, data_only: bool = False) -> list[str]:
    """Bring the workspace at `root` up to date from inside a flow, and return the stages that were computed."""
    return run_workspace(open_workspace(root), request, data_only=data_only)
