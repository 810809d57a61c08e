"""Tells whether a file on disk is the dataset that the catalogue describes."""

import re
from pathlib import Path

from genderlens.errors import InputError
from genderlens.pipeline.checksums import checksum
from genderlens.pipeline.download import START_BYTES, is_web_page

SUMS = "SHA256SUMS"
"""In a folder of parts, the list of their names and checksums, as `sha256sum` writes it."""

_SUM = re.compile(r"([0-9a-f]{64}) [ *]?(?:\./)?(\w[\w+-]*\.[\w.+-]+)")


def fault_in(path: Path, expected: str | None = None, *, include: str = "*") -> str | None:
    """Return what is wrong with a file, or None. The checksum `expected` of a folder of parts is that of its list."""
    if path.is_dir():
        return fault_in_sums(path / SUMS, expected) or _fault_in_parts(path)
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


def _fault_in_parts(folder: Path) -> str | None:
    for name, expected in read_sums(folder / SUMS).items():
        if problem := fault_in(folder / name, expected):
            return f"{name}: {problem}"
    return None
