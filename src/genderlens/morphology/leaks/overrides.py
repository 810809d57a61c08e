"""The table in which users correct the repair."""

from collections.abc import Callable
from pathlib import Path

from genderlens.corpus.tables import read_table
from genderlens.errors import InputError
from genderlens.morphology.conditions import as_token

KEEP = "(keep)"


def read_merges(path: Path, *, respell: Callable[[str], str] = as_token) -> dict[str, str]:
    """Map a form or lemma to its tokens, with spaces between them, or to none if it is to be left alone."""
    merges: dict[str, str] = {}
    for line, (word, cell) in read_table(path, ("word", "token")):
        tokens = "" if cell.lower() == KEEP else " ".join(filter(None, map(respell, cell.split())))
        if not word or not (tokens or cell.lower() == KEEP):
            raise InputError(
                f"the row has no {'token' if word else 'word'}. Give a word, and the token that it becomes or {KEEP}.",
                file=path,
                line=line,
            )
        if merges.setdefault(respell(word), tokens) != tokens:
            raise InputError(f"{word!r} is listed with two tokens. Keep one row.", file=path, line=line)
    return merges
