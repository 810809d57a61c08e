"""Results that MLflow has not taken yet. Each is kept whole, so that a later run with other settings cannot lose it."""

import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from genderlens.pipeline.disk import remove
from genderlens.pipeline.records import Record, lineage_of
from genderlens.pipeline.stage import ARTIFACTS, DETAILS, RECORD, STATE, Step
from genderlens.storage import Format, link_or_copy
from genderlens.tracking.inputs import small_tables
from genderlens.tracking.labels import labels_among

_FORMAT = Format("outbox", 1)
_NOTE = "outbox.json"


class Result(NamedTuple):
    root: Path
    """A workspace, or a folder that is laid out like one as far as the run needs."""
    record: Record
    tags: Mapping[str, str]
    """These date from when it was computed."""


class Outbox:
    def __init__(self, root: Path, steps: Mapping[str, Step]) -> None:
        self._folder, self._steps = root / STATE / "outbox", steps

    def keep(self, result: Result) -> None:
        """Keep a result and its ancestors' records by hard links, which take no room."""
        if ((folder := self._folder / result.record.digest) / _NOTE).exists():
            note = _FORMAT.read(folder / _NOTE)
            _FORMAT.write(folder / _NOTE, note | {"tags": labels_among(result.tags) | note["tags"]})
            return
        remove(folder)
        lineage = lineage_of(result.root, result.record)
        for record in lineage:
            (own := folder / ARTIFACTS / record.stage).mkdir(parents=True)
            for name in (RECORD, DETAILS, *self._steps[record.step].logged):
                if (path := result.root / ARTIFACTS / record.stage / name).exists():
                    link_or_copy(path, own / name)
            for table in small_tables(result.root, record):  # copied, as an editor may write in place
                (folder / table).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(result.root / table, folder / table)
        _FORMAT.write(folder / _NOTE, {"stage": result.record.stage, "tags": result.tags, "depth": len(lineage)})

    def drop(self, record: Record) -> None:
        """Forget a result that MLflow has taken."""
        (self._folder / record.digest / _NOTE).unlink(missing_ok=True)
        remove(self._folder / record.digest)

    def __iter__(self) -> Iterator[Result]:
        """Yield each result after those that it was made from."""
        notes = {path.parent: _FORMAT.read(path) for path in sorted(self._folder.glob(f"*/{_NOTE}"))}
        for root, note in sorted(notes.items(), key=lambda item: item[1]["depth"]):
            yield Result(root, Record.load(root / ARTIFACTS / note["stage"] / RECORD), note["tags"])
