"""`genderlens run` and `genderlens fetch`."""

import os
from argparse import Namespace
from pathlib import Path

from genderlens.pipeline.console import say
from genderlens.pipeline.disk import full_disk_errors
from genderlens.pipeline.fallback import studies_on_stand_ins
from genderlens.pipeline.params import parse_assignments
from genderlens.pipeline.preparation import Request, edited_params
from genderlens.pipeline.servers import prefect_server
from genderlens.pipeline.workspace import Workspace


def run(arguments: Namespace) -> None:
    workspace = _run_flow(arguments.study or "study", arguments, "genderlens.report.terminal", "mlflow")
    results = workspace.root / "results"
    from genderlens.report.summary import SUMMARY_FORMAT
    from genderlens.report.terminal import format_summary

    print(format_summary(SUMMARY_FORMAT.read(results / "summary.json")))
    print(f"Report: {results / 'report.html'}")
    for study in studies_on_stand_ins(workspace.params_file()):
        say(f"Warning: the {study} study ran on stand-in data. The start of this run says what is missing, and why.")


def fetch(arguments: Namespace) -> None:
    print(f"Ready: {_run_flow('data', arguments).root}")


def _run_flow(name: str, arguments: Namespace, *preload: str) -> Workspace:
    workspace = Workspace.find(Path.cwd())
    overrides = parse_assignments(arguments.set)
    edited_params(workspace, Request(arguments.profile, None, overrides))  # refuses before any server starts
    # Prefect's own log, tracebacks included, goes to its UI. The terminal gets our messages.
    os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
    workspace.refuse_foreign_files()
    with full_disk_errors(workspace.root), workspace.lock():
        workspace.lay_out()
        with prefect_server(workspace, preload=preload):
            from genderlens.pipeline.deployments import call_flow

            call_flow(workspace, name, profile=arguments.profile, overrides=overrides)
    return workspace
