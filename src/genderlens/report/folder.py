"""A user's folder for a report, in which only what genderlens wrote, and nobody has changed since, is replaced.

A hidden folder holds the hash of each file that was written. New files are made there, and their hashes are noted
beside the old ones before any is moved, so wherever a call is killed, the next one knows every file.
"""

import shutil
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile, mkdtemp

from filelock import FileLock

from genderlens.console import say
from genderlens.errors import InputError
from genderlens.report.latex.document import DOCUMENT, REFERENCES
from genderlens.report.page import PAGE
from genderlens.storage import Format, atomic, content_hash, link_or_copy

HIDDEN = ".genderlens-output"

_FORMAT = Format("written-files", 1)
_SUBFOLDERS = ("figures", "tables")
_LONGEST_WRITING_NS = 600 * 10**9
_MOST_NAMED = 5


class OutputFolder:
    """The folder holds one kind of result: the file `result`, which is written last, and perhaps `first` before all."""

    def __init__(self, folder: Path, result: str, result_format: Format, *, first: str | None = None) -> None:
        self._folder, self._result, self._result_format, self._first = folder, result, result_format, first
        self._note = folder / HIDDEN / "files.json"

    def check(self, names: Collection[str]) -> None:
        """Make the folder. Refuse it if it cannot be written to, or if a user's file has one of these names."""
        for folder in (self._folder, *(self._folder / name for name in (*_SUBFOLDERS, HIDDEN))):
            try:
                if folder == self._folder or _is_taken(folder):
                    folder.mkdir(parents=True, exist_ok=True)
                    TemporaryFile(dir=folder).close()
            except OSError as error:
                message = f"cannot be written to as a folder ({error.strerror}). Give another."
                raise InputError(message, file=folder) from error
        self._refuse_others(names, self._noted() or self._presumed(names))

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """Give an empty folder, whose files take their places once the block has succeeded, or else none does."""
        self.check([])
        (new := self._folder / HIDDEN / "new").parent.mkdir(exist_ok=True)
        with FileLock(new.with_name("lock")):
            shutil.rmtree(new, ignore_errors=True)
            new.mkdir()
            try:
                yield new
                self._install(new)
            finally:
                shutil.rmtree(new, ignore_errors=True)

    def _install(self, new: Path) -> None:
        names = sorted(_files(new), key=lambda name: name == self._result)
        hashes = {name: content_hash(new / name) for name in names}
        changed = [name for name in names if not self._has(name, [hashes[name]])]
        noted = self._noted()
        own = noted or self._presumed(changed)
        self._refuse_others(changed, own)
        if own and not noted:
            self._keep_copies(own)
        self._write_note(own | {name: [*own.get(name, []), hashes[name]] for name in names})
        for name in changed:
            with atomic(self._folder / name) as scratch:
                link_or_copy(new / name, scratch)
        # The figures and tables of an earlier call go, lest they be taken for this one's.
        for name in _files(self._folder):
            if "/" in name and name not in hashes and self._has(name, own.get(name, [])):
                (self._folder / name).unlink()
        kept = {name: known for name, known in own.items() if "/" not in name}
        self._write_note(kept | {name: [hashes[name]] for name in names})

    def _refuse_others(self, names: Iterable[str], own: Mapping[str, list[str]]) -> None:
        others = [name for name in names if _is_taken(self._folder / name) and not self._has(name, own.get(name, []))]
        if others:
            more = f" and {len(others) - _MOST_NAMED} more" if len(others) > _MOST_NAMED else ""
            raise InputError(
                f"holds {', '.join(others[:_MOST_NAMED])}{more}, which genderlens did not write for such results, or "
                "which changed since. Nothing was overwritten. Give another folder, or move what is in the way.",
                file=self._folder,
            )

    def _has(self, name: str, hashes: Collection[str]) -> bool:
        """Tell whether a plain file of this name has one of these hashes. A link is always the user's."""
        path = self._folder / name
        return bool(hashes) and path.is_file() and not path.is_symlink() and content_hash(path) in hashes

    def _noted(self) -> dict[str, list[str]]:
        """Return the hashes that each file may have, if they were noted for this kind of result."""
        with suppress(InputError):
            return dict(_FORMAT.read(self._note).get(self._result, {}))
        return {}

    def _write_note(self, hashes: Mapping[str, list[str]]) -> None:
        _FORMAT.write(self._note, {self._result: hashes})

    def _presumed(self, names: Iterable[str]) -> dict[str, list[str]]:
        """Return the files that seem to be ours where no hash was noted, as the first release noted none.

        They are those that the result lists, or else `names`, if they were last written just before it.
        """
        try:
            listed = self._result_format.read(self._folder / self._result).get("files", names)
        except InputError:
            return {}
        ours = (*listed, PAGE, DOCUMENT, REFERENCES, self._result, self._first)
        candidates = [name for name in _files(self._folder) if name in ours]
        times = {name: (self._folder / name).stat().st_mtime_ns for name in candidates}
        end = times[self._result]
        start = end - _LONGEST_WRITING_NS
        if self._first and start < times.get(self._first, start) <= end:
            start = times[self._first]
        return {name: [content_hash(self._folder / name)] for name, time in times.items() if start <= time <= end}

    def _keep_copies(self, names: Iterable[str]) -> None:
        """A file's time is no proof that it is ours, so it is kept."""
        copies = Path(mkdtemp(prefix="earlier-", dir=self._folder / HIDDEN))
        for name in names:
            (copies / name).parent.mkdir(exist_ok=True)
            link_or_copy(self._folder / name, copies / name)
        say(f"The earlier files in {self._folder} had no record of their hashes, so they are kept in {copies}.")


def _files(folder: Path) -> list[str]:
    """List the files of a folder, and those of its figures and tables."""
    paths = (path for subfolder in ("", *_SUBFOLDERS) for path in sorted((folder / subfolder).glob("*")))
    return [path.relative_to(folder).as_posix() for path in paths if path.is_file()]


def _is_taken(path: Path) -> bool:
    return path.exists() or path.is_symlink()
