"""What an MLflow run holds, and what any stage's record and the records before it give for one."""

import shutil
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from genderlens.pipeline.records import Record, StageResults, producer
from genderlens.pipeline.stage import DETAILS, RECORD, Step
from genderlens.storage import Json

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DESCRIPTION = "mlflow.note.content"
"""The tag that MLflow shows as a run's description."""

Curves = dict[str, list[tuple[int, float]]]


class Source(NamedTuple):
    """A run was made from this file."""

    path: str
    digest: str
    role: str


@dataclass(frozen=True)
class Run:
    """A run is all that is logged for one result. Its figures and model are made only if MLflow lacks it."""

    name: str
    params: Json
    metrics: dict[str, float]
    curves: Curves
    tags: dict[str, str] = field(default_factory=dict)
    children: list["Run"] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)
    figures: Callable[[], dict[str, "Figure"]] = dict
    datasets: list[Source] = field(default_factory=list)
    upstream: list[Record] = field(default_factory=list)
    """The results before it that are runs themselves."""
    model: Callable[[Path], None] | None = None
    """This writes an MLflow model to a new folder."""


def plain_run(lineage: StageResults, steps: Mapping[str, Step]) -> Run:
    """Return the run of the last record. It has the settings and inputs of all, so that runs compare on any of them."""
    *before, record = lineage.records
    roles = {each.stage: steps[each.step].role or each.step for each in before if each.step in steps}
    read = {path: digest for each in lineage.records for path, digest in each.inputs.items()}
    return Run(
        record.stage,
        lineage.settings,
        record.metrics,
        stepped_curves(record.curve),
        {"dvc.stage": record.stage} | {f"dvc.input.{path}": digest for path, digest in record.inputs.items()},
        files=[path for name in (RECORD, DETAILS) if (path := lineage.path(record, name)).exists()],
        datasets=[
            Source(path, digest, roles.get(stage, "input") if (stage := producer(path)) else "dataset")
            for path, digest in read.items()
        ],
        upstream=[each for each in before if each.step in steps and steps[each.step].kind],
    )


def stepped_curves(rows: Sequence[Mapping[str, float]]) -> Curves:
    """Return each column by the first. MLflow's steps are whole, so periods that start within a year are numbered."""
    if not rows:
        return {}
    axis, *columns = rows[0]
    if any(row[axis] % 1 for row in rows):
        return stepped_curves([{"period": number, **row} for number, row in enumerate(rows, 1)])
    return {f"{column}_by_{axis}": [(int(row[axis]), row[column]) for row in rows] for column in columns}


def write_model(folder: Path, *, loader: str, fill: Callable[[Path], object], text_columns: Iterable[str] = ()) -> None:
    """Write an MLflow model whose files `fill` puts in a folder, for `_load_pyfunc` of the module `loader` to read."""
    from mlflow.models import ModelSignature
    from mlflow.pyfunc import save_model
    from mlflow.types import ColSpec, Schema

    (data := folder.with_name("genderlens")).mkdir(parents=True)
    fill(data)
    # Not genderlens itself: MLflow would look for it in a package index, where that name is not ours.
    needs = [f"{name}=={version(name).partition('+')[0]}" for name in ("mlflow", "numpy", "scipy", "torch")]
    signature = ModelSignature(Schema([ColSpec("string", name) for name in text_columns])) if text_columns else None
    warnings.filterwarnings("ignore", ".*An input example was not provided")  # MLflow would load the model to try it
    save_model(str(folder), loader_module=loader, data_path=str(data), pip_requirements=needs, signature=signature)
    shutil.rmtree(data)
