"""Where a public dataset comes from: a mirror, an address, or many files at one address."""

import re
from itertools import product
from pathlib import PurePosixPath
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from genderlens.settings import Choices, Settings

Checksum = Annotated[str, Field(pattern=r"^(md5:[0-9a-f]{32}|(sha256|content):[0-9a-f]{64})$")]

_BRACES = re.compile(r"\{([^{}]*)\}")
_FILE_NAME = r"^[^./\\][^/\\]*$"


class Mirrored(Settings):
    path: str
    """Relative to GENDERLENS_MIRROR."""
    checksum: Checksum | None = None


class Download(Settings):
    url: str = Field(pattern=r"^https?://")
    filename: str | None = Field(default=None, pattern=_FILE_NAME)
    """Needed when the address does not end in a name whose suffix tells the format."""
    checksum: Checksum | None = None

    @property
    def name(self) -> str:
        return self.filename or PurePosixPath(urlsplit(self.url).path).name.lstrip(".") or "download"


def _expand(pattern: str) -> list[str]:
    """Braces as in a shell: `{a,b}`, `{a..z}` and `{000..799}`."""
    parts = [_choices(part) if place % 2 else [part] for place, part in enumerate(_BRACES.split(pattern))]
    return ["".join(choice) for choice in product(*parts)]


def _choices(text: str) -> list[str]:
    if numbers := re.fullmatch(r"([0-9]{1,6})\.\.([0-9]{1,6})", text):
        return [str(number).zfill(len(numbers[1])) for number in range(int(numbers[1]), int(numbers[2]) + 1)]
    if letters := re.fullmatch(r"([a-z])\.\.([a-z])", text):
        return [chr(code) for code in range(ord(letters[1]), ord(letters[2]) + 1)]
    return text.split(",")


def _names_files(pattern: str) -> str:
    names = _expand(pattern)
    if not names or not all(re.fullmatch(_FILE_NAME, name) for name in names):
        raise ValueError(f"{pattern!r} must give names of files, without folders, and its ranges must run upwards")
    return pattern


FilePattern = Annotated[str, AfterValidator(_names_files)]


class Sharded(Settings):
    """N-gram files that are too large to keep. Each is fetched when its turn comes."""

    url: str = Field(pattern=r"^https?://.*/$")
    """The address of their folder."""
    mirror: str
    """Their folder, relative to GENDERLENS_MIRROR."""
    fivegrams: Choices[FilePattern]
    unigrams: list[FilePattern] = []
    """They choose the vocabulary. Without them the 5-grams are fetched twice."""
    without: list[str] = []
    """Names that the patterns give, but that do not exist."""

    def names(self, patterns: list[str]) -> list[str]:
        names = dict.fromkeys(name for pattern in patterns for name in _expand(pattern))
        return [name for name in names if name not in self.without]
