"""Gets the release that the benchmarks compare with from git's history."""

import io
import subprocess
import tarfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
RELEASE = "f73ca3c"


def unpack(commit: str, folder: Path) -> Path:
    """Put a commit's files in a folder, and return that."""
    with tarfile.open(fileobj=io.BytesIO(subprocess.check_output(["git", "archive", commit], cwd=CHECKOUT))) as files:
        files.extractall(folder, filter="data")
    return folder
