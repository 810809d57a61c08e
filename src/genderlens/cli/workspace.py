"""The commands that run a workspace's studies, and those that look after it or serve it."""

import io
import json
import os
import re
import signal
import time
from argparse import Namespace
from contextlib import redirect_stdout, suppress
from typing import TYPE_CHECKING, get_args

from genderlens.config.arguments import Commands, Profile, add_command, add_set
from genderlens.errors import InputError

if TYPE_CHECKING:
    from genderlens.workspace.layout import Workspace


def add_commands(commands: Commands) -> None:
    """Add the commands to the parser."""
    run, fetch = add_command(commands, "run", _run), add_command(commands, "fetch", _fetch)
    run.add_argument("--study", metavar="NAME", help="only this study, such as gender or bias (default: all)")
    run.add_argument("--label", metavar="TEXT", help="name this set of runs in MLflow, such as baseline")
    for command in (run, fetch):
        command.add_argument("--profile", choices=get_args(Profile), help="the data and its size (default: as it is)")
        add_set(command, "change a key of params.yaml")
    add_command(commands, "init", _init)
    add_command(commands, "status", _status).add_argument("--json", action="store_true", help="print one JSON object")
    add_command(commands, "sync", _sync)
    add_command(commands, "stage", _stage).add_argument("name", metavar="STAGE")
    ui, serve = add_command(commands, "ui", _ui), add_command(commands, "serve", _serve)
    ui.add_argument("--mlflow-port", type=int, default=5000, metavar="PORT", help="default: %(default)s")
    serve.add_argument("--name", default="local", help="the name in FLOW/NAME (default: %(default)s)")
    for command in (ui, serve):
        command.add_argument("--prefect-port", type=int, default=4200, metavar="PORT", help="default: %(default)s")
    # A cluster's workers and the flows call these, and --help does not list them.
    commands.add_parser("job").set_defaults(handler=_job)
    commands.add_parser("stage-server").set_defaults(handler=_stage_server)


def _run(arguments: Namespace, workspace: "Workspace") -> None:
    """Run the studies, and print their answers."""
    from genderlens.console import say
    from genderlens.tracking.labels import checked_label, label_filter, labelled
    from genderlens.workspace.fallback import studies_on_stand_ins

    with labelled(label := checked_label(arguments.label)):
        _run_flow(workspace, "study", arguments, arguments.study, "matplotlib.figure", "mlflow", label=label)
    if label:
        say(f"In MLflow, this search finds the runs of “{label}”: {label_filter(label)}")
    print(f"{workspace.report().terminal()}\nReport: {workspace.root / 'results' / 'report.html'}")
    for study in studies_on_stand_ins(workspace):
        say(f"Warning: the {study} study ran on stand-in data. The start of this run says what is missing, and why.")


def _fetch(arguments: Namespace, workspace: "Workspace") -> None:
    """Ready the workspace and its data, so that `dvc repro` works."""
    _run_flow(workspace, "data", arguments, None)
    print(f"Ready: {workspace.root}")


def _run_flow(
    workspace: "Workspace", flow: str, arguments: Namespace, study: str | None, *preload: str, label: str | None = None
) -> None:
    from genderlens.config.params_file import parse_assignments
    from genderlens.execution.servers import prefect_server
    from genderlens.execution.up_to_date import finish_if_up_to_date
    from genderlens.pipeline.disk import full_disk_errors
    from genderlens.workspace.preparation import Request, edited_params

    overrides, only = parse_assignments(arguments.set), {"studies": [study]} if study else {}
    edited_params(workspace, Request(arguments.profile, None, only | overrides))  # refuses before any server starts
    # Prefect's own log, tracebacks included, goes to its UI. The terminal gets our messages.
    os.environ.setdefault("PREFECT_LOGGING_HANDLERS_CONSOLE_LEVEL", "CRITICAL")
    workspace.refuse_foreign_files()
    with full_disk_errors(workspace.root), workspace.lock():
        workspace.lay_out()
        request = Request(arguments.profile, [study] if study else list(workspace.studies), overrides, label)
        if flow != "data" and finish_if_up_to_date(workspace, request):
            return
        with prefect_server(workspace, preload=preload):
            from genderlens.execution.deployments import call_flow, flow_names

            if study and study in flow_names(workspace):
                flow, only = study, {}
            call_flow(workspace, flow, profile=arguments.profile, overrides=only | overrides, label=label)


def _init(arguments: Namespace, workspace: "Workspace") -> None:
    """Lay out a workspace here, and get no data."""
    workspace.params_file().validated()
    workspace.lay_out()
    print(f"Workspace: {workspace.root}")


