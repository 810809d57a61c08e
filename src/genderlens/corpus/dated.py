"""Dated corpora: texts with the year that they belong to."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from genderlens.corpus.files import is_collection, members
from genderlens.corpus.tables import read_table
from genderlens.corpus.text import normalise
from genderlens.errors import InputError

_UN_SPEECH = re.compile(r"[A-Z]{2,3}_\d{1,3}_(\d{4})\.txt", re.IGNORECASE)


def read_dated(path: Path, dropped: Counter[str]) -> Iterator[tuple[int, str]]:
    """Yield (year, text) from a table of `year` and `text`, or a folder or archive of UN General Debates."""
    return _read_un_debates(path, dropped) if is_collection(path) else _read_dated_table(path)


def _read_un_debates(path: Path, dropped: Counter[str]) -> Iterator[tuple[int, str]]:
    found = False
    for member in members(path):
        if match := _UN_SPEECH.fullmatch(member.path.name):
            found = True
            yield int(match[1]), normalise("".join(member.lines()))
        else:
            dropped["files that are not speeches"] += 1
    if not found:
        raise InputError(
            "holds no speech named like ALB_25_1970.txt. Give the UN General Debate Corpus, or a table with the "
            "columns year and text.",
            file=path,
        )


def _read_dated_table(path: Path) -> Iterator[tuple[int, str]]:
    for line, (year, text) in read_table(path, ("year", "text")):
        if not (match := re.fullmatch(r"([0-9]{3,4})(?:\.0)?", year)):
            raise InputError(f"{year[:40]!r} is not a year. Write it in full, as in 1987.", file=path, line=line)
        yield int(match[1]), text
