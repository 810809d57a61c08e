"""Has a Dask cluster compute stages. DVC stays on this host, as its lock knows only local processes."""

import asyncio
import os
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from threading import Event
from typing import Any
from urllib.parse import urlsplit
from uuid import uuid4

from prefect import task
from prefect.cache_policies import NO_CACHE
from prefect.settings import get_current_settings

from genderlens.console import say
from genderlens.datasets.store import MIRROR_VARIABLE
from genderlens.errors import GenderlensError, InputError
from genderlens.execution.deployments import drain_to_prefect
from genderlens.execution.events import StageLog
from genderlens.execution.worker import run_job
from genderlens.phrases import plural
from genderlens.storage import Json
from genderlens.workspace.layout import Workspace

_CONNECT_SECONDS = 20
_POLL_SECONDS = 0.2
_JOBS_PER_THREAD = 4  # shards differ in size, while each job costs the start of a process
_FEWEST_JOBS = 64  # an adaptive cluster may have one worker so far, and grows only if jobs are waiting
_FRUITLESS_ROUNDS = 3
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


@task(name="compute", task_run_name="{label}", cache_policy=NO_CACHE)
def compute(label: str, job: Json) -> tuple[int, list[str]]:
    """Run a job on a worker as a Prefect task, so that the flow run's page shows it."""
    return run_job(job)


@contextmanager
def connect(address: str, workspace: Workspace, stopping: Event) -> Iterator["Cluster"]:
    """Yield the cluster whose Dask scheduler is at `address`, or refuse the run if none answers."""
    try:
        from prefect_dask.client import PrefectDaskClient
    except ImportError:
        raise InputError("the setting `cluster` needs Dask. Install genderlens with its extra [cluster].") from None
    try:
        client = PrefectDaskClient(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, RuntimeError, ValueError) as error:
        message = f"no Dask scheduler answers at {address} ({error}). Start it, or run here with --set cluster=null."
        raise InputError(message) from None
    with client:  # on leaving, or dying, the scheduler drops our jobs, and the workers end their processes
        workers = len(client.nthreads())
        say(f"Cluster {address}: " + (f"{plural(workers, 'worker')}." if workers else "waiting for workers."))
        # Prefect tasks report to its server, which workers on other hosts cannot reach on our loopback.
        visible = not _is_loopback(get_current_settings().api.url or "") or _is_loopback(address)
        try:
            yield Cluster(client, workspace, stopping, as_tasks=visible)
        finally:
            if visible:
                with suppress(OSError, TimeoutError):
                    client.run(_say_goodbye, on_error="ignore", callback_timeout=_CONNECT_SECONDS)


async def _say_goodbye() -> None:
    """Run on each worker, which would otherwise go on calling a Prefect server that ends with the run."""
    await asyncio.to_thread(drain_to_prefect)


class Cluster:
    def __init__(self, client: Any, workspace: Workspace, stopping: Event, *, as_tasks: bool) -> None:
        self._client, self._workspace, self._stopping, self._as_tasks = client, workspace, stopping, as_tasks

    def compute(self, log: StageLog, *, threads: int | None) -> None:
        """Leave the stage's result waiting in the workspace. See `genderlens.sharing` for the rounds.

        Without `threads`, it has as many as its worker.
        """
        job: Json = {
            "root": str(self._workspace.root),
            "stage": log.stage,
            "topic": f"genderlens-{uuid4().hex}",
            "threads": threads,
            "environment": {name: os.environ[name] for name in (MIRROR_VARIABLE,) if name in os.environ},
        }
        heard: SimpleQueue[str] = SimpleQueue()
        self._client.subscribe_topic(job["topic"], lambda event: heard.put(event[1]))
        rounds: list[Json] = []
        while True:
            self._run({log.stage: job}, log, heard)
            if not (shards := log.events.pop("shards", None)):
                return
            rounds.append(shards)
            if rounds.count(shards) > _FRUITLESS_ROUNDS:
                raise GenderlensError(
                    f"the workers do not see each other's shards of {log.stage}. Check that they all have "
                    f"{self._workspace.root} on one shared file system."
                )
            count = job_count(len(shards["numbers"]), threads=sum(self._client.nthreads().values()))
            parts = [job | shards | {"numbers": shards["numbers"][i::count], "threads": 1} for i in range(count)]
            helpers = {f"{log.stage}/{shards['step']}/{n}-of-{count}": part for n, part in enumerate(parts, 1)}
            log.read(f"{shards['step']}: {len(shards['numbers'])} to do, in {count} jobs\n")
            self._run(helpers, log, heard)

    def _run(self, jobs: dict[str, Json], log: StageLog, heard: SimpleQueue[str]) -> None:
        """All jobs end before a failure is raised, so that the others' shards are kept."""
        from distributed import KilledWorker

        futures = [self._submit(label, job) for label, job in jobs.items()]
        while True:
            done = sum(future.done() for future in futures)
            while not heard.empty():
                log.read(heard.get())
            if len(futures) > 1:
                log.progress(done, len(futures))
            if done == len(futures):
                break
            if self._stopping.wait(_POLL_SECONDS):
                raise GenderlensError(f"{log.stage} was stopped.")
        failed = False
        for future in futures:
            try:
                status, lines = future.result()
            except KilledWorker:
                status, lines = 1, ["Each worker that took it up died. Give the workers more memory or time.\n"]
            except CancelledError:
                status, lines = 1, ["The scheduler dropped it, or is gone. Once it is back, run again to resume.\n"]
            except Exception as error:  # whatever Dask, Prefect or a worker's installation raises
                status, lines = 1, [f"The cluster could not compute it ({type(error).__name__}: {error}).\n"]
            for line in lines:
                log.read(line)
            failed |= bool(status)
        if failed:
            log.conclude(failed=True)

    def _submit(self, label: str, job: Json) -> Any:
        work = (compute, label, job) if self._as_tasks else (run_job, job)
        return self._client.submit(*work, key=f"{label}-{uuid4().hex}")


def job_count(shards: int, *, threads: int) -> int:
    """Return how many jobs share a stage's `shards`, on a cluster that has so many `threads` at present."""
    return min(shards, max(_FEWEST_JOBS, _JOBS_PER_THREAD * threads))


def _is_loopback(address: str) -> bool:
    return urlsplit(address).hostname in _LOOPBACK
