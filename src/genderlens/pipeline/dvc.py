"""Calls to DVC, which owns the stage graph and alone decides what is stale."""

import json
import os
import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil

from genderlens.errors import GenderlensError
from genderlens.pipeline import launcher
from genderlens.pipeline.checksums import dvc_hash
from genderlens.pipeline.disk import DiskFullError, is_full
from genderlens.pipeline.environment import THREADS_VARIABLE
from genderlens.pipeline.events import Transcript
from genderlens.pipeline.lifeline import PYTHON
from genderlens.pipeline.yamlfile import read_yaml
from genderlens.storage import Json

# DVC has no parallel repro, and without the flag its lock times out after three seconds.
_DVC = (*PYTHON, launcher.__name__, "dvc", "--wait-for-lock")
_GRACE_SECONDS = 5


def initialise(root: Path) -> None:
    """Make the workspace a DVC repository with telemetry off, in a git repository if git is installed."""
    has_git = shutil.which("git") is not None
    in_git = any((folder / ".git").exists() for folder in (root, *root.parents))
    if has_git and not in_git:
        subprocess.run(["git", "init", "--quiet"], cwd=root, check=True, capture_output=True)
    if not (root / ".dvc").is_dir():
        _dvc(root, "init", *(["--subdir"] if has_git or in_git else ["--no-scm"]))
        _dvc(root, "config", "core.analytics", "false")
        _dvc(root, "config", "core.check_update", "false")


def track_data(root: Path) -> None:
    """Keep data.dvc current, and the contents of data/ in DVC's cache."""
    digest = dvc_hash(root / "data")
    pointer, cached = root / "data.dvc", root / ".dvc/cache/files/md5" / digest[:2] / digest[2:]
    if not (pointer.exists() and cached.exists() and digest in pointer.read_text("utf-8")):
        _dvc(root, "add", "data")


def read_graph(root: Path) -> dict[str, set[str]]:
    """Each stage's parents, in the order of dvc.yaml."""
    parents: dict[str, set[str]] = {name: set() for name in read_yaml(root / "dvc.yaml")["stages"]}
    for parent, child in re.findall(r'"([^"]+)" -> "([^"]+)"', _dvc(root, "dag", "--dot")):
        if parent in parents and child in parents:
            parents[child].add(parent)
    return parents


def threaded_stages(root: Path) -> set[str]:
    stages = read_yaml(root / "dvc.yaml")["stages"]
    return {name for name, stage in stages.items() if stage.get("meta", {}).get("threaded")}


def status(root: Path) -> Json:
    """What changed in each stage's own dependencies or outputs. The descendants of a stale stage are not listed."""
    return dict(json.loads(_dvc(root, "status", "--json")))


def stale_stages(root: Path) -> set[str]:
    return set(status(root))


def reproduce(transcript: Transcript, *, threads: int) -> bool:
    """Bring one stage up to date. False if that failed."""
    with subprocess.Popen(
        [*_DVC, "repro", "--single-item", transcript.stage],
        cwd=transcript.root,
        env={**os.environ, THREADS_VARIABLE: str(threads)},
        stdin=subprocess.PIPE,  # the stage's lifeline
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        for line in process.stdout or ():
            transcript.read(line)
    return process.returncode == 0


def ran(transcript: Transcript) -> bool:
    """False if DVC found nothing to compute."""
    return any(f"Running stage '{transcript.stage}'" in line for line in transcript.lines)


def found_unchanged(transcript: Transcript) -> bool:
    """Whether DVC neither ran the stage nor restored it from its cache."""
    return any(f"Stage '{transcript.stage}' didn't change, skipping" in line for line in transcript.lines)


def stop_stages() -> None:
    """End the stages that this process started. DVC then sees them fail, and releases its locks."""
    processes: list[psutil.Process] = []
    for child in psutil.Process().children():
        with suppress(psutil.Error):
            if tuple(child.cmdline()[1 : len(_DVC)]) == _DVC[1:]:
                processes += child.children(recursive=True) or [child]
    for process in processes:
        with suppress(psutil.Error):
            process.terminate()
    # A library that is being imported can swallow the interruption.
    for process in psutil.wait_procs(processes, timeout=_GRACE_SECONDS)[1]:
        with suppress(psutil.Error):
            process.kill()


def _dvc(root: Path, *arguments: str) -> str:
    done = subprocess.run([*_DVC, *arguments], cwd=root, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode and is_full(root, done.stderr):
        raise DiskFullError(root)
    if done.returncode:
        raise GenderlensError(f"`dvc {' '.join(arguments)}` failed in {root}:\n{done.stderr.strip()}")
    return done.stdout
