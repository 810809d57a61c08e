"""What an argument names: a user's own path, or else a dataset of the catalogue."""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryDirectory

from genderlens.console import progress_bar, say
from genderlens.corpus.archives import folder_entries
from genderlens.corpus.dated.sotu import export_sotu
from genderlens.corpus.text import printable
from genderlens.datasets.catalogue import Catalogue, Content, Dataset, Language
from genderlens.datasets.checksums import checksum
from genderlens.datasets.store import is_at_hand, obtain
from genderlens.errors import InputError
from genderlens.fingerprints import Entry, load_parsed, save_parsed, software
from genderlens.storage import Json
from genderlens.workspace.layout import PARSED_CODE, Workspace


class Inputs:
    """This finds the files that a command's arguments name, and downloads those of public datasets."""

    def __init__(self, workspace: Workspace, *, downloads: Path, scratch: Path) -> None:
        self._workspace, self._downloads, self._scratch = workspace, downloads, scratch
        self.credits: list[Json] = []
        """These are the credits of the datasets located so far."""

    @cached_property
    def catalogue(self) -> Catalogue:
        """Return the workspace's catalogue."""
        return self._workspace.catalogue()

    def use(self, name: str) -> Path:
        """Return the path of a dataset of the catalogue, and credit it."""
        if (dataset := self.catalogue.datasets[name]).credits not in self.credits:
            self.credits.append(dataset.credits)
        return self.obtain(name, dataset)

    def has(self, name: str) -> bool:
        """Tell whether a dataset can be used without a download."""
        return is_at_hand(self.catalogue.datasets[name], self._downloads)

    def treebanks(self, language: Language) -> tuple[list[Path], list[Path]]:
        """Return a language's treebanks to train on, and the further ones that give genders."""
        return list(map(self.use, language.train)), list(map(self.use, language.further))

    def table(self, name: str) -> Path | None:
        """Return a table of the workspace's data/, or else the packaged one, if there is either."""
        workspace = self._workspace
        is_there = name in workspace.seeds or (workspace.exists and (workspace.root / name).is_file())
        return workspace.input_or_default(name) if is_there else None

    def locate(self, argument: str, content: Content) -> tuple[str, Path]:
        """Return a name to show, and a file or folder that can be read more than once."""
        path = Path(argument).expanduser()
        if path.is_fifo():
            (self._scratch / content).mkdir()
            with path.open("rb") as pipe, (path := self._scratch / content / path.name).open("wb") as copy:
                shutil.copyfileobj(pipe, copy)
        if argument and path.exists():
            return shown_name(path), path
        return (name := self._dataset(argument, content)), self.use(name)

    def include(self, argument: str) -> str:
        """Return which files are read of the dated corpus that an argument names. Of a path, they all are."""
        return (
            "*"
            if Path(argument).expanduser().exists()
            else self.catalogue.datasets[self._dataset(argument, "dated")].include
        )

    def obtain(self, name: str, dataset: Dataset) -> Path:
        """Return the path of a dataset, which is downloaded if need be."""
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

    def _dataset(self, argument: str, content: Content) -> str:
        """Find a dataset by its name, its title or the first word of its name, in any letter case."""
        suitable = {name: each for name, each in self.catalogue.datasets.items() if content in each.holds}
        asked = _slug(argument)
        spellings = {
            name: (_slug(name), _slug(each.title), _slug(name).partition("-")[0]) for name, each in suitable.items()
        }
        for way in range(3):
            if len(found := [name for name in suitable if spellings[name][way] == asked]) == 1:
                return found[0]
        names = ", ".join(suitable)
        raise InputError(f"no such file or folder. Check the path, or name one of {names}.", file=argument)


@contextmanager
def cache_folder(workspace: Workspace, *, keep: bool) -> Iterator[tuple[Path, Path]]:
    """Yield a folder that lasts if `keep`, which is the workspace's or the user's, and one for this call alone."""
    with TemporaryDirectory(prefix="genderlens-") as scratch:
        folder = Path(scratch)
        if keep:
            home = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
            wanted = workspace.state if workspace.exists else home / "genderlens"
            try:
                wanted.mkdir(mode=0o700, parents=True, exist_ok=True)
                TemporaryDirectory(dir=wanted).cleanup()
                folder = wanted
            except OSError as error:
                say(f"Warning: {wanted} cannot be written to ({error.strerror}), so nothing of this call will be kept.")
        load_parsed(parsed := folder / PARSED_CODE)
        yield folder, Path(scratch)
        with suppress(OSError):
            save_parsed(parsed)


def provenance(files: Iterable[Path], *code: Entry, known: Mapping[str, str] | None = None) -> Json:
    """Return what an analysis outside the pipeline was made from. Further inputs' checksums may be `known`."""
    inputs = dict(known or {})
    for file in files:  # files of one name are numbered, as their paths are the user's own
        name, own = shown_name(file), corpus_checksum(file)
        names = chain([name], (f"{name} ({number})" for number in count(2)))
        inputs[next(each for each in names if inputs.get(each, own) == own)] = own
    return {"inputs": inputs, "stages": {}, **software(*code)}


def shown_name(path: Path) -> str:
    """Return the name of a file or folder as messages and reports give it."""
    return printable(path.name or path.resolve().name)


def _slug(text: str) -> str:
    return re.sub("[ _]+", "-", text.lower())


def corpus_checksum(path: Path) -> str:
    """Return the checksum of a file's bytes, or of the names and bytes of the files that are read in a folder."""
    try:
        if not path.is_dir():
            return checksum(path, "sha256")
        sums = [(str(name), hashlib.file_digest(raw, "sha256").hexdigest()) for name, _, raw in folder_entries(path)]  # type: ignore[call-overload]
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror}). Check the path.", file=error.filename or path) from error
    return f"sha256:{hashlib.sha256(json.dumps(sums).encode()).hexdigest()}"
