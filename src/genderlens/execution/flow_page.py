"""What a flow run's page in Prefect shows: the answers, the result tables, and links to the MLflow runs."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from itertools import count
from pathlib import Path
from uuid import UUID

import httpx
from prefect import get_client, get_run_logger
from prefect.artifacts import create_markdown_artifact, create_table_artifact
from prefect.client.schemas.actions import ArtifactUpdate
from prefect.client.schemas.filters import ArtifactFilter, ArtifactFilterKey
from prefect.client.schemas.sorting import ArtifactSort
from prefect.exceptions import ObjectNotFound, PrefectException
from prefect.runtime import flow_run
from prefect.states import Crashed

from genderlens.console import say
from genderlens.tracking.addresses import experiment_address, run_address, ui_address
from genderlens.tracking.publisher import Published
from genderlens.workspace.layout import Workspace

_EXPERIMENTS, _RUNS = "mlflow", "mlflow-runs"
_RUN_LINK = re.compile(r"(?<=\]\()http://127\.0\.0\.1:\d+/#/experiments/(\w+)/runs/(\w+)[^)]*")
_MARKUP = re.compile(r"[\\`*_\[\]<>#|~&$]")
_PAGE_SIZE = 200  # the most that Prefect gives at once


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
def link_mlflow(workspace: Workspace, experiments: Mapping[str, str]) -> None:
    """Put a link to each kind's experiment on the page, where the curves grow during the run."""
    links = _experiment_links(ui_address(workspace.root), experiments)
    create_markdown_artifact(links, key=_EXPERIMENTS, description="MLflow, with the running curves")


def _experiment_links(ui: str, experiments: Mapping[str, str]) -> str:
    return "\n".join(f"- [The {kind} runs]({experiment_address(ui, own)})" for kind, own in experiments.items())


@_optional()
def link_runs(workspace: Workspace, runs: Iterable[Published]) -> None:
    """List these MLflow runs on the page. They are named from slugs, so no user's text reaches the Markdown."""
    ui = ui_address(workspace.root)
    rows = [f"| [{run.name}]({run_address(ui, run.experiment, run.id)}) | {run.kind} |" for run in sorted(runs)]
    if rows:
        table = "\n".join(["| MLflow run | Kind |", "| --- | --- |", *rows])
        create_markdown_artifact(table, key=_RUNS, description="The MLflow runs of this study")


@_optional()
def move_links(workspace: Workspace, experiments: Mapping[str, str], *, shared: bool) -> None:
    """Point the links of earlier flow runs at MLflow's present address. A `shared` server has other workspaces' too."""
    ui, ours = ui_address(workspace.root), ArtifactFilter(key=ArtifactFilterKey(any_=[_EXPERIMENTS, _RUNS]))
    with get_client(sync_client=True) as client:

        @cache
        def is_own(run: UUID | None) -> bool:
            with suppress(ObjectNotFound):
                return not shared or bool(run and _workspace_of(client.read_flow_run(run).parameters) == workspace.root)
            return False

        for offset in count(step=_PAGE_SIZE):
            page = client.read_artifacts(
                artifact_filter=ours, sort=ArtifactSort.ID_DESC, limit=_PAGE_SIZE, offset=offset
            )
            for artifact in page:
                text = _RUN_LINK.sub(lambda link: run_address(ui, *link.groups()), old := str(artifact.data))
                if artifact.key == _EXPERIMENTS and experiments and "](http://127.0.0.1:" in old:
                    text = _experiment_links(ui, experiments)
                if text != old and is_own(artifact.flow_run_id):
                    client.update_artifact(artifact.id, ArtifactUpdate(data=text))
            if len(page) < _PAGE_SIZE:
                break


def _workspace_of(parameters: Mapping[str, object]) -> Path:
    return Path(str(parameters.get("workspace"))).resolve()


@_optional()
def show_results(workspace: Workspace) -> None:
    """Put the report's answers and main tables on the page."""
    report = workspace.report()
    if answers := report.answers():
        blocks = [
            f"### {_plain(each.question)}\n\n{_plain(each.answer)}\n\n**How sure?** {_plain(each.certainty)}"
            for each in answers
        ]
        blocks += [f"**Warning:** {_plain(warning)}" for warning in report.summary["warnings"]]
        create_markdown_artifact("\n\n".join(blocks), key="answers", description="Start here: what the studies found")
    for each in answers:  # the page opens on its log, and lists the artifacts in no order
        get_run_logger().info(f"{each.question} {each.answer} How sure? {each.certainty}")
    for name, table in report.main_tables().items():
        rows = [{table.heading(key): table.cell(row, key) for key in table.shown_columns} for row in table.rows]
        description = ". ".join(filter(None, [table.title.removesuffix("."), table.legend]))
        create_table_artifact(rows, key=f"results-{name}", description=_plain(description))


def _plain(text: str) -> str:
    """Return Markdown that shows a text as it is."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
