"""What the stages read besides each other's results, in words: datasets by title, and the tables that users edit."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NotRequired, TypedDict

from genderlens.corpus.tables.lists import leading_rows, read_table
from genderlens.errors import InputError
from genderlens.phrases import in_words, plural
from genderlens.storage import Json

_PORTION = re.compile(r"(.+), ((?:train|dev|test|source)\b.*)")
"""The catalogue's titles of a treebank's files look like this."""


class Source(TypedDict):
    """A dataset has only a title. A table has so many `rows`, of which `added` are not among those shipped."""

    title: str
    rows: NotRequired[int]
    added: NotRequired[int]
    removed: NotRequired[int]
    """So many shipped rows were removed, or changed."""


Sources = Mapping[str, Sequence[Source]]
"""These are the sources of one stage, by role."""


def count_sources(sources: Json, root: Path, seeds: Mapping[str, Path]) -> Json:
    """Return each stage's sources, with the rows counted of each that is a `table` below `root`."""
    count = cache(lambda name: table_source(name, root / name, seeds.get(name)))
    return {
        stage: {
            role: [count(each["table"]) if "table" in each else each for each in own] for role, own in roles.items()
        }
        for stage, roles in sources.items()
    }


def table_source(title: str, path: Path, shipped: Path | None) -> Source:
    """Count a table's rows, and compare them with those of the table that genderlens ships under this name."""
    columns = list(_compared(leading_rows(shipped)[0]).values()) if shipped else []
    own, original = _rows(path, columns), _rows(shipped, columns) if shipped else set()
    return {"title": title, "rows": len(own), "added": len(own - original), "removed": len(original - own)}


def _rows(path: Path, columns: Sequence[str]) -> set[frozenset[str]]:
    """The order of rows and columns, the letter case, and the reason given for a row make no difference.

    A table that has these `columns` is read as the stages read it. Any other, such as a list of pairs with its own
    poles, counts with all its cells.
    """
    with suppress(InputError):
        if columns:
            return {frozenset(cell.lower() for cell in cells if cell) for _, cells in read_table(path, columns)}
    rows = [row for row in leading_rows(path, None) if any(row) and not row[0].startswith("#")]
    start = next((place for place, row in enumerate(rows) if sum(map(bool, row)) > 1), 0)
    header, *body = rows[start:] or [[]]
    kept = _compared(header)
    return {frozenset(cell.lower() for place, cell in enumerate(row) if place in kept and cell) for row in body}


def _compared(header: Sequence[str]) -> dict[int, str]:
    names = (name.lower() for name in header)
    return {place: name for place, name in enumerate(names) if not name.startswith(("reason", "note", "comment"))}


def whole_title(title: str) -> str:
    """Return the title of the treebank that a file belongs to, and any other title as it is."""
    return found[1] if (found := _PORTION.fullmatch(title)) else title


def titles_in_words(sources: Sequence[Source]) -> str:
    """Return the titles with each treebank's files together, as in "UD Polish PDB (train and dev)"."""
    portions: dict[str, list[str]] = {}
    for title in dict.fromkeys(source["title"] for source in sources):
        own = portions.setdefault(whole_title(title), [])
        if found := _PORTION.fullmatch(title):
            own.append(found[2])
    return in_words([f"{title} ({in_words(own)})" if own else title for title, own in portions.items()])


def table_sentences(sources: Sequence[Source], noun: str, purpose: str, *, origin: str = "model-labelled") -> list[str]:
    """Say how many rows each table has, and how they differ from those shipped. Each row is a `noun`."""
    sentences = []
    for source in sources:
        rows, added, removed = source["rows"], source["added"], source["removed"]
        if not rows:
            whose = ""
        elif not added:
            whose = f", as shipped with genderlens ({origin})"
        elif added == rows:
            whose = ", added by us"
        else:
            whose = f": {rows - added:,} shipped with genderlens ({origin}) and {added:,} added or changed by us"
        gone = f"; we removed or changed {plural(removed, 'shipped row')}" if removed else ""
        if rows or removed:
            sentences.append(f"The table {source['title']} held {plural(rows, noun)} {purpose}{whose}{gone}.")
    return sentences


def correction_sentences(sources: Sources) -> list[str]:
    """Return the sentences about a language's overrides of gender and its merges of forms."""
    overrides = table_sentences(sources.get("overrides", ()), "override", "of a noun's gender")
    if "overrides" in sources and not overrides:
        overrides = ["No noun's gender was overridden."]
    return [*overrides, *table_sentences(sources.get("merges", ()), "rule", "for merging forms")]
