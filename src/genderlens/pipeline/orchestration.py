"""Runs DVC's graph in Prefect: one task per stage. Call it from inside a flow."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import BoundedSemaphore, Event
from typing import Any

from prefect import Task, get_run_logger, task
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State, TaskRun
from prefect.futures import PrefectFuture

from genderlens.errors import GenderlensError, InputError
from genderlens.pipeline import dvc, flow_page
from genderlens.pipeline.cluster import Cluster, connect
from genderlens.pipeline.computation import forget_recorded
from genderlens.pipeline.console import progress_bar, say
from genderlens.pipeline.disk import DiskFullError, require_room
from genderlens.pipeline.dvclock import LockFile, release_dead_locks
from genderlens.pipeline.environment import ELSEWHERE, configure, core_budget
from genderlens.pipeline.events import Transcript
from genderlens.pipeline.graph import Graph
from genderlens.pipeline.preparation import Request, prepare
from genderlens.pipeline.schedule import Schedule
from genderlens.pipeline.settings import Params
from genderlens.pipeline.stage import CHECK
from genderlens.pipeline.tracker import Tracker
from genderlens.pipeline.workspace import Workspace

_DATA_STAGES = ("fetch-", "generate-")
_ON_THIS_HOST = "fetch-"  # a cluster's nodes often have no way out to the internet


class _Stopped(GenderlensError):
    pass


class _Run:
    """What the tasks of one flow run share."""

    def __init__(self, workspace: Workspace, params: Params, tags: dict[str, str]) -> None:
        self.workspace, self.cores = workspace, params.cores
        self.stages = Graph(params, workspace.catalogue()).stages
        self.tracker = Tracker(workspace, self.stages, tags)
        self.lock_file = LockFile(workspace)
        self.stopping = Event()
        self.cluster: Cluster | None = None
        self.parents: dict[str, set[str]] = {}
        self.changing: set[str] = set()
        """The stages that DVC found stale at the start, or has touched since."""
        self._turns = BoundedSemaphore(core_budget(params.cores))

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        """Prefect sends a task's parameters along with those that it starts on a cluster, which need none of this."""
        return str, (str(self.workspace.root),)

    def bring_up_to_date(self, transcript: Transcript, threads: int) -> None:
        """With a cluster, DVC is asked twice: the first time it may want the stage, and then it finds it finished."""
        name = transcript.stage
        if name in self.parents and self.changing.isdisjoint([name, *self.parents[name]]):
            return  # DVC found it up to date, and nothing that it reads has been touched since
        cluster = self.cluster if name in self.stages and not name.startswith(_ON_THIS_HOST) else None
        succeeded = self._reproduce(transcript, ELSEWHERE if cluster else threads)
        if cluster and transcript.said.pop("wanted", False):
            transcript.lines.clear()
            cluster.compute(transcript, threads=self.cores if self.stages[name].threaded else 1)
            succeeded = self._reproduce(transcript, ELSEWHERE)
        transcript.conclude(failed=not succeeded)
        if not dvc.found_unchanged(transcript):
            self.changing.add(name)
        self.lock_file.note()
        forget_recorded(self.workspace, name)

    def _reproduce(self, transcript: Transcript, threads: int) -> bool:
        with self._turns:
            if self.stopping.is_set():
                raise _Stopped(f"{transcript.stage} was stopped.")
            return dvc.reproduce(transcript, threads=threads)


def _worth_retrying(task: Task[..., Any], task_run: TaskRun, state: State[Any]) -> bool:
    """Bad input would only fail again."""
    return not isinstance(state.data, InputError | DiskFullError | _Stopped)


@task(
    name="stage",
    task_run_name="{stage}",
    retries=1,
    retry_delay_seconds=2,
    retry_condition_fn=_worth_retrying,
    cache_policy=NO_CACHE,
)
def run_stage(run: _Run, stage: str, threads: int) -> bool:
    """Bring one DVC stage up to date, in a subprocess. False if it proved unchanged."""
    started = time.monotonic()
    with progress_bar(stage) as progress:
        watch = partial(run.tracker.watch, stage)
        transcript = Transcript(stage, run.workspace.root, progress, watch, get_run_logger().info)
        try:
            run.bring_up_to_date(transcript, threads)
        except GenderlensError:
            if run.stopping.is_set():
                raise _Stopped(f"{stage} was stopped.") from None
            raise
    ran = dvc.ran(transcript)
    if stage != CHECK:
        say(f"{stage}: done in {time.monotonic() - started:.0f} s" if ran else f"{stage}: up to date")
    return ran


