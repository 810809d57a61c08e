"""What a cluster's worker does: a stage's computation, or some of its shards, in a process of its own.

A fresh process has the current code, gives its memory back, and cannot stall the worker's heartbeat.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from threading import Thread

from genderlens.execution import events
from genderlens.execution.computation import Computation
from genderlens.execution.stage_command import current_stages
from genderlens.pipeline.parent_watchdog import PYTHON, follow_parent
from genderlens.sharing import Share, Unfinished
from genderlens.storage import Json
from genderlens.workspace.layout import Workspace

_POLL_SECONDS = 0.5
_LIVE = ("progress", "row")


def run_job(job: Json) -> tuple[int, list[str]]:
    """Run a job from a Dask worker's thread. Return its exit status, and the output that the flow has not seen."""
    from distributed import get_worker

    worker = get_worker()
    key = worker.get_current_task()
    if not Path(job["root"], "params.yaml").is_file():
        refusal = f"the worker {worker.address} cannot see {job['root']}. Put the workspace on a shared file system."
        return 2, [events.format_event({"refused": refusal})]
    lines: list[str] = []

    def read(line: str) -> None:
        if not any(name in (events.parse(line) or ()) for name in _LIVE):
            lines.append(line)
        elif not job.get("step"):
            worker.log_event(job["topic"], line)

    def wanted() -> bool:
        task = worker.state.tasks.get(key)
        return task is not None and task.state != "cancelled"

    return _launch(job | {"threads": job["threads"] or worker.state.nthreads}, read, wanted), lines


def _launch(job: Json, read: Callable[[str], None], wanted: Callable[[], bool]) -> int:
    with subprocess.Popen(
        [*PYTHON, "genderlens", "job"],
        cwd=job["root"],
        env=os.environ | job["environment"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        if process.stdin:
            process.stdin.write(json.dumps(job) + "\n")
            process.stdin.flush()

        def read_all() -> None:
            for line in process.stdout or ():
                read(line)

        reader = Thread(target=read_all, daemon=True)
        reader.start()
        while reader.is_alive():
            reader.join(_POLL_SECONDS)
            if not wanted():
                process.kill()
        return process.wait()


@events.reporting_refusals()
def compute_job(workspace: Workspace) -> None:
    """Do the job that is on standard input. This is the process that `run_job` starts."""
    job = json.loads(sys.stdin.readline())
    follow_parent()
    params, stages = current_stages(workspace, job["stage"])
    computation = Computation(workspace, stages[job["stage"]], params, inputs=job.get("inputs"))
    share = Share(step=job.get("step"), numbers=job.get("numbers", ()))
    try:
        if not computation.is_finished():
            progress = events.progress_events()
            computation.compute(threads=job["threads"], progress=progress, watch=events.curve_event, share=share)
    except Unfinished as stop:
        if not share.step:
            events.emit({"shards": {"step": stop.step, "numbers": stop.numbers, "inputs": computation.inputs}})
