"""Tells the format of a corpus's file."""

import re
from enum import Enum, auto

from genderlens.corpus.document import Reading
from genderlens.corpus.files import Member
from genderlens.corpus.running.tei import ROOTS
from genderlens.corpus.running.wikiextractor import OPENING
from genderlens.corpus.tables.columns import column_name
from genderlens.corpus.tables.delimited import split_line
from genderlens.corpus.tables.records import DELIMITED, table_format

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson", ".parquet", ".pq", ".xlsx", ".xlsm", ".xls")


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
    WIKIEXTRACTOR = auto()
    TABLE = auto()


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
_FIRST_LINE = re.compile(r"[^\r\n]*")
_NAME = re.compile(r"[\w.:#-]*(?: [\w.:#()-]+){0,2}")


def recognise(member: Member) -> Format:
    """Tell a file's format by how it starts, or else by its name. Whether it is a table, `is_table` tells."""
    if _DUMP_INDEX.search(member.path.name):
        return Format.DUMP_INDEX
    named = _BY_SUFFIX.get(member.path.suffix.lower(), Format.UNKNOWN)
    head = member.head()
    if OPENING.match(head):
        return Format.WIKIEXTRACTOR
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


def is_table(member: Member, reading: Reading) -> bool:
    """Tell whether a file is a table, by its suffix or else by its start: a spreadsheet saves tabs as .txt."""
    suffix = member.path.suffix.lower()
    if suffix in TABLE_SUFFIXES:
        return True
    if suffix not in ("", ".txt"):
        return False
    if table_format(member) != DELIMITED:
        return True
    names = [column_name(cell) for cell in split_line(next(_FIRST_LINE.finditer(member.head()))[0])]
    return len(names) > 1 and any(name in reading.texts for name in names) and all(map(_NAME.fullmatch, names))
