import ast
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

from genderlens.pipeline.dvc.files import format_dvcfile
from genderlens.settings import Settings
from genderlens.studies.registry import open_workspace
from support.study import PACKAGE, Params


def test_help_loads_no_heavy_library():
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "genderlens", "--help"], capture_output=True, text=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "fetch" in run.stdout
    assert loaded.isdisjoint({"numpy", "pydantic", "torch", "prefect", "mlflow", "dvc"})


def test_the_checkouts_dvc_file_follows_from_its_settings():
    checkout = open_workspace(Path(__file__).parents[1])
    stages = checkout.graph(checkout.params_file().validated()).stages
    assert (checkout.root / "dvc.yaml").read_text("utf-8") == format_dvcfile(stages.values()), "run `genderlens fetch`"


def documented_keys(manual):
    """A table's heading names its group. In a cell, `.name` is a key beside the one before it."""
    keys, group = set(), ""
    for line in manual.partition("## General")[2].partition("## Environment")[0].splitlines():
        if line.startswith("## "):
            group = line.removeprefix("## ").strip("`") + "."
        for name in re.findall(r"`([\w.]+)`", line.split("|")[1]) if line.startswith("| ") else ():
            if not name.startswith("."):
                beside = (group + name).rpartition(".")[0]
            keys.add(beside + name if name.startswith(".") else group + name)
    return keys


def leaves(settings, prefix=""):
    for name, value in settings:
        yield from leaves(value, f"{prefix}{name}.") if isinstance(value, Settings) else [prefix + name]


def test_the_manual_explains_every_setting_under_its_whole_key_and_no_other():
    manual = (Path(__file__).parents[1] / "docs" / "settings.md").read_text("utf-8")
    assert "Each `seed` below" in manual and "`fallback`" in manual
    keys = {key for key in leaves(Params()) if not key.endswith(".seed") and key != "fallback"}
    assert {key for key in documented_keys(manual) if not key.endswith(".seed")} == keys


def test_no_folder_holds_more_than_fifteen_modules():
    sizes = Counter(path.parent for path in PACKAGE.rglob("*.py") if not path.name.startswith("__"))
    assert {folder: size for folder, size in sizes.items() if size > 15} == {}


def test_the_engine_names_no_study_and_no_step():
    workspace = open_workspace(Path())
    # The first is the engine's own step, and the second a table's column.
    names = {*workspace.studies, *workspace.steps} - {"fetch", "count"}
    for package in ("config", "pipeline", "report", "tracking", "workspace", "execution"):
        for path in (PACKAGE / package).rglob("*.py"):
            texts = {node.value for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Constant)}
            assert {text for text in texts if re.split("[.-]", str(text))[0] in names} <= {"index.html"}, path
