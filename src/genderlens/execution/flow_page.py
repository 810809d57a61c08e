"""What a flow run's page in Prefect shows: the result tables, and links to the MLflow runs."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from uuid import UUID

import httpx
from prefect import get_client
from prefect.artifacts import create_link_artifact, create_markdown_artifact, create_table_artifact
from prefect.exceptions import PrefectException
from prefect.runtime import flow_run
from prefect.states import Crashed

from genderlens.console import say
from genderlens.tracking.publisher import Published
from genderlens.tracking.store import ui_address
from genderlens.workspace.layout import Workspace


@contextmanager
def _optional() -> Iterator[None]:
    try:
        yield
    except (httpx.HTTPError, PrefectException) as error:
        say(f"Warning: Prefect did not take the run's links or tables ({type(error).__name__}).")


@contextmanager
def current_run(workspace: Workspace) -> Iterator[dict[str, str]]:
    """Yield the tags that lead from MLflow back to this run. One that a kill left running is marked as crashed."""
    note = workspace.state / "flow-run"
    with suppress(OSError, ValueError, httpx.HTTPError, PrefectException), get_client(sync_client=True) as client:
        state = client.read_flow_run(earlier := UUID(note.read_text())).state
        if state and state.is_running() and str(earlier) != flow_run.id:
            client.set_flow_run_state(earlier, Crashed(message="Its process was killed."), force=True)
    note.write_text(flow_run.id)
    yield {"prefect.flow_run_id": flow_run.id, "prefect.flow_run_name": flow_run.name}


@_optional()
def link_mlflow(workspace: Workspace) -> None:
    """Put a link to MLflow on the page, where the curves grow during the run."""
    create_link_artifact(f"{ui_address(workspace.root)}/#/experiments", "MLflow, with the running curves", key="mlflow")


@_optional()
def link_runs(workspace: Workspace, runs: Iterable[Published]) -> None:
    """List these MLflow runs on the page. They are named from slugs, so no user's text reaches the Markdown."""
    rows = [
        f"| [{run.name}]({ui_address(workspace.root)}/#/experiments/{run.experiment}/runs/{run.id}) | {run.kind} |"
        for run in sorted(runs)
    ]
    if rows:
        table = "\n".join(["| MLflow run | Kind |", "| --- | --- |", *rows])
        create_markdown_artifact(table, key="mlflow-runs", description="The MLflow runs of this study")


@_optional()
def show_results(workspace: Workspace) -> None:
    """Put the report's main tables on the page."""
    for name, table in workspace.report().main_tables().items():
        rows = [{column: table.show(column, row[column]) for column in table.shown_columns} for row in table.rows]
        create_table_artifact(rows, key=f"results-{name}", description=table.title)
