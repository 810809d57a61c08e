"""A workspace: a folder with params.yaml, dvc.yaml and flows/, and its embedded state."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self
from uuid import uuid4

from filelock import FileLock, Timeout

from genderlens.diachronic.pairs import ENGLISH_PAIRS
from genderlens.errors import InputError
from genderlens.pipeline.catalogue import Catalogue, load_catalogue
from genderlens.pipeline.console import say
from genderlens.pipeline.dvcfile import HEADER
from genderlens.pipeline.graph_builder import PAIRS
from genderlens.pipeline.params import ParamsFile
from genderlens.pipeline.yamlfile import write_if_changed
from genderlens.storage import atomic

FLOWS, CATALOGUE = "flows/studies.py", "data/catalogue.yaml"

_HERE = Path(__file__).parent
_TEMPLATE_FILES = ("params.yaml", FLOWS, "prefect.toml", "prefect.yaml", ".dvcignore")
_OURS_TO_WRITE = (
    "dvc.lock",
    "data.dvc",
    "artifacts/*",
    *(
        f"results/{name}"
        for name in ("report.html", "summary.json", "figures", "tables", "metrics.json", "record.json")
    ),
)
_IGNORED = ("/.genderlens/", "/artifacts/", "/results/", "/dvc_plots/", "__pycache__/")


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def find(cls, start: Path) -> Self:
        """The workspace that `start` lies in, or else the one to be laid out there."""
        start = start.resolve()
        return cls(next((folder for folder in (start, *start.parents) if cls(folder).exists), start))

    @classmethod
    def existing(cls, start: Path) -> Self:
        if not (workspace := cls.find(start)).exists:
            raise InputError("is no workspace. Go to the folder where `genderlens run` ran.", file=workspace.root)
        return workspace

    @property
    def exists(self) -> bool:
        return (self.root / "params.yaml").is_file() and (self.root / FLOWS).is_file()

    @property
    def state(self) -> Path:
        return self.root / ".genderlens"

    @property
    def downloads(self) -> Path:
        """The folder that keeps the public datasets, and where the user puts those downloaded by hand."""
        return self.state / "downloads"

    @cached_property
    def identity(self) -> str:
        """Tells this workspace's MLflow runs from those of a team's other workspaces."""
        if not (path := self.state / "identity").exists():
            write_if_changed(path, uuid4().hex)
        return path.read_text()

    def input_or_default(self, name: str) -> Path:
        """A file in data/, or before the workspace is laid out, the one that it will start with."""
        return path if self.exists and (path := self.root / name).is_file() else _seeds()[name]

    def catalogue(self) -> Catalogue:
        return load_catalogue(self.root / CATALOGUE)

    def params_file(self, catalogue: Catalogue | None = None) -> ParamsFile:
        """This workspace's settings; before it is laid out, those that it will start with."""
        return ParamsFile(
            self.root / "params.yaml", catalogue or self.catalogue(), template=_template() / "params.yaml"
        )

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Keep other runs out. The holder may enter again, and the lock ends with its process."""
        self.state.mkdir(parents=True, exist_ok=True)
        holder = self.state / "lock.pid"
        lock = FileLock(self.state / "lock", timeout=0, is_singleton=True, thread_local=False)
        try:
            lock.acquire()
        except Timeout:
            process = holder.read_text() if holder.exists() else "unknown"
            raise InputError(
                f"another run (process {process}) is using this workspace. Wait for it to end, or stop it.",
                file=self.root,
            ) from None
        try:
            holder.write_text(str(os.getpid()))
            yield
        finally:
            lock.release()

    def refuse_foreign_files(self) -> None:
        """Files of the user's that have our names would be run, rewritten, or deleted by DVC as old outputs."""
        marks = {"dvc.yaml": HEADER.partition(" by ")[0], FLOWS: "genderlens"}
        foreign = [
            path
            for name, mark in marks.items()
            if (path := self.root / name).exists() and mark not in path.read_text("utf-8", "replace")
        ]
        if not any((self.root / name).exists() for name in marks):
            foreign += [path for pattern in _OURS_TO_WRITE for path in sorted(self.root.glob(pattern))]
        if foreign:
            raise InputError("was not written by genderlens. Move it away, or run in an empty folder.", file=foreign[0])

    def lay_out(self) -> None:
        """Add the files that a workspace lacks. None that exists is overwritten."""
        self.refuse_foreign_files()
        if not (self.root / "data").exists() and _has_remote(self.root) and (self.root / "data.dvc").exists():
            say(
                "Warning: data/ is missing, and starts from the defaults. For this study's own, `dvc pull` comes first."
            )
        for name in _TEMPLATE_FILES:
            _copy_if_missing(_template() / name, self.root / name)
        for name, seed in _seeds().items():
            _copy_if_missing(seed, self.root / name)
        gitignore = self.root / ".gitignore"
        present = gitignore.read_text("utf-8", "replace").splitlines() if gitignore.exists() else []
        if missing := [pattern for pattern in _IGNORED if pattern not in present]:
            with gitignore.open("a", encoding="utf-8") as stream:
                stream.write("\n" * bool(present) + "\n".join(missing) + "\n")


def _seeds() -> dict[str, Path]:
    seeds = sorted((_HERE / "seed").rglob("*.tsv"))
    return {f"data/{seed.relative_to(_HERE / 'seed').as_posix()}": seed for seed in seeds} | {PAIRS: ENGLISH_PAIRS}


def _has_remote(root: Path) -> bool:
    return any(b"remote" in path.read_bytes() for path in root.glob(".dvc/config*"))


def _template() -> Path:
    """A wheel carries the checkout's workspace files. An editable install finds them in the checkout."""
    return _HERE / "template" if (_HERE / "template").is_dir() else _HERE.parents[2]


def _copy_if_missing(source: Path, destination: Path) -> None:
    if not destination.exists():
        with atomic(destination) as scratch:
            shutil.copyfile(source, scratch)
