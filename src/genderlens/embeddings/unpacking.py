"""The bytes of a vector file, however it is packed. Content decides, as such files are named in every way."""

import io
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from genderlens.corpus.archives import zip_entries
from genderlens.corpus.compression import decompressed, require_unpacked, undamaged
from genderlens.corpus.limits import Allowance, stream_allowance, whole_allowance
from genderlens.errors import InputError
from genderlens.progress import Progress, silent

CHUNK_BYTES = 1 << 20

_ZIP = b"PK\x03\x04"


def unpacked_chunks(path: Path, *, progress: Progress = silent) -> Iterator[bytes]:
    """Yield the bytes of a plain or compressed file, or of a zip's only file. Only the last chunk is short."""
    if not path.exists():
        raise InputError("no such file. Check the path.", file=path)
    if path.is_dir():
        raise InputError("this is a folder. Give the vector file in it.", file=path)
    with undamaged(str(path)), path.open("rb") as raw:
        if raw.peek().startswith(_ZIP):
            yield from _only_file(path)
            return
        size = path.stat().st_size if raw.seekable() else 0
        for chunk in _chunks(raw, path, stream_allowance(raw, path)):
            yield chunk
            if size:
                progress(raw.tell(), size)


def _chunks(raw: io.BufferedReader, path: Path, allowance: Allowance) -> Iterator[bytes]:
    with decompressed(raw, str(path), allowance) as content:
        require_unpacked(content.peek(), str(path))
        yield from iter(partial(content.read, CHUNK_BYTES), b"")


def _only_file(path: Path) -> Iterator[bytes]:
    names = [str(name) for name, _, _ in zip_entries(path, Counter())]
    if len(names) != 1:
        listed = f" ({', '.join(names[:5])}{', …' if len(names) > 5 else ''})" if names else ""
        raise InputError(f"this zip holds {len(names)} files{listed}. Unpack it, and give one vector file.", file=path)
    for _, _, stream in zip_entries(path, Counter()):
        yield from _chunks(io.BufferedReader(stream), path, whole_allowance(path))  # type: ignore[arg-type]
