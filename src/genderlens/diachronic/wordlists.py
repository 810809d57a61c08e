"""The word lists of the bias study: words to follow, occupations with their census shares, and association tests."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, Self

from genderlens.corpus.dated.dates import parse_date
from genderlens.corpus.files import read_lines
from genderlens.corpus.tables.columns import MissingColumnsError
from genderlens.corpus.tables.lists import leading_rows, read_table
from genderlens.corpus.tables.records import parse_json
from genderlens.corpus.text import normalise
from genderlens.diachronic.terms import parse_term
from genderlens.diachronic.words import one_word
from genderlens.errors import InputError

Occupations = Mapping[str, Mapping[int, float]]
"""Each occupation's female share, by census year."""

OCCUPATION_COLUMNS = (
    ("year", "census year", "census_year"),
    ("occupation", "word"),
    ("share", "female", "female share", "female_share"),
)
TERM_COLUMN = ("word", "words", "term", "terms")
_SHARE = re.compile(r"(\d+[.,]?\d*(?:e-?\d+)?|[.,]\d+) ?(%?)", re.IGNORECASE)
# Caliskan et al.'s tests 6 to 8. The first has first names there, which few corpora hold often enough.
_CALISKAN = {
    "career/family": ("career", "family", "male_terms", "female_terms"),
    "maths/arts": ("math", "arts", "male_terms", "female_terms"),
    "science/arts": ("science", "arts_2", "male_terms_2", "female_terms_2"),
}
_SHAPE = 'Write {"NAME": {"x": [...], "y": [...], "a": [...], "b": [...]}}, with a list of words for each letter.'


class AssociationTest(NamedTuple):
    """A test asks whether the targets `x` lie nearer to the attributes `a`, against `b`, than the targets `y` do."""

    name: str
    x: tuple[str, ...]
    y: tuple[str, ...]
    a: tuple[str, ...]
    b: tuple[str, ...]

    @property
    def sets(self) -> tuple[tuple[str, ...], ...]:
        return self.x, self.y, self.a, self.b


def read_occupations(path: Path, language: str | None = None) -> dict[str, dict[int, float]]:
    """Read a table of year, occupation and female share. A row with an empty share is skipped."""
    occupations: dict[str, dict[int, float]] = {}
    for line, (year, name, text) in read_table(path, OCCUPATION_COLUMNS):
        if not text:
            continue
        try:
            word, when, share = one_word(name, language), parse_date(year).year, _share(text)
        except ValueError as error:
            problem = str(error).removesuffix(".")
            raise InputError(f"{problem}. Mend the row, or remove it.", file=path, line=line) from error
        if occupations.setdefault(word, {}).setdefault(when, share) != share:
            raise InputError(f"{word!r} has two shares for {when}. Keep one.", file=path, line=line)
    if not occupations:
        raise InputError("lists no occupation. Add rows such as 1970, nurse and 0.97.", file=path)
    return occupations


def read_associations(path: Path, language: str | None = None) -> list[AssociationTest]:
    """Read tests from JSON: a user's own by name, or the gender tests from the named sets of Caliskan et al."""
    content = parse_json("".join(read_lines(path)), file=str(path), remedy=_SHAPE)
    found: dict[str, list[Any]] = {}
    if isinstance(content, dict):
        for name, keys in _CALISKAN.items():
            if content.keys() >= set(keys):
                found[name] = [content[key] for key in keys]
        for name, test in content.items():
            if isinstance(test, dict):
                found[normalise(name)] = list(map({key.lower(): words for key, words in test.items()}.get, "xyab"))
    if not found:
        raise InputError(f"holds no association test. {_SHAPE}", file=path)
    try:
        return [_test(name, sets, language) for name, sets in found.items()]
    except ValueError as error:
        raise InputError(f"{error}. {_SHAPE}", file=path) from error


class WordLists(NamedTuple):
    """These lists have measures of their own."""

    occupations: Occupations | None
    tests: Sequence[AssociationTest]

    @classmethod
    def read(cls, files: Mapping[str, Path], language: str | None = None) -> Self:
        """Read the files `occupations` and `associations`, as far as they are given."""
        occupations = read_occupations(files["occupations"], language) if "occupations" in files else None
        return cls(occupations, read_associations(files["associations"], language) if "associations" in files else ())

    @property
    def words(self) -> set[str]:
        """A model needs these words in its vocabulary."""
        return listed_words(*self)


def read_followed_words(path: Path, language: str | None = None) -> list[str]:
    """Read the terms of a table with the column `word`, or else of every cell of a bare list."""
    try:
        rows = list(read_table(path, [TERM_COLUMN]))
    except MissingColumnsError:
        rows = list(enumerate(leading_rows(path, None), 1))
    words: list[str] = []
    for line, cells in rows:
        try:
            words += [parse_term(cell, language).key for cell in cells if cell]
        except ValueError as error:
            raise InputError(f"{error}. List one on each line, under the header word.", file=path, line=line) from error
    if not words:
        raise InputError("lists no word. Add one on each line.", file=path)
    return list(dict.fromkeys(words))


def listed_words(occupations: Occupations | None, tests: Iterable[AssociationTest]) -> set[str]:
    """Return the words that the vocabulary has to keep for these measures."""
    return {*(occupations or ()), *chain.from_iterable(words for test in tests for words in test.sets)}


def _test(name: str, sets: list[Any], language: str | None) -> AssociationTest:
    for letter, words in zip("xyab", sets, strict=True):
        if not (words and isinstance(words, list) and all(isinstance(word, str) for word in words)):
            raise ValueError(f"the test {name!r} has no list of words {letter!r}")
    x, y, a, b = (tuple(dict.fromkeys(one_word(word, language) for word in words)) for words in sets)
    if shared := sorted({*x} & {*y} | {*a} & {*b}):
        raise ValueError(f"the test {name!r} has {shared[0]!r} on both sides")
    return AssociationTest(name, x, y, a, b)


def _share(text: str) -> float:
    match = _SHARE.fullmatch(text)
    if not match or (share := float(match[1].replace(",", ".")) / (100 if match[2] else 1)) > 1:
        raise ValueError(f"{text[:40]!r} is not a share such as 0.25 or 25%")
    return share
