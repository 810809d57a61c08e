"""TEI: the paragraphs and verse lines of the body, without headings, notes or front matter."""

from collections import Counter
from collections.abc import Iterator
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import ParseError, XMLParser

from genderlens.corpus.files import Member
from genderlens.corpus.text import normalise
from genderlens.errors import InputError

ROOTS = {"TEI", "TEI.2", "teiCorpus"}
_BLOCKS = {"p", "l", "ab"}
_BREAKS = {"lb", "pb", "cb"}
_LEFT_OUT = {"head", "note", "front", "back", "label", "trailer", "speaker", "figure", "fw", "del", "desc"}
_SUPERSEDED = {"sic", "orig", "abbr"}


def read_tei(member: Member, dropped: Counter[str]) -> Iterator[str]:
    """Yield paragraphs as the file streams by, and count the elements left out in `dropped`."""
    body = _Body(member.label, dropped)
    parser = XMLParser(target=body)
    try:
        for chunk in member.chunks():
            parser.feed(chunk)
            yield from body.take()
        parser.close()
    except ParseError as error:
        raise InputError(
            f"the XML is malformed ({ErrorString(error.code)}). Mend it, or take the file out of the corpus.",
            file=member.label,
            line=error.position[0],
        ) from error
    except DefusedXmlException as error:
        raise InputError(
            "the XML declares entities, which can exhaust memory. Expand them first (xmllint --noent --dropdtd).",
            file=member.label,
            line=parser.parser.CurrentLineNumber,
        ) from error
    except (LookupError, ValueError) as error:
        raise InputError(
            f"the XML's encoding cannot be read ({error}). Save it as UTF-8.", file=member.label, line=1
        ) from error
    yield from body.take()


class _Body:
    """A parser target that keeps only the paragraph being read."""

    def __init__(self, label: str, dropped: Counter[str]) -> None:
        self._label = label
        self._dropped = dropped
        self._open: list[str] = []
        self._skipped_at: int | None = None
        self._joining = False
        self._pieces: list[str] = []
        self._paragraphs: list[str] = []

    def take(self) -> list[str]:
        paragraphs, self._paragraphs = self._paragraphs, []
        return paragraphs

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition("}")[2]
        if not self._open and name not in ROOTS:
            raise InputError(f"the root element is <{name}>, not <TEI>. Give TEI or plain text.", file=self._label)
        if self._skipped_at is None:
            if name in _LEFT_OUT or (name in _SUPERSEDED and self._open[-1] == "choice"):
                self._skipped_at = len(self._open)
                self._dropped[f"TEI {name} elements"] += 1
            elif name in _BLOCKS:
                self._finish_paragraph()
            elif name in _BREAKS and attributes.get("break") == "no":
                self._pieces = ["".join(self._pieces).rstrip()]
                self._joining = True
            elif name == "lb":
                self._pieces.append(" ")
        self._open.append(name)

    def end(self, tag: str) -> None:
        name = self._open.pop()
        if self._skipped_at == len(self._open):
            self._skipped_at = None
        elif self._skipped_at is None and name in _BLOCKS:
            self._finish_paragraph()

    def data(self, text: str) -> None:
        if self._skipped_at is None and "body" in self._open and not _BLOCKS.isdisjoint(self._open):
            if self._joining:
                text = text.lstrip()
                self._joining = not text
            self._pieces.append(text)

    def _finish_paragraph(self) -> None:
        if paragraph := normalise("".join(self._pieces)):
            self._paragraphs.append(paragraph)
        self._pieces = []
