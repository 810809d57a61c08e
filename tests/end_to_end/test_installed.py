"""genderlens as pip installs it, in an environment that borrows only the other libraries."""

import json
import os
import shutil
import sys
import sysconfig
from pathlib import Path

import numpy as np
import pytest

from support.study import PACKAGE, SMALL, call, commit, computed, summary

CHECKOUT = Path(__file__).parents[2]
SIZES = [f"--set={key}={json.dumps(value)}" for key, value in SMALL.items() if key.startswith("bias.")]
RUN = ("genderlens", "run", "--profile=embedded", "--study=bias", *SIZES, "--set=bias.baselines.methods=[]")
SHELL_NAME = "a b; touch hacked $(touch hacked) `touch hacked` 'ñ\" & *.csv"


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """What a clone would hold, with the changes that are not committed yet."""
    folder = tmp_path_factory.mktemp("source")
    for name in ("src", "flows"):
        shutil.copytree(CHECKOUT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for path in CHECKOUT.iterdir():
        if path.is_file() and path.name != ".git":
            shutil.copy(path, folder)
    call(folder, "git", "init", "--quiet")
    commit(folder)
    return folder


def install(requirement, folder, *, identity):
    """Returns the environment of a user who has activated the installation."""
    call(folder.parent, sys.executable, "-m", "venv", "--without-pip", folder.name)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    offline = ("--no-index", "--no-deps", "--no-build-isolation", "--ignore-installed", "--disable-pip-version-check")
    call(folder, folder / "bin/python", "-m", "pip", "install", *offline, "--no-compile", requirement)
    (config := folder / "gitconfig").write_text(
        "[user]\nname = test\nemail = test@example.invalid\n" if identity else "[user]\nuseConfigOnly = true\n"
    )
    others = [path for path in os.environ["PATH"].split(os.pathsep) if path != sysconfig.get_path("scripts")]
    env = {"PATH": os.pathsep.join([str(folder / "bin"), *others]), "PYTHONPATH": ""}
    env |= {"GIT_CONFIG_GLOBAL": str(config), "GIT_CONFIG_NOSYSTEM": "1"}
    for path in (packages / "genderlens").rglob("*.py"):  # so that what numba compiled in the checkout serves here
        if (original := PACKAGE / path.relative_to(packages / "genderlens")).exists():
            shutil.copystat(original, path)
            for compiled in original.parent.glob(f"__pycache__/{path.stem}.*.nb[ic]"):
                path.with_name("__pycache__").mkdir(exist_ok=True)
                shutil.copy(compiled, path.with_name("__pycache__"))
    where = call(folder, folder / "bin/python", "-c", "import genderlens; print(genderlens.__file__)", env=env)
    assert where.stdout.startswith(str(folder))
    return env


def test_a_wheel_runs_in_an_empty_folder_without_a_git_identity(source, tmp_path, prefect_api):
    call(source, sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", str(tmp_path))
    env = install(next(tmp_path.glob("*.whl")), source.with_name("venv"), identity=False)
    (root := tmp_path / "études d'été").mkdir()
    done = call(root, *RUN, env=env)
    assert computed(done) == {"report", *(f"{step}-sotu" for step in ("fetch", "index", "count", "smooth", "bias"))}
    assert len(summary(root)["bias"]["words"]["race"]["bias"]) == 8
    assert summary(root)["gender"] == {}
    for name in ("flows/studies.py", "prefect.yaml"):
        assert (root / name).read_bytes() == (CHECKOUT / name).read_bytes()


def test_a_git_url_gives_a_command_that_spares_ones_files_and_takes_any_name_as_a_name(
    source, tmp_path, write, prefect_api
):
    env = install(f"git+{source.as_uri()}", source.with_name("venv"), identity=True)
    assert "vcs_info" in next(source.with_name("venv").rglob("genderlens-*/direct_url.json")).read_text()
    words = ["he", "she", "man", "woman", "his", "her", "race", "education", "the", "state"]
    texts = np.random.default_rng(0).choice(words, (4, 2000))
    rows = "".join(f"{1950 + 10 * row},{' '.join(text)}\n" for row, text in enumerate(texts))
    entry = {"title": SHELL_NAME, "holds": ["dated"], "path": f"data/{SHELL_NAME}"}
    own = {
        f"data/{SHELL_NAME}": f"year,text\n{rows}",
        "data/catalogue.yaml": json.dumps({"datasets": {"mine": entry}}),
        "data/pairs.tsv": "male\tfemale\nhe\tshe\nman\twoman\nhis\ther\n",
        "results/notes.txt": "mine",
        "prefect.yaml": "name: mine\n",
        "random.py": "raise SystemExit('imported')\n",
    }
    root = [write(f"study/{name}", content) for name, content in own.items()][-1].parent
    refused = call(root, *RUN, f"--set=bias.corpus={json.dumps(SHELL_NAME)}", status=2, env=env)
    assert "bias.corpus cannot be" in refused.stderr
    done = call(root, *RUN, "--set=bias.corpus=mine", env=env)
    assert " ".join(f"the gender axis of “{SHELL_NAME}” is".split()) in " ".join(done.stdout.split())
    assert {name: (root / name).read_text() for name in own} == own
    assert list(tmp_path.rglob("hacked")) == []
