"""Where a browser finds MLflow's runs.

MLflow's UI starts as a tool for tracing language models, and lists child runs among their parents. So each address
asks for the pages on model training, and an experiment's opens a saved view that has only the top-level runs.
"""

import json
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from genderlens.config.yamlfile import write_if_changed
from genderlens.pipeline.stage import STATE
from genderlens.tracking.labels import LABEL_TAG

_DEFAULT = "http://127.0.0.1:5000"
_NOTE = f"{STATE}/mlflow-ui"
_TRAINING = "workflowType=machine_learning"
_VIEW = "genderlens"
_COLUMNS = ("tags.`verdict`", "tags.`selected`", f"tags.`{LABEL_TAG}`")
"""The view shows these for the runs of any study that sets them."""


def stated_address() -> str | None:
    """Return the address that the environment gives for MLflow's UI, without any password."""
    address = urlsplit(os.environ.get("GENDERLENS_MLFLOW_UI") or os.environ.get("MLFLOW_TRACKING_URI", ""))
    if address.scheme not in ("http", "https"):
        return None
    return f"{address.scheme}://{address.netloc.rpartition('@')[2]}{address.path.rstrip('/')}"


def ui_address(root: Path) -> str:
    """Return the stated address, or else the one at which the workspace's UI was last served."""
    with suppress(OSError):
        return stated_address() or (root / _NOTE).read_text("utf-8")
    return _DEFAULT


def remember_address(root: Path, address: str) -> None:
    """Note where the workspace's UI is served, for the links of later runs."""
    write_if_changed(root / _NOTE, address)


def experiment_address(ui: str, experiment: str) -> str:
    """Return the address of an experiment's top-level runs."""
    return f"{ui}/#/experiments/{experiment}/runs?{_TRAINING}&viewStateShareKey={_VIEW}"


def run_address(ui: str, experiment: str, run: str) -> str:
    """Return the address of a run."""
    return f"{ui}/#/experiments/{experiment}/runs/{run}?{_TRAINING}"


def experiment_tags(kind: str, metrics: Iterable[str]) -> dict[str, str]:
    """Return the tags that these addresses need on an experiment. Its view has a column for each of `metrics`."""
    columns = [*(f"metrics.`{name}`" for name in metrics), *_COLUMNS]
    state = {"searchFilter": f"tags.kind = '{kind}'", "selectedColumns": columns, "runsHiddenMode": "SHOW_ALL"}
    view = {"name": "Results", "createdAt": 0, "state": json.dumps(state)}
    return {"mlflow.experimentKind": "custom_model_development", f"mlflow.sharedViewState.{_VIEW}": json.dumps(view)}
