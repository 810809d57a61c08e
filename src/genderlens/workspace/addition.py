"""One addition to a workspace. It is gathered and checked in memory, so a refused one changes nothing."""

import re
import shutil
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from genderlens.config.schema import Params
from genderlens.config.yamlfile import format_yaml, read_yaml, write_if_changed
from genderlens.corpus.archives import folder_entries
from genderlens.corpus.decoding import STATED_ENCODING
from genderlens.datasets.catalogue import Catalogue, Content, extend_catalogue, load_catalogue
from genderlens.datasets.store import is_at_hand
from genderlens.errors import InputError
from genderlens.pipeline.disk import full_disk_errors, remove
from genderlens.storage import Json
from genderlens.workspace.inputs import Inputs, shown_name
from genderlens.workspace.layout import CATALOGUE, Workspace
from genderlens.workspace.preparation import Request, edited_params, save_study, version_data
from genderlens.workspace.unread_data import announce_unread_data

_SUFFIXES = re.compile(r"(?:\.[A-Za-z][A-Za-z0-9]{0,7})?(?:\.(?:gz|bz2|xz|zst))?$")
_LONGEST_NAME = 40


@dataclass(frozen=True)
class Options:
    """The user says this of the data, and of its place in the study."""

    title: str | None = None
    licence: str | None = None
    credit: str | None = None
    beside: bool = False
    """Keep the sample data of `quick` or `embedded` in the study."""
    replace: bool = False
    in_place: bool = False


