"""What a TEI header says of its text: the title, the author, and the date at which the text was made."""

from collections.abc import Mapping
from contextlib import suppress
from xml.etree.ElementTree import Element

from genderlens.corpus.dated.dates import NAMED_YEAR, Date, parse_date
from genderlens.corpus.text import normalise

_FIRST_DIGITAL_YEAR = 1970
_DATE_ATTRIBUTES = ("when", "when-iso", "from", "notBefore")
_SETTINGS = {"creation", "settingDesc", "correspDesc"}
_PEOPLE = {"author", "editor", "respStmt", "persName", "listPerson"}
"""The dates within these are those of lives."""
_KEYS = {"authorGender": "author_gender", "size": "size", "timeSlot": "time_slot", "reprintCount": "reprint_count"}
"""ELTeC's classes of novels, each with its name in the metadata."""


def header_metadata(header: Element) -> dict[str, str]:
    """Return the title, the authors, the language and ELTeC's classes, as far as the header has them."""
    found = {
        "title": _text(header.find("fileDesc/titleStmt/title")),
        "author": "; ".join(map(_text, header.findall("fileDesc/titleStmt/author"))),
        "language": next((each.get("ident", "") for each in header.iterfind(".//langUsage/language")), ""),
    }
    found |= {_KEYS[each.tag]: each.get("key", "") for each in header.iterfind(".//textDesc/*") if each.tag in _KEYS}
    return {name: value for name, value in found.items() if value}


def header_date(header: Element) -> tuple[Date, str] | None:
    """Return the text's date, and what kind of date that is.

    The file's own publication and revisions date the encoding. So does a digital source, unless it is too old for one.
    """
    sources = header.findall("fileDesc/sourceDesc/*")
    first = [each for each in header.iterfind("fileDesc/sourceDesc//*") if each.get("type") == "firstEdition"]
    settings = [each for each in header.iterfind("profileDesc/*") if each.tag in _SETTINGS]
    for kind, elements in (("first edition", first), ("creation or setting", settings), ("source", sources)):
        dates = [
            date
            for each in elements
            for date in _dates(each)
            if each.get("type") != "digitalSource" or date.year < _FIRST_DIGITAL_YEAR
        ]
        if dates:
            return min(dates, key=lambda date: date.time), f"TEI headers ({kind})"
    return None


def _dates(element: Element) -> list[Date]:
    """A span counts from its start. A first edition's year may stand in its text alone."""
    lives = {date for each in element.iter() if each.tag in _PEOPLE for date in each.iter("date")}
    given = [stated_date(each.attrib) or _text(each) for each in element.iter("date") if each not in lives]
    if not given and element.get("type") == "firstEdition":
        given = [element.text or "", *(each.tail or "" for each in element)]
    return [date for text in given for date in dates_in(text)]


def stated_date(attributes: Mapping[str, str]) -> str:
    """Return the date, or the start of the span, that an element's attributes give. It is empty if they give none."""
    return next(filter(None, map(attributes.get, _DATE_ATTRIBUTES)), "")


def dates_in(text: str) -> list[Date]:
    """Return the text as one date, or else each year that it names."""
    with suppress(ValueError):
        return [parse_date(text)]
    return [Date(int(year)) for year in NAMED_YEAR.findall(text)]


def _text(element: Element | None) -> str:
    return "" if element is None else normalise(" ".join(element.itertext()))
