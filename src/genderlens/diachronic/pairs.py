"""The word pairs that define the gender direction."""

from pathlib import Path
from typing import NamedTuple

from genderlens.corpus.tables import read_table
from genderlens.diachronic.words import one_word
from genderlens.errors import InputError


class Pair(NamedTuple):
    male: str
    female: str


def read_pairs(path: Path) -> list[Pair]:
    """Read a table with the columns `male` and `female`. A repeated pair counts once."""
    pairs = []
    for line, cells in read_table(path, Pair._fields):
        try:
            pair = Pair(*map(one_word, cells))
        except ValueError as error:
            raise InputError(f"{error}. Give one in each column.", file=path, line=line) from error
        if pair.male == pair.female:
            raise InputError(f"{pair.male!r} is paired with itself. Change one side.", file=path, line=line)
        pairs.append(pair)
    if not pairs:
        raise InputError("lists no pair. Add rows such as he and she.", file=path)
    return list(dict.fromkeys(pairs))
