import shutil
from contextlib import suppress
from types import SimpleNamespace

import pytest
import requests
from filelock import FileLock

from genderlens.execution.servers import DEPLOYMENT_SERVICES
from support.study import IDENTITY, call, free_port, in_background, small_workspace, wait_until


@pytest.fixture(scope="session")
def finished(tmp_path_factory, worker_id):
    """A small study, run once for all workers through `genderlens run`. Tests that write anything take `copy`."""
    own = tmp_path_factory.getbasetemp()
    shared = own if worker_id == "master" else own.parent
    root, snapshot, printed = shared / "study" / "mi año", shared / "snapshot", shared / "printed.txt"
    with FileLock(shared / "study.lock"):
        if not printed.exists():
            assert not root.exists(), "the study failed in another worker"
            small_workspace(root)
            call(root, "git", "init", "--quiet")
            call(root, "git", "add", "params.yaml")
            call(root, "git", *IDENTITY, "commit", "--quiet", "--message", "Start")
            output = call(root, "genderlens", "run")
            shutil.copytree(root, snapshot)  # no reader's temporary files come and go in it while it is copied
            printed.write_text(output.stdout, "utf-8")
    return SimpleNamespace(root=root, snapshot=snapshot, printed=printed.read_text("utf-8"))


@pytest.fixture(scope="session")
def shared_prefect(tmp_path_factory):
    """The environment of a run on a Prefect server that many tests share, since one takes long to start."""
    home, port = tmp_path_factory.mktemp("prefect"), free_port()
    env = {"PREFECT_HOME": str(home), "PREFECT_API_URL": f"http://127.0.0.1:{port}/api", "no_proxy": "127.0.0.1"}
    idle = {f"PREFECT_SERVER_SERVICES_{name}_ENABLED": "false" for name in DEPLOYMENT_SERVICES}
    start = ("prefect", "server", "start", "--host=127.0.0.1", f"--port={port}", "--no-ui", "--analytics-off")

    def answers():
        with suppress(requests.ConnectionError):
            return requests.get(f"{env['PREFECT_API_URL']}/health", timeout=30).ok

    with in_background(home, *start, log=home / "server.log", env=env | idle):
        wait_until(answers, "Prefect's server")
        yield env


@pytest.fixture
def prefect_api(shared_prefect, monkeypatch):
    """Runs in this test use the shared server, and start none of their own."""
    for name, value in shared_prefect.items():
        monkeypatch.setenv(name, value)
    return shared_prefect["PREFECT_API_URL"]


@pytest.fixture
def copy(finished, tmp_path):
    return shutil.copytree(finished.snapshot, tmp_path / "copia del año")
