"""The bytes of a vector file, however it is packed. Content decides, as such files are named in every way."""

import bz2
import gzip
import io
import lzma
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import IO, Any

from genderlens.corpus.archives import zip_entries
from genderlens.corpus.files import undamaged
from genderlens.corpus.limits import Allowance, Unpacked, stream_allowance, whole_allowance
from genderlens.errors import InputError
from genderlens.progress import Progress, silent

CHUNK_BYTES = 1 << 20

_DECOMPRESSORS: dict[bytes, Callable[..., Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9]1AY&SY": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
_ZIP = b"PK\x03\x04"


def unpacked_chunks(path: Path, *, progress: Progress = silent) -> Iterator[bytes]:
    """Yield the bytes of a plain, gzip, bzip2 or xz file, or of a zip's only file. Only the last chunk is short."""
    if not path.exists():
        raise InputError("no such file. Check the path.", file=path)
    if path.is_dir():
        raise InputError("this is a folder. Give the vector file in it.", file=path)
    with undamaged(str(path)), path.open("rb") as raw:
        if raw.peek().startswith(_ZIP):
            yield from _only_file(path)
            return
        size = path.stat().st_size if raw.seekable() else 0
        for chunk in _decompressed(raw, stream_allowance(raw, path)):
            yield chunk
            if size:
                progress(raw.tell(), size)


def _decompressed(raw: io.BufferedReader, allowance: Allowance) -> Iterator[bytes]:
    stream: IO[bytes] = next((read(raw) for magic, read in _DECOMPRESSORS.items() if re.match(magic, raw.peek())), raw)
    with closing(stream):
        content = raw if stream is raw else io.BufferedReader(Unpacked(stream, allowance))
        yield from iter(partial(content.read, CHUNK_BYTES), b"")


def _only_file(path: Path) -> Iterator[bytes]:
    names = [str(name) for name, _, _ in zip_entries(path, Counter())]
    if len(names) != 1:
        listed = f" ({', '.join(names[:5])}{', …' if len(names) > 5 else ''})" if names else ""
        raise InputError(f"this zip holds {len(names)} files{listed}. Unpack it, and give one vector file.", file=path)
    for _, _, stream in zip_entries(path, Counter()):
        yield from _decompressed(io.BufferedReader(stream), whole_allowance(path))  # type: ignore[arg-type]