class Addition:
    """An addition gathers files, catalogue entries and settings, which `commit` then writes."""

    def __init__(self, workspace: Workspace, options: Options, *, scratch: Path) -> None:
        workspace.refuse_dvc_conflicts(adds_data=True)
        self.workspace, self.options = workspace, options
        self.catalogue = workspace.catalogue()
        self.params = edited_params(workspace, Request()).validated()
        self.downloads = (workspace.state if workspace.exists else scratch) / "downloads"
        self.inputs = Inputs(workspace, downloads=self.downloads, scratch=scratch)
        self.preview: dict[str, str] = {}
        self.warnings: list[str] = []
        self.settings: dict[str, Any] = {}
        self._entries: dict[str, Json] = {"datasets": {}, "languages": {}}
        self._writers: dict[str, Callable[[Path], object]] = {}
        self._copies: dict[str, Path] = {}
        """The user's files that are to be copied, by their new paths."""

    def replaces_sample(self, key: str, dataset: str | list[str]) -> bool:
        """Tell whether a dataset at this key is the sample data of a profile, whose place the user's own takes."""
        values = (self.workspace.profile(name)[key] for name in ("quick", "embedded"))
        samples = [name for value in values for name in (value.values() if isinstance(value, dict) else [value])]
        return not self.options.beside and dataset in samples

    def at_hand(self, names: list[str]) -> list[Path]:
        """Return the datasets' files, or none. No corpus is downloaded, or generated, just for a preview."""
        datasets = {name: self.catalogue.datasets[name] for name in names}
        if not all(is_at_hand(dataset, self.downloads) for dataset in datasets.values()):
            self.preview["Coverage"] = f"not shown, as {', '.join(names)} is not at hand"
            return []
        self.preview["Corpus"] = ", ".join(dataset.title for dataset in datasets.values())
        return [self.inputs.obtain(name, dataset) for name, dataset in datasets.items()]

    def add_file(self, name: str, source: Path, holds: Content, *, title: str | None = None, **entry: Any) -> None:
        """Make a dataset of a user's file or folder. One that lies in data/ already is not copied."""
        root, found = self.workspace.root, source.resolve()
        if root.is_relative_to(found):
            raise InputError("holds the workspace itself. Put the files in a folder of their own.", file=source)
        if self.options.in_place or found.is_relative_to(root / "data"):
            path = str(found.relative_to(root) if found.is_relative_to(root) else found)
        else:
            path = f"data/own/{name}" + ("" if source.is_dir() else _suffixes(source))
            self.write(path, partial(_copy, source))
            self._copies[path] = found
        if encoding := STATED_ENCODING.get():
            entry["encoding"] = encoding
        self.add_dataset(name, path, holds, title=title or self.options.title or _stem(source), **entry)

    def add_dataset(self, name: str, path: str, holds: Content, *, title: str, **entry: Any) -> None:
        """Enter a dataset in the workspace's catalogue."""
        if name in load_catalogue().datasets:
            raise InputError(f"{name} is the name of a public dataset. Give yours another with --name.")
        self.require_new(name in self.catalogue.datasets, f"a dataset named {name}", ", or another --name")
        about = {key: value for key in ("licence", "credit") if (value := getattr(self.options, key))}
        self._entries["datasets"][name] = {"title": title, "holds": [holds], "path": path, **about, **entry}

    def add_language(self, code: str, entry: Json) -> None:
        self._entries["languages"][code] = entry

    def require_new(self, exists: bool, what: str, alternative: str = "") -> None:
        """Refuse what exists already, unless the user asked to replace it."""
        if exists and not self.options.replace:
            raise InputError(f"this workspace already has {what}. Give --replace{alternative}.")

    def write(self, path: str, writer: Callable[[Path], object]) -> None:
        """Have `writer` make this file or folder of the workspace, once all is checked."""
        self._writers[path] = writer

    def commit(self, *, dry_run: bool) -> list[str]:
        """Check the study as it would be, write it and have DVC version it. Return the paths written."""
        root = self.workspace.root
        for path in self._writers:
            if path.startswith("data/own/"):
                self.require_new((root / path).exists(), path, ", or another --name")
            elif not self.workspace.exists:  # a file of this name is then the user's, and none that we started
                self.require_new((root / path).exists(), path, ", or move that file away")
        catalogue = extend_catalogue(self.catalogue, Path(CATALOGUE), self._entries)
        file = edited_params(self.workspace, Request(overrides=self.settings), catalogue)
        graph = self.workspace.graph(file.validated(), catalogue)
        self._check_small_inputs(file.validated(), graph.catalogue)
        announce_unread_data(self.workspace, graph)
        if dry_run:
            return []
        with full_disk_errors(root), self.workspace.lock():
            self.workspace.lay_out()
            version_data(self.workspace)  # so that DVC's cache has whatever is replaced
            self._install()
            self._extend_catalogue()
            save_study(self.workspace, file, graph)
        return list(self._writers)

    def _check_small_inputs(self, params: Params, catalogue: Catalogue) -> None:
        """Have the studies read data/ as it would be. They start the tables that it lacks, so they get a stand-in."""
        root = self.workspace.root
        present = {f"data/{name}": path for name, path in self.workspace.data_files().items()}
        links = {path.name: path for path in root.iterdir() if path.name != "data"} | self.workspace.seeds | present
        links = {name: path for name, path in links.items() if not any(map(Path(name).is_relative_to, self._writers))}
        with TemporaryDirectory() as stand_in:
            for name in (*links, *self._writers):
                (path := Path(stand_in, name)).parent.mkdir(parents=True, exist_ok=True)
                if source := links.get(name) or self._copies.get(name):
                    path.symlink_to(source)
                else:
                    self._writers[name](path)
            try:
                for name in params.studies:
                    self.workspace.studies[name].check_inputs(params.at(name), catalogue, Path(stand_in))
            except InputError as error:
                # Any other file may just be out of the stand-in's reach, and `save_study` checks it.
                if str(error).startswith(tuple(f"{stand_in}/{name}" for name in present)):
                    raise InputError(str(error).replace(stand_in, str(root))) from None

    def _install(self) -> None:
        """All is made before anything moves, so a full disk or Ctrl-C leaves data/ as it was."""
        remove(staging := self.workspace.state / "scratch" / ".add")
        staging.mkdir(parents=True)
        try:
            for number, writer in enumerate(self._writers.values()):
                writer(staging / str(number))
            for number, path in enumerate(self._writers):
                (destination := self.workspace.root / path).parent.mkdir(parents=True, exist_ok=True)
                remove(destination)
                shutil.move(staging / str(number), destination)
        finally:
            remove(staging)

    def _extend_catalogue(self) -> None:
        path = self.workspace.root / CATALOGUE
        document: Any = read_yaml(path) if path.exists() else {"version": 1}
        for part, entries in self._entries.items():
            if entries:
                document.setdefault(part, {}).update(entries)
                write_if_changed(path, format_yaml(document))


def dataset_name(source: Path, name: str | None, *, prefix: str = "", default: str) -> str:
    """Return a slug for the user's file, since the name becomes part of stage names and commands."""
    if not source.exists():
        raise InputError("no such file or folder. Check the path.", file=source)
    if not (source.is_file() or source.is_dir()):
        raise InputError("can be read only once, as a pipe is. Save it as a file first.", file=source)
    plain = unicodedata.normalize("NFKD", name or _stem(source)).encode("ascii", "ignore").decode().lower()
    slug = "-".join(re.findall("[a-z0-9]+", plain[:_LONGEST_NAME])) or default
    if prefix and not name and not slug.startswith(f"{prefix}-"):
        return f"{prefix}-{slug}"
    return slug if slug[0].isalpha() else f"{default}-{slug}"


def _suffixes(source: Path) -> str:
    return next(_SUFFIXES.finditer(source.name))[0].lower()


def _stem(source: Path) -> str:
    name = shown_name(source)
    return name if source.is_dir() else name[: len(name) - len(_suffixes(source))] or name


def _copy(source: Path, destination: Path) -> None:
    """Copy a file, or those of a folder that would be read: a clone's .git stays behind."""
    if not source.is_dir():
        shutil.copyfile(source, destination)
        return
    for name, label, _ in folder_entries(source):
        (destination / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(label, destination / name)
