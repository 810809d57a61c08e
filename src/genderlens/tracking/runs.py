"""What an MLflow run holds, and what any stage's record and the records before it give for one."""

import platform
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from genderlens.config.yamlfile import format_yaml
from genderlens.pipeline.records import Record, StageResults, producer
from genderlens.pipeline.stage import DETAILS, RECORD, Step
from genderlens.storage import Json

if TYPE_CHECKING:
    from matplotlib.figure import Figure

DESCRIPTION = "mlflow.note.content"
"""The tag that MLflow shows as a run's description."""

_DATA = "data/genderlens"

Curves = dict[str, list[tuple[int, float]]]
Point = tuple[str, int, float]
"""A metric's name, step and value."""
Drawings = Callable[[], dict[str, "Figure"]]


class Source(NamedTuple):
    """A run was made from this file."""

    path: str
    digest: str
    role: str


class InReport(NamedTuple):
    """The report draws some of a run's figures too, and the run takes them from there if it can."""

    names: Callable[[Json], Mapping[str, str]]
    """From the report's summary, this gives the report's name for each figure that the run may have."""
    others: Drawings = dict
    """This draws the rest."""


class Remark(NamedTuple):
    """A later result, such as a verdict, gives these tags to the runs of an earlier one. The latest remark holds."""

    source: Record
    target: Record
    tags: Mapping[str, str]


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
    figures: Drawings = dict
    datasets: list[Source] = field(default_factory=list)
    upstream: list[Record] = field(default_factory=list)
    """The results before it that are runs themselves."""
    model: Callable[[Path], None] | None = None
    """This writes an MLflow model to a new folder."""
    in_report: InReport | None = None

    @property
    def points(self) -> list[Point]:
        """These are its metrics, at step 0, and its curves."""
        return [(key, 0, value) for key, value in self.metrics.items()] + curve_points(self.curves)


def curve_points(curves: Curves) -> list[Point]:
    """Return the points of all these curves."""
    return [(key, *point) for key, curve in curves.items() for point in curve]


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
    """Write an MLflow model whose files `fill` puts in a folder, for `_load_pyfunc` of the module `loader` to read.

    MLflow's `save_model` writes the same, but first spends seconds on listing the files of every installed package.
    """
    from mlflow.models import Model, ModelSignature
    from mlflow.pyfunc import add_to_model
    from mlflow.types import ColSpec, Schema

    (data := folder / _DATA).mkdir(parents=True)
    fill(data)
    signature = ModelSignature(Schema([ColSpec("string", name) for name in text_columns])) if text_columns else None
    model = Model(signature=signature, model_size_bytes=sum(path.stat().st_size for path in data.iterdir()))
    add_to_model(model, loader, data=_DATA, conda_env="conda.yaml", python_env="python_env.yaml", streamable=False)
    model.save(str(folder / "MLmodel"))
    # Not genderlens itself: MLflow would look for it in a package index, where that name is not ours.
    needs = [f"{name}=={version(name).partition('+')[0]}" for name in ("mlflow", "numpy", "scipy", "torch")]
    python, tools = platform.python_version(), ["pip", "setuptools", "wheel"]
    conda = {
        "name": "mlflow-env",
        "channels": ["conda-forge"],
        "dependencies": [f"python={python}", "pip", {"pip": needs}],
    }
    virtual = {"python": python, "build_dependencies": tools, "dependencies": ["-r requirements.txt"]}
    (folder / "requirements.txt").write_text("\n".join(needs), "utf-8")
    (folder / "conda.yaml").write_text(format_yaml(conda), "utf-8")
    (folder / "python_env.yaml").write_text(format_yaml(virtual), "utf-8")
