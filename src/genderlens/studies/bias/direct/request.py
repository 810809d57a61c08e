"""What a user asks of `genderlens bias`, as it was typed, and its checks that need no corpus."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from genderlens.config.options import given_values, validated
from genderlens.datasets.catalogue import Content
from genderlens.diachronic.settings import (
    ChangeSettings,
    CountSettings,
    GroupSettings,
    NullSettings,
    SmoothingSettings,
    TrajectorySettings,
)
from genderlens.diachronic.terms import Term, parse_term
from genderlens.diachronic.wordlists import read_followed_words
from genderlens.errors import InputError
from genderlens.storage import Json
from genderlens.studies.bias.question import Measuring
from genderlens.studies.bias.settings import ALL_YEARS, COUNTS, SMOOTHING

TRAJECTORIES, CHANGE, NULLS, GROUPS = "bias.trajectories", "bias.change", "bias.nulls", "bias.groups"


@dataclass(frozen=True)
class Request:
    """The `corpus`, the `lists`, the `ratings` and the `metadata` are paths or names of datasets."""

    corpus: str
    words: Sequence[str] = ()
    """Each may list several terms."""
    categories: Mapping[str, Path | Sequence[str]] = field(default_factory=dict)
    changes: Mapping[str, Any] = field(default_factory=dict)
    """These are settings, by dotted key."""
    pairs: Path | None = None
    lists: Mapping[Content, str | None] = field(default_factory=dict)
    ratings: str | None = None
    treebanks: Sequence[Path] = ()
    metadata: str | None = None

    def terms(self, language: str | None, *, discover: bool) -> tuple[list[Term], dict[str, list[Term]]]:
        """Return the terms to follow, and those of each category. To `discover` words, none need be named."""
        categories = {
            name: listed_in(read_followed_words(own, language) if isinstance(own, Path) else own, language, name)
            for name, own in self.categories.items()
        }
        return listed_in(self.words, language) if self.words or not (categories or discover) else [], categories


def listed_in(lists: Iterable[str], language: str | None = None, category: str | None = None) -> list[Term]:
    """Return the terms of an option such as `--words nurse,engineer`, or those of a `category`."""
    option = "--words" if category is None else f"the category {category!r}"
    try:
        terms = [parse_term(text, language) for text in re.split("[,;]", ",".join(lists)) if text.strip()]
    except ValueError as error:
        remedy = "Separate terms with commas, as in --words 'nurse,prime minister,teacher|teachers'."
        raise InputError(f"{option}: {error}. {remedy}") from error
    if not terms:
        raise InputError(f"{option} names no word. Write it as in --words nurse,engineer.")
    return list({term.key: term for term in terms}.values())


def parse_categories(options: Iterable[str]) -> dict[str, Path]:
    """Read options such as `--category jobs=jobs.txt`."""
    files: dict[str, Path] = {}
    for option in options:
        name, _, file = (part.strip() for part in option.partition("="))
        if not (name and file):
            raise InputError(f"--category {option!r} is not NAME=FILE. Write it as in --category jobs=jobs.txt.")
        if name in files:
            raise InputError(f"two categories are named {name!r}. Rename one.")
        files[name] = Path(file).expanduser()
    return files


def checked_changes(changes: Mapping[str, Any]) -> dict[str, Json]:
    """Check and return what is changed in each group of settings. The rest has to wait for the corpus."""
    given = given_values(changes, (COUNTS, SMOOTHING, TRAJECTORIES, CHANGE, NULLS, GROUPS))
    validated(COUNTS, CountSettings, ALL_YEARS | given[COUNTS])
    validated(SMOOTHING, SmoothingSettings, given[SMOOTHING])
    measuring_settings(given, validated(TRAJECTORIES, TrajectorySettings, given[TRAJECTORIES]))
    return given


def measuring_settings(given: dict[str, Json], trajectories: TrajectorySettings) -> Measuring:
    """Return the settings of the measures. Only those of the `trajectories` depend on the corpus."""
    change, nulls = validated(CHANGE, ChangeSettings, given[CHANGE]), validated(NULLS, NullSettings, given[NULLS])
    return Measuring(trajectories, change, nulls, validated(GROUPS, GroupSettings, given[GROUPS]))
