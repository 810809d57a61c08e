"""Runs DVC's graph in Prefect: one task per stage. Call it from inside a flow."""

import time
from contextlib import ExitStack, suppress
from functools import partial
from itertools import chain
from queue import Empty, SimpleQueue
from threading import BoundedSemaphore, Event
from typing import Any

from prefect import Task, get_run_logger, task
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State, TaskRun
from prefect.futures import PrefectFuture

from genderlens.config.schema import Params
from genderlens.console import progress_bar, say
from genderlens.errors import GenderlensError, InputError
from genderlens.execution import flow_page
from genderlens.execution.cluster import Cluster, connect
from genderlens.execution.computation import forget_recorded
from genderlens.execution.events import StageLog
from genderlens.execution.schedule import Schedule
from genderlens.execution.stage_server import StageServer
from genderlens.pipeline.disk import DiskFullError, require_room
from genderlens.pipeline.dvc.commands import Reproduced
from genderlens.pipeline.dvc.files import release_dead_locks, restore_spare_lock
from genderlens.pipeline.environment import ELSEWHERE, configure, core_budget
from genderlens.pipeline.stage import CHECK
from genderlens.tracking.background import Tracker
from genderlens.tracking.publisher import Publisher
from genderlens.workspace.final_check import require_current
from genderlens.workspace.first_finding import FirstFindings
from genderlens.workspace.layout import Workspace
from genderlens.workspace.preparation import Request, prepare


class _Stopped(GenderlensError):
    pass


class _Run:
    """The tasks of one flow run share this."""

    def __init__(self, workspace: Workspace, params: Params, publisher: Publisher, server: StageServer) -> None:
        self.workspace, self.cores, self.server = workspace, params.cores, server
        self.stages = workspace.graph(params).stages
        self.tracker = Tracker(publisher, self.stages, before_report=True)
        self.stopping = Event()
        self.cluster: Cluster | None = None
        self.parents: dict[str, set[str]] = {}
        self.changing: set[str] = set()
        """The stages that DVC found stale at the start, or has touched since."""
        self._turns = BoundedSemaphore(core_budget(params.cores))

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        """Prefect sends a task's parameters along with those that it starts on a cluster, which need none of this."""
        return str, (str(self.workspace.root),)

    def bring_up_to_date(self, log: StageLog, threads: int) -> Reproduced:
        """With a cluster, DVC is asked twice: first the stage's command asks for a worker, and then it is finished."""
        name, stage = log.stage, self.stages.get(log.stage)
        if name in self.parents and self.changing.isdisjoint([name, *self.parents[name]]):
            return "unchanged"  # DVC found it up to date, and nothing that it reads has been touched since
        cluster = self.cluster if stage and not stage.step.downloads else None
        result = self._reproduce(log, ELSEWHERE if cluster else threads)
        if cluster and log.events.pop("wanted", False):
            log.lines.clear()
            cluster.compute(log, threads=self.cores if self.stages[name].threaded else 1)
            result = self._reproduce(log, ELSEWHERE)
        log.conclude(failed=result == "failed")
        if result != "unchanged":
            self.changing.add(name)
        forget_recorded(self.workspace, name)
        return result

    def _reproduce(self, log: StageLog, threads: int) -> Reproduced:
        with self._turns:
            if self.stopping.is_set():
                raise _Stopped(f"{log.stage} was stopped.")
            return self.server.reproduce(log.stage, log.read, threads=threads)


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
    """Bring one DVC stage up to date in a process of its own, and tell whether it had to be computed."""
    started = time.monotonic()
    with progress_bar(stage) as progress:
        watch = partial(run.tracker.watch, stage)
        log = StageLog(stage, run.workspace.root, progress, watch, get_run_logger().info)
        try:
            ran = run.bring_up_to_date(log, threads) == "computed"
        except GenderlensError:
            if run.stopping.is_set():
                raise _Stopped(f"{stage} was stopped.") from None
            raise
    if stage != CHECK:
        say(f"{stage}: done in {time.monotonic() - started:.0f} s" if ran else f"{stage}: up to date")
    return ran


def run_workspace(workspace: Workspace, request: Request, *, data_only: bool = False) -> list[str]:
    """Prepare the workspace, run what is stale, publish to MLflow, and return the stages that were computed.

    A run that ends with a stale stage, since something was edited while it went on, raises InputError.
    """
    configure()
    with workspace.lock(), ExitStack() as stack:
        require_room(workspace.root)
        release_dead_locks(workspace.root)
        restore_spare_lock(workspace.root)
        params = prepare(workspace, request)
        server = stack.enter_context(StageServer(workspace))
        publisher = workspace.publisher(stack.enter_context(flow_page.current_run(workspace)), label=request.label)
        run = _Run(workspace, params, publisher, server)
        try:
            with run.tracker:
                if not data_only:
                    run.tracker.connect(then=partial(flow_page.link_mlflow, workspace))
                schedule = _plan(run, params, data_only=data_only)
                if params.cluster and schedule.waiting and not data_only:
                    run.cluster = stack.enter_context(connect(params.cluster, workspace, run.stopping))
                computed = _run_schedule(run, schedule)
            if not data_only:
                require_current(workspace, lambda _: server.survey(parents=False)[1])
        except GenderlensError:
            flow_page.link_runs(workspace, chain(*run.tracker.publisher.published.values()))
            raise
        if not data_only:
            flow_page.link_runs(workspace, chain(*run.tracker.publisher.published.values()))
            flow_page.show_results(workspace)
        return computed


def _plan(run: _Run, params: Params, *, data_only: bool) -> Schedule:
    run_stage(run, CHECK, 1)
    graph, stale = run.server.survey()
    run.changing = set(stale)
    run.parents = parents = {
        stage: own - {CHECK}
        for stage, own in graph.items()
        if stage != CHECK and (run.stages[stage].step.provides_data or not data_only)
    }
    if params.cluster and not data_only:  # all that is ready starts, and Dask keeps the queue
        schedule = Schedule(parents, stale=run.changing, threaded=(), cores=len(parents))
    else:
        threaded = [name for name, stage in run.stages.items() if stage.threaded]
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
    findings = FirstFindings(run.workspace, run.stages, awaited=wanted)
    try:
        while True:
            for stage, threads in schedule.start():
                upstream = [futures[parent] for parent in parents[stage] if parent in futures]
                futures[stage] = run_stage.submit(run, stage, threads, wait_for=upstream, return_state=False)
                futures[stage].add_done_callback(done.put)
            for finding in findings.take():
                say(finding)
                get_run_logger().info(finding)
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
                findings.finish(stage)
                if result:
                    computed.append(stage)
    except BaseException:
        run.stopping.set()
        run.server.close()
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
