"""Runs DVC's graph in Prefect: one task per stage. Call it from inside a flow."""

import time
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event
from typing import Any

from prefect import Task, get_run_logger, task
from prefect.cache_policies import NO_CACHE
from prefect.client.schemas.objects import State, TaskRun
from prefect.futures import PrefectFuture

from genderlens.errors import GenderlensError, InputError
from genderlens.pipeline import dvc
from genderlens.pipeline.console import progress_bar, say
from genderlens.pipeline.environment import configure, core_budget
from genderlens.pipeline.preparation import Request, prepare
from genderlens.pipeline.schedule import Schedule
from genderlens.pipeline.stage import CHECK
from genderlens.pipeline.tracking import Publisher
from genderlens.pipeline.workspace import Workspace

_DATA_STAGES = ("fetch-", "generate-")
_stopping = Event()


def _worth_retrying(task: Task[..., Any], task_run: TaskRun, state: State[Any]) -> bool:
    """Bad input would only fail again."""
    return not (isinstance(state.data, InputError) or _stopping.is_set())


@task(
    name="stage",
    task_run_name="{stage}",
    retries=1,
    retry_delay_seconds=2,
    retry_condition_fn=_worth_retrying,
    cache_policy=NO_CACHE,
)
def run_stage(root: str, stage: str, threads: int) -> bool:
    """Bring one DVC stage up to date, in a subprocess. False if it proved unchanged."""
    if _stopping.is_set():
        raise GenderlensError(f"{stage} was stopped.")
    started = time.monotonic()
    with progress_bar(stage) as progress:
        ran = dvc.reproduce(Workspace(Path(root)), stage, threads=threads, progress=progress, log=get_run_logger().info)
    if stage != CHECK:
        say(f"{stage}: done in {time.monotonic() - started:.0f} s" if ran else f"{stage}: up to date")
    return ran


def run_graph(root: Path, request: Request, *, data_only: bool = False) -> list[str]:
    """Prepare the workspace, run what is stale, and publish to MLflow. Returns the stages computed."""
    configure()
    workspace = Workspace(root)
    with workspace.lock():
        params = prepare(workspace, request)
        _stopping.clear()
        run_stage(str(root), CHECK, 1)
        parents = {
            stage: own - {CHECK}
            for stage, own in dvc.read_graph(root).items()
            if stage != CHECK and (stage.startswith(_DATA_STAGES) or not data_only)
        }
        schedule = Schedule(
            parents, stale=dvc.stale_stages(root), threaded=dvc.threaded_stages(root), cores=core_budget(params.cores)
        )
        say(f"Profile {params.profile}: {len(schedule.waiting)} of {len(parents)} stages to bring up to date.")
        try:
            return _run_schedule(workspace, schedule, parents)
        except BaseException:
            _stopping.set()
            dvc.stop_stages()
            raise


def _run_schedule(workspace: Workspace, schedule: Schedule, parents: dict[str, set[str]]) -> list[str]:
    publisher = Publisher(workspace)
    unpublished = [stage for stage in parents if stage not in schedule.waiting]
    futures: dict[str, PrefectFuture[bool]] = {}
    done: SimpleQueue[PrefectFuture[bool]] = SimpleQueue()
    computed: list[str] = []
    failures: list[BaseException] = []
    while True:
        for stage, threads in schedule.start():
            upstream = [futures[parent] for parent in parents[stage] if parent in futures]
            futures[stage] = run_stage.submit(
                str(workspace.root), stage, threads, wait_for=upstream, return_state=False
            )
            futures[stage].add_done_callback(done.put)
        while unpublished:
            publisher.publish(unpublished.pop(0))
        if not schedule.running:
            break
        finished = _next_finished(done)
        stage = next(stage for stage in schedule.running if futures[stage] is finished)
        result: bool | BaseException = finished.result(raise_on_failure=False)
        schedule.finish(stage, failed=isinstance(result, BaseException))
        if isinstance(result, BaseException):
            say(f"{stage}: failed; what does not depend on it goes on")
            failures.append(result)
        else:
            unpublished.append(stage)
            computed += [stage] * result
    if failures:
        kind = InputError if all(isinstance(failure, InputError) for failure in failures) else GenderlensError
        raise kind("\n".join(dict.fromkeys(map(str, failures))))
    return computed


def _next_finished(done: SimpleQueue[PrefectFuture[bool]]) -> PrefectFuture[bool]:
    """Wait in short spells: Ctrl-C may reach any thread, and Python acts on it only when the main one wakes."""
    while True:
        with suppress(Empty):
            return done.get(timeout=0.2)
