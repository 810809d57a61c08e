"""Checks DVC's cache. DVC trusts any object that is read-only, and so would restore a damaged one as up to date."""

import json
import re
import shutil
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from genderlens.console import say
from genderlens.errors import InputError
from genderlens.pipeline.dvc.commands import cache_folder
from genderlens.pipeline.dvc.data_folder import data_files
from genderlens.pipeline.dvc.files import dvc_hash, folder_files, folder_listing, object_path, recorded_outputs
from genderlens.pipeline.stage import STATE
from genderlens.storage import Format, atomic

_FORMAT = Format("checked-cache", 1)
_HASH = re.compile(r"md5: '?([0-9a-f]{32}(?:\.dir)?)")
_LISTING = ".dir"
"""The hash of a folder ends in this. Its object lists the folder's files."""


class Cache:
    """These are the objects that DVC could restore in one workspace. The cache may hold other projects' as well."""

    def __init__(self, root: Path) -> None:
        self._root, self._notes = root, root / STATE / "checked-cache.json"
        self._whole: dict[str, list[int]] = {}
        """The size and time of last change of each object that was found whole. It is read again once they differ."""
        with suppress(InputError):
            self._whole = _FORMAT.read(self._notes)["objects"]

    def damaged_files(self) -> list[str]:
        """Return the files and folders of the workspace whose copy in the cache is damaged. Nothing is written."""
        damaged = self._damaged()
        places = self._places() if damaged else {}
        return sorted(str(path.relative_to(self._root)) for md5 in damaged for path in places.get(md5, []))

    def repair(self) -> None:
        """Replace each damaged object from the workspace, or else drop it, so that its stage is computed again."""
        before = dict(self._whole)
        while damaged := self._damaged():
            places, listings = self._places(), [md5 for md5 in damaged if md5.endswith(_LISTING)]
            for md5 in listings or damaged:  # only a whole listing tells where its files belong
                self._mend(md5, places[md5])
        if self._whole != before:
            _FORMAT.write(self._notes, {"objects": self._whole})

    def versioned_data(self) -> set[str]:
        """Return the paths in data/ of the files that data.dvc holds already."""
        return {name for md5 in _hashes_in(self._root / "data.dvc") for name in self._members(md5)}

    def forget(self, file: Path) -> None:
        """Delete an output, with all that would let DVC restore it, so that its stage is computed again."""
        md5 = dvc_hash(file)
        for entry in self._past_runs():
            if md5 in _hashes_in(entry):
                entry.unlink()
        object_path(self._folder, md5).unlink(missing_ok=True)
        file.unlink()

    @cached_property
    def _folder(self) -> Path:
        return cache_folder(self._root)

    def _past_runs(self) -> Iterator[Path]:
        """Yield the entries of DVC's run cache, from which it restores the results of earlier settings."""
        return (path for path in self._folder.glob("runs/*/*/*") if b"genderlens stage" in path.read_bytes())

    def _damaged(self) -> list[str]:
        current = [path for name in ("dvc.lock", "data.dvc") if (path := self._root / name).exists()]
        if not current or not (self._root / ".dvc").is_dir():
            return []
        named = {md5 for path in (*current, *self._past_runs()) for md5 in _hashes_in(path)}
        named |= {member for md5 in named for member in self._members(md5).values()}
        return sorted(filter(self._is_damaged, named))

    def _is_damaged(self, md5: str) -> bool:
        if not (path := object_path(self._folder, md5)).exists():
            return False
        stamp = [(status := path.stat()).st_size, status.st_ctime_ns]
        if self._whole.get(md5) != stamp and dvc_hash(path) != md5.removesuffix(_LISTING):
            return True
        self._whole[md5] = stamp
        return False

    def _members(self, md5: str) -> dict[str, str]:
        """Return the hash of each file in a folder by its path, if the cache has the folder's listing whole."""
        if not md5.endswith(_LISTING) or not (path := object_path(self._folder, md5)).exists() or self._is_damaged(md5):
            return {}
        return {entry["relpath"]: entry["md5"] for entry in json.loads(path.read_bytes())}

    def _places(self) -> defaultdict[str, list[Path]]:
        """Return where in the workspace each object belongs. Those of earlier settings have no place."""
        places = defaultdict(list)
        for path, md5 in recorded_outputs(self._root).items():
            places[md5].append(self._root / path)
            for name, member in self._members(md5).items():
                places[member].append(self._root / path / name)
        return places

    def _mend(self, md5: str, places: list[Path]) -> None:
        stored = object_path(self._folder, md5)
        self._remove_copies(dvc_hash(stored), places)
        what = places[0].relative_to(self._root) if places else "an earlier result"
        if source := next((place for place in places if self._holds(place, md5)), None):
            with atomic(stored) as scratch:
                if source.is_dir():
                    scratch.write_text(self._listing(source))
                else:
                    shutil.copyfile(source, scratch)
                scratch.chmod(0o444)
            say(f"Warning: the copy of {what} in DVC's cache was damaged, and is replaced from the workspace.")
        else:
            stored.unlink()
            remedy = "Only `dvc pull` can restore it" if self._is_data(places) else "A run that needs it computes it"
            say(f"Warning: the copy of {what} in DVC's cache was damaged, and is dropped. {remedy}.")

    def _remove_copies(self, damaged: str, places: list[Path]) -> None:
        """DVC takes what it has restored from a damaged object for whole. Only a stage's output can be made again."""
        for place in places:
            if place.is_file() and dvc_hash(place) == damaged:
                if self._is_data([place]):
                    remedy = "Put the original in its place, or move it out of data/."
                    raise InputError(f"is damaged, as is its copy in DVC's cache. {remedy}", file=place)
                place.unlink()

    def _is_data(self, places: list[Path]) -> bool:
        return any(place.is_relative_to(self._root / "data") for place in places)

    def _holds(self, place: Path, md5: str) -> bool:
        if place.is_dir():
            return dvc_hash(self._listing(place)) + _LISTING == md5
        return place.is_file() and dvc_hash(place) == md5

    def _listing(self, folder: Path) -> str:
        return folder_listing(data_files(self._root) if self._is_data([folder]) else folder_files(folder))


def _hashes_in(path: Path) -> list[str]:
    """Return the hashes in one of DVC's files. Parsing them all as YAML would take longer than the check."""
    return _HASH.findall(path.read_text("utf-8", "replace")) if path.exists() else []
