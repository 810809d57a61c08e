"""A user's table of translations, such as la llave and der Schlüssel, and what the corpora show of each word."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from pathlib import Path

import iso639

from genderlens.corpus.files import single_member
from genderlens.corpus.tables.columns import Columns
from genderlens.corpus.tables.records import read_records
from genderlens.corpus.text import normalise
from genderlens.errors import InputError
from genderlens.morphology.gender import written_gender
from genderlens.morphology.nouns.inventory import Inventory
from genderlens.semantics.pairs import Adjectives
from genderlens.storage import Json

CONCEPT_COLUMNS = ("concept", "english")

_WITH_GENDER = re.compile(r"(.+?)\s*\((.*)\)")
_ADJECTIVES_SHOWN = 8

Translations = dict[str, dict[str, str]]
"""Each concept's cells, by the lower-case name of their column."""


def read_translations(path: Path) -> Translations:
    """Read a table with a row for each concept, and a column for each language."""
    table: Translations = {}
    with single_member(path) as member:
        for row in read_records(member, Columns([CONCEPT_COLUMNS], others=True), Counter()):
            cells = {name: normalise(str(cell)) for name, cell in row.cells.items() if cell and cell == cell}
            key = next(name for name in CONCEPT_COLUMNS if name in row.cells)
            if not (concept := cells.pop(key, "")) and any(cells.values()):
                raise InputError("the row has no concept. Name it, as in key.", file=row.place)
            words = {name: cell for name, cell in cells.items() if cell}
            if concept and table.setdefault(concept, words) != words:
                raise InputError(f"{concept!r} has two rows. Give each a name of its own.", file=row.place)
    return table


def language_names(code: str) -> tuple[str, str, str]:
    """Return a language's code, and by ISO 639 its code of three letters and its name. An unknown code is all three."""
    try:
        found = iso639.Language.match(code.partition("-")[0])
    except iso639.LanguageNotFoundError:
        return code, code, code
    return code, found.part3, found.name.partition(" (")[0]


def split_gender(cell: str) -> tuple[str, str | None]:
    """Return the word of a cell such as `llave (f)`, and its gender if it states one."""
    match = _WITH_GENDER.fullmatch(cell)
    return (match[1], written_gender(match[2].strip())) if match else (cell, None)


def describe_translations(
    table: Translations,
    columns: Collection[str],
    inventory: Inventory,
    adjectives: Adjectives,
    respell: Callable[[str], str],
) -> Iterator[Json]:
    """Yield a row for each concept that has a word in one of a language's `columns`. Its label may be in doubt."""
    counts = {each.word: each.count for own in (inventory.doubts, inventory.nouns.values()) for each in own}
    for concept, cells in table.items():
        if cell := next((cells[name] for name in map(str.lower, columns) if name in cells), None):
            written, stated = split_gender(cell)
            # An article may stand before the noun.
            word = next(
                (each for each in map(respell, (written, re.split("[ '’]", written)[-1])) if each in counts), ""
            )
            noun, rated = inventory.nouns.get(word), adjectives.rated(word)
            yield {
                "concept": concept,
                "word": written,
                "gender": stated or (noun.gender if noun else None),
                "tokens": counts.get(word),
                "adjectives": len(rated),
                "score": adjectives.score(word),
                "commonest": list(rated)[:_ADJECTIVES_SHOWN],
            }
