"""The datasets and languages that settings can name: the packaged ones, and those of data/catalogue.yaml."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import yaml  # type: ignore[import-untyped]
from pydantic import AfterValidator, Field, JsonValue, NonNegativeInt, model_validator

from genderlens.config.yamlfile import line_of, read_yaml, validate
from genderlens.corpus.decoding import codec_name
from genderlens.datasets.sources import Download, Mirrored, Sharded
from genderlens.errors import InputError
from genderlens.morphology.spelling import NounConventions, Spelling
from genderlens.settings import Choices, Settings, Slug

Content = Literal[
    "text", "annotated", "treebank", "wordlist", "wordnet", "ratings",
    "dated", "metadata", "occupations", "associations", "vectors", "lexicon",
]  # fmt: skip

ENGLISH_WORDNET, GLASGOW_NORMS = "wiktionary-en", "glasgow-norms"
OVERRIDES, MERGES = "data/overrides/{}.tsv", "data/merges/{}.tsv"
"""These tables of a workspace correct a language's genders and its repair. Each takes the language's code."""
CORRECTIONS = {OVERRIDES: "word\tgender\n", MERGES: "word\ttoken\n"}
"""A language without such a table starts one with this header."""
OWN_NOUNS = "data/nouns/{}.tsv"
"""This table has a user's own nouns of a language, with their genders."""
HOW_TO_EXTEND = "add yours with `genderlens add`, or in data/catalogue.yaml"
_HUGE_MEGABYTES = 200


def _no_template(path: str) -> str:
    if "${" in path:
        raise ValueError("DVC would read ${ as a template, so rename the file")
    return path


def _known_encoding(name: str) -> str:
    try:
        return codec_name(name)
    except InputError as error:
        raise ValueError(str(error).removesuffix(".")) from error


class Size(Settings):
    megabytes: NonNegativeInt = 0
    """Of the file as it is downloaded."""
    words: NonNegativeInt = 0


class Dataset(Settings):
    title: str
    holds: Choices[Content]
    licence: str = "not stated"
    credit: str = ""
    include: str = Field(default="*", pattern=r"[^./]")
    """In a folder or archive, a glob for the end of the paths to read. Any to leave out follow, each after ` !`."""
    encoding: Annotated[str, AfterValidator(_known_encoding)] | None = None
    """Of its files that are not UTF-8. Without one, it is guessed."""
    text_column: str | None = None
    """Of running text in a table, if it has none of the usual names. Dated texts have `bias.counts.text_column`."""
    approximate: Size = Size()
    mirror: Mirrored | None = None
    download: Download | None = None
    shards: Sharded | None = None
    path: Annotated[str, AfterValidator(_no_template)] | None = None
    """A file or folder of the user's own, relative to the workspace."""
    builtin: Literal["sotu", "synthetic"] | None = None
    settings: dict[str, JsonValue] = {}
    """What `genderlens add` chose for it, by dotted key. A profile that takes its place undoes them."""

    @property
    def credits(self) -> dict[str, Any]:
        return self.model_dump(include={"title", "licence", "credit"})

    @property
    def is_public(self) -> bool:
        """Tell whether it comes from a mirror or an address, and not from the user or a package."""
        return bool(self.mirror or self.download or self.shards)

    @property
    def is_huge(self) -> bool:
        """Tell whether it, and the text made from it, are too large to copy."""
        return self.approximate.megabytes >= _HUGE_MEGABYTES

    @property
    def origin(self) -> dict[str, Any]:
        """Return all that decides what is fetched. Texts that come in a package change with its release."""
        keys = {"holds", "include", "mirror", "download", "builtin"}
        origin = self.model_dump(include=keys | {"shards"} if self.shards else keys)
        return {"dataset": origin, "release": version("sotu") if self.builtin == "sotu" else None}

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if self.is_public + bool(self.path) + bool(self.builtin) != 1:
            raise ValueError("a dataset has either a path, or a download and perhaps a mirror")
        if self.shards and (self.mirror or self.download or self.holds != ["dated"]):
            raise ValueError("a dataset with shards holds only `dated`, and has no other download or mirror")
        return self


