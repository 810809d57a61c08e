import io
import subprocess
import tarfile
from pathlib import Path

import pytest

RELEASE = "f73ca3c"


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    """The files of the last release, from git's history."""
    archive = subprocess.run(["git", "archive", RELEASE], cwd=Path(__file__).parents[2], capture_output=True)
    if archive.returncode:
        pytest.skip(f"needs commit {RELEASE} in git's history")
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    return folder
