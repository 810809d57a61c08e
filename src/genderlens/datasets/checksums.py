"""Checksums of datasets, and the hashes by which DVC knows files."""

import hashlib
import json
import re
from pathlib import Path

from genderlens.corpus.files import is_collection, is_included, members
from genderlens.errors import InputError

SUMS = "SHA256SUMS"
"""In a folder of parts, the list of their names and checksums, as `sha256sum` writes it."""

_SUM = re.compile(r"([0-9a-f]{64}) [ *]?(?:\./)?(\w[\w+-]*\.[\w.+-]+)")
START_BYTES = 1 << 12
"""How much of a file's start shows whether it is a web page."""
_WEB_PAGE = re.compile(
    rb"(?:\xef\xbb\xbf)?(?>\s+|<\?.*?\?>|<!--.*?-->)*+<(?:!doctype\s+html|html|head|body|meta|title|script|h1|div)[\s>]",
    re.IGNORECASE | re.DOTALL,
)


def checksum(path: Path, algorithm: str, *, include: str = "*") -> str:
    """Return the file's `md5:…`, `sha256:…` or `git-blob:…`, or its `content:…`, which ignores how it is packed.

    The content of a single file is its decompressed bytes. That of an archive is the sorted names and
    SHA-256 sums of the members that match `include`, so it outlives a host's repacking of the archive.
    """
    if algorithm == "git-blob":
        return "git-blob:" + _digest(path, "sha1", prefix=b"blob %d\0" % path.stat().st_size)
    if algorithm != "content":
        return f"{algorithm}:{_digest(path, algorithm)}"
    sums = []
    for member in members(path):
        if is_included(member.path, include) or not is_collection(path):
            digest = hashlib.sha256()
            for chunk in member.chunks():
                digest.update(chunk)
            sums.append((member.path.name, digest.hexdigest()))
    if not is_collection(path):
        return f"content:{sums[0][1]}"
    return f"content:{hashlib.sha256(json.dumps(sorted(sums)).encode()).hexdigest()}"


def _digest(path: Path, algorithm: str, *, prefix: bytes = b"") -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, lambda: hashlib.new(algorithm, prefix, usedforsecurity=False)).hexdigest()


def fault_in(path: Path, expected: str | None = None, *, include: str = "*") -> str | None:
    """Return what is wrong with a file, or None. The checksum `expected` of a folder of parts is that of its list."""
    if path.is_dir():
        if problem := fault_in_sums(path / SUMS, expected):
            return problem
        faults = ((name, fault_in(path / name, digest)) for name, digest in read_sums(path / SUMS).items())
        return next((f"{name}: {fault}" for name, fault in faults if fault), None)
    if not path.exists():
        return "the file is missing"
    with path.open("rb") as stream:
        start = stream.read(START_BYTES)
    if not start:
        return "the file is empty"
    if is_web_page(start):
        return "the file is a web page"
    if expected is None:
        return None
    try:
        found = checksum(path, expected.partition(":")[0], include=include)
    except InputError:
        return "the file is damaged and cannot be unpacked"
    return None if found == expected else f"the checksum is {found}, and the catalogue expects {expected}"


def fault_in_sums(path: Path, expected: str | None) -> str | None:
    """Return what is wrong with a list of parts, or None."""
    if problem := fault_in(path, expected):
        return f"{SUMS}: {problem}"
    return None if read_sums(path) else f"{SUMS} is no list of checksums with the names of files beside it"


def read_sums(path: Path) -> dict[str, str]:
    """Return the checksum of each part by its name. A list with any other kind of line gives none."""
    lines = [_SUM.fullmatch(line.strip()) for line in path.read_text("utf-8", "replace").splitlines() if line.strip()]
    return {line[2]: f"sha256:{line[1]}" for line in lines if line} if all(lines) else {}


def is_web_page(start: bytes) -> bool:
    """Tell whether the first bytes of a file are those of a web page, such as a login form. No dataset is one."""
    return bool(_WEB_PAGE.match(start))
