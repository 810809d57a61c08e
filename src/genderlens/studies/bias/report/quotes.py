"""Sentences of the corpus, as the report and `genderlens passages` show them."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING

from genderlens.diachronic.results import Passage
from genderlens.phrases import plural
from genderlens.report.table import Table
from genderlens.storage import Json

if TYPE_CHECKING:  # `passages` has no need to load the analysis
    from genderlens.studies.bias.analysis import BiasResult

PASSAGE_COLUMNS = ("date", "sentence", "source")

_FIRST = ("author", "speaker", "president", "country", "title")
_LONGEST_CELL = 80


def source_of(passage: Passage, *, most: int | None = None) -> str:
    """Return a passage's metadata in one line, with who wrote it first."""
    cells = {name: value for name, value in passage["metadata"].items() if value and value != passage["date"]}
    names = sorted(cells, key=lambda name: _FIRST.index(name) if name in _FIRST else len(_FIRST) + (name == "file"))
    return "; ".join(f"{name}: {shortened(cells[name])}" for name in names[:most])


def format_passage(passage: Passage) -> str:
    """Return a passage's date and metadata on one line, and its sentence on the next."""
    return f"{passage['date']}  {source_of(passage)}".rstrip() + f"\n  {passage['text']}"


def found_sentence(found: Json) -> str:
    """Say how many sentences a search found, and how many of them are shown."""
    if not found["count"]:
        near = ", ".join(found.get("near_matches", ()))
        return f"No sentence with {found['term']!r} was found" + (f" (near matches: {near})." if near else ".")
    shown = f"{len(found['passages']):,} of " if len(found["passages"]) < found["count"] else ""
    return f"{shown}{plural(found['count'], 'sentence')} with {found['term']!r}."


def quote_tables(bias: "BiasResult") -> Iterator[Table]:
    """Yield the sentences that are quoted for the followed terms, and those for the words of the pairs."""
    if quotes := bias.get("quotes"):
        yield _table("quotes", "Sentences with each term, spread evenly over its uses", quotes["words"])
        yield _table("pair-quotes", "Sentences with the words that define the axis", quotes["pairs"])


def passage_cells(passage: Passage) -> Json:
    """Return a passage as the cells of a table's row."""
    return dict(zip(PASSAGE_COLUMNS, (passage["date"], passage["text"], source_of(passage, most=2)), strict=True))


def _table(name: str, title: str, quotes: Mapping[str, list[Passage]]) -> Table:
    rows = [{"term": term, **passage_cells(passage)} for term, passages in quotes.items() for passage in passages]
    return Table(name, title, rows, header=("term", *PASSAGE_COLUMNS) if quotes else ())


def shortened(text: str, most: int = _LONGEST_CELL) -> str:
    """Return a value of the metadata, cut to so many characters."""
    return text if len(text) <= most else f"{text[:most]}…"
