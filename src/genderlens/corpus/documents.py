"""Running text from any supported corpus file, folder or archive."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from genderlens.corpus.files import is_collection, members
from genderlens.corpus.plain import read_plain
from genderlens.corpus.tei import read_tei
from genderlens.errors import InputError

_TEI_SUFFIXES = {".xml", ".tei"}
_ABOUT_THE_CORPUS = {"readme", "license", "licence", "copying"}


def read_documents(path: Path, dropped: Counter[str], *, include: str = "*") -> Iterator[Iterator[str]]:
    """Yield each document as its paragraphs, and count what is left out in `dropped`, by reason.

    In a folder or archive, the TEI and .txt files whose path ends in the glob `include` are read.
    A single file that is not named as TEI is read as plain text.
    """
    collection = is_collection(path)
    found = False
    for member in members(path):
        suffix = member.path.suffix.lower()
        is_text = suffix in {".txt", *_TEI_SUFFIXES} and member.path.stem.lower() not in _ABOUT_THE_CORPUS
        if collection and not (is_text and member.path.match(include)):
            dropped["files that are not corpus text"] += 1
            continue
        found = True
        yield read_tei(member, dropped) if suffix in _TEI_SUFFIXES else read_plain(member.lines())
    if not found:
        raise InputError(f"holds no .txt or TEI .xml file that matches {include!r}. Check the path.", file=path)
