"""Starts the workspace's flows: in this process, or as deployments."""

from contextlib import suppress
from typing import Any

from prefect import Flow, get_client
from prefect.client.schemas.actions import WorkPoolCreate
from prefect.events.worker import EventsWorker
from prefect.exceptions import ObjectAlreadyExists, TerminationSignal
from prefect.flows import load_flow_from_entrypoint
from prefect.logging.handlers import APILogWorker
from prefect.workers.process import ProcessWorker

from genderlens.workspace.layout import FLOWS, Workspace

_DRAIN_SECONDS = 30


def flow_names(workspace: Workspace) -> list[str]:
    """Return the flows of flows/studies.py: one for the data, one for all studies, and those of single studies."""
    source = (workspace.root / FLOWS).read_text("utf-8", "replace")
    return [name for name in ("data", *workspace.studies, "study") if f"def {name}(" in source]


def call_flow(workspace: Workspace, name: str, *, label: str | None = None, **parameters: Any) -> None:
    """Run a flow in this process, and hand the server its last logs and events before returning."""
    flow: Flow[..., Any] = load_flow_from_entrypoint(f"{workspace.root / FLOWS}:{name}", use_placeholder_flow=False)
    if label and "label" in flow.parameters.properties:  # the flows of an earlier release find it in the environment
        parameters["label"] = label
    try:
        flow(workspace.root, **parameters)
    except TerminationSignal:
        raise KeyboardInterrupt from None
    finally:
        drain_to_prefect()


def drain_to_prefect() -> None:
    """Wait until the Prefect server has this process's logs and events."""
    APILogWorker.drain_all(timeout=_DRAIN_SECONDS)
    EventsWorker.drain_all(timeout=_DRAIN_SECONDS)


def register_deployments(workspace: Workspace, name: str) -> str:
    """Register FLOW/`name` for each flow, and return the process work pool that they run in."""
    pool = f"genderlens-{name}"
    with get_client(sync_client=True) as client:
        template = ProcessWorker.get_default_base_job_template()
        with suppress(ObjectAlreadyExists):
            client.create_work_pool(WorkPoolCreate(name=pool, type=ProcessWorker.type, base_job_template=template))
    root = str(workspace.root)
    for flow in flow_names(workspace):
        # A worker starts each run in a temporary folder, so the deployment carries the workspace's path.
        source: Any = Flow.from_source(workspace.root, f"{FLOWS}:{flow}")
        place = {"work_pool_name": pool, "parameters": {"workspace": root}, "job_variables": {"working_dir": root}}
        source.deploy(name, **place, print_next_steps=False, ignore_warnings=True)
    return pool
