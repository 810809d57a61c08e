"""The word pairs that define the gender direction, or that of another axis."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from genderlens.corpus.tables.columns import MissingColumnsError, column_name
from genderlens.corpus.tables.lists import leading_rows, read_table
from genderlens.diachronic.settings import TrajectorySettings
from genderlens.diachronic.words import one_word
from genderlens.errors import InputError

GENDER_POLES = ("male", "female")
ENGLISH_PAIRS = Path(__file__).with_name("pairs.tsv")
"""These are the 20 pairs of Garg et al., which Li, Bamler and Mandt use."""
DEFAULT_PAIRS = Path(__file__).with_name("english_pairs.tsv")
"""Here his/her takes the place of his/hers and him/her. The second makes the axis possessive against object."""

_MIN_PAIRS = 2
GENDER_COLUMNS = (("male", "masculine", "masc", "m"), ("female", "feminine", "fem", "f"))
_POLE = re.compile(r"[^\W\d]\S*")
_HEADER = (
    "Start with the columns male and female, or with one word for each of two other poles, separated by a tab, a "
    "comma or a semicolon."
)


class Pair(NamedTuple):
    male: str
    female: str


class PairTable(NamedTuple):
    pairs: list[Pair]
    poles: tuple[str, str]
    """The names of the negative and the positive side."""


def read_pair_table(path: Path, language: str | None = None) -> PairTable:
    """Read a table with the columns `male` and `female`, or with two columns that name the poles of another axis.

    There, the first column takes the place of `male`. A repeated pair counts once.
    """
    try:
        poles, rows = GENDER_POLES, list(read_table(path, GENDER_COLUMNS))
    except MissingColumnsError:
        poles = _own_poles(path)
        rows = list(read_table(path, poles))
    pairs = []
    for line, cells in rows:
        try:
            pair = Pair(*(one_word(cell, language) for cell in cells))
        except ValueError as error:
            raise InputError(f"{error}. Give one in each column.", file=path, line=line) from error
        if pair.male == pair.female:
            raise InputError(f"{pair.male!r} is paired with itself. Change one side.", file=path, line=line)
        pairs.append(pair)
    if not pairs:
        raise InputError("lists no pair. Add rows such as he and she.", file=path)
    return PairTable(list(dict.fromkeys(pairs)), poles)


def read_pairs(path: Path, language: str | None = None) -> list[Pair]:
    """Read the pairs as `read_pair_table` does, without the names of their poles."""
    return read_pair_table(path, language).pairs


def _own_poles(file: Path) -> tuple[str, str]:
    """Return the first row of two names. Refuse to guess if it may be a pair, or the row above may be the header."""
    above: list[str] = []
    for number, row in enumerate(leading_rows(file), 1):
        names = [name for name in map(column_name, row) if name]
        if len(names) == 2 and all(map(_POLE.fullmatch, names)):
            if len(above) == 2:
                raise InputError(f"is no header. {_HEADER}", file=file, line=number - 1)
            if names[0] == names[1] or {*names} in ({*pair} for pair in read_pairs(ENGLISH_PAIRS)):
                raise InputError(f"{'/'.join(names)} is a pair, not a header. {_HEADER}", file=file, line=number)
            return names[0], names[1]
        above = names
    raise MissingColumnsError(f"no header names the columns male, female. {_HEADER}", file=file, line=1)


def usable_pairs(pairs: Sequence[Pair], counts: Mapping[str, int], settings: TrajectorySettings) -> list[Pair]:
    """Return the pairs whose words are both frequent enough to enter the direction. Refuse fewer than two."""
    used = [pair for pair in pairs if all(counts.get(word, 0) >= settings.min_pair_count for word in pair)]
    if len(used) < _MIN_PAIRS:
        best = sorted(pairs, key=lambda pair: -min(counts.get(word, 0) for word in pair))[:3]
        seen = ", ".join("/".join(f"{word} ({counts.get(word, 0):,})" for word in pair) for pair in best)
        raise InputError(
            f"{len(used)} of the {len(pairs)} gender pairs have both words {settings.min_pair_count} times in the "
            f"corpus, and a direction needs {_MIN_PAIRS}. The most frequent are {seen}. Add pairs in the corpus's "
            "language to data/pairs.tsv (or to the file of --pairs), name the language with --language, or lower "
            "bias.trajectories.min_pair_count."
        )
    return used
