"""Drives the real commands in a workspace of its own, at the smallest sizes that still show the results."""

import json
import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from typing import get_args

import psutil

import genderlens
from genderlens.config.arguments import Profile
from genderlens.config.yamlfile import format_yaml, plain, read_yaml
from genderlens.execution.stage_server import StageServer
from genderlens.studies.registry import open_workspace

PACKAGE = Path(genderlens.__file__).parent
Params = type(open_workspace(Path()).defaults)
PROFILES = {name: open_workspace(Path()).profile(name) for name in get_args(Profile)}
IDENTITY = ("-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false")
SMALL = {
    "cores": 2,
    "gender.conditions": ["forms", "neutral"],
    "gender.synthetic": {"sentences": 12000, "extra_nouns": 200, "leak": 0.25},
    "gender.shard_kilobytes": 50,
    "gender.lexicon.more_than": 10,
    "gender.skipgram.dimensions": 24,
    "gender.probe": {"depths": [1, 2], "widths": [16], "nonlinearities": ["tanh", "relu"], "epochs": 12},
    "gender.dimension.steps": 200,
    "gender.verdict": {"permutations": 199, "cross_validation": True},
    "bias.words": ["race", "education", "edukation"],
    "bias.counts": {"first_year": 1940, "last_year": 2019, "vocabulary": 150},
    "bias.smoothing": {"dimensions": 8, "warm_up_steps": 40, "steps": 20, "tolerance": 0.001},
    "bias.baselines": {"methods": ["smoothing", "independent", "warm_start"], "vocabulary": 40, "dimensions": 4},
    "bias.nulls": {"window_start": 1960, "replicates": 39},
}
_DEFAULTS, _SETTINGS = format_yaml(Params().model_dump(exclude={"fallback"})), {}


def new_workspace(root, *edits):
    """A workspace with the quick profile, whatever runs have done to the checkout's own, then `edits`."""
    root.mkdir(parents=True, exist_ok=True)
    (root / "params.yaml").write_text(_SETTINGS.get(key := repr(edits), _DEFAULTS), "utf-8")
    workspace = open_workspace(root)
    workspace.lay_out()
    if key not in _SETTINGS:
        file = workspace.params_file()
        for edit in (PROFILES["quick"], *edits):
            file.update(edit)
        file.save()
        _SETTINGS[key] = (root / "params.yaml").read_text("utf-8")
    return workspace


def small_workspace(root):
    return new_workspace(root, PROFILES["embedded"], SMALL)


def call(root, *command, status=0, env=None):
    done = subprocess.run(command, cwd=root, env=os.environ | (env or {}), capture_output=True, text=True, timeout=900)
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stdout + done.stderr, done.stdout + done.stderr
    return done


def computed(done):
    """The stages that a `genderlens run` reports having computed."""
    return {line.partition(":")[0] for line in done.stderr.splitlines() if ": done in " in line}


def reproduce(workspace, *stages):
    """What became of each stage, when it was brought up to date as a flow does it."""
    with StageServer(workspace) as server:
        return [server.reproduce(stage, print, threads=1) for stage in stages]


def summary(root):
    return json.loads((root / "results" / "summary.json").read_text("utf-8"))


def output_hashes(root):
    stages = plain(read_yaml(root / "dvc.lock"))["stages"]
    return {out["path"]: out["md5"] for stage in stages.values() for out in stage["outs"]}


def mlflow_client(root):
    """Of a workspace's own store, or of a server's address."""
    from mlflow import MlflowClient

    return MlflowClient(root if isinstance(root, str) else f"sqlite:///{root / '.genderlens' / 'mlflow.db'}")


def mlflow_runs(root):
    client = mlflow_client(root)
    return client.search_runs([experiment.experiment_id for experiment in client.search_experiments()])


def result_runs(root):
    """What must be the same wherever and however the results were published."""
    return sorted(
        (run.info.run_name, run.data.tags["genderlens.result"], run.info.status, run.data.metrics, run.data.params)
        for run in mlflow_runs(root)
        if "genderlens.result" in run.data.tags
    )


def forget(root, *stages):
    """Make DVC compute these stages again."""
    lock = read_yaml(root / "dvc.lock")
    for stage in stages:
        del lock["stages"][stage]
        shutil.rmtree(root / "artifacts" / stage)
    (root / "dvc.lock").write_text(format_yaml(lock), "utf-8")
    shutil.rmtree(root / ".dvc/cache/runs")


def commit(root):
    call(root, "git", "add", "--all")
    call(root, "git", *IDENTITY, "commit", "--quiet", "--message", "Keep this")


def alive(processes):
    def lives(process):
        try:
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return list(filter(lives, processes))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, what, seconds=300, every=0.2):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(every)
    return result


def _heed_ctrl_c():
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a shell's background job, as CI may be, inherits "ignore"


@contextmanager
def in_background(root, *command, log, ready="", env=None):
    """Start a command, wait for it to print `ready`, and end it as Ctrl-C in its terminal would."""
    with log.open("w") as stream:
        process = subprocess.Popen(
            command,
            cwd=root,
            env=os.environ | (env or {}),
            stdout=stream,
            stderr=stream,
            start_new_session=True,
            preexec_fn=_heed_ctrl_c,
        )
    try:
        wait_until(lambda: ready in log.read_text() or process.poll() is not None, ready)
        assert process.poll() is None, log.read_text()
        yield process
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGINT)
        process.wait(120)
