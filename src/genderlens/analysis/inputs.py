"""What an argument names: a user's own path, or else a dataset of the catalogue."""

import re
import shutil
from pathlib import Path

from genderlens.corpus.sotu import export_sotu
from genderlens.corpus.text import printable
from genderlens.errors import InputError
from genderlens.pipeline.catalogue import Content, Dataset
from genderlens.pipeline.console import progress_bar
from genderlens.pipeline.datasets import obtain
from genderlens.pipeline.workspace import Workspace
from genderlens.storage import Json


class Inputs:
    def __init__(self, workspace: Workspace, *, downloads: Path, scratch: Path) -> None:
        self._workspace, self._downloads, self._scratch = workspace, downloads, scratch
        self.credits: list[Json] = []
        """Of the datasets located so far."""

    def locate(self, argument: str, content: Content) -> tuple[str, Path]:
        """A name to show, and a file or folder that can be read more than once."""
        path = Path(argument).expanduser()
        if path.is_fifo():
            (self._scratch / content).mkdir()
            with path.open("rb") as pipe, (path := self._scratch / content / path.name).open("wb") as copy:
                shutil.copyfileobj(pipe, copy)
        if argument and path.exists():
            return shown_name(path), path
        name, dataset = self._dataset(argument, content)
        self.credits.append(dataset.credits)
        return name, self.obtain(name, dataset)

    def obtain(self, name: str, dataset: Dataset) -> Path:
        if dataset.path:
            return self._workspace.root / Path(dataset.path).expanduser()
        if dataset.builtin == "sotu":
            export_sotu(path := self._scratch / "sotu.csv")
            return path
        if dataset.shards:
            raise InputError(
                f"{dataset.title} is about {dataset.approximate.megabytes / 1000:,.0f} GB. Stream it with "
                f"`genderlens run --study bias --set bias.corpus={name}`, or give a folder of its 5-gram files."
            )
        with progress_bar(f"fetch {name}") as progress:
            return obtain(dataset, self._downloads, huge=dataset.is_huge, progress=progress)

    def _dataset(self, argument: str, content: Content) -> tuple[str, Dataset]:
        """By its name, its title or the first word of its name, in any letter case."""
        suitable = {name: each for name, each in self._workspace.catalogue().datasets.items() if content in each.holds}
        asked = _slug(argument)
        spellings = {
            name: (_slug(name), _slug(each.title), _slug(name).partition("-")[0]) for name, each in suitable.items()
        }
        for way in range(3):
            if len(found := [name for name in suitable if spellings[name][way] == asked]) == 1:
                return found[0], suitable[found[0]]
        raise InputError(
            f"no such file or folder. Check the path, or name one of {', '.join(suitable)}.", file=argument
        )


def shown_name(path: Path) -> str:
    return printable(path.name or path.resolve().name)


def _slug(text: str) -> str:
    return re.sub("[ _]+", "-", text.lower())
