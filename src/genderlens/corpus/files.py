"""Finds the files in a path, be it a file, a folder or an archive, and decodes them."""

import io
import re
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import IO, Any, AnyStr

from genderlens.corpus.archives import Entry, folder_entries, tar_entries, zip_entries
from genderlens.corpus.compression import CHUNK_BYTES, SUFFIXES, decompressed, require_unpacked, undamaged
from genderlens.corpus.decoding import Decoder, unicode_encoding
from genderlens.corpus.limits import LONGEST_LINE, stream_allowance, whole_allowance
from genderlens.errors import InputError

ABOUT_THE_CORPUS = re.compile(r"(?:readme|licen[cs]e|copying)(?:\..*)?|(?:.*-)?(?:md5|sha[0-9]+)sums", re.IGNORECASE)
"""The names of files that lie beside a corpus and are no part of it."""

_TAR = (".tar", ".tgz", ".tbz2", ".txz", ".tzst", *(f".tar{suffix}" for suffix in SUFFIXES))


def is_included(path: PurePosixPath, include: str) -> bool:
    """Tell whether the path ends in the glob `include`, and in none of the globs that follow it after ` !`."""
    wanted, *unwanted = include.split(" !")
    return path.match(wanted) and not any(map(path.match, filter(None, unwanted)))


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
    code_pages: set[str] = field(default_factory=set, compare=False)
    """The guessed encodings that the user has been warned of. The files of one folder or archive share it."""

    @property
    def encoding(self) -> str | None:
        """Return a name such as UTF-8, UTF-16 or cp1252 once `lines` or `pieces` has read the file, and else None."""
        return self._decoder.encoding

    @cached_property
    def _decoder(self) -> Decoder:
        return Decoder(self.label, self.code_pages)

    def start(self) -> bytes:
        """Return the first bytes, without using them up."""
        with undamaged(self.label):
            return self.stream.peek()

    def head(self) -> str:
        """Return the first bytes roughly decoded, without using them up."""
        return self.start().decode(unicode_encoding(self.start()), "replace")

    def lines(self) -> Iterator[str]:
        """Yield the decoded lines. Any line end becomes a line feed."""
        for block in self._text_blocks():
            yield from io.StringIO(block)

    def text(self) -> str:
        """Return all that `lines` would yield."""
        return "".join(self._text_blocks())

    def pieces(self, longest: int) -> Iterator[str]:
        """Yield the lines as `lines` does, but a longer one in pieces of `longest` characters."""
        rest = ""
        for block in self._decoded(lambda text: iter(partial(text.read, CHUNK_BYTES), "")):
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
            while chunk := self.stream.read(CHUNK_BYTES):
                yield chunk

    def blocks(self, size: int) -> Iterator[bytes]:
        """Yield undecoded whole lines, about `size` bytes at a time. Each block ends in a line feed."""
        with undamaged(self.label):
            for block in self._whole_lines(self.stream, size, b"\n"):
                yield block if block.endswith(b"\n") else block + b"\n"

    def is_among(self, include: str) -> bool:
        """Tell whether the file's path is included, with or without the suffix of its compression."""
        names = (self.path, self.path.with_name(self.path.name + self.compression))
        return any(is_included(name, include) for name in names)

    def damaged(self, kind: str, error: Exception) -> InputError:
        """Return the error that refuses this file as a broken `kind` of table."""
        cause = str(error).partition("\n")[0][:100]
        return InputError(f"this is no whole {kind} ({cause}). Save it again, or as CSV.", file=self.label)

    def _text_blocks(self) -> Iterator[str]:
        return self._decoded(lambda text: self._whole_lines(text, CHUNK_BYTES, "\n"))

    def _decoded(self, cut: Callable[[io.TextIOWrapper], Iterator[str]]) -> Iterator[str]:
        with undamaged(self.label):
            require_unpacked(self.start(), self.label)
            encoding = unicode_encoding(self.start())
            text = io.TextIOWrapper(self.stream, encoding, "surrogateescape" if encoding == "utf-8-sig" else "strict")
            yield from self._decoder.decode(cut(text), encoding)

    def _whole_lines(self, stream: IO[AnyStr], size: int, line_feed: AnyStr) -> Iterator[AnyStr]:
        line = 1
        while block := stream.read(size):
            line += block.count(line_feed)
            if len(rest := stream.readline(LONGEST_LINE)) == LONGEST_LINE:
                message = f"this line has over {LONGEST_LINE // 10**6} million characters. Split it."
                raise InputError(message, file=self.label, line=line)
            line += 1
            yield block + rest


def is_collection(path: Path) -> bool:
    """Tell whether the path is a folder or an archive, as opposed to a single file."""
    return path.is_dir() or path.name.lower().endswith((*_TAR, ".zip"))


def members(path: Path, dropped: Counter[str] | None = None) -> Generator[Member, None, None]:
    """Yield each file, skipping hidden ones inside folders and archives. Links in archives are counted in `dropped`.

    Folders and zip files are read in name order, with part 2 before part 10, and tar files in their own order.
    """
    if not path.exists():
        raise InputError("no such file or folder. Check the path.", file=path)
    code_pages: set[str] = set()
    with undamaged(str(path)):
        archive = whole_allowance(path) if is_collection(path) and not path.is_dir() else None
        for name, label, raw in _entries(path, Counter() if dropped is None else dropped):
            packed = io.BufferedReader(raw, CHUNK_BYTES)  # type: ignore[type-var]
            suffix = name.suffix if name.suffix.lower() in SUFFIXES else ""
            with decompressed(packed, label, archive or stream_allowance(packed, label)) as stream:
                yield Member(name.with_suffix("") if suffix else name, label, stream, suffix, code_pages)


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
