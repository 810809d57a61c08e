"""Tells a corpus file's format from how it starts, or else from its name."""

import re
from enum import Enum, auto

from genderlens.corpus.files import Member
from genderlens.corpus.tei import ROOTS


class Format(Enum):
    PLAIN = auto()
    TEI = auto()
    MEDIAWIKI = auto()
    CIRRUS = auto()
    CONLLU = auto()
    OTHER_XML = auto()
    OTHER_JSON = auto()
    DUMP_INDEX = auto()
    UNKNOWN = auto()


_BY_SUFFIX = {
    ".txt": Format.PLAIN,
    ".xml": Format.TEI,
    ".tei": Format.TEI,
    ".conllu": Format.CONLLU,
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), Format.OTHER_JSON),
}
_XML_ROOT = re.compile(r"(?>\s+|<\?.*?\?>|<!--.*?-->)*+<(?:!DOCTYPE\s+)?(?:[\w-]+:)?([\w.-]+)", re.DOTALL)
_CIRRUS = re.compile(r'\s*\{(?:\s*"index"\s*:\s*\{|(?=.*"namespace"\s*:)(?=.*"text"\s*:))')
_CONLLU = re.compile(r"(?>\s+|#[^\r\n]*)*+(?:1|1-[0-9]+|0\.1)(?:\t[^\t\r\n]*+){9}(?![^\r\n])")
_DUMP_INDEX = re.compile(r"multistream-index[0-9]*\.txt")


def recognise(member: Member) -> Format:
    if _DUMP_INDEX.search(member.path.name):
        return Format.DUMP_INDEX
    named = _BY_SUFFIX.get(member.path.suffix.lower(), Format.UNKNOWN)
    head = member.head()
    if root := _XML_ROOT.match(head):
        if root[1] == "mediawiki":
            return Format.MEDIAWIKI
        if root[1] in ROOTS or "<!ENTITY" in head:  # the parser refuses entities, whatever the root
            return Format.TEI
        if named is Format.TEI:
            return Format.OTHER_XML
    if _CIRRUS.match(head):
        return Format.CIRRUS
    return Format.CONLLU if _CONLLU.match(head) else named