class Language(Settings):
    name: str
    train: Choices[Slug]
    """Treebanks that follow one convention for lemmas."""
    test: Choices[Slug]
    full_train: list[Slug] = []
    """What `gender.full_treebanks` puts in the place of `train`."""
    full_test: list[Slug] = []
    gold: list[Slug] = []
    """Further treebanks, read only for the genders of nouns."""
    wordlist: Slug | None = None
    """Without one, the evaluation nouns are those of data/nouns/."""
    wordlist_code: str | None = None
    wordnets: list[Slug] = []
    """Without one, the language has neither the adjective test nor the probe on all things."""
    stanza_code: str | None = Field(default=None, pattern=r"^[A-Za-z][A-Za-z0-9_-]*$")
    spelling: Spelling = Spelling()
    nouns: NounConventions = NounConventions()

    @property
    def further(self) -> list[str]:
        """Return the treebanks that give genders and paradigms besides those in `train`."""
        return [name for name in dict.fromkeys(self.test + self.gold) if name not in self.train]

    def treebanks(self, *, full: bool) -> tuple[list[str], list[str]]:
        """Return the treebanks to train on, and those to test on."""
        return (self.full_train or self.train, self.full_test or self.test) if full else (self.train, self.test)


def dataset_names(corpus: str | Sequence[str]) -> list[str]:
    """Return the datasets of a corpus, which is one dataset or several to be read in order."""
    return [corpus] if isinstance(corpus, str) else list(corpus)


class Catalogue(Settings):
    version: Literal[1] = 1
    datasets: dict[Slug, Dataset] = {}
    languages: dict[Slug, Language] = {}

    def at_date(self, date: str | None) -> Self:
        """Return the catalogue whose dated addresses are those of `date`, if one is given."""
        dated = {
            name: dataset.model_copy(
                update={"title": f"{dataset.title} of {date}", "download": dataset.download.at_date(date)}
            )
            for name, dataset in self.datasets.items()
            if date and dataset.download and dataset.download.needs_date
        }
        return self.model_copy(update={"datasets": self.datasets | dated})

    def encodings(self, names: Mapping[Any, str]) -> dict[str, str]:
        """Return the encodings of those datasets that state one, by the roles that `names` gives them."""
        return {role: encoding for role, name in names.items() if (encoding := self.datasets[name].encoding)}

    def is_annotated(self, corpus: str | Sequence[str]) -> bool:
        """Tell whether the corpus is ready CoNLL-U, which needs no tagger."""
        return all("annotated" in self.datasets[name].holds for name in dataset_names(corpus))

    def bad_languages(self) -> Iterator[tuple[str, str]]:
        """Yield each key of a language that names no suitable dataset or is missing, and what is wrong with it."""
        for code, language in self.languages.items():
            if language.wordlist:
                yield from self.unsuitable(f"languages.{code}.wordlist", language.wordlist, "wordlist")
                if not language.wordlist_code:
                    yield f"languages.{code}.wordlist_code", "is missing. Add it."
            for part in ("train", "test", "full_train", "full_test", "gold"):
                for name in getattr(language, part):
                    yield from self.unsuitable(f"languages.{code}.{part}", name, "treebank")
            for name in language.wordnets:
                yield from self.unsuitable(f"languages.{code}.wordnets", name, "wordnet")

    def unsuitable(self, key: str, name: str, content: Content) -> Iterator[tuple[str, str]]:
        """Yield the setting `key` and what is wrong with it, unless the dataset `name` holds `content`."""
        suitable = [known for known, dataset in self.datasets.items() if content in dataset.holds]
        if name not in suitable:
            known = ", ".join(suitable) or "none yet"
            yield key, f"cannot be {name!r}: it is no {content} dataset. Use one of {known}, or {HOW_TO_EXTEND}."


def load_catalogue(own: Path | None = None) -> Catalogue:
    """Return the packaged catalogue. Entries in the file `own`, if it exists, add to it or replace its entries."""
    return extend_catalogue(_packaged(), own, read_yaml(own)) if own and own.exists() else _packaged()


def packaged_files() -> list[Path]:
    """Return the package's catalogue.yaml, and then the file of each language."""
    return [Path(__file__).with_suffix(".yaml"), *sorted(Path(__file__).with_name("languages").glob("*.yaml"))]


@cache
def _packaged() -> Catalogue:
    """Every stage reads these files, so libyaml parses them. It knows only YAML 1.1: a test shows that both agree."""
    loader = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    catalogue = Catalogue()
    for path in packaged_files():
        catalogue = extend_catalogue(catalogue, path, yaml.load(path.read_bytes(), loader))
    return catalogue


def extend_catalogue(base: Catalogue, path: Path, document: object) -> Catalogue:
    """Check a document's entries, and return `base` with them added. Messages place the document at `path`."""

    def refuse(key: str, problem: str) -> InputError:
        return InputError(f"{key} {problem}", file=path, line=line_of(document, key))

    added = validate(Catalogue, document, refuse)
    merged = Catalogue(datasets=base.datasets | added.datasets, languages=base.languages | added.languages)
    for key, problem in merged.bad_languages():
        raise refuse(key, problem)
    return merged
