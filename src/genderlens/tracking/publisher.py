"""Publishes results to MLflow, once each."""

import subprocess
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from genderlens.console import say
from genderlens.corpus.text import printable
from genderlens.datasets.checksums import checksum
from genderlens.errors import GenderlensError
from genderlens.fingerprints import digest as digest_of
from genderlens.pipeline.records import Record, is_coherent, lineage_of
from genderlens.pipeline.stage import ARTIFACTS, DETAILS, RECORD, Step
from genderlens.tracking.outbox import Outbox, Result
from genderlens.tracking.runs import Run, Source
from genderlens.tracking.store import LIVE_TAG, OpenRun, Store, TrackingError, store_remedy, tracking_errors

_RESULT_TAG = "genderlens.result"
_NOT_LAST_TAG = "genderlens.more_runs"
"""On each top-level run of a result but the last, whose end alone shows that the result is published whole."""


class Published(NamedTuple):
    kind: str
    name: str
    experiment: str
    id: str
    new: bool = False


class Publisher:
    """A publisher sends one workspace's results. It is given its steps by name, and what makes runs of a result."""

    def __init__(
        self,
        root: Path,
        steps: Mapping[str, Step],
        describe: Callable[[Path, Record], list[Run]],
        tags: Mapping[str, str] | None = None,
        *,
        label: str | None = None,
    ) -> None:
        self.label = label
        self.root, self._steps, self._describe, self._tags = root, steps, describe, tags or {}
        self.store, self.outbox = Store(root), Outbox(root, steps)
        self.published: dict[str, list[Published]] = {}
        """The top-level runs of the results seen so far, by digest."""

    @cached_property
    def tags(self) -> dict[str, str]:
        """Every new run gets these tags."""
        return {**_git_tags(self.root), **self._tags}

    def result(self, stage: str) -> Result | None:
        """Return the stored result of a stage, if it is a kind of run."""
        path = self.root / ARTIFACTS / stage / RECORD
        if path.exists() and self._kind(record := Record.load(path)):
            return Result(self.root, record, self.tags)
        return None

    def send(self, result: Result, live: OpenRun | None = None) -> None:
        """Publish a result, or raise TrackingError. A run that has shown its curve `live` is completed."""
        root, record, tags = result
        if kind := self._kind(record):
            self._publish(kind, record.digest, partial(self._describe, root, record), tags, live)
        self.outbox.drop(record)

    def send_all(self, results: Iterable[Result]) -> dict[str, str]:
        """Publish results, and return the cause for each stage that a working MLflow refused. None holds up another."""
        refused = {}
        for result in results:
            try:
                self.send(result)
            except TrackingError as error:
                with tracking_errors():
                    self.store.client.search_experiments(max_results=1)
                refused[result.record.stage] = str(error)
        return refused

    def sync(self) -> list[str]:
        """Publish every stored result that MLflow lacks, and return the stages whose files are missing or outdated."""
        stages = sorted(path.parent.name for path in self.root.glob(f"{ARTIFACTS}/*/{RECORD}"))
        lineages = [(each, lineage_of(each.root, each.record)) for each in filter(None, map(self.result, stages))]
        whole, skipped = [], []
        for result, lineage in sorted(lineages, key=lambda each: len(each[1])):
            record = result.record
            needed = [path for path in record.outputs if Path(path).name in (DETAILS, *self._steps[record.step].logged)]
            if is_coherent(lineage) and all((self.root / path).exists() for path in needed):
                whole.append(result)
            else:
                skipped.append(record.stage)
        try:
            with tracking_errors():
                self.store.end_abandoned()
            refused = self.send_all([*self.outbox, *whole])
        except TrackingError as error:
            remedy = f"Nothing is lost. {store_remedy(self.root)}"
            raise GenderlensError(f"MLflow takes no runs ({error}). {remedy}") from None
        if refused:
            causes = "; ".join(f"{stage} ({cause})" for stage, cause in refused.items())
            raise GenderlensError(f"MLflow took all but {causes}. Nothing is lost: mend that, and sync again.")
        return skipped

    def publish_command(self, kind: str, run: Run, files: Mapping[str, Path], **checksums: str) -> None:
        """Log a command's run, once for each distinct result. It read `files`, and further inputs with `checksums`."""
        # A pipe cannot be read a second time.
        hashes = {role: checksum(path, "sha256") for role, path in files.items() if path.is_file()} | checksums
        names = {role: printable(str(path)) for role, path in files.items()}
        tags = {f"input.{role}": own for role, own in hashes.items()}
        identity = {"settings": run.params, "inputs": tags, "metrics": run.metrics}
        identity |= {"curves": run.curves} if run.curves else {}
        datasets = [Source(names.get(role, role), own.rpartition(":")[2][:32], role) for role, own in hashes.items()]
        run = replace(run, name=printable(run.name), params=run.params | names, tags=run.tags | tags, datasets=datasets)
        if cause := self.publish_runs(kind, digest_of(identity), lambda: [run]):
            say(f"Warning: MLflow did not take this result ({cause}). Run the command again to log it.")

    def publish_runs(self, kind: str, digest: str, describe: Callable[[], list[Run]]) -> str | None:
        """Log the runs of the result with this digest, unless they are there, and return the cause if MLflow fails."""
        try:
            self._publish(kind, digest, describe, self.tags)
        except TrackingError as error:
            return str(error)
        return None

    def _kind(self, record: Record) -> str:
        return (record.step in self._steps and self._steps[record.step].kind) or ""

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
        if stage := runs[0].tags.get("dvc.stage") if runs else None:
            self.store.discard_attempts(experiment, stage)  # first, as a result that is whole is never visited again
        for place, described in enumerate(runs, 1):
            own = shared | {"kind": kind} | ({_NOT_LAST_TAG: "true"} if place < len(runs) else {}) | described.tags
            for earlier in described.upstream:
                before = self._find(self._kind(earlier), earlier.digest) or []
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

    def _find(self, kind: str, digest: str) -> list[Published] | None:
        """Return a result's runs if it is published whole. A run that the user deleted counts, and stays deleted."""
        if digest not in self.published:
            experiment = self.store.experiment(kind)
            runs = self.store.search([experiment], f"tags.`{_RESULT_TAG}` = '{digest}' and tags.kind = '{kind}'")
            finished = [run for run in runs if run.info.status == "FINISHED"]
            if any(_NOT_LAST_TAG not in run.data.tags for run in finished):
                active = [run.info for run in finished if run.info.lifecycle_stage == "active"]
                self.published[digest] = [Published(kind, run.run_name, experiment, run.run_id) for run in active]
        return self.published.get(digest)


def _git_tags(root: Path) -> dict[str, str]:
    """Return the commit and whether tracked files differ from it, or nothing before the first commit."""

    def git(*arguments: str) -> str:
        return subprocess.run(["git", *arguments], cwd=root, capture_output=True, text=True, check=True).stdout.strip()

    try:
        dirty = bool(git("status", "--porcelain", "--untracked-files=no"))
        return {"mlflow.source.git.commit": git("rev-parse", "HEAD"), "git.dirty": str(dirty).lower()}
    except (OSError, subprocess.CalledProcessError):
        return {}
