"""`kill -9` in the three long steps."""

import json
import os
import signal
import sqlite3
from contextlib import closing, contextmanager, suppress
from threading import Event, Thread

import numpy as np
import psutil

from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.inference.smoothing import fit_smoothing
from genderlens.studies.registry import open_workspace
from support.study import (
    alive,
    call,
    forget,
    in_background,
    mlflow_client,
    mlflow_runs,
    output_hashes,
    wait_until,
)

LONGER_FIT = "bias={smoothing: {steps: 300, tolerance: 0, checkpoint_seconds: 0}, baselines: {methods: []}}"
ANNOTATE, PROBE, SMOOTH = "annotate-synthetic", "probe-synthetic-forms-w2", "smooth-sotu"


@contextmanager
def watching(root):
    """Every version of each shard and network that is ever written, and the fit's steps in the order seen."""
    versions, steps, over = {}, [], Event()

    def watch():
        while not over.wait(0.05):
            with suppress(FileNotFoundError):
                for path in root.glob(".genderlens/checkpoints/*/*/[!.]*"):
                    versions.setdefault(path, set()).add(path.stat().st_mtime_ns)
                    if path.name.startswith("fit-"):
                        with np.load(path) as archive:
                            header = json.loads(archive["header"].tobytes())
                        steps.append((header["part"], header["step"]))

    thread = Thread(target=watch)
    thread.start()
    try:
        yield versions, steps
    finally:
        over.set()
        thread.join()


@contextmanager
def paused_in(root, stage, when, log):
    """Run until `when`, and hold the stage there. Afterwards no process of the run may be left."""
    with in_background(root, "genderlens", "run", "--set=cores=1", "--set", LONGER_FIT, log=log) as process:

        def stage_process():
            assert process.poll() is None, log.read_text()
            with suppress(psutil.Error, OSError, ValueError, KeyError):
                held = json.loads((root / ".dvc/tmp/rwlock").read_bytes())["write"]
                return psutil.Process(held[str(root / "artifacts" / stage / "record.json")]["pid"])
            return None

        own = wait_until(stage_process, stage, every=0.25)
        wait_until(when, f"{stage} to get under way", every=0.005)
        own.suspend()
        children = psutil.Process(process.pid).children(recursive=True)
        yield process, children
        with suppress(psutil.NoSuchProcess):
            own.resume()
        assert process.wait(60) == -signal.SIGKILL
    wait_until(lambda: not alive(children), "the orphans to end", 60)
    assert not (root / "artifacts" / stage / "record.json").exists()


def test_killed_runs_resume_and_give_the_uninterrupted_results(finished, copy, tmp_path):
    forget(copy, ANNOTATE, PROBE)

    def kept(stage, pattern):
        return list(copy.glob(f".genderlens/checkpoints/{stage}/*/{pattern}"))

    def running():
        return [run for run in mlflow_runs(copy) if run.info.status == "RUNNING"]

    log = tmp_path / "run.log"
    with watching(copy) as (versions, steps):
        with paused_in(copy, SMOOTH, lambda: steps and steps[-1] > (1, 25), log) as (process, _):
            (live,) = wait_until(running, "the fit's run")
            wait_until(lambda: mlflow_client(copy).get_metric_history(live.info.run_id, "elbo_by_step")[1:], "a curve")
            process.kill()  # the flow alone
        assert running()
        assert "(has checkpoints)" in call(copy, "genderlens", "status").stdout

        with paused_in(copy, ANNOTATE, lambda: kept(ANNOTATE, "00002.parquet"), log) as (process, children):
            for each in (process, *children):  # as when the power fails
                each.kill()
        shards = kept(ANNOTATE, "[0-9]*.parquet")

        with paused_in(copy, PROBE, lambda: kept(PROBE, "d*.npz"), log) as (process, _):
            os.killpg(process.pid, signal.SIGKILL)
        networks = kept(PROBE, "d*.npz")

        call(copy, "genderlens", "run", "--set=cores=2")

    assert shards and networks
    assert {len(versions[path]) for path in shards + networks} == {1}
    assert steps == sorted(steps)
    assert running() == []
    with closing(sqlite3.connect(copy / ".genderlens/prefect/prefect.db")) as prefect:
        states = [state for (state,) in prefect.execute("SELECT state_type FROM flow_run ORDER BY created")]
    assert states == ["COMPLETED", "CRASHED", "CRASHED", "CRASHED", "COMPLETED"]
    killed = mlflow_client(copy).get_run(live.info.run_id).info
    assert (killed.status, killed.lifecycle_stage) == ("KILLED", "deleted")

    def gender_half(root):
        return {path: md5 for path, md5 in output_hashes(root).items() if "synthetic" in path or "verdict" in path}

    assert gender_half(copy) == gender_half(finished.root)
    settings = open_workspace(copy).params_file().validated().bias.smoothing
    fit_smoothing(Counts.load(copy / "artifacts/count-sotu/counts.npz"), settings)[0].save(tmp_path / "whole.npz")
    assert (copy / "artifacts" / SMOOTH / "model.npz").read_bytes() == (tmp_path / "whole.npz").read_bytes()
    assert [path for name in ("checkpoints", "finished") for path in (copy / ".genderlens" / name).iterdir()] == []
