import subprocess
import sys
from pathlib import Path

from genderlens.pipeline.dvcfile import format_dvcfile
from genderlens.pipeline.graph import Graph
from genderlens.pipeline.settings import Params
from genderlens.pipeline.workspace import Workspace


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
