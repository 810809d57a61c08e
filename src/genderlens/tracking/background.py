"""Keeps MLflow up to date during a run, from a thread of its own: no stage waits for it, and no outage stops one."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from contextvars import copy_context
from functools import partial
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import Self

from genderlens.console import say
from genderlens.errors import GenderlensError
from genderlens.pipeline.stage import RESULTS, Stage
from genderlens.tracking.optuna_storage import copy_studies
from genderlens.tracking.outbox import Result
from genderlens.tracking.publisher import Publisher
from genderlens.tracking.runs import curve_points, stepped_curves
from genderlens.tracking.store import LIVE_TAG, OpenRun, Store, TrackingError, tracking_errors

_RETRY_SECONDS = 60
_GOODBYE_SECONDS = 15
_CURVE_SECONDS = 5
"""A growing curve's rows are sent in batches, this often."""
_REPORT_SECONDS = 1200
"""A run waits this long for the report's figures, and then draws its own."""


class _LiveRuns:
    """These runs show a stage's curve while it is computed. Publishing the result completes the same run."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.open: dict[str, OpenRun] = {}
        """The runs, by the stage whose result each will hold."""

    def add(self, stage: Stage, rows: Sequence[Mapping[str, float]], tags: Mapping[str, str]) -> None:
        """Log more of the curve in the run of `stage`, if its results are runs."""
        if kind := stage.step.kind:
            if stage.name not in self.open:
                own = {**tags, "kind": kind, "dvc.stage": stage.name, LIVE_TAG: "true"}
                title = stage.run_name or stage.name
                self.open[stage.name] = self._store.start(self._store.experiment(kind), title, own)
            self._store.log_points(self.open[stage.name], curve_points(stepped_curves(rows)))

    def end(self, name: str, status: str) -> None:
        """A run that ends with no result stays, as its curve may tell why. One whose result is elsewhere goes."""
        if run := self.open.get(name):
            self._store.client.set_terminated(run.id, status)
            if status == "FINISHED":
                self._store.client.delete_run(run.id)
            del self.open[name]


class Tracker:
    """A tracker publishes in the background. Use it in a `with` block, under the workspace's lock."""

    def __init__(self, publisher: Publisher, stages: Mapping[str, Stage], *, before_report: bool = False) -> None:
        """`before_report` says that the report is made while this tracker runs, so that runs can share its figures."""
        self.publisher, self._stages, self._before_report = publisher, stages, before_report
        self._lacking_figures: list[tuple[float, Result]] = []
        """The results that wait for the report, each with the time at which it stops waiting."""
        self._remarks_due: float | None = None
        self._chores_due = 0.0
        self._run_stages = {name: stages[stage.curve_in or name] for name, stage in stages.items()}
        self._live = _LiveRuns(publisher.store)
        self._rows: defaultdict[str, list[Mapping[str, float]]] = defaultdict(list)
        """The curves' rows that MLflow does not have yet, by stage."""
        self._endings: dict[str, str] = {}
        self._work: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
        self._thread = Thread(target=self._serve, daemon=True)
        self._hurry = Event()
        self._connected = False
        self._failed_at: float | None = None
        self._fault: Exception | None = None

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        try:
            if kind is None or issubclass(kind, Exception):
                self._work.put(partial(self._close, "FAILED" if kind else "KILLED"))
                self._work.put(None)
                while self._thread.is_alive():
                    self._thread.join(0.2)  # in spells, or Ctrl-C would have to wait
        finally:
            if self._thread.is_alive():
                self._hurry.set()
                self._work.put(None)
                self._thread.join(_GOODBYE_SECONDS)
        if self._fault and kind is None:
            raise self._fault

    def connect(self, then: Callable[[dict[str, str]], object] | None = None) -> None:
        """Have MLflow ready by the time that it is needed. `then` is given the stages' experiments, by kind."""
        kinds, context = {stage.step.kind for stage in self._stages.values()}, copy_context()

        def announce() -> None:
            if then:
                ordered = [kind for kind in self.publisher.headlines if kind in kinds]
                for kind in reversed(ordered):  # MLflow's first page has only the newest five
                    self.publisher.store.experiment(kind)
                context.run(then, {kind: self.publisher.store.experiment(kind) for kind in ordered})

        self._work.put(partial(self._attempt, announce))

    def watch(self, stage: str, row: Mapping[str, float]) -> None:
        """Show a new row of a stage's curve."""
        self._work.put(partial(self._watch, stage, row))

    def publish(self, stage: str) -> None:
        """Publish the result of a stage that is up to date."""
        self._work.put(partial(self._publish, stage))

    def fail(self, stage: str) -> None:
        """Mark the run of a stage as failed."""
        self._work.put(partial(self._end, stage, "FAILED"))

    def _serve(self) -> None:
        while not self._hurry.is_set():
            try:
                work = self._work.get(timeout=_CURVE_SECONDS)
            except Empty:
                work = self._do_chores
            if work is None:
                break
            try:
                work()
                self._do_chores()
            except Exception as error:  # raised once the computation is safe
                self._fault = self._fault or error
        if self._hurry.is_set():
            self._end_all("KILLED")

    def _do_chores(self) -> None:
        if (now := time.monotonic()) < self._chores_due:
            return
        self._chores_due = now + _CURVE_SECONDS
        if self._failed_at is not None:
            self._attempt(lambda: None)
        for stage in list(self._rows):
            self._send_rows(stage)
        self._add_figures(due=now)
        if self._remarks_due and self._remarks_due < now and self._attempt(self.publisher.update_remarks):
            self._remarks_due = None

    def _watch(self, stage: str, row: Mapping[str, float]) -> None:
        self._rows[stage].append(row)
        if self._run_stages[stage].name not in self._live.open:
            self._send_rows(stage)

    def _send_rows(self, stage: str) -> None:
        rows = self._rows.get(stage)
        if rows and self._attempt(lambda: self._live.add(self._run_stages[stage], rows, self.publisher.tags)):
            del self._rows[stage]

    def _publish(self, stage: str) -> None:
        self._endings[self._run_stages[stage].name] = "FINISHED"
        if result := self.publisher.result(stage):
            self._rows.pop(stage, None)  # the result has the whole curve
            self._remarks_due = self._remarks_due or time.monotonic() + _RETRY_SECONDS
            if not self._attempt(partial(self._send, result)):
                self._keep(result)
        else:
            self._send_last_rows(stage)
        if self._stages[stage].folder == RESULTS:
            self._before_report = False
            self._add_figures(due=math.inf)
        if self._stages[stage].step.sweeps:
            try:
                copy_studies(self.publisher.root)
            except GenderlensError as error:
                say(f"Warning: {error}")

    def _send_last_rows(self, stage: str) -> None:
        """Rows that stayed behind would open the stage's run again, after it has ended."""
        self._send_rows(stage)
        self._rows.pop(stage, None)

    def _keep(self, result: Result) -> None:
        with suppress(OSError):  # on a full disk, the stage's own files must do
            self.publisher.outbox.keep(result)

    def _add_figures(self, *, due: float) -> None:
        """What MLflow does not take now is in the outbox."""
        while self._lacking_figures and self._lacking_figures[0][0] <= due and not self._hurry.is_set():
            self._attempt(partial(self.publisher.send, self._lacking_figures.pop(0)[1]))

    def _send(self, result: Result) -> None:
        name = result.record.stage
        live = self._live.open.pop(name, None)
        if not self.publisher.send(result, live, before_report=self._before_report):
            self._keep(result)  # so that its figures can still be drawn after a kill
            self._lacking_figures.append((time.monotonic() + _REPORT_SECONDS, result))
        if live and live.id not in (run.id for run in self.publisher.published[result.record.digest]):
            self._live.open[name] = live
            self._live.end(name, "FINISHED")

    def _end(self, stage: str, status: str) -> None:
        self._send_last_rows(stage)
        self._endings[name := self._run_stages[stage].name] = status
        if name in self._live.open:
            self._attempt(partial(self._live.end, name, status))

    def _attempt(self, action: Callable[[], object]) -> bool:
        """After a failure MLflow is left alone for a while. Then all that it missed comes first."""
        if self._failed_at is not None and time.monotonic() - self._failed_at < _RETRY_SECONDS:
            return False
        try:
            with tracking_errors():
                if not self._connected:
                    self.publisher.store.end_abandoned()
                    self._live.open.clear()
                    for stage, cause in self.publisher.send_all(self.publisher.outbox).items():
                        say(f"Warning: MLflow refused {stage} ({cause}). It is kept for `genderlens sync`.")
                    self._connected, self._failed_at = True, None
                action()
        except TrackingError as error:
            if self._failed_at is None:
                say(f"Warning: MLflow takes no runs ({error}). The computation goes on, and its results are kept.")
            self._connected, self._failed_at = False, time.monotonic()
            return False
        return True

    def _close(self, status: str) -> None:
        was_down = self._failed_at is not None
        if self._failed_at is not None:
            self._failed_at -= _RETRY_SECONDS
        self._add_figures(due=math.inf)
        if (was_down or self._remarks_due) and not self._attempt(self.publisher.update_remarks):
            say("Warning: MLflow lacks some results. Once it is back, run `genderlens sync`.")
        for stage in list(self._rows):
            self._send_last_rows(stage)
        self._end_all(status)

    def _end_all(self, status: str) -> None:
        for name in list(self._live.open):
            self._attempt(partial(self._live.end, name, self._endings.get(name, status)))
