"""Checksums of datasets, and the hashes by which DVC knows files."""

import hashlib
import json
from pathlib import Path

from genderlens.corpus.files import is_collection, members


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
        if member.path.match(include) or not is_collection(path):
            digest = hashlib.sha256()
            for chunk in member.chunks():
                digest.update(chunk)
            sums.append((member.path.name, digest.hexdigest()))
    if not is_collection(path):
        return f"content:{sums[0][1]}"
    return f"content:{hashlib.sha256(json.dumps(sorted(sums)).encode()).hexdigest()}"


def dvc_hash(path: Path) -> str:
    """The `md5` field that dvc.lock holds for this file, or for a folder with nothing that DVC ignores."""
    if not path.is_dir():
        return _digest(path, "md5")
    files = {file.relative_to(path).as_posix(): file for file in path.rglob("*") if file.is_file()}
    listing = [{"md5": _digest(files[name], "md5"), "relpath": name} for name in sorted(files)]
    return hashlib.md5(json.dumps(listing).encode(), usedforsecurity=False).hexdigest() + ".dir"


def _digest(path: Path, algorithm: str, *, prefix: bytes = b"") -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, lambda: hashlib.new(algorithm, prefix, usedforsecurity=False)).hexdigest()
