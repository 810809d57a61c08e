import shutil
from types import SimpleNamespace

import pytest

from support.study import call, small_workspace


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """A small study, run once through `genderlens run`. Tests that change anything take `copy` instead."""
    root = small_workspace(tmp_path_factory.mktemp("study") / "mi año").root
    call(root, "git", "init", "--quiet")
    call(root, "git", "add", "params.yaml")
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false")
    call(root, "git", *identity, "commit", "--quiet", "--message", "Start")
    return SimpleNamespace(root=root, output=call(root, "genderlens", "run"))


@pytest.fixture
def copy(finished, tmp_path):
    return shutil.copytree(finished.root, tmp_path / "copy")
