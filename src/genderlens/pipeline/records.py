"""The small record that each stage leaves. MLflow's runs and the report are made from these."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from genderlens.fingerprints import digest
from genderlens.pipeline.stage import ARTIFACTS, DETAILS, DETAILS_FORMAT, RECORD
from genderlens.storage import Format, Json

_FORMAT = Format("record", 1)


@dataclass(frozen=True)
class Record:
    """A record holds no time, host or commit, so one result always gives the same one."""

    stage: str
    step: str
    arguments: Json
    params: Json
    """The settings by dotted key, down to single values."""
    inputs: dict[str, str]
    """DVC's hash of each path that was read."""
    outputs: dict[str, str]
    metrics: dict[str, float]
    curve: list[dict[str, float]]
    dropped: dict[str, int]

    @property
    def digest(self) -> str:
        """This hash identifies the result."""
        return digest(asdict(self))

    def save(self, path: Path) -> None:
        """Write the record as JSON."""
        _FORMAT.write(path, asdict(self))

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read a record."""
        return cls(**_FORMAT.read(path))


@dataclass(frozen=True)
class StageResults:
    """A study's report section and its MLflow runs read some stages' records and files through this."""

    root: Path
    records: Sequence[Record]
    titles: Mapping[str, str] = field(default_factory=dict)
    languages: Mapping[str, str] = field(default_factory=dict)
    """The catalogue's names for datasets and languages. No record has them, so rewording one computes nothing."""

    @property
    def settings(self) -> Json:
        """These are all the settings that the stages read, by dotted key."""
        return {key: value for record in self.records for key, value in record.params.items()}

    def all(self, step: str, **arguments: object) -> list[Record]:
        """Return the records of a step that have these arguments."""
        return [each for each in self.records if each.step == step and arguments.items() <= each.arguments.items()]

    def one(self, step: str, **arguments: object) -> Record:
        """Return the only record of a step that has these arguments."""
        (record,) = self.all(step, **arguments)
        return record

    def path(self, record: Record, output: str) -> Path:
        """Return the path of one of a stage's outputs."""
        return self.root / ARTIFACTS / record.stage / output

    def details(self, record: Record) -> Any:
        """Return the details that a stage stored."""
        return DETAILS_FORMAT.read(self.path(record, DETAILS))


def producer(path: str) -> str | None:
    """Return the stage that writes a path, or None for a file of the user's."""
    top, stage, *_ = [*Path(path).parts, ""]
    return stage if top == ARTIFACTS else None


def lineage_of(root: Path, record: Record) -> list[Record]:
    """Return the record's ancestors, and then the record itself."""
    found = {record.stage: record}
    pending = [record]
    while pending:
        for stage in filter(None, map(producer, pending.pop().inputs)):
            if stage not in found and (file := root / ARTIFACTS / stage / RECORD).exists():
                found[stage] = Record.load(file)
                pending.append(found[stage])
    return list(reversed(found.values()))


def is_coherent(lineage: Sequence[Record]) -> bool:
    """Tell whether every record is there, and none has been replaced since a later stage read its outputs."""
    by_stage = {record.stage: record for record in lineage}
    return all(
        stage in by_stage and by_stage[stage].outputs.get(path, md5) == md5
        for record in lineage
        for path, md5 in record.inputs.items()
        if (stage := producer(path))
    )
