import os
import signal
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from genderlens.cli import main
from genderlens.pipeline.environment import configure

for name in list(os.environ):
    if name.startswith(("GENDERLENS_", "AWS_")) or name in ("MLFLOW_TRACKING_URI", "PREFECT_API_URL"):
        del os.environ[name]
configure()
settings.register_profile(
    "seeded", derandomize=True, max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_collection_modifyitems(items):
    """The slowest files go first, so that the workers end together. The first two need not wait for `finished`."""
    first = ("test_installed", "test_manual")
    items.sort(key=lambda item: (item.path.stem not in first, item.path.parent.name != "end_to_end"))


@pytest.fixture(scope="session")
def mirror():
    path = Path(__file__).parents[2] / "shared" / "data"
    if not path.is_dir():
        pytest.skip("needs the real corpora in ../shared/data")
    return path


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
def server():
    from support.http_server import FileServer

    with FileServer() as running:
        yield running
