"""Room on the workspace's disk, and removing files from it."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from genderlens.errors import GenderlensError

_LEAST_BYTES = 20_000_000
"""With less, the databases of Prefect and DVC could fail in mid-sentence."""
_SIGNS = (os.strerror(errno.ENOSPC), os.strerror(errno.EDQUOT), "database or disk is full")


class DiskFullError(GenderlensError):
    def __init__(self, root: Path) -> None:
        super().__init__(root)

    def __str__(self) -> str:
        return (
            f"{self.args[0]}: the disk is full, or your quota on it is. Make room and run again: finished stages and "
            "checkpoints are kept. `dvc gc --workspace` deletes the results of earlier settings."
        )


def is_full(root: Path, message: str = "") -> bool:
    """Tell whether the disk is full now, or was when a library wrote this message."""
    return any(sign in message for sign in _SIGNS) or shutil.disk_usage(root).free < _LEAST_BYTES


def require_room(root: Path) -> None:
    """Raise DiskFullError if the disk is full."""
    if is_full(root):
        raise DiskFullError(root)


@contextmanager
def full_disk_errors(root: Path) -> Iterator[None]:
    """Name a full disk as the cause of an error in this block. Libraries fail in many ways, and few say why."""
    require_room(root)
    try:
        yield
    except Exception as error:
        if not isinstance(error, GenderlensError) and is_full(root, str(error)):
            raise DiskFullError(root) from error
        raise


def remove(path: Path) -> None:
    """Delete a file or a folder, if it is there."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
