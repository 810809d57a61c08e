"""Decompresses a file. Its content decides, since files are named in every way."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, Any

from backports import zstd

from genderlens.corpus.limits import Allowance, Unpacked
from genderlens.errors import InputError

CHUNK_BYTES = 1 << 16
SUFFIXES = (".gz", ".bz2", ".xz", ".zst", ".zstd")

_LARGEST_WINDOW = {zstd.DecompressionParameter.window_log_max: 31}
"""Pushshift's dumps of Reddit have a window of 2 GB, which Zstandard refuses unless it is asked."""
_DECOMPRESSORS: dict[str, tuple[bytes, Callable[..., Any]]] = {
    "gzip": (rb"\x1f\x8b", gzip.open),
    "bzip2": (rb"BZh[1-9](?:1AY&SY|\x17rE8P\x90)", bz2.open),
    "xz": (rb"\xfd7zXZ\x00|\]\x00\x00", lzma.open),
    "Zstandard": (rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18", partial(zstd.open, options=_LARGEST_WINDOW)),
}
_OTHER_PACKINGS = {
    "7-Zip": rb"7z\xbc\xaf\x27\x1c",
    "RAR": rb"Rar!\x1a\x07",
    "LZ4": rb"\x04\x22\x4d\x18|\x02\x21\x4c\x18",
    "lzip": rb"LZIP\x01",
    "Unix compress": rb"\x1f\x9d",
}
_DAMAGE = (
    *(OSError, EOFError, UnicodeError, NotImplementedError),
    *(lzma.LZMAError, zlib.error, zstd.ZstdError, tarfile.TarError, zipfile.BadZipFile),
)


@contextmanager
def undamaged(label: str, compression: str | None = None) -> Iterator[None]:
    """Refuse, under this name, a file that cannot be read or unpacked."""
    try:
        yield
    except _DAMAGE as error:
        cause = str(error).partition("\n")[0].rstrip(":")
        problem = f"cannot be read as {compression}" if compression else "cannot be read"
        raise InputError(f"{problem} ({cause}). Replace it with a whole, readable copy.", file=label) from error


def compression_of(start: bytes) -> str | None:
    """Return the name of the compression of a file that starts with these bytes, if it is one that can be read."""
    return next((name for name, (magic, _) in _DECOMPRESSORS.items() if re.match(magic, start)), None)


def require_unpacked(start: bytes, label: str) -> None:
    """Refuse a file that starts with these bytes if it is packed in a way that cannot be read."""
    for name, magic in _OTHER_PACKINGS.items():
        if re.match(magic, start):
            readable = f"{', '.join(_DECOMPRESSORS)} and zip"
            raise InputError(f"this is packed with {name}, and only {readable} are read. Unpack it first.", file=label)


def open_compressed(raw: IO[bytes], compression: str | None) -> IO[bytes]:
    """Return a seekable stream of the content, with no limit on its size."""
    return _DECOMPRESSORS[compression][1](raw) if compression else raw


def decompressed(raw: "io.BufferedReader[Any]", label: str, allowance: Allowance) -> "io.BufferedReader[Any]":
    """Return a stream of the content within the allowance, or `raw` itself if it is not compressed."""
    with undamaged(label):
        compression = compression_of(raw.peek())
    if compression is None:
        return raw
    return io.BufferedReader(_Content(raw, compression, label, allowance), CHUNK_BYTES)


class _Content(Unpacked):
    """This names the compression when a file is damaged, as the file's own name may not."""

    def __init__(self, raw: IO[bytes], compression: str, label: str, allowance: Allowance) -> None:
        super().__init__(open_compressed(raw, compression), allowance)
        self._compression, self._label = compression, label

    def readinto(self, buffer: Any) -> int:
        with undamaged(self._label, self._compression):
            return super().readinto(buffer)

    def close(self) -> None:
        self._stream.close()
        super().close()
