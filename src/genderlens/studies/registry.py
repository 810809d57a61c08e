"""The installed studies: our own, and those that other packages name as entry points in `genderlens.studies`."""

from functools import cache
from importlib.metadata import entry_points
from pathlib import Path

from genderlens.studies.bias.study import BIAS
from genderlens.studies.gender.study import GENDER
from genderlens.workspace.layout import Workspace
from genderlens.workspace.study import Studies

BUILT_IN: Studies = {"gender": GENDER, "bias": BIAS}


@cache
def installed_studies() -> Studies:
    """Return every study by its name, which is also its key in params.yaml."""
    others = sorted(entry_points(group="genderlens.studies"), key=lambda point: point.name)
    return {**BUILT_IN, **{point.name: point.load() for point in others}}


def open_workspace(root: Path) -> Workspace:
    """Return the workspace in this folder, with every study."""
    return Workspace(root, installed_studies())


def current_workspace() -> Workspace:
    """Return the workspace that the working directory lies in, or else the one to be laid out there."""
    return Workspace.find(Path.cwd(), installed_studies())
