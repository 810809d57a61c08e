"""Where MLflow is, and how runs are written to it."""

import json
import logging
import os
import shutil
import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any
from uuid import uuid4

from filelock import FileLock

from genderlens.config.yamlfile import write_if_changed
from genderlens.errors import GenderlensError
from genderlens.fingerprints import digest
from genderlens.pipeline.databases import command_to_set_aside, set_aside_if_damaged
from genderlens.pipeline.disk import remove
from genderlens.pipeline.stage import ARTIFACTS, STATE
from genderlens.tracking.addresses import experiment_tags
from genderlens.tracking.child_runs import Child, insert_children, is_plain
from genderlens.tracking.relocation import FILES, follow_move
from genderlens.tracking.runs import Drawings, Point, Run, Source

if TYPE_CHECKING:
    from mlflow import MlflowClient

LIVE_TAG = "genderlens.live"
"""True while a run holds only the curve of a stage that has not ended well."""

_WORKSPACE_TAG = "genderlens.workspace"
_MOST_RUNS = 50_000  # the most that MLflow gives at once
_LONGEST_NAME = 500
_SQLITE, _DATABASE = "sqlite:///", f"{STATE}/mlflow.db"
_AFTER_DAMAGE = "`genderlens sync` fills it with the stored results. Earlier runs and your notes stay in the old one."


class TrackingError(GenderlensError):
    """MLflow did not take something. The message is the bare cause."""


def tracking_uri(root: Path) -> str:
    """Return MLFLOW_TRACKING_URI, or else the address of the workspace's own database."""
    return os.environ.get("MLFLOW_TRACKING_URI") or f"{_SQLITE}{root / _DATABASE}"


def store_remedy(root: Path) -> str:
    """Return what to do about a store that takes no runs."""
    if not _is_embedded(root):
        return "Check MLFLOW_TRACKING_URI, and try again."
    return f"If the database is at fault, run {command_to_set_aside(root / _DATABASE)} and then `genderlens sync`."


def _is_embedded(root: Path) -> bool:
    """Tell whether the store is the workspace's own database, which MLFLOW_TRACKING_URI may name too."""
    uri = tracking_uri(root)
    return uri.startswith(_SQLITE) and Path(uri.removeprefix(_SQLITE)).resolve() == (root / _DATABASE).resolve()


def open_client(root: Path) -> "MlflowClient":
    """Return MLflow's client. The embedded database is created, replaced if damaged, and told of a move.

    That happens under a lock, since two processes would race on its schema.
    """
    os.environ.setdefault("MLFLOW_HTTP_REQUEST_MAX_RETRIES", "1")
    os.environ.setdefault("MLFLOW_HTTP_REQUEST_TIMEOUT", "60")
    os.environ.setdefault("MLFLOW_SUPPRESS_PRINTING_URL_TO_STDOUT", "true")
    from mlflow import MlflowClient

    for name in ("mlflow", "alembic"):
        logging.getLogger(name).setLevel(logging.WARNING)
    for name in ("urllib3", "mlflow.store.db.utils"):  # they log, with a traceback, what they then raise
        logging.getLogger(name).setLevel(logging.CRITICAL)
    (root / STATE).mkdir(exist_ok=True)
    with FileLock(root / STATE / "mlflow.lock"):
        if not _is_embedded(root):
            return MlflowClient(tracking_uri(root))
        set_aside_if_damaged(root / _DATABASE, _AFTER_DAMAGE)
        client = MlflowClient(tracking_uri(root))
        follow_move(root, root / _DATABASE)
        return client


@contextmanager
def tracking_errors() -> Iterator[None]:
    """Turn whatever MLflow or its database raises in this block into a TrackingError."""
    from mlflow.exceptions import MlflowException
    from sqlalchemy.exc import SQLAlchemyError

    try:
        yield
    except (MlflowException, SQLAlchemyError, sqlite3.Error, OSError) as error:
        lost = "Max retries exceeded" in str(error) or "timeout exception" in str(error)
        first = next((line for line in str(error).splitlines() if "autoflush" not in line), "")
        cause = "no answer from the server" if lost else first[:200]
        raise TrackingError(cause or type(error).__name__) from error


