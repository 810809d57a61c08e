"""Finds the files in a path, be it a file, a folder or an archive, and decodes them.

Archives are streamed and never unpacked, so a member's name cannot lead a write anywhere.
"""

import bz2
import codecs
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

from genderlens.errors import InputError

_DECOMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_TAR = (".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
_NOT_TEXT = re.compile("[\x00\udc80-\udcff]")


@dataclass(frozen=True)
class Member:
    """One open, decompressed file. It can be read only until the next one is asked for."""

    path: PurePosixPath
    """Its place in the folder or archive, without a compression suffix."""
    label: str
    """How messages name it."""
    stream: IO[bytes]

    def lines(self) -> Iterator[str]:
        """Decode as UTF-8, or as UTF-16 after its byte-order mark. Any line end becomes a line feed."""
        stream = io.BufferedReader(self.stream)  # type: ignore[type-var]
        with _undamaged(self.label):
            utf16 = stream.peek(2)[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
            text = io.TextIOWrapper(stream, "utf-16" if utf16 else "utf-8-sig", errors="surrogateescape")
            for number, line in enumerate(text, 1):
                if _NOT_TEXT.search(line):
                    raise InputError("this is not UTF-8 text. Save it as UTF-8.", file=self.label, line=number)
                yield line

    def chunks(self) -> Iterator[bytes]:
        with _undamaged(self.label):
            while chunk := self.stream.read(1 << 16):
                yield chunk


def is_collection(path: Path) -> bool:
    """Whether the path is a folder or an archive, as opposed to a single file."""
    return path.is_dir() or path.name.lower().endswith((*_TAR, ".zip"))


def members(path: Path) -> Iterator[Member]:
    """Yield each file, skipping hidden ones inside folders and archives.

    Folders and zip files are read in name order, and tar files in their own order.
    """
    if not path.exists():
        raise InputError("no such file or folder. Check the path.", file=path)
    with _undamaged(str(path)):
        for name, label, raw in _raw_members(path):
            decompress = _DECOMPRESSORS.get(name.suffix.lower())
            if decompress is None:
                yield Member(name, label, raw)
            else:
                with decompress(raw) as stream:
                    yield Member(name.with_suffix(""), label, stream)


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a single, perhaps compressed, text file."""
    if is_collection(path):
        raise InputError("this is a folder or an archive. Give a single file.", file=path)
    for member in members(path):
        yield from member.lines()


def _raw_members(path: Path) -> Iterator[tuple[PurePosixPath, str, IO[bytes]]]:
    if path.is_dir():
        for file in sorted(path.rglob("*")):
            name = PurePosixPath(file.relative_to(path).as_posix())
            if file.is_file() and _visible(name):
                with file.open("rb") as stream:
                    yield name, str(file), stream
    elif path.name.lower().endswith(_TAR):
        with tarfile.open(path) as tar:
            for entry in tar:
                name = PurePosixPath(entry.name)
                if entry.isfile() and _visible(name) and (content := tar.extractfile(entry)):
                    yield name, f"{path}:{name}", content
    elif path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            for text in sorted(archive.namelist()):
                if not text.endswith("/") and _visible(name := PurePosixPath(text)):
                    with archive.open(text) as zipped:
                        yield name, f"{path}:{name}", zipped
    else:
        with path.open("rb") as stream:
            yield PurePosixPath(path.name), str(path), stream


def _visible(name: PurePosixPath) -> bool:
    return not any(part.startswith(".") or part == "__MACOSX" for part in name.parts)


@contextmanager
def _undamaged(label: str) -> Iterator[None]:
    damage = (EOFError, UnicodeError, lzma.LZMAError, zlib.error, tarfile.TarError, zipfile.BadZipFile)
    try:
        yield
    except (OSError, *damage) as error:
        cause = str(error).partition("\n")[0].rstrip(":")
        raise InputError(f"cannot be read ({cause}). Replace it with a whole, readable copy.", file=label) from error