def _status(arguments: Namespace, workspace: "Workspace") -> None:
    """Say which stages are stale, and why."""
    from genderlens.pipeline.dvc.cache import Cache
    from genderlens.workspace.status import listed, study_status

    workspace.require_existing()
    found, damaged = study_status(workspace), Cache(workspace.root).damaged_files()
    if arguments.json:
        print(json.dumps({**found, "damaged": damaged}, indent=1, ensure_ascii=False))
        return
    stale, waiting = found["stale"], found["waiting"]
    state = f"{len(stale)} of {found['stages']} stages stale" if stale else f"all {found['stages']} stages up to date"
    print(f"Profile {found['profile']}: {state}" + (f", and {len(waiting)} after them." if waiting else "."))
    for stage, reasons in stale.items():
        print(f"  {stage}: {'; '.join(reasons)}{' (has checkpoints)' if stage in found['resumable'] else ''}")
    for stage, before in waiting.items():
        print(f"  {stage}: follows {listed(before)}")
    if damaged:
        print(f"Damaged in DVC's cache, which the next run repairs: {listed(damaged)}.")
    if found["unpublished"]:
        print(f"Kept for `genderlens sync`: {listed(found['unpublished'])}.")


def _sync(arguments: Namespace, workspace: "Workspace") -> None:
    """Publish the stored results that MLflow lacks."""
    from genderlens.console import say
    from genderlens.pipeline.dvc.cache import Cache
    from genderlens.tracking.optuna_storage import copy_studies

    workspace.require_existing()
    with workspace.lock():
        Cache(workspace.root).repair()
        skipped, studies = (publisher := workspace.publisher()).sync(), copy_studies(workspace.root)
    runs = [run for runs in publisher.published.values() for run in runs]
    for run in (new := [run for run in runs if run.new]):
        say(f"Published {run.kind} {run.name}")
    if skipped:
        say(f"Warning: left out, as their files are missing or outdated: {', '.join(skipped)}.")
    elif not runs:
        say("No result is stored here. In a new clone, run `dvc pull` first.")
    print(f"MLflow: {len(new)} runs published, {len(runs) - len(new)} already there.")
    if studies:
        print(f"Optuna: {studies} studies copied.")
    if (report := workspace.root / "results" / "report.html").exists():
        print(f"Report: {report}")


def _stage(arguments: Namespace, workspace: "Workspace") -> None:
    """Run one stage of dvc.yaml (DVC calls this)."""
    from genderlens.execution.stage_command import run_stage

    run_stage(workspace, arguments.name)


def _job(arguments: Namespace, workspace: "Workspace") -> None:
    from genderlens.execution.worker import compute_job

    compute_job(workspace)


def _stage_server(arguments: Namespace, workspace: "Workspace") -> None:
    from genderlens.cli import main
    from genderlens.execution.stage_server import serve_stages

    serve_stages(workspace, main)


def _ui(arguments: Namespace, workspace: "Workspace") -> None:
    """Serve the MLflow and Prefect UIs on loopback."""
    from genderlens.console import say
    from genderlens.execution.servers import mlflow_server, prefect_server
    from genderlens.tracking.addresses import experiment_address, remember_address, stated_address, ui_address
    from genderlens.tracking.store import tracking_uri

    workspace.require_existing()
    say("Starting the servers. Ctrl-C stops them.")
    shared = bool(os.environ.get("PREFECT_API_URL"))
    with (
        suppress(KeyboardInterrupt),
        mlflow_server(workspace, port=arguments.mlflow_port) as mlflow,
        prefect_server(workspace, port=arguments.prefect_port) as api,
    ):
        from genderlens.execution.flow_page import move_links

        experiments = workspace.publisher().experiments()
        if not stated_address():
            remember_address(workspace.root, mlflow)
            move_links(workspace, experiments, shared=shared)
        address = ui_address(workspace.root) if mlflow == tracking_uri(workspace.root) else mlflow
        links = {kind: experiment_address(address, own) for kind, own in experiments.items()}
        print(f"MLflow:  {next(iter(links.values()), address)}")
        for kind, link in list(links.items())[1:]:
            print(f"  {kind} runs: {link}")
        print(f"Prefect: {api.removesuffix('/api')}", flush=True)
        signal.pause()


def _serve(arguments: Namespace, workspace: "Workspace") -> None:
    """Register the Prefect deployments, and run a worker."""
    from genderlens.console import say
    from genderlens.execution.servers import prefect_server, service

    if not re.fullmatch(r"[\w-]+", name := arguments.name):
        raise InputError(f"--name cannot be {name!r}. Use letters, digits and hyphens.")
    workspace.params_file().validated()
    workspace.lay_out()
    say("Starting the server and the worker. Ctrl-C stops them.")
    with suppress(KeyboardInterrupt), prefect_server(workspace, port=arguments.prefect_port) as api:
        from genderlens.execution.deployments import flow_names, register_deployments

        with redirect_stdout(io.StringIO()):  # Prefect prints a table for each deployment
            pool = register_deployments(workspace, name)
        # One run at a time: a second one waits in Prefect's queue instead of meeting the workspace's lock.
        command = ["prefect", "worker", "start", "--pool", pool, "--limit", "1"]
        with service(workspace, "Prefect worker", command, env={"PREFECT_WORKER_QUERY_SECONDS": "2"}) as worker:
            print(f"Serving {', '.join(f'{flow}/{name}' for flow in flow_names(workspace))}. In another terminal:")
            print(f"  PREFECT_API_URL={api} prefect deployment run study/{name} --watch", flush=True)
            while True:
                worker.ensure_running()
                time.sleep(1)
