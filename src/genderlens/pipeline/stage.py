"""A step is declared once, beside its function. A stage is one use of a step, on particular files."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import KW_ONLY, dataclass, field, replace
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from genderlens.corpus.decoding import stated_encoding
from genderlens.fingerprints import Entry, hash_code, library_versions
from genderlens.progress import Progress, Watch, unwatched
from genderlens.sharing import ALONE, Share
from genderlens.storage import Format, Json

ARTIFACTS, RESULTS, STATE = "artifacts", "results", ".genderlens"
CHECK, CHECKPOINTS, FETCHED = "check", "checkpoints", "files"
RECORD, METRICS, CURVE, DETAILS = "record.json", "metrics.json", "curve.csv", "details.json"
DETAILS_FORMAT = Format("details", 1)


@dataclass(frozen=True)
class Context:
    """A step's function sees only what its stage declares, so the dependencies in dvc.yaml are exact."""

    inputs: Mapping[str, Sequence[Path]]
    params: Mapping[str, Any]
    """The validated settings, by dotted key."""
    arguments: Json
    output: Path
    """An empty folder. What the stage declared is moved into place once it has succeeded."""
    state: Path
    """A folder for what is no result: downloads, Optuna's journal, temporary files."""
    threads: int
    progress: Progress
    key: str = "any"
    """A name for the stage with its code, settings and inputs."""
    watch: Watch = unwatched
    share: Share = ALONE

    @property
    def checkpoints(self) -> Path:
        """This folder outlives a failure or a kill, for as long as `key` stays the same."""
        return self.state / CHECKPOINTS / self.key

    def input(self, role: str) -> Path:
        """Return the only file of a role."""
        (path,) = self.inputs[role]
        return path

    def decoding(self, role: str) -> AbstractContextManager[None]:
        """Read files, within the block, in the encoding that the argument `encodings` gives this role."""
        return stated_encoding(self.arguments.get("encodings", {}).get(role))


@dataclass(frozen=True)
class Outcome:
    """A step's function returns numbers. Sentences are made from them later."""

    metrics: Mapping[str, float]
    curve: Sequence[Mapping[str, float]] = ()
    """Rows whose first column is the step, epoch, split or year."""
    dropped: Mapping[str, int] = field(default_factory=dict)
    """What the stage left out, by reason."""
    details: Mapping[str, Any] | None = None
    """The content of the output `DETAILS`."""


@dataclass(frozen=True)
class Step:
    """Declare the function that this decorates as a step. The first line of its docstring describes its stages."""

    name: str
    _: KW_ONLY
    inputs: Sequence[str] = ()
    """The roles of the files that it may read."""
    settings: Sequence[str] = ()
    """The dotted keys of params.yaml that it reads."""
    outputs: Sequence[str] = ()
    """The files and folders that it writes, besides the record, the metrics and the curve."""
    plot: tuple[str, str] | None = None
    """The x and y columns of its curve."""
    threaded: bool = False
    kind: str | None = None
    """The kind of its MLflow runs, if its results are runs."""
    role: str | None = None
    """What its outputs are called among the datasets of later runs, if not by its name."""
    logged: Sequence[str] = ()
    reported: Sequence[str] = ()
    """The outputs that MLflow's runs need, and those that the report reads. Both also get `DETAILS`."""
    headline: Sequence[str] = ()
    """The metrics that results/metrics.json repeats."""
    downloads: bool = False
    """Whether it needs the internet, which a cluster's nodes often lack. `genderlens fetch` runs such steps."""
    sweeps: bool = False
    """Whether it leaves an Optuna journal."""
    function: Callable[[Context], Outcome] = field(default=lambda _: Outcome({}), compare=False)
    code: Sequence[Entry] = ()
    """The functions and modules that its result rests on."""
    description: str = ""

    def __call__(self, function: Callable[[Context], Outcome]) -> Self:
        description = (function.__doc__ or self.name).partition("\n")[0].removesuffix(".")
        return replace(self, function=function, code=[function], description=description)

    @property
    def provides_data(self) -> bool:
        """`genderlens fetch` runs the steps that download or generate datasets."""
        return self.downloads or self.role == "dataset"

    def run(self, context: Context) -> Outcome:
        """Call the function, and store its details."""
        if (outcome := self.function(context)).details is not None:
            DETAILS_FORMAT.write(context.output / DETAILS, outcome.details)
        return outcome


@dataclass(frozen=True)
class Stage:
    """A stage takes `params`, `outputs` and `threaded` from its step, unless its study says otherwise."""

    step: Step
    name: str
    folder: str
    inputs: Mapping[str, Sequence[str]]
    """Paths from the workspace's root, by role."""
    arguments: Json
    """What tells this stage from the step's others, and what it needs from the catalogue."""
    params: Sequence[str]
    outputs: Sequence[str]
    threaded: bool
    values: Mapping[str, Any] = field(default_factory=dict)
    """Settings that its study has put together for it. `params` then has the keys that decide them."""
    cached: bool = True
    """False if the outputs are too large to copy into DVC's cache. DVC still hashes them."""
    run_name: str | None = None
    """The name of its MLflow run while the curve is still growing."""
    curve_in: str | None = None
    """The later stage whose run shows this one's curve."""

    @property
    def fingerprint_path(self) -> str:
        """DVC does not follow imports, so the stage depends on this file, which the stage `check` writes."""
        return f"{ARTIFACTS}/{CHECK}/{self.name}.json"

    def fingerprint(self, *, source: Path | None = None) -> str:
        """Return, as JSON, what the result rests on besides its settings and its inputs' contents.

        That is the code, the libraries, the arguments, and the inputs' paths, as DVC overlooks one that is dropped.
        """
        code, imports = hash_code(self.step.code, source=source)
        content = {"arguments": self.arguments, "code": code, "libraries": library_versions(imports)}
        return json.dumps(content | {"inputs": self.inputs}, indent=1, sort_keys=True) + "\n"

    def path(self, output: str) -> str:
        """Return an output's path from the workspace's root."""
        return f"{self.folder}/{output}"


def steps_in(*modules: ModuleType) -> list[Step]:
    """Return the steps that these modules declare."""
    return [value for module in modules for value in vars(module).values() if isinstance(value, Step)]


def curve_by_epoch(losses: Sequence[float]) -> list[dict[str, float]]:
    """Return the rows of a curve of losses."""
    return [{"epoch": epoch, "loss": loss} for epoch, loss in enumerate(losses, 1)]
