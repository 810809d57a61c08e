"""ParlaMint as it is released: each sitting as text or as TEI, with tables of metadata beside it."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from genderlens.corpus.dated.dates import parse_date
from genderlens.corpus.dated.tables import FILE_NAMES
from genderlens.corpus.document import Document, Reading
from genderlens.corpus.files import Member, members
from genderlens.corpus.running.tei import tei_parts
from genderlens.corpus.tables.columns import Columns
from genderlens.corpus.tables.records import read_records
from genderlens.corpus.text import printable
from genderlens.errors import InputError

_SPEECHES = (".txt", ".xml", ".ana.xml")
_TABLES = ("-meta-en.tsv", "-meta.tsv")
"""Both are in order of preference."""
_FILE = re.compile(
    r"(?P<sitting>ParlaMint-[A-Za-z-]+_(?P<date>[0-9]{4}-[0-9]{2}-[0-9]{2}).*?)"
    r"(?P<kind>(?:-ana)?-meta(?:-en)?\.tsv|(?:\.ana)?\.xml|\.txt)"
)
_COMMENT = re.compile(r"\[\[[^\[\]]*+\]\]")

_Speech = tuple[str, dict[str, Any]]


def is_parlamint(member: Member) -> bool:
    """Tell by its name whether a file has the speeches of a sitting, or their metadata."""
    return bool(_FILE.fullmatch(member.path.name))


def parlamint_documents(path: Path, reading: Reading, dropped: Counter[str]) -> Iterator[Document]:
    """Yield the speeches, each with its row of metadata. A sitting that is there in several formats is read once."""
    kinds: dict[str, set[str]] = {}
    for member in members(path):
        if name := _FILE.fullmatch(member.path.name):
            kinds.setdefault(name["sitting"], set()).add(name["kind"])
    wanted = {sitting: _best(found, with_table=reading.metadata) for sitting, found in kinds.items()}
    if not any(wanted.values()):
        raise InputError("has ParlaMint's metadata, but no speeches. Give the folder with both.", file=path)
    speeches: dict[str, tuple[str, list[_Speech]]] = {}
    tables: dict[str, dict[str, dict[str, Any]]] = {}
    for member in members(path, dropped):
        if not (name := _FILE.fullmatch(member.path.name)):
            dropped["files that are not speeches"] += 1
        elif name["kind"] not in wanted[sitting := name["sitting"]]:
            if name["kind"] in _SPEECHES:
                dropped["files that repeat a sitting in another format"] += 1
        else:
            wanted[sitting].remove(name["kind"])
            if name["kind"] in _TABLES:
                rows = read_records(member, Columns([["id"]], others=True), dropped, quoted=False)
                tables[sitting] = {row.cells["id"]: row.cells for row in rows}
            else:
                speeches[sitting] = member.label, list(_speeches(member, dropped))
                reading.account.file(member, "ParlaMint")
            if not wanted[sitting]:  # an archive may have the two files in either order, and far apart
                yield from _joined(*speeches.pop(sitting), tables.pop(sitting, {}), name["date"], reading)


def _best(kinds: set[str], *, with_table: bool) -> set[str]:
    """Return the kinds of a sitting's files that are read."""
    speeches, tables = ([kind for kind in each if kind in kinds] for each in (_SPEECHES, _TABLES))
    return {*speeches[:1], *(tables[:1] if speeches and with_table else ())}


def _speeches(member: Member, dropped: Counter[str]) -> Iterator[_Speech]:
    file = {"file": printable(str(member.path))}
    if member.path.suffix == ".xml":
        for part, paragraphs in tei_parts(member, dropped):
            yield "\n".join(paragraphs), file | part.metadata
        return
    for number, line in enumerate(member.lines(), 1):
        speech, tab, text = line.partition("\t")
        if tab:
            text, comments = _COMMENT.subn(" ", text)
            dropped.update({"transcribers' comments": comments} if comments else {})
            yield text.strip(), file | {"id": speech}
        elif line.strip():
            message = "this is no speech's id, a tab and its text. Replace the file with the published one."
            raise InputError(message, file=member.label, line=number)


def _joined(
    label: str, speeches: list[_Speech], table: dict[str, dict[str, Any]], day: str, reading: Reading
) -> Iterator[Document]:
    try:
        date = parse_date(day)
    except ValueError:
        raise InputError(f"{day} in its name is no date of the calendar. Rename it.", file=label) from None
    for text, metadata in speeches:
        row = table.get(metadata.get("id", ""), {})
        reading.account.document(date.year, label, FILE_NAMES)
        yield Document(text, date, metadata | row | ({"speaker": row["speaker_id"]} if "speaker_id" in row else {}))
