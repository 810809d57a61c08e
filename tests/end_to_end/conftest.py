import fcntl
import json
import shutil
from contextlib import ExitStack, contextmanager, suppress
from types import SimpleNamespace

import pytest
import requests
from filelock import FileLock

from genderlens.execution.servers import DEPLOYMENT_SERVICES
from support.study import IDENTITY, call, free_port, in_background, small_workspace, wait_until


@pytest.fixture(scope="session")
def shared(tmp_path_factory, worker_id):
    """A folder that all workers see."""
    own = tmp_path_factory.getbasetemp()
    return own if worker_id == "master" else own.parent


@pytest.fixture(scope="session")
def finished(shared):
    """A small study, run once for all workers through `genderlens run`. Tests that write anything take `copy`."""
    root, snapshot, printed = shared / "study" / "mi año", shared / "snapshot", shared / "printed.json"
    with FileLock(shared / "study.lock"):
        if not printed.exists():
            assert not root.exists(), "the study failed in another worker"
            small_workspace(root)
            call(root, "git", "init", "--quiet")
            call(root, "git", "add", "params.yaml")
            call(root, "git", *IDENTITY, "commit", "--quiet", "--message", "Start")
            output = call(root, "genderlens", "run")
            shutil.copytree(root, snapshot)  # no reader's temporary files come and go in it while it is copied
            printed.write_text(json.dumps({"printed": output.stdout, "said": output.stderr}))
    return SimpleNamespace(root=root, snapshot=snapshot, **json.loads(printed.read_text()))


@pytest.fixture(scope="session")
def shared_prefect(shared):
    """The environment of a run on the Prefect server that all workers share, since one takes long to start.

    The first worker that needs the server runs it, until no other holds the file `users` any longer.
    """
    home, note = shared / "prefect", shared / "prefect.json"
    with ExitStack() as stack, (shared / "users").open("a") as users:
        with FileLock(shared / "prefect.lock"):
            fcntl.flock(users, fcntl.LOCK_SH)
            if ours := not note.exists():
                note.write_text(json.dumps(stack.enter_context(prefect_server(home))))
        yield json.loads(note.read_text())
        if ours:
            fcntl.flock(users, fcntl.LOCK_EX)
            note.unlink()


@contextmanager
def prefect_server(home):
    home.mkdir(exist_ok=True)
    port = free_port()
    env = {"PREFECT_HOME": str(home), "PREFECT_API_URL": f"http://127.0.0.1:{port}/api", "no_proxy": "127.0.0.1"}
    idle = {f"PREFECT_SERVER_SERVICES_{name}_ENABLED": "false" for name in (*DEPLOYMENT_SERVICES, "TRIGGERS")}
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
