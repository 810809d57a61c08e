"""Publishes results to MLflow, once each."""

import subprocess
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple

from genderlens.console import say
from genderlens.corpus.text import printable
from genderlens.datasets.checksums import checksum
from genderlens.errors import GenderlensError, InputError
from genderlens.fingerprints import digest as digest_of
from genderlens.pipeline.records import Record, is_coherent, lineage_of
from genderlens.pipeline.stage import ARTIFACTS, DETAILS, RECORD, Step
from genderlens.tracking.labels import LABEL_TAG, checked_label, label_tags, labels_among
from genderlens.tracking.outbox import Outbox, Result
from genderlens.tracking.report_figures import ReportFigures
from genderlens.tracking.runs import DESCRIPTION, Remark, Run, Source
from genderlens.tracking.store import LIVE_TAG, OpenRun, Store, TrackingError, store_remedy, tracking_errors

_RESULT_TAG = "genderlens.result"
_NOT_LAST_TAG = "genderlens.more_runs"
"""On each top-level run of a result but the last, whose end alone shows that the result is published whole."""
_FIGURES_TAG = "genderlens.awaited_figures"
"""On a run that still lacks the figures that it shares with the report."""
_WRITTEN_TAG = "genderlens.description"
"""The hash of the description that a remark wrote. Any other is the user's, and is never replaced."""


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
        remarks: Callable[[Path], Iterable[Remark]] = lambda root: (),
    ) -> None:
        self.root, self.label = root, checked_label(label)
        self._steps, self._describe, self._remarks, self._tags = steps, describe, remarks, tags or {}
        self.headlines = _headlines(steps.values())
        """The main metrics of each kind of run. The kinds that have some come first."""
        self.store, self.outbox = Store(root, self.headlines), Outbox(root, steps)
        self._report = ReportFigures(root)
        self._run_tags: dict[str, dict[str, str]] = {}
        self.published: dict[str, list[Published]] = {}
        """The top-level runs of the results seen so far, by digest."""

    @cached_property
    def tags(self) -> dict[str, str]:
        """Every new run gets these tags."""
        return {**_git_tags(self.root), **self._tags, **label_tags(self.label)}

    def experiments(self) -> dict[str, str]:
        """Return the ids of the experiments that there are, by kind, or none if MLflow does not answer."""
        with suppress(TrackingError), tracking_errors():
            return {kind: found for kind in self.headlines if (found := self.store.find_experiment(kind))}
        return {}

    def result(self, stage: str) -> Result | None:
        """Return the stored result of a stage, if it is a kind of run."""
        path = self.root / ARTIFACTS / stage / RECORD
        if path.exists() and self._kind(record := Record.load(path)):
            return Result(self.root, record, self.tags)
        return None

    def send(self, result: Result, live: OpenRun | None = None, *, before_report: bool = False) -> bool:
        """Publish a result, or raise TrackingError. A run that has shown its curve `live` is completed.

        Tell whether it is whole. `before_report`, the figures that the report will draw are left for a later call.
        """
        root, record, tags = result
        if kind := self._kind(record):
            describe = cache(partial(self._describe, root, record))
            self._publish(kind, record.digest, describe, tags, live)
            if not self._add_figures(record, describe, before_report=before_report):
                return False
            if root != self.root:
                self.update_remarks(root)
        self.outbox.drop(record)
        return True

    @tracking_errors()
    def update_remarks(self, root: Path | None = None) -> None:
        """Tag runs with what later results say of them, wherever this publisher has seen either of the two."""
        remarks = []
        with suppress(OSError, InputError):  # a stage is replacing its files, and the next call will find them
            remarks = list(self._remarks(root or self.root)) if self.published else []
        for source, target, tags in remarks:
            if source.digest in self.published or target.digest in self.published:
                for run in self._find(self._kind(target), target.digest) or ():
                    self._remark_on(run, dict(tags))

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
            self.update_remarks()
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
        labels = labels_among(tags)
        if (found := self._find(kind, digest)) is not None:
            for each in found:
                first = {key: value for key, value in self._run_tags[each.id].items() if key == LABEL_TAG}
                self._retag(each, labels | first)
            return
        experiment, shared = self.store.experiment(kind), {_RESULT_TAG: digest, **tags}
        for left in self.store.search([experiment], f"tags.`{_RESULT_TAG}` = '{digest}'"):
            if left.info.lifecycle_stage == "active":  # by a publication that was cut short
                self.store.discard(left)
        runs, done = describe(), []
        inherited = {key: value for key, value in shared.items() if key not in labels}  # or children would crowd a set
        if stage := runs[0].tags.get("dvc.stage") if runs else None:
            self.store.discard_attempts(experiment, stage)  # first, as a result that is whole is never visited again
        for place, described in enumerate(runs, 1):
            own = shared | {"kind": kind} | ({_NOT_LAST_TAG: "true"} if place < len(runs) else {}) | described.tags
            own |= {_FIGURES_TAG: "true"} if described.in_report else {}
            for earlier in described.upstream:
                before = self._find(self._kind(earlier), earlier.digest) or []
                own |= {f"lineage.{earlier.stage}": run.id for run in before}
            run = live or self.store.start(experiment, described.name, own)
            late = own | {"mlflow.runName": described.name, LIVE_TAG: "false"} if live else {}
            try:
                self.store.finish(run, described, tags=late, inherited=inherited)
            except Exception:
                self.store.client.set_terminated(run.id, "FAILED")
                raise
            done.append(Published(kind, described.name, experiment, run.id, new=True))
            self._run_tags[run.id] = own
        self.published[digest] = done

    @tracking_errors()
    def _add_figures(self, record: Record, describe: Callable[[], list[Run]], *, before_report: bool) -> bool:
        """Give a result's runs the figures that they share with the report, and tell whether none is lacking now."""
        for run in (each for each in self.published[record.digest] if _FIGURES_TAG in self._run_tags[each.id]):
            for own in (each for each in describe() if each.name == run.name or len(describe()) == 1):
                if own.in_report and (images := self._report.find(record, own.in_report.names)):
                    self.store.log_images(run.id, images)
                elif before_report:
                    return False
                else:
                    self.store.log_figures(run.id, own.figures)
            self.store.client.delete_tag(run.id, _FIGURES_TAG)
            del self._run_tags[run.id][_FIGURES_TAG]
        return True

    def _remark_on(self, run: Published, tags: dict[str, str]) -> None:
        if DESCRIPTION in tags:
            present = self._run_tags[run.id]
            if present.get(DESCRIPTION) != tags[DESCRIPTION]:  # the user may have written one since it was looked up
                present |= self.store.client.get_run(run.id).data.tags
            if DESCRIPTION in present and digest_of(present[DESCRIPTION]) != present.get(_WRITTEN_TAG):
                del tags[DESCRIPTION]
            else:
                tags[_WRITTEN_TAG] = digest_of(tags[DESCRIPTION])
        self._retag(run, tags)

    def _retag(self, run: Published, tags: Mapping[str, str]) -> None:
        if changes := dict(tags.items() - self._run_tags[run.id].items()):
            self.store.set_tags(run.id, changes)
            self._run_tags[run.id] |= changes

    def _find(self, kind: str, digest: str) -> list[Published] | None:
        """Return a result's runs if it is published whole. A run that the user deleted counts, and stays deleted."""
        if digest not in self.published:
            experiment = self.store.experiment(kind)
            runs = self.store.search([experiment], f"tags.`{_RESULT_TAG}` = '{digest}' and tags.kind = '{kind}'")
            finished = [run for run in runs if run.info.status == "FINISHED"]
            if any(_NOT_LAST_TAG not in run.data.tags for run in finished):
                active = [run.info for run in finished if run.info.lifecycle_stage == "active"]
                self.published[digest] = [Published(kind, run.run_name, experiment, run.run_id) for run in active]
                self._run_tags |= {run.info.run_id: dict(run.data.tags) for run in finished}
        return self.published.get(digest)


def _headlines(steps: Iterable[Step]) -> dict[str, list[str]]:
    headlines: dict[str, list[str]] = {}
    for step in sorted(steps, key=lambda step: not step.headline):
        if step.kind:
            headlines[step.kind] = list(dict.fromkeys([*headlines.get(step.kind, ()), *step.headline]))
    return headlines


def _git_tags(root: Path) -> dict[str, str]:
    """Return the commit and whether tracked files differ from it, or nothing before the first commit."""

    def git(*arguments: str) -> str:
        return subprocess.run(["git", *arguments], cwd=root, capture_output=True, text=True, check=True).stdout.strip()

    try:
        dirty = bool(git("status", "--porcelain", "--untracked-files=no"))
        return {"mlflow.source.git.commit": git("rev-parse", "HEAD"), "git.dirty": str(dirty).lower()}
    except (OSError, subprocess.CalledProcessError):
        return {}
