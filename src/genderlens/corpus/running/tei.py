"""TEI: the paragraphs, verse lines and speeches of the body, without headings, notes or front matter."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from operator import attrgetter, itemgetter
from xml.etree.ElementTree import TreeBuilder

from genderlens.corpus.dated.dates import Date
from genderlens.corpus.files import Member
from genderlens.corpus.running.tei_header import dates_in, header_date, header_metadata, stated_date
from genderlens.corpus.running.xmlstream import stream_xml
from genderlens.corpus.text import LONGEST_PARAGRAPH, normalise, split_near_end
from genderlens.errors import InputError

ROOTS = {"TEI", "TEI.2", "teiCorpus"}
_BLOCKS = {"p", "l", "ab", "u"}
_BREAKS = {"lb", "pb", "cb"}
_APART = {"s", "item", "cell", "quote", "bibl", "note"}
"""No word runs on over either end of these."""
_EVENTS = {"print", "premiere"}
_BY_EVENT = "TEI events (first print or premiere)"
_LEFT_OUT = {"head", "note", "front", "back", "label", "trailer", "speaker", "figure", "fw", "del", "desc"}
_LEFT_OUT |= {"wit", "witDetail"}
_SUPERSEDED = {"sic", "orig", "abbr", "am"}
_ALTERNATIVES = {"choice", "app", "rdgGrp"}
_ID = "http://www.w3.org/XML/1998/namespace}id"  # as expat names xml:id
_LARGEST_HEADER = 100_000
"""Further elements of a header, such as a parliament's list of members, are not kept."""


@dataclass(eq=False)
class Part:
    """A part is one text, or one speech in it."""

    metadata: dict[str, str] = field(default_factory=dict)
    dated: tuple[Date, str] | None = None
    """The header's date, and what kind of date that is."""


def read_tei(member: Member, dropped: Counter[str]) -> Iterator[str]:
    """Yield paragraphs as the file streams by, and count the elements left out in `dropped`."""
    return map(itemgetter(1), stream_xml(member, _Body(member.label, dropped)))


def tei_parts(member: Member, dropped: Counter[str]) -> Iterator[tuple[Part, Iterator[str]]]:
    """Yield each text or speech with its paragraphs, which can be read only until the next one is asked for."""
    for part, paragraphs in groupby(stream_xml(member, _Body(member.label, dropped)), itemgetter(0)):
        yield part, map(itemgetter(1), paragraphs)


class _Body:
    """This parser target keeps only the header and the paragraph being read."""

    def __init__(self, label: str, dropped: Counter[str]) -> None:
        self._label = label
        self._dropped = dropped
        self._bodies = self._blocks = self._header_size = 0
        self._skipped_at: int | None = None
        self._chosen: dict[int, int] = {}
        """By the depth of each open element that holds alternatives, where the one that was read starts in the text."""
        self._among_alternatives = False
        self._header: TreeBuilder | None = None
        self._whole = self._part = Part()
        self._joining = self._apart = False
        self._text = ""
        self._paragraphs: list[tuple[Part, str]] = []

    def take(self) -> list[tuple[Part, str]]:
        paragraphs, self._paragraphs = self._paragraphs, []
        return paragraphs

    def start(self, name: str, attributes: dict[str, str], around: list[str]) -> None:
        if not around and name not in ROOTS:
            message = f"the root element is <{name}>, not <TEI> or <mediawiki>. Give TEI, a dump or plain text."
            raise InputError(message, file=self._label)
        if self._skipped_at is not None:
            return
        self._apart |= name in _APART
        if name == "teiHeader" and not self._header:
            self._header, self._header_size = TreeBuilder(), 0
        if self._header:
            self._header_size += 1
            if self._header_size > _LARGEST_HEADER:
                self._skipped_at = len(around)
            else:
                self._header.start(name, attributes)
        elif name in ROOTS:
            self._whole = self._part = Part({"id": attributes[_ID]} if _ID in attributes else {})
        elif name in _LEFT_OUT or self._is_variant(name, around):
            self._skipped_at = len(around)
            self._dropped[f"TEI {name} elements"] += 1
        else:
            self._open(name, attributes, around)

    def _is_variant(self, name: str, around: list[str]) -> bool:
        """Of several readings, the lemma is read, or else the first that is not the source's uncorrected one."""
        if around[-1] not in _ALTERNATIVES:
            return False
        if name in _SUPERSEDED or (name != "lem" and len(around) - 1 in self._chosen):
            return True
        self._text = self._text[: self._chosen.setdefault(len(around) - 1, len(self._text))]
        return False

    def _open(self, name: str, attributes: dict[str, str], around: list[str]) -> None:
        self._among_alternatives = name in _ALTERNATIVES
        if name in _BLOCKS:
            self._blocks += 1
            self._finish_paragraph()
            if name == "u":
                speech = {"id": _ID, "speaker": "who", "role": "ana"}
                own = {key: attributes[each].replace("#", "") for key, each in speech.items() if each in attributes}
                self._part = Part(self._whole.metadata | own, self._whole.dated)
        elif name == "seg" and around[-1] == "u":
            self._finish_paragraph()
        elif name == "body":
            self._bodies += 1
        elif name in _BREAKS and attributes.get("break") == "no":
            self._text = self._text.rstrip().removesuffix("-")
            self._joining = True
        elif name in ("lb", "s"):
            self._add(" ")
        elif name == "event" and "standOff" in around and attributes.get("type") in _EVENTS:  # as DraCor dates plays
            earlier = [self._whole.dated[0]] if self._whole.dated and self._whole.dated[1] == _BY_EVENT else []
            if dates := [*earlier, *dates_in(stated_date(attributes))]:
                self._whole.dated = min(dates, key=attrgetter("time")), _BY_EVENT

    def end(self, name: str, around: list[str]) -> None:
        self._among_alternatives = bool(around) and around[-1] in _ALTERNATIVES
        if self._skipped_at is not None:
            if self._skipped_at == len(around):
                self._skipped_at = None
        elif self._header:
            element = self._header.end(name)
            if name == "teiHeader" and name not in around:
                self._whole.metadata |= header_metadata(element)
                self._whole.dated, self._header = header_date(element), None
        elif name in _BLOCKS:
            self._blocks -= 1
            self._finish_paragraph()
            if name == "u":
                self._part = self._whole
        elif name == "body":
            self._bodies -= 1
        elif name in _ALTERNATIVES:
            self._chosen.pop(len(around), None)
        elif name in _APART or name == "w":
            self._apart = True

    def data(self, text: str) -> None:
        if self._skipped_at is not None or (self._among_alternatives and text.isspace()):
            return
        if self._header:
            self._header_size += len(text) // 100
            if self._header_size <= _LARGEST_HEADER:
                self._header.data(text)
        elif self._bodies and self._blocks:
            if self._joining:
                text = text.lstrip()
                self._joining = not text
            is_glued, self._apart = self._apart and self._text[-1:].isalnum() and text[:1].isalnum(), False
            self._add(f" {text}" if is_glued else text)
        elif self._bodies and not text.isspace():
            self._dropped["TEI words outside paragraphs and verse lines"] += len(text.split())

    def _add(self, text: str) -> None:
        self._text += text
        if len(self._text) > LONGEST_PARAGRAPH:
            self._text, rest = split_near_end(self._text)
            self._finish_paragraph()
            self._text = rest

    def _finish_paragraph(self) -> None:
        if paragraph := normalise(self._text):
            self._paragraphs.append((self._part, paragraph))
        self._text = ""
