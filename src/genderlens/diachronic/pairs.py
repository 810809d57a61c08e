"""The word pairs that define the gender direction."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from genderlens.corpus.tables import read_table
from genderlens.diachronic.settings import TrajectorySettings
from genderlens.diachronic.words import one_word
from genderlens.errors import InputError

GENDER_POLES = ("male", "female")
ENGLISH_PAIRS = Path(__file__).parents[1] / "pipeline" / "seed" / "pairs.tsv"

_MIN_PAIRS = 2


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


def read_poles(path: Path) -> tuple[str, str]:
    """The names of the negative and the positive pole."""
    return "male", "female"


def usable_pairs(pairs: Sequence[Pair], counts: Mapping[str, int], settings: TrajectorySettings) -> list[Pair]:
    """The pairs whose words are both frequent enough to enter the direction."""
    used = [pair for pair in pairs if all(counts.get(word, 0) >= settings.min_pair_count for word in pair)]
    if len(used) < _MIN_PAIRS:
        best = sorted(pairs, key=lambda pair: -min(counts.get(word, 0) for word in pair))[:3]
        seen = ", ".join("/".join(f"{word} ({counts.get(word, 0):,})" for word in pair) for pair in best)
        raise InputError(
            f"{len(used)} of the {len(pairs)} gender pairs have both words {settings.min_pair_count} times in the "
            f"corpus, and a direction needs {_MIN_PAIRS}. The most frequent are {seen}. Add pairs in the corpus's "
            "language to data/pairs.tsv (or to the file of --pairs), or lower bias.trajectories.min_pair_count."
        )
    return used
