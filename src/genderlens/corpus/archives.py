"""The visible files of a folder or an archive.

Archives are streamed and never unpacked. One whose paths escape it is refused all the same: it was made to do harm.
"""

import posixpath
import re
import stat
import tarfile
import zipfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any

from genderlens.corpus.compression import compression_of, open_compressed, undamaged
from genderlens.corpus.limits import whole_allowance
from genderlens.errors import InputError

Entry = tuple[PurePosixPath, str, IO[bytes]]
"""A file's place in its collection, how messages name it, and its open content."""

_ROOTED = re.compile(r"/|[A-Za-z]:")
_NUMBER = re.compile(r"([0-9]{1,30})")
_LINKS = "links in archives"
_LONGEST_LINK = 4096
_LONGEST_HEADER = 1 << 22
_ZIP_WRAP = 1 << 32
_ZIP_MEMBER = b"PK\x03\x04"


class _TarFile(tarfile.TarFile):
    """tarfile holds a long name, or other extended header, in memory whatever its size. This limits what it reads."""

    def next(self) -> tarfile.TarInfo | None:
        whole: Any = self.fileobj
        self.fileobj = _HeaderStream(whole, str(self.name))  # type: ignore[assignment]
        try:
            return super().next()
        finally:
            self.fileobj = whole


class _HeaderStream:
    """This stands in for an archive's stream while one member's headers are read from it."""

    def __init__(self, stream: IO[bytes], archive: str) -> None:
        self.seek, self.tell = stream.seek, stream.tell
        self._stream, self._archive, self._left = stream, archive, _LONGEST_HEADER

    def read(self, size: int) -> bytes:
        self._left -= size
        if size < 0 or self._left < 0:
            message = "has a header of megabytes, which no real archive does. Pack it again."
            raise InputError(message, file=self._archive)
        return self._stream.read(size)


def folder_entries(folder: Path, within: PurePosixPath | None = None) -> Iterator[Entry]:
    """Yield the visible files at any depth in name order, without following links to folders."""
    for path in sorted(folder.iterdir(), key=lambda path: _natural(path.name)):
        name = PurePosixPath(within or "", path.name)
        if not _visible(name):
            continue
        if path.is_file():
            with path.open("rb") as stream:
                yield name, str(path), stream
        elif path.is_dir() and not path.is_symlink():
            yield from folder_entries(path, name)


def tar_entries(path: Path, dropped: Counter[str]) -> Iterator[Entry]:
    """Yield the visible files in the archive's own order. Links are only counted, in `dropped`."""
    allowance = whole_allowance(path)
    with _open_tar(path) as tar:
        while entry := tar.next():
            allowance.charge(tarfile.BLOCKSIZE + entry.size)
            tar.members.clear()  # type: ignore[attr-defined]  # tarfile would remember every entry
            name = _inside(entry.name, path)
            if entry.issym() or entry.islnk():
                _check_link(name, entry.linkname, name.parent if entry.issym() else PurePosixPath(), path)
                dropped[_LINKS] += 1
            elif entry.isfile() and _visible(name) and (content := tar.extractfile(entry)):
                yield name, f"{path}:{name}", content


@contextmanager
def _open_tar(path: Path) -> Iterator[tarfile.TarFile]:
    with path.open("rb") as raw:
        compression = compression_of(raw.peek())
        with undamaged(str(path), compression), open_compressed(raw, compression) as stream:
            yield _TarFile(path, fileobj=stream)


def zip_entries(path: Path, dropped: Counter[str]) -> Iterator[Entry]:
    """Yield the visible files in name order. Links are only counted, in `dropped`."""
    with zipfile.ZipFile(path) as archive:
        whole_allowance(path).charge(sum(entry.file_size for entry in archive.infolist()))
        _repair_offsets(archive, path)
        named = [(_inside(entry.filename, path), entry) for entry in archive.infolist()]
        for name, entry in sorted(named, key=lambda pair: list(map(_natural, pair[0].parts))):
            is_link = stat.S_ISLNK(entry.external_attr >> 16)
            if not is_link and (entry.filename.endswith(("/", "\\")) or not _visible(name)):
                continue
            try:
                content = archive.open(entry)
            except RuntimeError as error:
                message = "is encrypted, or packed in a way that cannot be read. Unpack the archive first."
                raise InputError(message, file=f"{path}:{name}") from error
            with content:
                if is_link:
                    _check_link(name, content.read(_LONGEST_LINK).decode(errors="replace"), name.parent, path)
                    dropped[_LINKS] += 1
                else:
                    yield name, f"{path}:{name}", content


def _repair_offsets(archive: zipfile.ZipFile, path: Path) -> None:
    """Some programs write offsets of 32 bits into a larger file, which leaves them wrong by multiples of 2^32."""
    size, entries = path.stat().st_size, archive.infolist()
    if size <= _ZIP_WRAP and all(0 <= entry.header_offset < size for entry in entries):
        return
    with path.open("rb") as stream:
        for entry in entries:
            for offset in (entry.header_offset, *range(entry.header_offset % _ZIP_WRAP, size, _ZIP_WRAP)):
                stream.seek(min(max(offset, 0), size))
                if stream.read(len(_ZIP_MEMBER)) == _ZIP_MEMBER:  # zipfile then checks the member's name
                    entry.header_offset = offset
                    break
    # Recent releases of Python refuse overlapping members, by ends that they took from the wrong offsets.
    end = archive.start_dir
    for entry in sorted(entries, key=lambda entry: entry.header_offset, reverse=True):
        if hasattr(entry, "_end_offset"):
            entry._end_offset = end
        end = entry.header_offset


def _inside(text: str, archive: Path) -> PurePosixPath:
    """Return the member's name, in which a backslash separates folders as it does on Windows."""
    name = PurePosixPath(text.replace("\\", "/"))
    if _ROOTED.match(str(name)) or ".." in name.parts:
        raise _escape(f"the path {text!r}", archive)
    return name


def _check_link(name: PurePosixPath, target: str, base: PurePosixPath, archive: Path) -> None:
    slashed = target.replace("\\", "/")
    if _ROOTED.match(slashed) or posixpath.normpath(base / slashed).partition("/")[0] == "..":
        raise _escape(f"the link from {str(name)!r} to {target!r}", archive)


def _escape(what: str, archive: Path) -> InputError:
    return InputError(f"{what} leads out of the archive. Use an archive whose paths stay inside it.", file=archive)


def _visible(name: PurePosixPath) -> bool:
    return not any(part.startswith(".") or part == "__MACOSX" for part in name.parts)


def _natural(name: str) -> tuple[list[str | int], str]:
    return [int(part) if place % 2 else part for place, part in enumerate(_NUMBER.split(name))], name
