"""What a result was made from, as its record and those before it tell."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from genderlens.pipeline.records import Record
from genderlens.pipeline.stage import ARTIFACTS, RECORD

_ROLES = {
    "fetch": "dataset",
    "generate": "dataset",
    "extract": "corpus",
    "annotate": "annotation",
    "stanza_models": "tagger",
    "embed": "embedding",
    "count": "counts",
    "smooth": "model",
}


class Source(NamedTuple):
    path: str
    digest: str
    role: str


def producer(path: str) -> str | None:
    """The stage that writes a path. None for a file of the user's."""
    top, stage, *_ = [*Path(path).parts, ""]
    return stage if top == ARTIFACTS else None


def lineage_of(root: Path, record: Record) -> list[Record]:
    """The record's ancestors, then itself."""
    found = {record.stage: record}
    pending = [record]
    while pending:
        for stage in filter(None, map(producer, pending.pop().inputs)):
            if stage not in found and (file := root / ARTIFACTS / stage / RECORD).exists():
                found[stage] = Record.load(file)
                pending.append(found[stage])
    return list(reversed(found.values()))


def is_coherent(lineage: Sequence[Record]) -> bool:
    """False if a record is missing, or has been replaced since a later stage read its outputs."""
    by_stage = {record.stage: record for record in lineage}
    return all(
        stage in by_stage and by_stage[stage].outputs.get(path, digest) == digest
        for record in lineage
        for path, digest in record.inputs.items()
        if (stage := producer(path))
    )


def sources(lineage: Sequence[Record]) -> list[Source]:
    """Every file that the records read, with DVC's hash of it."""
    steps = {record.stage: _ROLES.get(record.step, record.step) for record in lineage}
    read = {path: digest for record in lineage for path, digest in record.inputs.items()}
    return [
        Source(path, digest, steps.get(stage, "input") if (stage := producer(path)) else "dataset")
        for path, digest in read.items()
    ]
