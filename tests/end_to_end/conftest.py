import shutil
from types import SimpleNamespace

import pytest
from filelock import FileLock

from support.study import IDENTITY, call, small_workspace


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


@pytest.fixture
def copy(finished, tmp_path):
    return shutil.copytree(finished.snapshot, tmp_path / "copia del año")
