"""Publishes results to MLflow, once each."""

import subprocess
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from genderlens.pipeline import verdict_runs
from genderlens.pipeline.console import say
from genderlens.pipeline.mlflow_store import (
    LIVE_TAG,
    OpenRun,
    Store,
    TrackingError,
    tracking_errors,
)
from genderlens.pipeline.outbox import Outbox, Result
from genderlens.pipeline.records import Record
from genderlens.pipeline.runs import KINDS, Run, describe_run
from genderlens.pipeline.stage import ARTIFACTS, RECORD
from genderlens.pipeline.workspace import Workspace

_RESULT_TAG = "genderlens.result"
_NOT_LAST_TAG = "genderlens.more_runs"
"""On each top-level run of a result but the last, whose end alone shows that the result is published whole."""


class Published(NamedTuple):
    kind: str
    name: str
    experiment: str
    id: str
    new: bool


def kind_of(step: str) -> str | None:
    """The tag `kind` of a step's runs, if its results are runs."""
    return verdict_runs.KIND if step in verdict_runs.STEPS else KINDS.get(step)


class Publisher:
    def __init__(self, workspace: Workspace, tags: Mapping[str, str] | None = None) -> None:
        self._workspace, self._tags = workspace, tags or {}
        self.store, self.outbox = Store(workspace), Outbox(workspace)
        self.published: dict[str, list[Published]] = {}
        """The top-level runs of the results seen so far, by digest."""

    @cached_property
    def tags(self) -> dict[str, str]:
        return {**_git_tags(self._workspace.root), **self._tags}

    def result(self, stage: str) -> Result | None:
        """An up-to-date stage's, if it is a kind of run."""
        path = self._workspace.root / ARTIFACTS / stage / RECORD
        if path.exists() and kind_of((record := Record.load(path)).step):
            return Result(self._workspace.root, record, self.tags)
        return None

    def publish(self, stage: str) -> None:
        """A failure is reported, and costs no result."""
        if result := self.result(stage):
            try:
                self.send(result)
            except TrackingError as error:
                self.outbox.keep(result)
                say(f"Warning: MLflow did not take {stage} ({error}). It is kept for `genderlens sync`.")

    def send(self, result: Result, live: OpenRun | None = None) -> None:
        """A run that has shown the result's curve `live` is completed. Raises TrackingError."""
        root, record, tags = result
        if record.step in KINDS:
            self._publish(KINDS[record.step], record.digest, lambda: [describe_run(root, record)], tags, live)
        else:
            describe = partial(verdict_runs.describe_verdict_runs, root, record)
            self._publish(verdict_runs.KIND, record.digest, describe, tags)
        self.outbox.drop(record)

    def send_all(self, results: Iterable[Result]) -> dict[str, str]:
        """Returns the cause for each stage that a working MLflow refused. One of those holds no other up."""
        refused = {}
        for result in results:
            try:
                self.send(result)
            except TrackingError as error:
                with tracking_errors():
                    self.store.client.search_experiments(max_results=1)
                refused[result.record.stage] = str(error)
        return refused

    def publish_runs(self, kind: str, digest: str, describe: Callable[[], list[Run]]) -> str | None:
        """Log the runs of the result with this digest, unless they are there. Returns the cause if MLflow fails."""
        try:
            self._publish(kind, digest, describe, self.tags)
        except TrackingError as error:
            return str(error)
        return None

    @tracking_errors()
    def _publish(
        self,
        kind: str,
        digest: str,
        describe: Callable[[], list[Run]],
        tags: Mapping[str, str],
        live: OpenRun | None = None,
    ) -> None:
        if self._find(kind, digest) is not None:
            return
        experiment, shared = self.store.experiment(kind), {_RESULT_TAG: digest, **tags}
        for left in self.store.search([experiment], f"tags.`{_RESULT_TAG}` = '{digest}'"):
            if left.info.lifecycle_stage == "active":  # by a publication that was cut short
                self.store.discard(left)
        runs, done = describe(), []
        for place, described in enumerate(runs, 1):
            own = shared | {"kind": kind} | ({_NOT_LAST_TAG: "true"} if place < len(runs) else {}) | described.tags
            for earlier in described.upstream:
                before = self._find(KINDS[earlier.step], earlier.digest) or []
                own |= {f"lineage.{earlier.stage}": run.id for run in before}
            run = live or self.store.start(experiment, described.name, own)
            late = own | {"mlflow.runName": described.name, LIVE_TAG: "false"} if live else {}
            try:
                self.store.finish(run, described, tags=late, inherited=shared)
            except Exception:
                self.store.client.set_terminated(run.id, "FAILED")
                raise
            done.append(Published(kind, described.name, experiment, run.id, new=True))
        self.published[digest] = done
        if stage := runs[0].tags.get("dvc.stage") if runs else None:
            self.store.discard_attempts(experiment, stage)

    def _find(self, kind: str, digest: str) -> list[Published] | None:
        """None unless the result is published whole. A run that the user deleted counts, and so stays deleted."""
        if digest not in self.published:
            experiment = self.store.experiment(kind)
            runs = self.store.search([experiment], f"tags.`{_RESULT_TAG}` = '{digest}' and tags.kind = '{kind}'")
            finished = [run for run in runs if run.info.status == "FINISHED"]
            if any(_NOT_LAST_TAG not in run.data.tags for run in finished):
                active = [run.info for run in finished if run.info.lifecycle_stage == "active"]
                self.published[digest] = [
                    Published(kind, run.run_name, experiment, run.run_id, False) for run in active
                ]
        return self.published.get(digest)


def _git_tags(root: Path) -> dict[str, str]:
    """The commit, and whether tracked files differ from it. Empty before the first commit."""

    def git(*arguments: str) -> str:
        return subprocess.run(["git", *arguments], cwd=root, capture_output=True, text=True, check=True).stdout.strip()

    try:
        dirty = bool(git("status", "--porcelain", "--untracked-files=no"))
        return {"mlflow.source.git.commit": git("rev-parse", "HEAD"), "git.dirty": str(dirty).lower()}
    except (OSError, subprocess.CalledProcessError):
        return {}
