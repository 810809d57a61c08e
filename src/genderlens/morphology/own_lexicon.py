"""A user's own nouns: a table with the columns `word` and `gender`."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

from genderlens.corpus.tables import read_table
from genderlens.corpus.text import normalise
from genderlens.errors import InputError
from genderlens.morphology.gender import NEUTER, written_gender

NEUTERS = "neuter nouns"
"""The reason under which `dropped` counts them."""

LEXICON_COLUMNS = (("word", "lemma", "noun"), ("gender", "genus"))


def read_gendered_words(
    path: Path, *, respell: Callable[[str], str] = normalise, dropped: Counter[str] | None = None
) -> dict[str, str]:
    """Map each word to `m` or `f`, in sorted order. Repeated rows count once, and neuters are counted in `dropped`."""
    listed: dict[str, tuple[str, int]] = {}
    for line, (written, cell) in read_table(path, LEXICON_COLUMNS):
        if not (word := written and respell(written)):
            raise InputError("the row has no word. Add it, or remove the row.", file=path, line=line)
        if (gender := written_gender(cell)) is None:
            raise InputError(
                f"{written!r} has the gender {cell!r}. Write m or f (or n, which is left out), or remove the row.",
                file=path,
                line=line,
            )
        earlier, earlier_line = listed.setdefault(word, (gender, line))
        if earlier != gender:
            raise InputError(
                f"{written!r} is {gender} here and {earlier} on line {earlier_line}. Keep one row, or neither.",
                file=path,
                line=line,
            )
    words = {word: gender for word, (gender, _) in sorted(listed.items()) if gender != NEUTER}
    if dropped is not None and len(words) < len(listed):
        dropped[NEUTERS] += len(listed) - len(words)
    return words
