"""The figures that the report has drawn, which runs take so that none is drawn twice."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from genderlens.errors import InputError
from genderlens.pipeline.dvc.files import dvc_hash
from genderlens.pipeline.records import Record
from genderlens.pipeline.stage import RECORD, RESULTS
from genderlens.storage import Json


class ReportFigures:
    """These are the figures of a workspace's report, for as long as its files are those that the stage wrote."""

    def __init__(self, root: Path) -> None:
        self._folder = root / RESULTS
        self._outputs: dict[str, str] = {}
        self._summary: Json | None = None

    def find(self, record: Record, names: Callable[[Json], Mapping[str, str]]) -> dict[str, Path]:
        """Return the images that show this very result, by the names that its run gives them."""
        with suppress(OSError, InputError):  # there is no report, or it is being written
            if (summary := self._read()) and summary["provenance"]["stages"].get(record.stage) == record.digest:
                paths = {name: self._folder / "figures" / f"{own}.png" for name, own in names(summary).items()}
                return {name: path for name, path in paths.items() if path.is_file()}
        return {}

    def _read(self) -> Json | None:
        from genderlens.report.page import SUMMARY, SUMMARY_FORMAT

        if (outputs := Record.load(self._folder / RECORD).outputs) != self._outputs:
            intact = all(dvc_hash(self._folder / name) == outputs[f"{RESULTS}/{name}"] for name in ("figures", SUMMARY))
            self._outputs, self._summary = outputs, SUMMARY_FORMAT.read(self._folder / SUMMARY) if intact else None
        return self._summary