@dataclass
class OpenRun:
    experiment: str
    id: str
    points: set[Point] = field(default_factory=set)
    """MLflow has these points already."""


class Store:
    """A store writes one workspace's runs through MLflow's client."""

    def __init__(self, root: Path, headlines: Mapping[str, Sequence[str]] | None = None) -> None:
        """`headlines` are the metrics that the list of each kind of run shows."""
        self._root, self._headlines = root, headlines or {}
        self._experiments: dict[str, str] = {}

    @cached_property
    def client(self) -> "MlflowClient":
        return open_client(self._root)

    @cached_property
    def _identity(self) -> str:
        """This tells the workspace's runs from those of a team's other workspaces, its own copies among them."""
        if not (path := self._root / STATE / "identity").exists():
            write_if_changed(path, uuid4().hex)
        own = path.read_text()
        return own if _is_embedded(self._root) else digest([own, str(self._root.resolve())])

    def experiment(self, kind: str) -> str:
        """Return the id of the experiment for this kind of run, which is created if need be."""
        if not self.find_experiment(kind):
            name = f"genderlens-{kind}"
            location = (self._root / FILES / name).as_uri() if _is_embedded(self._root) else None
            self._experiments[kind] = self.client.create_experiment(name, location, tags=self._tags_of(kind))
        return self._experiments[kind]

    def find_experiment(self, kind: str) -> str | None:
        """Return the id of this kind's experiment, if there is one. One of an earlier release gets its view here."""
        if kind not in self._experiments and (found := self.client.get_experiment_by_name(f"genderlens-{kind}")):
            for key, value in self._tags_of(kind).items():
                if key not in found.tags and found.lifecycle_stage == "active":
                    self.client.set_experiment_tag(found.experiment_id, key, value)
            self._experiments[kind] = str(found.experiment_id)
        return self._experiments.get(kind)

    def _tags_of(self, kind: str) -> dict[str, str]:
        return experiment_tags(kind, self._headlines.get(kind, ()))

    def search(self, experiments: list[str], condition: str) -> list[Any]:
        """Return the runs that meet a condition, deleted ones too."""
        from mlflow.entities import ViewType

        return list(self.client.search_runs(experiments, condition, ViewType.ALL, _MOST_RUNS))

    def end_abandoned(self) -> None:
        """Mark the runs that a killed process of this workspace left running. The caller holds its lock."""
        ours = self.client.search_experiments(filter_string="name LIKE 'genderlens-%'")
        condition = f"attributes.status = 'RUNNING' and tags.`{_WORKSPACE_TAG}` = '{self._identity}'"
        for run in self.search([each.experiment_id for each in ours], condition) if ours else []:
            if run.info.lifecycle_stage == "active":
                self.client.set_terminated(run.info.run_id, "KILLED")

    def start(self, experiment: str, name: str, tags: Mapping[str, str], *, moment: int | None = None) -> OpenRun:
        return OpenRun(
            experiment, self.client.create_run(experiment, moment, {**self._origin, **tags}, name).info.run_id
        )

    @property
    def _origin(self) -> dict[str, str]:
        return {"mlflow.source.name": "genderlens", _WORKSPACE_TAG: self._identity}

    def set_tags(self, run: str, tags: Mapping[str, str]) -> None:
        from mlflow.entities import RunTag

        self.client.log_batch(run, tags=[RunTag(*tag) for tag in tags.items()])

    def log_points(self, run: OpenRun, points: Iterable[Point], **more: Any) -> None:
        """Log the points that the run does not have yet, in one batch with `more`."""
        from mlflow.entities import Metric

        now, new = int(time.time() * 1000), [point for point in points if point not in run.points]
        self.client.log_batch(run.id, [Metric(key, value, now, step) for key, step, value in new], **more)
        run.points.update(new)

    def finish(self, run: OpenRun, described: Run, *, tags: Mapping[str, str], inherited: Mapping[str, str]) -> None:
        """Log what is `described`, then mark the run finished. Its children get the tags `inherited`.

        The figures that it shares with the report are left to the caller.
        """
        self._log(run, described, tags, inherited)
        self.client.set_terminated(run.id)

    def log_figures(self, run: str, drawings: Drawings) -> None:
        """Draw figures, and add them to a run."""
        for name, figure in drawings().items():
            from genderlens.report.drawing import fix_layout

            self.client.log_figure(run, fix_layout(figure), f"figures/{name}.png")

    def log_images(self, run: str, images: Mapping[str, Path]) -> None:
        """Add figures that are drawn already to a run, under these names."""
        with TemporaryDirectory() as folder:
            for name, path in images.items():
                shutil.copyfile(path, Path(folder, f"{name}.png"))
            self.client.log_artifacts(run, folder, "figures")

    def _log(self, run: OpenRun, described: Run, tags: Mapping[str, str], inherited: Mapping[str, str]) -> None:
        from mlflow.entities import Param, RunTag

        params = [Param(key, str(value)) for key, value in described.params.items()]
        self.log_points(run, described.points, params=params, tags=[RunTag(*tag) for tag in tags.items()])
        if described.datasets:
            self.client.log_inputs(run.id, list(map(_dataset, described.datasets)))
        for path in described.files:
            self.client.log_artifact(run.id, str(path))
        self.log_figures(run.id, described.in_report.others if described.in_report else described.figures)
        if described.children:
            self._log_children(run, described.children, inherited)
        if described.model:
            remove(scratch := self._root / STATE / "scratch" / ".model")
            try:
                described.model(scratch / "model")
                self._log_model(run, described.name, str(scratch / "model"))
            finally:
                remove(scratch)

    def _log_children(self, parent: OpenRun, runs: Sequence[Run], inherited: Mapping[str, str]) -> None:
        """The UI lists the newest 100 runs, children included. Dated before the experiment, they hide no parent."""
        experiment = self.client.get_experiment(parent.experiment)
        created, shared = experiment.creation_time or int(time.time() * 1000), {**self._origin, **inherited}
        children = [
            Child(run, shared | run.tags | {"mlflow.parentRunId": parent.id}, created - place)
            for place, run in enumerate(runs, 1)
        ]
        if _is_embedded(self._root) and all(map(is_plain, runs)):
            insert_children(tracking_uri(self._root), parent.experiment, experiment.artifact_location, children)
            return
        for run, tags, moment in children:
            self._log(started := self.start(parent.experiment, run.name, tags, moment=moment), run, {}, inherited)
            self.client.set_terminated(started.id, end_time=moment)

    def discard(self, run: Any) -> None:
        """Delete a run that is not whole, with its model."""
        for output in run.outputs.model_outputs if run.outputs else ():
            self.client.delete_logged_model(output.model_id)
        if run.info.status == "RUNNING":
            self.client.set_terminated(run.info.run_id, "KILLED")
        self.client.delete_run(run.info.run_id)

    def discard_attempts(self, experiment: str, stage: str) -> None:
        """Delete the curves of this workspace's failed or killed attempts at a stage."""
        tags = {_WORKSPACE_TAG: self._identity, LIVE_TAG: "true", "dvc.stage": stage}
        for run in self.search([experiment], " and ".join(f"tags.`{key}` = '{value}'" for key, value in tags.items())):
            if run.info.lifecycle_stage == "active" and run.info.status != "RUNNING":
                self.discard(run)

    def _log_model(self, run: OpenRun, name: str, folder: str) -> None:
        from mlflow.entities import LoggedModelOutput

        model = self.client.create_logged_model(run.experiment, "model", run.id, tags={"run": name}).model_id
        self.client.log_outputs(run.id, [LoggedModelOutput(model, 0)])
        self.client.log_model_artifacts(model, folder)
        self.client.finalize_logged_model(model, "READY")


def _dataset(source: Source) -> Any:
    from mlflow.entities import Dataset, DatasetInput, InputTag

    name = source.path.removeprefix(f"{ARTIFACTS}/")[-_LONGEST_NAME:]
    dataset = Dataset(name, source.digest, "local", json.dumps({"uri": source.path}))
    return DatasetInput(dataset, [InputTag("mlflow.data.context", source.role)])
