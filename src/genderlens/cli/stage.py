"""`genderlens stage`."""

from argparse import Namespace
from pathlib import Path

from genderlens.pipeline.execution import run_stage
from genderlens.pipeline.workspace import Workspace


def stage(arguments: Namespace) -> None:
    run_stage(Workspace.find(Path.cwd()), arguments.name)
