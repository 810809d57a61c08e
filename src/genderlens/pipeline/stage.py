"""What a stage declares, and what its function is given and returns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from genderlens.progress import Progress, Watch, unwatched
from genderlens.sharing import ALONE, Share
from genderlens.storage import Json

ARTIFACTS = "artifacts"
CHECK = "check"
RECORD, METRICS, CURVE, DETAILS = "record.json", "metrics.json", "curve.csv", "details.json"
FETCHED = "files"
MODEL, PROBE, ATLAS = "model.npz", "probe.npz", "atlas.npz"
CHECKPOINTS = "checkpoints"


@dataclass(frozen=True)
class Stage:
    name: str
    step: str
    """The module of `genderlens.pipeline.stages` whose `run` does the work."""
    description: str
    outputs: Sequence[str]
    """Files and folders in `folder`, besides the record, the metrics and the curve."""
    inputs: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Paths from the workspace's root, by role."""
    params: Sequence[str] = ()
    """Dotted keys of params.yaml."""
    arguments: Json = field(default_factory=dict)
    """What tells this stage from the step's others, and what it needs from the catalogue."""
    plot: tuple[str, str] | None = None
    """The x and y columns of its curve."""
    threaded: bool = False
    """Whether it gains from more than one core."""
    corpus: str | None = None
    groups: Sequence[str] = ()
    """Groups of `bias` that the function gets whole, as they hold for `corpus`. `params` has their keys that matter."""

    @property
    def folder(self) -> str:
        return "results" if self.step == "report" else f"{ARTIFACTS}/{self.name}"

    @property
    def fingerprint(self) -> str:
        return f"{ARTIFACTS}/{CHECK}/{self.name}.json"

    def path(self, output: str) -> str:
        return f"{self.folder}/{output}"


@dataclass(frozen=True)
class Context:
    """A stage function sees only what its stage declares, so the dependencies in dvc.yaml are exact."""

    inputs: Mapping[str, Sequence[Path]]
    params: Mapping[str, Any]
    """Validated settings, by dotted key."""
    arguments: Json
    output: Path
    """An empty folder. What the stage declared is moved into place once it has succeeded."""
    state: Path
    """A folder for what is no result: downloads, Optuna's journal, temporary files."""
    threads: int
    progress: Progress
    key: str = "any"
    """Names the stage with its code, settings and inputs."""
    watch: Watch = unwatched
    share: Share = ALONE

    @property
    def checkpoints(self) -> Path:
        """A folder that outlives a failure or a kill, for as long as `key` stays the same."""
        return self.state / CHECKPOINTS / self.key

    def input(self, role: str) -> Path:
        (path,) = self.inputs[role]
        return path


@dataclass(frozen=True)
class Outcome:
    metrics: Mapping[str, float]
    curve: Sequence[Mapping[str, float]] = ()
    """Rows whose first column is the step, epoch, split or year."""
    dropped: Mapping[str, int] = field(default_factory=dict)
    """What the stage left out, by reason."""


def curve_by_epoch(losses: Sequence[float]) -> list[dict[str, float]]:
    return [{"epoch": epoch, "loss": loss} for epoch, loss in enumerate(losses, 1)]
