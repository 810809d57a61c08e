"""Each language's pairs, and the words whose gender is known without them."""

from collections.abc import Iterable, Mapping
from functools import cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import yaml  # type: ignore[import-untyped]

from genderlens.diachronic.pairs import DEFAULT_PAIRS, ENGLISH_PAIRS, GENDER_POLES, Pair, PairTable, read_pair_table
from genderlens.diachronic.settings import PairChoice
from genderlens.morphology.gender import FEMININE, MASCULINE

ENGLISH = "en"

_LISTS = Path(__file__).with_name("gendered_words.yaml")
_FEWEST_KNOWN = 0.25
"""A corpus is taken to be in a language if it has this share of the language's listed words."""


class GenderedWords(NamedTuple):
    """The lists of one language are all model-labelled."""

    pairs: list[Pair]
    anchors: dict[str, bool]
    """These words are for men or for women, and each says whether it is for women."""
    things: dict[str, str]
    """These nouns are inanimate, and each has its grammatical gender."""


@cache
def listed_languages() -> dict[str, GenderedWords]:
    """Return the lists of each language that has any, by its code."""
    found = {}
    for code, lists in yaml.load(_LISTS.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader)).items():
        words = {key: lists.get(key, "").split() for key in ("pairs", "male", "female", "masculine", "feminine")}
        found[code] = GenderedWords(
            [Pair(*pair.split("/")) for pair in words["pairs"]] or read_pair_table(DEFAULT_PAIRS).pairs,
            dict.fromkeys(words["male"], False) | dict.fromkeys(words["female"], True),
            dict.fromkeys(words["masculine"], MASCULINE) | dict.fromkeys(words["feminine"], FEMININE),
        )
    return found


def base_language(language: str | None) -> str:
    """Return a code such as `es` for `es-mx`. It is empty if there is no language."""
    return (language or "").partition("-")[0]


def recognise_language(vocabulary: Mapping[str, object]) -> str | None:
    """Return the language whose listed words the vocabulary covers best, unless it has few of any."""

    def coverage(code: str) -> float:
        lists = listed_languages()[code]
        words = {*lists.anchors, *lists.things, *(word for pair in lists.pairs for word in pair)}
        return sum(word in vocabulary for word in words) / len(words)

    best = max(listed_languages(), key=coverage)
    return best if coverage(best) >= _FEWEST_KNOWN else None


def anchors_of(language: str | None) -> dict[str, bool]:
    """Return the anchors of a language. Without one, they are the English ones."""
    lists = listed_languages().get(base_language(language) or ENGLISH)
    return lists.anchors if lists else {}


def sexed_words(language: str, pairs: Iterable[Pair]) -> set[str]:
    """Return the words whose gender is their meaning: those of the `pairs` in use, and all that the language lists."""
    listed = listed_languages().get(language, GenderedWords([], {}, {}))
    return {*chain(*pairs, *listed.pairs), *listed.anchors}


def choose_pairs(file: Path, language: str | None, choice: PairChoice = "auto") -> PairTable:
    """Return the pairs that the `choice` asks for. `file` is the workspace's table, which may be the user's own.

    That of the packaged English pairs gives way to the pairs of any other language that has some.
    """
    if choice == "paper":
        return read_pair_table(ENGLISH_PAIRS)
    table, code = read_pair_table(file, language), base_language(language) or ENGLISH
    if code in listed_languages() and (choice == "language" or (code != ENGLISH and is_packaged(table))):
        return PairTable(listed_languages()[code].pairs, GENDER_POLES)
    return table


def is_packaged(table: PairTable) -> bool:
    """Tell whether a table is one that a workspace starts with, in this release or an earlier one."""
    return table in map(read_pair_table, (DEFAULT_PAIRS, ENGLISH_PAIRS))
