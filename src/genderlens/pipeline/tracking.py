"""Publishes records to MLflow, once per distinct result."""

import logging
import os
import subprocess
import time
from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock

from genderlens.pipeline import verdict_runs
from genderlens.pipeline.console import say
from genderlens.pipeline.records import Record
from genderlens.pipeline.runs import KINDS, Run, describe_run
from genderlens.pipeline.stage import ARTIFACTS, RECORD
from genderlens.pipeline.workspace import Workspace

if TYPE_CHECKING:
    from mlflow import MlflowClient

_RESULT_TAG = "genderlens.result"
_NOT_LAST_TAG = "genderlens.more_runs"
"""On each top-level run of a result but the last, whose end alone shows that the result is published whole."""
_MOST_RUNS = 50_000  # the most that MLflow gives at once
_OPENS_ON_RUNS = {"mlflow.experimentKind": "custom_model_development"}  # and not on the UI's page for LLM traces


def is_embedded() -> bool:
    return not os.environ.get("MLFLOW_TRACKING_URI")


def tracking_uri(workspace: Workspace) -> str:
    return os.environ.get("MLFLOW_TRACKING_URI") or f"sqlite:///{workspace.state / 'mlflow.db'}"


def open_client(workspace: Workspace) -> "MlflowClient":
    """Create the embedded database on first use, under a lock: two processes would race on its schema."""
    os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "2")
    os.environ.setdefault("MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT", "true")
    from mlflow import MlflowClient

    for name in ("mlflow", "alembic"):
        logging.getLogger(name).setLevel(logging.WARNING)
    workspace.state.mkdir(exist_ok=True)
    with FileLock(workspace.state / "mlflow.lock"):
        return MlflowClient(tracking_uri(workspace))


class Publisher:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._failed = False

    def publish(self, stage: str) -> None:
        """Publish an up-to-date stage if it is a kind of run. A failure is reported, and costs no result."""
        path = self._workspace.root / ARTIFACTS / stage / RECORD
        if self._failed or not path.exists():
            return
        root, record, cause = self._workspace.root, Record.load(path), None
        if record.step in KINDS:
            cause = self.publish_runs(KINDS[record.step], record.digest, lambda: [describe_run(root, record)])
        elif record.step in verdict_runs.STEPS:
            describe = partial(verdict_runs.describe_verdict_runs, root, record)
            cause = self.publish_runs(verdict_runs.KIND, record.digest, describe)
        if cause:
            self._failed = True
            say(f"Warning: MLflow did not take {stage} ({cause}). It is kept for the next `genderlens run`.")

    def publish_runs(self, kind: str, digest: str, describe: Callable[[], list[Run]]) -> str | None:
        """Log the runs of the result with this digest, unless they are there. Returns the cause if MLflow fails."""
        from mlflow.exceptions import MlflowException
        from sqlalchemy.exc import SQLAlchemyError

        try:
            self._publish(kind, digest, describe)
        except (MlflowException, SQLAlchemyError, OSError) as error:
            return str(error).partition("\n")[0][:200] or type(error).__name__
        return None

    @cached_property
    def _client(self) -> "MlflowClient":
        return open_client(self._workspace)

    @cached_property
    def _git(self) -> dict[str, str]:
        return _git_tags(self._workspace.root)

    def _publish(self, kind: str, digest: str, describe: Callable[[], list[Run]]) -> None:
        from mlflow.entities import ViewType

        experiment = self._experiment(f"genderlens-{kind}")
        # Deleted runs count too: one that the user deleted stays deleted.
        earlier = self._client.search_runs([experiment], f"tags.`{_RESULT_TAG}` = '{digest}'", ViewType.ALL, _MOST_RUNS)
        finished = [run.data.tags for run in earlier if run.info.status == "FINISHED"]
        if any("kind" in tags and _NOT_LAST_TAG not in tags for tags in finished):
            return
        for run in earlier:  # left by a publication that was cut short
            if run.info.lifecycle_stage == "active":
                self._client.delete_run(run.info.run_id)
        shared = {_RESULT_TAG: digest, "mlflow.source.name": "genderlens", **self._git}
        runs = describe()
        for place, described in enumerate(runs, 1):
            more = {_NOT_LAST_TAG: "true"} if place < len(runs) else {}
            self._log(experiment, described, shared, {"kind": kind} | more)

    def _experiment(self, name: str) -> str:
        if experiment := self._client.get_experiment_by_name(name):
            return str(experiment.experiment_id)
        location = (self._workspace.state / "mlflow-artifacts" / name).as_uri() if is_embedded() else None
        return self._client.create_experiment(name, location, tags=_OPENS_ON_RUNS)

    def _log(self, experiment: str, run: Run, shared: dict[str, str], own: dict[str, str]) -> None:
        """The run is marked finished last, after its children and files."""
        from mlflow.entities import Metric, Param

        run_id = self._client.create_run(experiment, run_name=run.name, tags=shared | own | run.tags).info.run_id
        now = int(time.time() * 1000)
        metrics = [Metric(key, value, now, 0) for key, value in run.metrics.items()]
        metrics += [Metric(key, value, now, step) for key, points in run.curves.items() for step, value in points]
        self._client.log_batch(run_id, metrics, [Param(key, str(value)) for key, value in run.params.items()])
        for path in run.files:
            self._client.log_artifact(run_id, str(path))
        for name, figure in run.figures.items():
            self._client.log_figure(run_id, figure, f"figures/{name}.png")
        for child in run.children:
            self._log(experiment, child, shared, {"mlflow.parentRunId": run_id})
        self._client.set_terminated(run_id)


def _git_tags(root: Path) -> dict[str, str]:
    """The commit, and whether tracked files differ from it. Empty before the first commit."""

    def git(*arguments: str) -> str:
        return subprocess.run(["git", *arguments], cwd=root, capture_output=True, text=True, check=True).stdout.strip()

    try:
        dirty = bool(git("status", "--porcelain", "--untracked-files=no"))
        return {"mlflow.source.git.commit": git("rev-parse", "HEAD"), "git.dirty": str(dirty).lower()}
    except (OSError, subprocess.CalledProcessError):
        return {}
