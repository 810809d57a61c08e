"""A real Dask scheduler with two worker processes, of one thread each."""

import re
from contextlib import ExitStack, suppress
from types import SimpleNamespace

import psutil
import pytest

from support.study import (
    alive,
    computed,
    forget,
    free_port,
    in_background,
    output_hashes,
    result_runs,
    wait_until,
)

STAGES = (
    "count-sotu",
    "smooth-sotu",
    "annotate-synthetic",
    "embed-synthetic-forms-w2",
    "extract-synthetic",
)


@pytest.fixture
def cluster(tmp_path):
    address = f"tcp://127.0.0.1:{free_port()}"
    local = ("--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0")
    with ExitStack() as stack:

        def start(name, *command, ready):
            return stack.enter_context(
                in_background(tmp_path, "dask", *command, *local, log=tmp_path / name, ready=ready)
            )

        start("scheduler.log", "scheduler", f"--port={address.rpartition(':')[2]}", ready="Scheduler at")
        worker = ("worker", address, "--nthreads=1", "--no-nanny", f"--local-directory={tmp_path}")
        yield address, [psutil.Process(start(f"{name}.log", *worker, ready="Registered to").pid) for name in "ab"]


def test_two_workers_give_the_results_of_one_machine_though_one_is_killed(
    finished, copy, cluster, tmp_path, prefect_api
):
    """Counting and annotation hand out eight jobs each, while other stages are ready."""
    address, workers = cluster
    forget(copy, *STAGES)
    log, commands = tmp_path / "run.log", {worker: set() for worker in workers}
    with in_background(copy, "genderlens", "run", f"--set=cluster={address}", log=log) as process:

        def look():
            for worker, seen in commands.items():
                with suppress(psutil.Error):
                    seen.update(child.cmdline()[-1] for child in worker.children(recursive=True) if child.cmdline())
            return process.poll() is not None

        def both_on_shards():
            assert not look(), log.read_text()
            return any(copy.glob(".genderlens/checkpoints/*/*/**/period-*.npz")) and all(
                map(psutil.Process.children, workers)
            )

        wait_until(both_on_shards, "work on both workers", every=0.25)
        orphans = workers[0].children()
        workers[0].kill()
        wait_until(look, "the run to end", 600, every=1)
    printed = log.read_text()
    assert process.returncode == 0 and "Traceback" not in printed, printed
    assert computed(SimpleNamespace(stderr=printed)) == set(STAGES)
    assert alive(orphans) == []
    assert all("job" in seen and not seen.intersection(STAGES) for seen in commands.values())
    assert output_hashes(copy) == output_hashes(finished.root)
    assert result_runs(copy) == result_runs(finished.root)
    for stage, step in (("annotate-synthetic", "shards"), ("count-sotu", "periods")):
        jobs = re.findall(rf"{step}: (\d+) to do, in (\d+) jobs", (copy / f".genderlens/logs/{stage}.log").read_text())
        assert min(map(int, jobs[0])) >= 4
