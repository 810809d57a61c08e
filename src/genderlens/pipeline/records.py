"""The small record that each stage leaves. MLflow runs and the report are made from these."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

from genderlens.storage import Format, Json

_FORMAT = Format("record", 1)
DETAILS_FORMAT = Format("details", 1)


@dataclass(frozen=True)
class Record:
    """It holds no time, host or commit, so one result always gives the same record."""

    stage: str
    step: str
    arguments: Json
    params: Json
    """By dotted key, down to single settings."""
    inputs: dict[str, str]
    """DVC's hash of each path read."""
    outputs: dict[str, str]
    metrics: dict[str, float]
    curve: list[dict[str, float]]
    dropped: dict[str, int]

    @property
    def digest(self) -> str:
        """Identifies the result."""
        return hashlib.sha256(json.dumps(asdict(self), sort_keys=True).encode()).hexdigest()[:32]

    def save(self, path: Path) -> None:
        _FORMAT.write(path, asdict(self))

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls(**_FORMAT.read(path))
