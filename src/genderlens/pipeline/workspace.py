"""A workspace: a folder with params.yaml, dvc.yaml and flows/, and its embedded state."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from genderlens.errors import InputError
from genderlens.pipeline.catalogue import Catalogue, load_catalogue
from genderlens.pipeline.dvcfile import HEADER
from genderlens.pipeline.params import ParamsFile

FLOWS = "flows/studies.py"

_HERE = Path(__file__).parent
_TEMPLATE_FILES = ("params.yaml", FLOWS, "prefect.toml", ".dvcignore")
_IGNORED = ("/.genderlens/", "/artifacts/", "/results/", "/dvc_plots/", "__pycache__/")


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def find(cls, start: Path) -> Self:
        """The workspace that `start` lies in, or else the one to be laid out there."""
        start = start.resolve()
        return cls(next((folder for folder in (start, *start.parents) if cls(folder).exists), start))

    @property
    def exists(self) -> bool:
        return (self.root / "params.yaml").is_file() and (self.root / FLOWS).is_file()

    @property
    def state(self) -> Path:
        return self.root / ".genderlens"

    def catalogue(self) -> Catalogue:
        return load_catalogue(self.root / "data" / "catalogue.yaml")

    def params_file(self) -> ParamsFile:
        """This workspace's settings; before it is laid out, those that it will start with."""
        return ParamsFile(self.root / "params.yaml", self.catalogue(), template=_template() / "params.yaml")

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

    def lay_out(self) -> None:
        """Add the files that a workspace lacks. None that exists is overwritten."""
        dvcfile = self.root / "dvc.yaml"
        if dvcfile.exists() and HEADER.partition(" by ")[0] not in dvcfile.read_text("utf-8", "replace"):
            raise InputError("was not written by genderlens. Move it away, or run in an empty folder.", file=dvcfile)
        for name in _TEMPLATE_FILES:
            _copy_if_missing(_template() / name, self.root / name)
        for seed in sorted((_HERE / "seed").rglob("*.tsv")):
            _copy_if_missing(seed, self.root / "data" / seed.relative_to(_HERE / "seed"))
        gitignore = self.root / ".gitignore"
        present = gitignore.read_text("utf-8", "replace").splitlines() if gitignore.exists() else []
        if missing := [pattern for pattern in _IGNORED if pattern not in present]:
            with gitignore.open("a", encoding="utf-8") as stream:
                stream.write("\n" * bool(present) + "\n".join(missing) + "\n")


def _template() -> Path:
    """A wheel carries the checkout's workspace files. An editable install finds them in the checkout."""
    return _HERE / "template" if (_HERE / "template").is_dir() else _HERE.parents[2]


def _copy_if_missing(source: Path, destination: Path) -> None:
    if not destination.exists():
        destination.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, destination)
