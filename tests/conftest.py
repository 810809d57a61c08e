import io
import os
import signal
import subprocess
import tarfile
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings

from genderlens.cli import main
from genderlens.pipeline.environment import configure

pytest_plugins = ["support.browser"]

RELEASE = "f73ca3c"

os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # or each of the many commands would compile the package again
for name in list(os.environ):
    if name.startswith(("GENDERLENS_", "AWS_")) or name in ("MLFLOW_TRACKING_URI", "PREFECT_API_URL"):
        del os.environ[name]
configure()
settings.register_profile(
    "seeded", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that start a file server are marked. Slow files go early, so that the workers end together.

    While one worker runs the study `finished`, the others get files that need neither it nor the code that it compiles.
    """
    for item in items:
        if "server" in item.fixturenames:
            item.add_marker("server")
    order = ("test_upgrade", "test_explorer", "corpus", "probing", "embeddings", "end_to_end")
    places = {name: place for place, name in enumerate(order)}
    items.sort(key=lambda item: places.get(item.path.stem, places.get(item.path.parent.name, len(order))))


@pytest.fixture(scope="session")
def mirror():
    path = Path(__file__).parents[2] / "shared" / "data"
    if not path.is_dir():
        pytest.skip("needs the real corpora in ../shared/data")
    return path


@pytest.fixture(scope="session")
def release(pytestconfig):
    """The files of the last release, from git's history. pytest's cache keeps them, with what numba compiles there."""
    folder = pytestconfig.cache.mkdir("releases") / RELEASE
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            archive = subprocess.run(["git", "archive", RELEASE], cwd=pytestconfig.rootpath, capture_output=True)
            if archive.returncode:
                pytest.skip(f"needs commit {RELEASE} in git's history")
            with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
                files.extractall(folder.with_suffix(".part"), filter="data")
            folder.with_suffix(".part").rename(folder)
    return folder


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    """Calls the command line in this process, in an empty folder. Gives standard output and standard error."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))

    def command(*arguments, status=0):
        assert main(list(map(str, arguments))) == status, capsys.readouterr().err
        return capsys.readouterr()

    handler = signal.getsignal(signal.SIGTERM)
    yield command
    signal.signal(signal.SIGTERM, handler)


@pytest.fixture
def server(pauses):
    from support.http_server import FileServer

    with FileServer() as running:
        yield running


@pytest.fixture
def pauses(monkeypatch):
    """The seconds for which downloads in this process would have waited between their attempts."""
    seconds = []
    monkeypatch.setattr("genderlens.datasets.download.sleep", seconds.append)
    return seconds
