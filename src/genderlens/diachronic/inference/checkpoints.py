"""What an interrupted fit resumes from."""

import hashlib
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.settings import SmoothingSettings, deciding_values
from genderlens.storage import Array, Format, Json, has_checkpoint, new_checkpoint

_FORMAT = Format("fit-checkpoint", 1)

Snapshot = tuple[Json, dict[str, Array]]


class Checkpoints:
    """A fit's file is named after its counts and settings, so no other resumes from it. No folder means no file."""

    def __init__(self, folder: Path | None, counts: Counts, settings: SmoothingSettings) -> None:
        self._path = folder and folder / f"fit-{_key(counts, settings)}.npz"
        self._seconds = settings.checkpoint_seconds
        self._saved = time.monotonic()

    def load(self) -> Snapshot | None:
        """Return the last snapshot, unless there is none or it is damaged."""
        return _FORMAT.read_arrays(self._path) if self._path and has_checkpoint(self._path) else None

    def offer(self, snapshot: Callable[[], Snapshot]) -> None:
        """Take the snapshot and save it, if the last one is old enough."""
        if self._path and time.monotonic() - self._saved >= self._seconds:
            header, arrays = snapshot()
            with new_checkpoint(self._path) as scratch:
                _FORMAT.write_arrays(scratch, header, **arrays)
            self._saved = time.monotonic()

    def clear(self) -> None:
        """Remove the file with its hashes, and any that a killed process left half written."""
        if self._path:
            for path in self._path.parent.glob(f"*{self._path.name}*"):
                path.unlink()


def _key(counts: Counts, settings: SmoothingSettings) -> str:
    digest = hashlib.sha256(f"{deciding_values(settings.model_dump())}{counts.years}".encode())
    for period in counts.positive:
        for part in (period.indptr, period.indices, period.data):
            digest.update(np.ascontiguousarray(part).data)
    return digest.hexdigest()[:16]
