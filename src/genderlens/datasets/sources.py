"""Where a public dataset comes from: a mirror, its addresses, or many files at one address."""

import re
from itertools import product
from pathlib import PurePosixPath
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field

from genderlens.settings import Choices, Settings, one_or_several

DATE = "{date}"
"""In a download's address and file name, it stands for the setting `gender.wikipedia_date`."""
FILE_NAME = r"^[^./\\][^/\\]*$"

Checksum = Annotated[str, Field(pattern=r"^(md5:[0-9a-f]{32}|git-blob:[0-9a-f]{40}|(sha256|content):[0-9a-f]{64})$")]
Address = Annotated[str, Field(pattern=r"^https?://")]
FileName = Annotated[str, Field(pattern=FILE_NAME)]
Layout = Literal["tei", "lines", "stanzas", "wikiextractor", "exams", "marked-train", "treebank-source"]

_BRACES = re.compile(r"\{([^{}]*)\}")


class Mirrored(Settings):
    path: str
    """Relative to GENDERLENS_MIRROR."""
    checksum: Checksum | None = None


class Conversion(Settings):
    """A conversion says how a published dataset becomes the one file that the study reads."""

    layout: Layout
    without: list[str] = []
    """The ends of the paths of files that repeat others, and are left out."""
    checksum: Checksum | None = None
    """The checksum of the converted file."""


class ByHand(Settings):
    """Other releases of a dataset are read if the user has downloaded one."""

    files: Choices[FileName]
    """Globs for their names."""
    page: Address | None = None
    """The page that offers them."""


class Download(Settings):
    url: Annotated[str | list[str], one_or_several(Address)]
    """The file's address, or several that are tried in order."""
    filename: FileName | None = None
    """Needed when the address does not end in a name whose suffix tells the format."""
    checksum: Checksum | None = None
    parts: bool = False
    """Whether the file is a list of SHA-256 sums. The dataset is then the files that it names, which lie beside it."""
    convert: Conversion | None = None
    by_hand: ByHand | None = None

    @property
    def addresses(self) -> list[str]:
        return [self.url] if isinstance(self.url, str) else self.url

    @property
    def name(self) -> str:
        """Return the name of the file on disk, or of the folder that holds the parts."""
        return self.filename or PurePosixPath(urlsplit(self.addresses[0]).path).name.lstrip(".") or "download"

    @property
    def needs_date(self) -> bool:
        return any(DATE in address for address in self.addresses)

    def at_date(self, date: str) -> Self:
        """Return the download of that date. No other release may take its place."""
        if not self.needs_date:
            return self
        addresses = [address.replace(DATE, date) for address in self.addresses]
        return self.model_copy(update={"url": addresses, "filename": self.name.replace(DATE, date), "by_hand": None})


def _expand(pattern: str) -> list[str]:
    """Expand braces as a shell does: `{a,b}`, `{a..z}` and `{000..799}`."""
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
    if not names or not all(re.fullmatch(FILE_NAME, name) for name in names):
        raise ValueError(f"{pattern!r} must give names of files, without folders, and its ranges must run upwards")
    return pattern


FilePattern = Annotated[str, AfterValidator(_names_files)]


class Sharded(Settings):
    """These n-gram files are too large to keep. Each is fetched when its turn comes."""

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
        """Return the names that the patterns give, once each, but for those in `without`."""
        names = dict.fromkeys(name for pattern in patterns for name in _expand(pattern))
        return [name for name in names if name not in self.without]
