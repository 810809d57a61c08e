"""Finds the files in a path, be it a file, a folder or an archive, and decodes them."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

from genderlens.corpus.archives import Entry, folder_entries, tar_entries, zip_entries
from genderlens.errors import InputError

ABOUT_THE_CORPUS = re.compile(r"(?:readme|licen[cs]e|copying)(?:\..*)?|(?:.*-)?(?:md5|sha[0-9]+)sums", re.IGNORECASE)
"""The names of files that lie beside a corpus and are no part of it."""

_DECOMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_TAR = (".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
_NOT_TEXT = re.compile("[\x00\udc80-\udcff]")
_CHUNK_BYTES = 1 << 16
_LONGEST_LINE = 1 << 25


@dataclass(frozen=True)
class Member:
    """One open, decompressed file. It can be read only until the next one is asked for."""

    path: PurePosixPath
    """Its place in the folder or archive, without a compression suffix."""
    label: str
    """How messages name it."""
    stream: io.BufferedReader
    compression: str = ""
    """The suffix that `path` lost."""

    def head(self) -> str:
        """The start of the file, roughly decoded, without using it up."""
        with _undamaged(self.label):
            return self.stream.peek().decode(self._encoding(), "replace")

    def lines(self) -> Iterator[str]:
        """Decode as UTF-8, or as UTF-16 after its byte-order mark. Any line end becomes a line feed."""
        with _undamaged(self.label):
            text = self._text()
            number = 1
            while block := text.read(_CHUNK_BYTES):
                rest = text.readline(_LONGEST_LINE)
                number = self._check(block + rest, number)
                if len(rest) == _LONGEST_LINE:
                    message = f"this line has over {_LONGEST_LINE // 10**6} million characters. Split it."
                    raise InputError(message, file=self.label, line=number)
                yield from io.StringIO(block + rest)

    def pieces(self, longest: int) -> Iterator[str]:
        """As `lines`, but a longer line comes in pieces of `longest` characters."""
        with _undamaged(self.label):
            number = 1
            for piece in iter(partial(self._text().readline, longest), ""):
                number = self._check(piece, number)
                yield piece

    def chunks(self) -> Iterator[bytes]:
        with _undamaged(self.label):
            while chunk := self.stream.read(_CHUNK_BYTES):
                yield chunk

    def blocks(self, size: int) -> Iterator[bytes]:
        """Undecoded whole lines, about `size` bytes at a time. Each block ends in a line feed."""
        with _undamaged(self.label):
            while block := self.stream.read(size):
                block += self.stream.readline(_LONGEST_LINE)
                yield block if block.endswith(b"\n") else block + b"\n"

    def _text(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(self.stream, self._encoding(), errors="surrogateescape")

    def _check(self, text: str, number: int) -> int:
        """Refuse what is not text, and return the number of the line that comes after it."""
        if found := _NOT_TEXT.search(text):
            number += text.count("\n", 0, found.start())
            raise InputError("this is not UTF-8 text. Save it as UTF-8.", file=self.label, line=number)
        return number + text.count("\n")

    def _encoding(self) -> str:
        return "utf-16" if self.stream.peek()[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE) else "utf-8-sig"


def is_collection(path: Path) -> bool:
    """Whether the path is a folder or an archive, as opposed to a single file."""
    return path.is_dir() or path.name.lower().endswith((*_TAR, ".zip"))


def members(path: Path, dropped: Counter[str] | None = None) -> Iterator[Member]:
    """Yield each file, skipping hidden ones inside folders and archives. Links in archives are counted in `dropped`.

    Folders and zip files are read in name order, with part 2 before part 10, and tar files in their own order.
    """
    if not path.exists():
        raise InputError("no such file or folder. Check the path.", file=path)
    with _undamaged(str(path)):
        for name, label, raw in _entries(path, Counter() if dropped is None else dropped):
            decompress = _DECOMPRESSORS.get(name.suffix.lower())
            if decompress is None:
                yield Member(name, label, io.BufferedReader(raw, _CHUNK_BYTES))  # type: ignore[arg-type]
            else:
                with decompress(raw) as stream:
                    yield Member(name.with_suffix(""), label, io.BufferedReader(stream, _CHUNK_BYTES), name.suffix)


def read_lines(path: Path) -> Iterator[str]:
    """The lines of a single, perhaps compressed, text file."""
    if is_collection(path):
        raise InputError("this is a folder or an archive. Give a single file.", file=path)
    for member in members(path):
        yield from member.lines()


def _entries(path: Path, dropped: Counter[str]) -> Iterator[Entry]:
    if path.is_dir():
        yield from folder_entries(path)
    elif path.name.lower().endswith(_TAR):
        yield from tar_entries(path, dropped)
    elif path.suffix.lower() == ".zip":
        yield from zip_entries(path, dropped)
    else:
        with path.open("rb") as stream:
            yield PurePosixPath(path.name), str(path), stream


@contextmanager
def _undamaged(label: str) -> Iterator[None]:
    damage = (EOFError, UnicodeError, lzma.LZMAError, zlib.error, tarfile.TarError, zipfile.BadZipFile)
    try:
        yield
    except (OSError, *damage) as error:
        cause = str(error).partition("\n")[0].rstrip(":")
        raise InputError(f"cannot be read ({cause}). Replace it with a whole, readable copy.", file=label) from error
