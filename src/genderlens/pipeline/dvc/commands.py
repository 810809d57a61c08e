"""Calls DVC, which owns the stage graph and alone decides what is stale."""

import json
import shutil
import subprocess
from pathlib import Path
from typing import Literal, NamedTuple

from genderlens.errors import GenderlensError
from genderlens.pipeline.disk import DiskFullError, is_full
from genderlens.pipeline.dvc.data_folder import data_files, refuse_unsuitable_data
from genderlens.pipeline.dvc.files import dvc_hash, folder_listing, object_path
from genderlens.pipeline.dvc.git import in_repository, refuse_git_conflicts
from genderlens.pipeline.parent_watchdog import PYTHON
from genderlens.storage import Json

Reproduced = Literal["failed", "computed", "restored", "unchanged"]
"""A stage is `restored` if DVC's cache had its outputs."""

# Without the flag, DVC's lock times out after three seconds.
_DVC = (*PYTHON, "genderlens.pipeline.dvc", "--wait-for-lock")
_STATES = {"deleted": "missing", "modified": "changed"}


class Change(NamedTuple):
    """One of a stage's files is not what dvc.lock says."""

    side: str
    """Either `input` or `output`."""
    state: str
    path: str


def initialise(root: Path) -> None:
    """Make the workspace a DVC repository with telemetry off, in a git repository if git is installed."""
    if shutil.which("git") and not in_repository(root):
        subprocess.run(["git", "init", "--quiet"], cwd=root, check=True, capture_output=True)
    if not (root / ".dvc").is_dir():
        _dvc(root, "init", "--no-scm")  # with git, DVC would stage its files in the user's index
        settings = ["analytics = false", "check_update = false", *([] if in_repository(root) else ["no_scm = true"])]
        (root / ".dvc" / "config").write_text("[core]\n" + "".join(f"    {line}\n" for line in settings))


def cache_folder(root: Path) -> Path:
    """Return DVC's cache. DVC takes half a second to tell, so it is asked only if the cache may lie elsewhere."""
    usual = root / ".dvc" / "cache"
    if usual.is_dir() and not any(b"[cache]" in path.read_bytes() for path in root.glob(".dvc/config*")):
        return usual
    return root / _dvc(root, "cache", "dir").strip()


def track_data(root: Path) -> None:
    """Keep data.dvc current, and the contents of data/ in DVC's cache."""
    md5, pointer = dvc_hash(folder_listing(data_files(root))) + ".dir", root / "data.dvc"
    if not (pointer.exists() and md5 in pointer.read_text("utf-8") and object_path(cache_folder(root), md5).exists()):
        refuse_unsuitable_data(root)
        refuse_git_conflicts(root, dvc_files=["data.dvc"], outputs=["data"])
        _dvc(root, "add", "data")


def stale_stages(root: Path) -> dict[str, list[Change]]:
    """Return the stages that are stale themselves, with the files that changed. Their descendants are not listed."""
    return changes_in(json.loads(_dvc(root, "status", "--json")))


def changes_in(status: Json) -> dict[str, list[Change]]:
    """Return the files that changed for each stage in DVC's status."""
    return {
        stage: [
            Change(side, _STATES.get(state) or state, path)
            for heading, side in (("changed deps", "input"), ("changed outs", "output"))
            for reason in reasons
            for path, state in (reason.get(heading, {}) if isinstance(reason, dict) else {}).items()
            if isinstance(state, str)  # a file of parameters has its keys there
        ]
        for stage, reasons in status.items()
    }


def _dvc(root: Path, *arguments: str) -> str:
    done = subprocess.run([*_DVC, *arguments], cwd=root, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode:
        raise failure(root, " ".join(arguments), done.stderr)
    return done.stdout


def failure(root: Path, command: str, printed: str) -> GenderlensError:
    """Return the error for a command of DVC that failed."""
    if is_full(root, printed):
        return DiskFullError(root)
    return GenderlensError(f"`dvc {command}` failed in {root}:\n{printed.strip()}")
