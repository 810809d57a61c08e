"""How make chooses a Python and keeps .venv, on a project that needs no package from an index."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from support.forms import zipped

CHECKOUT = Path(__file__).parents[1]
PYTHON = Path(sys._base_executable).resolve()
TOOLS = ("sh", "make", "cat", "cksum", "grep", "ls", "rm", "tail", "uname")
BACKEND = """
import shutil
def build_editable(folder, *arguments, **options):
    return shutil.copy("project-1-py3-none-any.whl", folder).rpartition("/")[2]
"""


def wheel(name, version):
    info = f"{name}-{version}.dist-info"
    return zipped(
        {
            f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n",
            f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            f"{info}/RECORD": "",
        }
    )


@pytest.fixture
def program(write):
    def program(name, script):
        write(name, f"#!/bin/sh\n{script}\n").chmod(0o755)

    return program


@pytest.fixture
def make(tmp_path, write, program):
    """Runs `make install` where python3 is 3.14, and no other Python is on the path."""
    for name in ("Makefile", "scripts/install.sh"):
        write(name, (CHECKOUT / name).read_bytes())
    write("pyproject.toml", '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["src"]\n')
    write("src/backend.py", BACKEND)
    write("project-1-py3-none-any.whl", wheel("project", "1"))
    write("constraints.txt", "torch==2.13.0\n")
    newer = "import sys; sys.version_info = (3, 14, 0)"
    program("bin/python3", f'[ "$1" != --version ] || {{ echo Python 3.14.0; exit; }}\nexec "{PYTHON}" -c "{newer}$2"')
    for tool in TOOLS:
        (tmp_path / "bin" / tool).symlink_to(shutil.which(tool))

    def make(*variables, status=0):
        env = {"PATH": str(tmp_path / "bin"), "PIP_CONFIG_FILE": os.devnull, "PIP_DISABLE_PIP_VERSION_CHECK": "1"}
        env |= {"PIP_INDEX_URL": (tmp_path / "empty").as_uri()}
        done = subprocess.run(["make", "install", *variables], cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done.stderr

    return make


def test_without_a_suitable_python_make_says_so_and_writes_nothing(make, tmp_path):
    assert re.search(r"needs Python 3\.11, 3\.12 or 3\.13 .* python3 is Python 3\.14\.0", make(status=2))
    assert "PYTHON=python3 is Python 3.14.0" in make("PYTHON=python3", status=2)
    assert "PYTHON=absent is not found" in make("PYTHON=absent", status=2)
    assert not (tmp_path / ".venv").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has two builds of torch")
def test_make_finds_a_python_rebuilds_the_venv_of_another_and_keeps_the_choice_of_torch(make, program, write, tmp_path):
    program("bin/python3.13", "exit 127")  # as pyenv's is, for a version that is not selected
    (tmp_path / "bin/python3.12").symlink_to(PYTHON)
    program(".venv/bin/python", "exit 1")
    write(".venv/pyvenv.cfg", "version = 3.14.0\n")
    stale = write(".venv/lib/python3.14/site-packages/old.py", "")
    write("index/torch/torch-2.13.0+cpu-py3-none-any.whl", wheel("torch", "2.13.0+cpu"))
    write("index/torch/index.html", '<a href="torch-2.13.0%2Bcpu-py3-none-any.whl">torch</a>')

    assert "Rebuilding .venv" in make("TORCH=cpu", f"TORCH_INDEX={(tmp_path / 'index').as_uri()}")
    assert not stale.exists()
    assert {path.name for path in tmp_path.glob(".venv/lib/*/site-packages/*.dist-info")} >= {
        "torch-2.13.0+cpu.dist-info",
        "project-1.dist-info",
    }
    assert make() == make(f"PYTHON={PYTHON}") == ""
    assert "TORCH cannot be gpu" in make("TORCH=gpu", status=2)

    said = make("TORCH=cuda")
    assert "Installing" in said and "Rebuilding" not in said
    assert not any(tmp_path.glob(".venv/lib/*/site-packages/torch-*"))


def test_pyproject_gives_ranges_that_hold_the_pins():
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]
    lines = (CHECKOUT / "constraints.txt").read_text().split()
    pins = {canonicalize_name(name): version for name, version in (line.split("==") for line in lines)}
    extras = [each for extra in project["optional-dependencies"].values() for each in extra if "genderlens" not in each]
    for requirement in map(Requirement, project["dependencies"] + extras):
        assert "==" not in str(requirement.specifier)
        assert pins[canonicalize_name(requirement.name)] in requirement.specifier, requirement
    assert {"nvidia-cublas", "nvidia-cudnn-cu13", "cuda-bindings", "triton"} < pins.keys()
