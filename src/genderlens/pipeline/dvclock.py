"""Mends what a killed DVC leaves of its locks. The caller holds the workspace's lock."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from genderlens.pipeline.console import say
from genderlens.pipeline.workspace import Workspace
from genderlens.storage import atomic


def release_dead_locks(root: Path) -> None:
    """DVC takes any process with the holder's id for the holder, and a restarted container uses the same ids again."""
    with suppress(FileNotFoundError):
        path = root / ".dvc" / "tmp" / "rwlock"
        try:
            held = json.loads(path.read_bytes())
        except ValueError:
            held = {}
        holders = [*held.get("write", {}).values(), *(each for own in held.get("read", {}).values() for each in own)]
        if not any(_is_dvc(holder["pid"]) for holder in holders):
            path.unlink()


def _is_dvc(pid: int) -> bool:
    try:
        return any(Path(word).name == "dvc" for word in psutil.Process(pid).cmdline())
    except psutil.AccessDenied:
        return True
    except psutil.Error:
        return False


class LockFile:
    """DVC rewrites dvc.lock in place, so a kill or a full disk can cut it short. A run keeps a spare copy."""

    def __init__(self, workspace: Workspace) -> None:
        self._path, self._spare = workspace.root / "dvc.lock", workspace.state / "dvc.lock.spare"

    @contextmanager
    def guarded(self) -> Iterator[None]:
        self.mend()
        self.note()
        try:
            yield
        finally:
            self.mend()
            self._spare.unlink(missing_ok=True)

    def note(self) -> None:
        with suppress(OSError):
            if (content := self._path.read_bytes()).endswith(b"\n"):
                with atomic(self._spare) as scratch:
                    scratch.write_bytes(content)

    def mend(self) -> None:
        """Only while no DVC is running."""
        if self._spare.exists() and self._path.exists() and not self._path.read_bytes().endswith(b"\n"):
            self._spare.replace(self._path)
            say("dvc.lock: was cut short, and is restored")
