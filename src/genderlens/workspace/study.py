"""A study is a value. The engine is handed the studies, and knows no more of them than this."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, NamedTuple

from genderlens.config.schema import Group
from genderlens.datasets.catalogue import Catalogue
from genderlens.pipeline.graph import Graph
from genderlens.pipeline.records import StageResults
from genderlens.pipeline.stage import Step
from genderlens.storage import Json

if TYPE_CHECKING:
    from genderlens.report.section import Section
    from genderlens.tracking.runs import Remark, Run


class Cost(NamedTuple):
    """A study takes about this much, besides its downloads."""

    words: float = 0
    disk: float = 0
    memory: float = 0
    """Both are in bytes."""
    seconds: Mapping[str, float] = {}
    """The time by kind of work, on all the cores."""
    remedy: str = "give it less data"


class Sample(NamedTuple):
    """While these keys name the data of `quick` and that is out of reach, that of `embedded` stands in."""

    keys: Sequence[str]
    """The first names the main data. A run does without that of the others, if only they are out of reach."""
    stand_in: str
    """What messages call the data that stands in."""
    optional: Sequence[str] = ()
    """Further keys, each of which can be null so that the study does without some datasets, the least loss first."""


@dataclass(frozen=True)
class Study(Generic[Group]):
    """The first four fields make a study. Each stage loads every study, so none may import a heavy library."""

    settings: type[Group]
    """Its keys of params.yaml, which lie under its name."""
    steps: Sequence[Step]
    add_stages: Callable[[Graph, Group], None]
    section: Callable[[], type["Section"]]
    """This imports its section of the report."""
    describe_runs: Callable[[StageResults, "Run"], list["Run"]] = lambda lineage, run: [run]
    """This makes the MLflow runs of a lineage's last result, from the plain run of its record."""
    check_settings: Callable[[Group, Catalogue], Iterable[tuple[str, str]]] = lambda settings, catalogue: ()
    """This gives each key that names something unknown or unsuitable, and what is wrong with it."""
    check_inputs: Callable[[Group, Catalogue, Path], None] = lambda settings, catalogue, root: None
    """This reads its small inputs, so that a slip in one shows before the long stages and not after."""
    cost: Callable[[Group, Catalogue, int], Cost] = lambda settings, catalogue, cores: Cost()
    profiles: Mapping[str, Json] = field(default_factory=dict)
    former_profiles: Mapping[str, Json] = field(default_factory=dict)
    """Each profile's values by dotted key, and those that an earlier release wrote in their place."""
    seeds: Mapping[str, Path] = field(default_factory=dict)
    """The files that a new workspace starts with, by their path in it."""
    sample: Sample | None = None
    parts: Callable[[Group], Mapping[str, Group]] = lambda settings: {}
    """This gives the settings of each part that is worth computing even if another lacks its data."""
    date_setting: str | None = None
    """The key that chooses among a dataset's dated releases."""
    priority: int = 0
    """The stages of a study with a higher one start first."""
    remarks: Callable[[StageResults], Iterable["Remark"]] = lambda results: ()
    """This gives what its later results say of the runs of earlier ones. It is given no records, and finds its own."""


Studies = Mapping[str, Study[Any]]
