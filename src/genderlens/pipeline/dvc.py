"""Calls to DVC, which owns the stage graph and alone decides what is stale."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil

from genderlens.errors import GenderlensError, InputError
from genderlens.pipeline import events
from genderlens.pipeline.checksums import dvc_hash
from genderlens.pipeline.environment import THREADS_VARIABLE
from genderlens.pipeline.workspace import Workspace
from genderlens.pipeline.yamlfile import read_yaml
from genderlens.progress import Progress

# DVC has no parallel repro, and without the flag its lock times out after three seconds.
_DVC = (sys.executable, "-m", "dvc", "--wait-for-lock")
_LOG_LINES_SHOWN = 25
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


def stale_stages(root: Path) -> set[str]:
    """The stages whose own dependencies or outputs changed. Their descendants are not among them."""
    return set(json.loads(_dvc(root, "status", "--json")))


def reproduce(
    workspace: Workspace, stage: str, *, threads: int, progress: Progress, log: Callable[[str], None]
) -> bool:
    """Bring one stage up to date. False if DVC found nothing to compute."""
    log_path = workspace.state / "logs" / f"{stage}.log"
    log_path.parent.mkdir(parents=True, exist_ok=True)
    lines, refusal = [], None
    with subprocess.Popen(
        [*_DVC, "repro", "--single-item", stage],
        cwd=workspace.root,
        env={**os.environ, THREADS_VARIABLE: str(threads)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as process:
        for line in process.stdout or ():
            if (event := events.parse(line)) is None:
                lines.append(line)
            elif "progress" in event:
                progress(*event["progress"])
            else:
                refusal = event["refused"]
    output = "".join(lines)
    log_path.write_text(output, "utf-8")
    log(output)
    if process.returncode and refusal:
        raise InputError(refusal)
    if process.returncode:
        raise GenderlensError(f"{stage} failed. The end of {log_path}:\n{''.join(lines[-_LOG_LINES_SHOWN:])}".rstrip())
    return f"Running stage '{stage}'" in output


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
    if done.returncode:
        raise GenderlensError(f"`dvc {' '.join(arguments)}` failed in {root}:\n{done.stderr.strip()}")
    return done.stdout
