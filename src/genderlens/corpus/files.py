"""Finds the files in a path, be it a file, a folder or an archive, and decodes them."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO, Any, AnyStr

from genderlens.corpus.archives import Entry, folder_entries, tar_entries, zip_entries
from genderlens.corpus.decoding import CodePages, unicode_encoding
from genderlens.corpus.limits import LONGEST_LINE, Unpacked, stream_allowance, whole_allowance
from genderlens.errors import InputError

ABOUT_THE_CORPUS = re.compile(r"(?:readme|licen[cs]e|copying)(?:\..*)?|(?:.*-)?(?:md5|sha[0-9]+)sums", re.IGNORECASE)
"""The names of files that lie beside a corpus and are no part of it."""

_DECOMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_TAR = (".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")
_DAMAGE = (
    *(OSError, EOFError, UnicodeError, NotImplementedError),
    *(lzma.LZMAError, zlib.error, tarfile.TarError, zipfile.BadZipFile),
)
_CHUNK_BYTES = 1 << 16


@dataclass(frozen=True)
class Member:
    """A member is one open, decompressed file. It can be read only until the next one is asked for."""

    path: PurePosixPath
    """Its place in the folder or archive, without a compression suffix."""
    label: str
    """How messages name it."""
    stream: "io.BufferedReader[Any]"
    compression: str = ""
    """The suffix that `path` lost."""
    code_pages: CodePages = field(default_factory=CodePages)

    def start(self) -> bytes:
        """Return the first bytes, without using them up."""
        with undamaged(self.label):
            return self.stream.peek()

    def head(self) -> str:
        """Return the first bytes roughly decoded, without using them up."""
        return self.start().decode(unicode_encoding(self.start()), "replace")

    def lines(self) -> Iterator[str]:
        """Yield the decoded lines. Any line end becomes a line feed."""
        for block in self._decoded(lambda text: self._whole_lines(text, _CHUNK_BYTES, "\n")):
            yield from io.StringIO(block)

    def pieces(self, longest: int) -> Iterator[str]:
        """Yield the lines as `lines` does, but a longer one in pieces of `longest` characters."""
        rest = ""
        for block in self._decoded(_whole_words):
            text, rest = io.StringIO(rest + block), ""
            for piece in iter(partial(text.readline, longest), ""):
                if piece.endswith("\n") or len(piece) == longest:
                    yield piece
                else:
                    rest = piece
        if rest:
            yield rest

    def chunks(self) -> Iterator[bytes]:
        """Yield the undecoded bytes, cut anywhere."""
        with undamaged(self.label):
            while chunk := self.stream.read(_CHUNK_BYTES):
                yield chunk

    def blocks(self, size: int) -> Iterator[bytes]:
        """Yield undecoded whole lines, about `size` bytes at a time. Each block ends in a line feed."""
        with undamaged(self.label):
            for block in self._whole_lines(self.stream, size, b"\n"):
                yield block if block.endswith(b"\n") else block + b"\n"

    def damaged(self, kind: str, error: Exception) -> InputError:
        """Return the error that refuses this file as a broken `kind` of table."""
        cause = str(error).partition("\n")[0][:100]
        return InputError(f"this is no whole {kind} ({cause}). Save it again, or as CSV.", file=self.label)

    def _decoded(self, cut: Callable[[io.TextIOWrapper], Iterator[str]]) -> Iterator[str]:
        with undamaged(self.label):
            text = io.TextIOWrapper(self.stream, unicode_encoding(self.start()), errors="surrogateescape")
            yield from self.code_pages.decode(cut(text), self.label)

    def _whole_lines(self, stream: IO[AnyStr], size: int, line_feed: AnyStr) -> Iterator[AnyStr]:
        line = 1
        while block := stream.read(size):
            line += block.count(line_feed)
            if len(rest := stream.readline(LONGEST_LINE)) == LONGEST_LINE:
                message = f"this line has over {LONGEST_LINE // 10**6} million characters. Split it."
                raise InputError(message, file=self.label, line=line)
            line += 1
            yield block + rest


def _whole_words(text: io.TextIOWrapper) -> Iterator[str]:
    """Yield blocks that end at a space if they have one, as a code page's letter may be two bytes."""
    rest = ""
    while block := text.read(_CHUNK_BYTES):
        end = max(block.rfind(" "), block.rfind("\n")) + 1 or len(block)
        yield rest + block[:end]
        rest = block[end:]
    yield rest


def is_collection(path: Path) -> bool:
    """Tell whether the path is a folder or an archive, as opposed to a single file."""
    return path.is_dir() or path.name.lower().endswith((*_TAR, ".zip"))


def members(path: Path, dropped: Counter[str] | None = None) -> Generator[Member, None, None]:
    """Yield each file, skipping hidden ones inside folders and archives. Links in archives are counted in `dropped`.

    Folders and zip files are read in name order, with part 2 before part 10, and tar files in their own order.
    """
    if not path.exists():
        raise InputError("no such file or folder. Check the path.", file=path)
    code_pages = CodePages()
    with undamaged(str(path)):
        archive = whole_allowance(path) if is_collection(path) and not path.is_dir() else None
        for name, label, raw in _entries(path, Counter() if dropped is None else dropped):
            if decompress := _DECOMPRESSORS.get(name.suffix.lower()):
                allowance = archive or stream_allowance(raw, label)
                with decompress(raw) as stream:
                    unpacked = io.BufferedReader(Unpacked(stream, allowance), _CHUNK_BYTES)
                    yield Member(name.with_suffix(""), label, unpacked, name.suffix, code_pages)
            else:
                yield Member(name, label, io.BufferedReader(raw, _CHUNK_BYTES), "", code_pages)


@contextmanager
def single_member(path: Path) -> Iterator[Member]:
    """Open a single, perhaps compressed, file. A folder or an archive is refused."""
    if is_collection(path):
        raise InputError("this is a folder or an archive. Give a single file.", file=path)
    with closing(members(path)) as found:
        yield next(found)


def read_lines(path: Path) -> Iterator[str]:
    """Yield the decoded lines of a single, perhaps compressed, file."""
    with single_member(path) as member:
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
def undamaged(label: str) -> Iterator[None]:
    """Refuse, under this name, a file that cannot be read or unpacked."""
    try:
        yield
    except _DAMAGE as error:
        cause = str(error).partition("\n")[0].rstrip(":")
        raise InputError(f"cannot be read ({cause}). Replace it with a whole, readable copy.", file=label) from error


@contextmanager
def on_disk(member: Member) -> Iterator[Path]:
    """Give the path of the file itself, or of a temporary copy if it is compressed or in an archive."""
    if type(member.stream.raw) is io.BufferedReader:
        yield Path(member.label)
        return
    with TemporaryDirectory() as folder:
        with (copy := Path(folder, member.path.name)).open("wb") as stream:
            stream.writelines(member.chunks())
        yield copy


def unzipped_members(path: Path) -> Iterator[Member]:
    """Yield the files as `members` does, with those of each zip file in its place."""
    for member in members(path):
        if member.path.suffix.lower() != ".zip":
            yield member
            continue
        with on_disk(member) as archive:
            for inner in members(archive):
                yield replace(inner, path=member.path.parent / inner.path, label=f"{member.label}:{inner.path}")
