"""TEI: the paragraphs and verse lines of the body, without headings, notes or front matter."""

from collections import Counter
from collections.abc import Iterator

from genderlens.corpus.files import Member
from genderlens.corpus.running.xmlstream import stream_xml
from genderlens.corpus.text import LONGEST_PARAGRAPH, normalise, split_near_end
from genderlens.errors import InputError

ROOTS = {"TEI", "TEI.2", "teiCorpus"}
_BLOCKS = {"p", "l", "ab"}
_BREAKS = {"lb", "pb", "cb"}
_LEFT_OUT = {"head", "note", "front", "back", "label", "trailer", "speaker", "figure", "fw", "del", "desc"}
_SUPERSEDED = {"sic", "orig", "abbr"}


def read_tei(member: Member, dropped: Counter[str]) -> Iterator[str]:
    """Yield paragraphs as the file streams by, and count the elements left out in `dropped`."""
    return stream_xml(member, _Body(member.label, dropped))


class _Body:
    """This parser target keeps only the paragraph being read."""

    def __init__(self, label: str, dropped: Counter[str]) -> None:
        self._label = label
        self._dropped = dropped
        self._bodies = self._blocks = 0
        self._skipped_at: int | None = None
        self._joining = False
        self._text = ""
        self._paragraphs: list[str] = []

    def take(self) -> list[str]:
        paragraphs, self._paragraphs = self._paragraphs, []
        return paragraphs

    def start(self, name: str, attributes: dict[str, str], around: list[str]) -> None:
        if not around and name not in ROOTS:
            message = f"the root element is <{name}>, not <TEI> or <mediawiki>. Give TEI, a dump or plain text."
            raise InputError(message, file=self._label)
        if self._skipped_at is not None:
            return
        if name in _LEFT_OUT or (name in _SUPERSEDED and around[-1] == "choice"):
            self._skipped_at = len(around)
            self._dropped[f"TEI {name} elements"] += 1
        elif name in _BLOCKS:
            self._blocks += 1
            self._finish_paragraph()
        elif name == "body":
            self._bodies += 1
        elif name in _BREAKS and attributes.get("break") == "no":
            self._text = self._text.rstrip()
            self._joining = True
        elif name == "lb":
            self._add(" ")

    def end(self, name: str, around: list[str]) -> None:
        if self._skipped_at is not None:
            if self._skipped_at == len(around):
                self._skipped_at = None
        elif name in _BLOCKS:
            self._blocks -= 1
            self._finish_paragraph()
        elif name == "body":
            self._bodies -= 1

    def data(self, text: str) -> None:
        if self._skipped_at is not None or not self._bodies:
            return
        if not self._blocks:
            if not text.isspace():
                self._dropped["TEI words outside paragraphs and verse lines"] += len(text.split())
            return
        if self._joining:
            text = text.lstrip()
            self._joining = not text
        self._add(text)

    def _add(self, text: str) -> None:
        self._text += text
        if len(self._text) > LONGEST_PARAGRAPH:
            self._text, rest = split_near_end(self._text)
            self._finish_paragraph()
            self._text = rest

    def _finish_paragraph(self) -> None:
        if paragraph := normalise(self._text):
            self._paragraphs.append(paragraph)
        self._text = ""