def run_graph(root: Path, request: Request, *, data_only: bool = False) -> list[str]:
    """Prepare the workspace, run what is stale, and publish to MLflow. Returns the stages computed."""
    configure()
    workspace = Workspace(root)
    with workspace.lock(), ExitStack() as stack:
        require_room(root)
        release_dead_locks(root)
        stack.enter_context(LockFile(workspace).guarded())
        params = prepare(workspace, request)
        run = _Run(workspace, params, stack.enter_context(flow_page.current_run(workspace)))
        try:
            with run.tracker:
                if not data_only:
                    run.tracker.connect()
                    flow_page.link_mlflow(workspace)
                schedule = _plan(run, params, data_only=data_only)
                if params.cluster and schedule.waiting and not data_only:
                    run.cluster = stack.enter_context(connect(params.cluster, workspace, run.stopping))
                computed = _run_schedule(run, schedule)
        except GenderlensError:
            flow_page.link_runs(workspace, chain(*run.tracker.publisher.published.values()))
            raise
        if not data_only:
            flow_page.link_runs(workspace, chain(*run.tracker.publisher.published.values()))
            flow_page.show_results(workspace)
        return computed


def _plan(run: _Run, params: Params, *, data_only: bool) -> Schedule:
    root = run.workspace.root
    run_stage(run, CHECK, 1)
    with ThreadPoolExecutor() as pool:
        graph, stale = pool.submit(dvc.read_graph, root), pool.submit(dvc.stale_stages, root)
    run.changing = stale.result()
    run.parents = parents = {
        stage: own - {CHECK}
        for stage, own in graph.result().items()
        if stage != CHECK and (stage.startswith(_DATA_STAGES) or not data_only)
    }
    if params.cluster and not data_only:  # all that is ready starts, and Dask keeps the queue
        schedule = Schedule(parents, stale=run.changing, threaded=(), cores=len(parents))
    else:
        threaded = dvc.threaded_stages(root)
        schedule = Schedule(parents, stale=run.changing, threaded=threaded, cores=core_budget(params.cores))
    say(f"Profile {params.profile}: {len(schedule.waiting)} of {len(parents)} stages to bring up to date.")
    return schedule


def _run_schedule(run: _Run, schedule: Schedule) -> list[str]:
    wanted, parents = list(schedule.waiting), run.parents
    for stage in parents:
        if stage not in wanted:
            run.tracker.publish(stage)
    futures: dict[str, PrefectFuture[bool]] = {}
    done: SimpleQueue[PrefectFuture[bool]] = SimpleQueue()
    computed: list[str] = []
    failures: dict[str, BaseException] = {}
    try:
        while True:
            for stage, threads in schedule.start():
                upstream = [futures[parent] for parent in parents[stage] if parent in futures]
                futures[stage] = run_stage.submit(run, stage, threads, wait_for=upstream, return_state=False)
                futures[stage].add_done_callback(done.put)
            if not schedule.running:
                break
            finished = _next_finished(done)
            stage = next(stage for stage in schedule.running if futures[stage] is finished)
            result: bool | BaseException = finished.result(raise_on_failure=False)
            schedule.finish(stage, failed=isinstance(result, BaseException))
            if isinstance(result, BaseException):
                say(f"{stage}: failed; what does not depend on it goes on")
                run.tracker.fail(stage)
                failures[stage] = result
            else:
                run.tracker.publish(stage)
                computed += [stage] * result
    except BaseException:
        run.stopping.set()
        dvc.stop_stages()
        raise
    if failures:
        skipped = sum(stage not in futures for stage in wanted)
        say(f"Failed: {', '.join(failures)}. Stages not started: {skipped}. Computed and kept: {len(computed)}.")
        kind = InputError if all(isinstance(each, InputError) for each in failures.values()) else GenderlensError
        raise kind("\n".join(dict.fromkeys(map(str, failures.values()))))
    return computed


def _next_finished(done: SimpleQueue[PrefectFuture[bool]]) -> PrefectFuture[bool]:
    """Wait in short spells: Ctrl-C may reach any thread, and Python acts on it only when the main one wakes."""
    while True:
        with suppress(Empty):
            return done.get(timeout=0.2)
