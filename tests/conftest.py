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
    """Slow files go early, so that the workers end together.

    While one worker runs the study `finished`, the others get files that need neither it nor the code that it compiles.
    """
    order = ("test_installed", "test_browser", "corpus", "probing", "embeddings", "test_manual", "end_to_end")
    places = {name: place for place, name in enumerate(order)}
    items.sort(key=lambda item: places.get(item.path.stem, places.get(item.path.parent.name, len(order))))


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
