import ast
import subprocess
import sys
from pathlib import Path

import pytest

import genderlens
from genderlens.pipeline.dvcfile import format_dvcfile
from genderlens.pipeline.graph import Graph
from genderlens.pipeline.settings import Params
from genderlens.pipeline.workspace import Workspace

PACKAGE = Path(genderlens.__file__).parent
PLATFORM = ("prefect", "dvc", "mlflow", "genderlens.pipeline", "genderlens.cli")


def imports(package):
    for path in (PACKAGE / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module


@pytest.mark.parametrize("package", ["corpus", "morphology", "embeddings", "probing", "diachronic", "report"])
def test_science_packages_know_nothing_of_the_platform(package):
    assert [name for name in imports(package) if name.startswith(PLATFORM)] == []


def test_the_pipeline_knows_nothing_of_the_command_line():
    assert [name for name in imports("pipeline") if name.startswith("genderlens.cli")] == []


def test_help_loads_no_heavy_library():
    run = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "genderlens", "--help"], capture_output=True, text=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in run.stderr.splitlines()}
    assert "fetch" in run.stdout
    assert loaded.isdisjoint({"numpy", "pydantic", "torch", "prefect", "mlflow", "dvc"})


def test_the_checkouts_dvc_file_follows_from_its_settings():
    checkout = Workspace(Path(__file__).parents[1])
    stages = Graph(checkout.params_file().validated(), checkout.catalogue()).stages
    assert (checkout.root / "dvc.yaml").read_text("utf-8") == format_dvcfile(stages.values()), "run `genderlens fetch`"


def test_the_manual_explains_every_setting():
    manual = (Path(__file__).parents[1] / "docs" / "settings.md").read_text("utf-8")
    schema = Params.model_json_schema()
    groups = [schema, *(group for group in schema["$defs"].values() if "properties" in group)]
    keys = {key for group in groups for key, value in group["properties"].items() if "$ref" not in value}
    assert [key for key in sorted(keys) if f"{key}`" not in manual] == []
