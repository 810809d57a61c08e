"""The limits on users' files, all far above real use, and the guard on what a packed file unpacks to."""

import io
import sys
from collections.abc import Callable
from pathlib import Path
from typing import IO, Any

from genderlens.errors import InputError

LONGEST_LINE = 1 << 25
LONGEST_CELL = 1 << 27
"""Both in characters. A cell may span lines."""
DEEPEST = 256
"""Elements of XML within each other."""
FREE_BYTES = 1 << 26
LARGEST_RATIO = 200
"""Beyond `FREE_BYTES`, of the unpacked size to the packed. Text packs about 4 to 1, and CoNLL-U about 15 to 1."""


class Allowance:
    """An allowance limits what one file, with all that is packed in it, may unpack to."""

    def __init__(self, file: str | Path, packed: Callable[[], int]) -> None:
        self._file, self._packed, self._unpacked = file, packed, 0

    @property
    def is_strained(self) -> bool:
        """Tell whether the file has so far unpacked to over `LARGEST_RATIO` times its packed size."""
        return self._unpacked > LARGEST_RATIO * self._packed()

    def charge(self, size: int) -> None:
        """Count `size` more unpacked bytes, and refuse the file if it is strained and past `FREE_BYTES`."""
        self._unpacked += size
        if self._unpacked > FREE_BYTES and self.is_strained:
            problem = f"unpacks to over {LARGEST_RATIO} times its size, which no real text does"
            raise InputError(f"{problem}. If you trust it, unpack it yourself and give the content.", file=self._file)


def whole_allowance(path: Path, label: str | None = None) -> Allowance:
    """Return an allowance by the whole file's size. It suits an archive, which states its members' sizes."""
    size = path.stat().st_size
    return Allowance(label or path, lambda: size)


def stream_allowance(packed: IO[bytes], file: str | Path) -> Allowance:
    """Return an allowance by how much of a compressed file has been read. A pipe does not tell, and has no limit."""
    return Allowance(file, packed.tell if packed.seekable() else lambda: sys.maxsize)


class Unpacked(io.RawIOBase):
    """This reads a decompressing stream, and charges each byte to an allowance."""

    def __init__(self, stream: IO[bytes], allowance: Allowance) -> None:
        self._stream, self._allowance, self._ahead = stream, allowance, io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if size := self._ahead.readinto(buffer):
            return size
        parts = [self._read(len(buffer))]
        # Unpacking is far quicker than parsing, so a suspect stretch is settled before any reader sees it.
        while self._allowance.is_strained and parts[-1]:
            parts.append(self._read(1 << 20))
        self._ahead = io.BytesIO(b"".join(parts))
        return self._ahead.readinto(buffer)

    def _read(self, size: int) -> bytes:
        self._allowance.charge(len(data := self._stream.read(size)))
        return data
