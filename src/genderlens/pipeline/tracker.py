"""Keeps MLflow up to date during a run, from a thread of its own: no stage waits for it, and no outage stops one."""

import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from threading import Event, Thread
from typing import Self

from genderlens.errors import GenderlensError
from genderlens.pipeline.console import say
from genderlens.pipeline.live import LiveRuns, publishing_stage
from genderlens.pipeline.mlflow_store import TrackingError, tracking_errors
from genderlens.pipeline.outbox import Result
from genderlens.pipeline.stage import Stage
from genderlens.pipeline.studies_store import copy_studies
from genderlens.pipeline.tracking import Publisher
from genderlens.pipeline.workspace import Workspace

_RETRY_SECONDS = 60
_GOODBYE_SECONDS = 15


class Tracker:
    """Use it in a `with` block, under the workspace's lock."""

    def __init__(
        self, workspace: Workspace, stages: Mapping[str, Stage], tags: Mapping[str, str] | None = None
    ) -> None:
        self.publisher = Publisher(workspace, tags)
        self._workspace, self._stages = workspace, stages
        self._live = LiveRuns(self.publisher.store)
        self._rows: defaultdict[str, list[Mapping[str, float]]] = defaultdict(list)
        """Those not logged yet."""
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

    def connect(self) -> None:
        """Have MLflow ready by the time that it is needed."""
        self._work.put(partial(self._attempt, lambda: None))

    def watch(self, stage: str, row: Mapping[str, float]) -> None:
        self._work.put(partial(self._watch, stage, row))

    def publish(self, stage: str) -> None:
        """The stage is up to date."""
        self._work.put(partial(self._publish, stage))

    def fail(self, stage: str) -> None:
        self._work.put(partial(self._end, stage, "FAILED"))

    def _serve(self) -> None:
        while not self._hurry.is_set():
            try:
                work = self._work.get(timeout=_RETRY_SECONDS)
            except Empty:
                work = self._catch_up
            if work is None:
                break
            try:
                work()
            except Exception as error:  # raised once the computation is safe
                self._fault = self._fault or error
        if self._hurry.is_set():
            self._end_all("KILLED")

    def _watch(self, stage: str, row: Mapping[str, float]) -> None:
        self._rows[stage].append(row)
        if self._attempt(lambda: self._live.add(self._stages[stage], self._rows[stage], self.publisher.tags)):
            del self._rows[stage]

    def _publish(self, stage: str) -> None:
        self._endings[publishing_stage(self._stages[stage])] = "FINISHED"
        if (result := self.publisher.result(stage)) and not self._attempt(partial(self._send, result)):
            with suppress(OSError):  # on a full disk, the stage's own files must do
                self.publisher.outbox.keep(result)
        if self._stages[stage].step == "probe":
            try:
                copy_studies(self._workspace)
            except GenderlensError as error:
                say(f"Warning: {error}")

    def _send(self, result: Result) -> None:
        name = result.record.stage
        live = self._live.open.pop(name, None)
        self.publisher.send(result, live)
        if live and live.id not in (run.id for run in self.publisher.published[result.record.digest]):
            self._live.open[name] = live
            self._live.end(name, "FINISHED")

    def _end(self, stage: str, status: str) -> None:
        self._endings[name := publishing_stage(self._stages[stage])] = status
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

    def _catch_up(self) -> None:
        if self._failed_at is not None:
            self._attempt(lambda: None)

    def _close(self, status: str) -> None:
        if self._failed_at is not None:
            self._failed_at -= _RETRY_SECONDS
            if not self._attempt(lambda: None):
                say("Warning: MLflow lacks some results. Once it is back, run `genderlens sync`.")
        self._end_all(status)

    def _end_all(self, status: str) -> None:
        for name in list(self._live.open):
            self._attempt(partial(self._live.end, name, self._endings.get(name, status)))
