"""The datasets and languages that settings can name: the packaged ones, and those of data/catalogue.yaml."""

from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, model_validator

from genderlens.errors import InputError
from genderlens.pipeline.yamlfile import line_of, read_yaml, validate
from genderlens.settings import Choices, Settings, Slug

Content = Literal["text", "treebank", "wordlist", "dated"]
Checksum = Annotated[str, Field(pattern=r"^(md5:[0-9a-f]{32}|(sha256|content):[0-9a-f]{64})$")]


def _no_template(path: str) -> str:
    if "${" in path:
        raise ValueError("DVC would read ${ as a template, so rename the file")
    return path


class Mirrored(Settings):
    path: str
    """Relative to GENDERLENS_MIRROR."""
    checksum: Checksum | None = None


class Download(Settings):
    url: str = Field(pattern=r"^https?://")
    filename: str | None = Field(default=None, pattern=r"^[^./\\][^/\\]*$")
    """Needed when the address does not end in a name whose suffix tells the format."""
    checksum: Checksum | None = None

    @property
    def name(self) -> str:
        return self.filename or PurePosixPath(urlsplit(self.url).path).name.lstrip(".") or "download"


class Dataset(Settings):
    title: str
    holds: Choices[Content]
    licence: str = "not stated"
    credit: str = ""
    include: str = Field(default="*", pattern=r"[^./]")
    """In a folder or archive, a glob for the end of the paths to read."""
    mirror: Mirrored | None = None
    download: Download | None = None
    path: Annotated[str, AfterValidator(_no_template)] | None = None
    """A file or folder of the user's own, relative to the workspace."""
    builtin: Literal["sotu", "synthetic"] | None = None

    @property
    def is_public(self) -> bool:
        return bool(self.mirror or self.download)

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if self.is_public + bool(self.path) + bool(self.builtin) != 1:
            raise ValueError("a dataset has either a path, or a download and perhaps a mirror")
        return self


class Language(Settings):
    name: str
    train: Choices[Slug]
    """Treebanks that follow one convention for lemmas."""
    test: Choices[Slug]
    wordlist: Slug
    wordlist_code: str


class Catalogue(Settings):
    version: Literal[1] = 1
    datasets: dict[Slug, Dataset] = {}
    languages: dict[Slug, Language] = {}

    def bad_references(self, corpora: Mapping[str, str], dated_corpus: str) -> Iterator[tuple[str, str]]:
        """Yield each setting that names something unknown or unsuitable, and what is wrong with it."""
        for language, corpus in corpora.items():
            key = f"gender.corpora.{language}"
            if language not in self.languages:
                yield key, f"names no known language. Use one of {', '.join(self.languages)}, or {_EXTEND}."
            yield from self._unsuitable(key, corpus, "text")
        yield from self._unsuitable("bias.corpus", dated_corpus, "dated")

    def bad_languages(self) -> Iterator[tuple[str, str]]:
        for code, language in self.languages.items():
            yield from self._unsuitable(f"languages.{code}.wordlist", language.wordlist, "wordlist")
            for part in ("train", "test"):
                for name in getattr(language, part):
                    yield from self._unsuitable(f"languages.{code}.{part}", name, "treebank")

    def _unsuitable(self, key: str, name: str, content: Content) -> Iterator[tuple[str, str]]:
        suitable = [known for known, dataset in self.datasets.items() if content in dataset.holds]
        if name not in suitable:
            yield (
                key,
                f"cannot be {name!r}: it is no {content} dataset. Use one of {', '.join(suitable)}, or {_EXTEND}.",
            )


_EXTEND = "add an entry to data/catalogue.yaml"


def load_catalogue(own: Path | None = None) -> Catalogue:
    """The packaged catalogue. Entries in the file `own`, if it exists, add to it or replace its entries."""
    catalogue = _extended(Catalogue(), Path(__file__).with_suffix(".yaml"))
    return _extended(catalogue, own) if own and own.exists() else catalogue


def _extended(base: Catalogue, path: Path) -> Catalogue:
    document = read_yaml(path)

    def refuse(key: str, problem: str) -> InputError:
        return InputError(f"{key} {problem}", file=path, line=line_of(document, key))

    added = validate(Catalogue, document, refuse)
    merged = Catalogue(datasets=base.datasets | added.datasets, languages=base.languages | added.languages)
    for key, problem in merged.bad_languages():
        raise refuse(key, problem)
    return merged
