"""The published works in works.bib, and which of them a text or a dataset's credit mentions."""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from genderlens.phrases import in_words

_CREDITED = {
    "Universal Dependencies": "nivre2020",
    "Bond & Foster 2013": "bond2013",
    "Dellert, Daneyko, Münch et al. 2020": "dellert2020",
    "Scott, Keitel, Becirspahic, Yao & Sereno 2019": "scott2019",
    "Baturo, Dasandi & Mikhaylov 2017": "baturo2017",
    "Jankin, Baturo & Dasandi": "jankin2025",
    "Gentzkow, Shapiro & Taddy 2018": "gentzkow2018",
    "Michel et al. 2011": "michel2011",
    "Lin et al. 2012": "lin2012",
    "Garg, Schiebinger, Jurafsky & Zou 2018": "garg2018",
    "Caliskan, Bryson & Narayanan 2017": "caliskan2017",
}
"""The catalogue's credits name these works in these words."""


@cache
def known_works() -> dict[str, str]:
    """Return the BibTeX entries of works.bib by their keys."""
    entries = Path(__file__).with_name("works.bib").read_text("utf-8").strip().split("\n\n")
    return {key_of(entry): entry for entry in entries}


def key_of(entry: str) -> str:
    """Return the key of a BibTeX entry."""
    return entry.partition("{")[2].partition(",")[0].strip()


def mentions(entry: str) -> list[str]:
    """Return the ways in which a sentence names a work, such as "Kann (2019)" and "(Kann 2019)"."""
    authors, year = (re.search(rf"\b{name}\s*=\s*\{{([^\n]*)\}}", entry) for name in ("author", "year"))
    if not authors:
        return []
    surnames = [name.partition(",")[0] for name in authors[1].split(" and ")]
    names = [in_words(surnames), *([f"{surnames[0]} et al."] if len(surnames) > 2 else [])]
    return [each for name in names for each in (f"{name} ({year[1]})", f"({name} {year[1]})")] if year else names[:1]


def cited_works(sentences: Iterable[str]) -> Iterator[str]:
    """Yield the BibTeX entry of each known work that the sentences mention."""
    text = " ".join(sentences)
    return (entry for entry in known_works().values() if any(mention in text for mention in mentions(entry)))


def credited_works(credit: str) -> list[str]:
    """Return the BibTeX entry of each known work that a dataset's credit names."""
    return [known_works()[key] for words, key in _CREDITED.items() if words in credit]
