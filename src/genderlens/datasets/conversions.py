"""Turns a published dataset into the one file that the study reads, which is what a mirror holds.

The catalogue has the checksum of each result, and the manual's figures rest on it. So these rules are fixed, and are
kept apart from the readers of users' files, which may improve.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from xml.etree.ElementTree import Element

from defusedxml import ElementTree

from genderlens.corpus.decoding import stated_encoding
from genderlens.corpus.files import Member, is_collection, is_included, members
from genderlens.datasets.sources import Conversion, Layout
from genderlens.errors import InputError
from genderlens.storage import atomic

_TEI_BLOCKS = {"p", "l"}
_TEI_LEFT_OUT = {"head", "note", "front", "back"}
_BULGARIAN_SENTENCE_END = re.compile(r"(?<=[а-я)“]{2}[.!?])\s+(?=[А-Я„])|\n")
_FEWEST_WORDS = 4
_EMPTY_LINE = re.compile(r"\n\s*\n")


def convert(published: Path, conversion: Conversion, folder: Path, *, include: str = "*") -> Path:
    """Write the converted file in `folder`, and return it. Of an archive, the files that match `include` are read."""
    files = (
        member
        for member in members(published)
        if (is_included(member.path, include) or not is_collection(published))
        and not any(f"/{member.path}".endswith(f"/{end}") for end in conversion.without)
    )
    if conversion.layout == "marked-train":
        name, pieces = "converted.conllu", _training_sentences(files)
    elif conversion.layout == "treebank-source":
        name, pieces = "converted.conllu", _source_sentences(files, published)
    else:
        paragraphs = map(_PARAGRAPHS[conversion.layout], files)
        name, pieces = "converted.txt", (f"{line}\n" for each in paragraphs for line in map(_one_line, each) if line)
    with atomic(folder / name) as scratch, scratch.open("w", encoding="utf-8", newline="\n") as stream:
        try:
            with stated_encoding(None):  # --encoding speaks of the user's own files
                stream.writelines(pieces)
        except (SyntaxError, ValueError, LookupError, TypeError) as error:
            message = f"is not laid out as {conversion.layout!r} ({error}). Mend its `convert` in data/catalogue.yaml."
            raise InputError(message, file=published) from error
    return folder / name


def _one_line(text: str) -> str:
    """Drop soft hyphens and byte-order marks, and turn all white space into single spaces."""
    return " ".join(text.replace("\xad", "").replace("\ufeff", "").split())


def _tei_paragraphs(member: Member) -> Iterator[str]:
    """Yield the outermost paragraphs and verse lines of the body, without headings and notes."""

    def blocks(element: Element) -> Iterator[str]:
        for child in element:
            if _local_name(child) in _TEI_BLOCKS:
                yield _tei_text(child)
            elif _local_name(child) not in _TEI_LEFT_OUT:
                yield from blocks(child)

    for body in ElementTree.parse(member.stream).iterfind(".//{*}body"):
        yield from blocks(body)


def _tei_text(element: Element) -> str:
    parts = [element.text or ""]
    for child in element:
        parts += ["" if _local_name(child) in _TEI_LEFT_OUT else _tei_text(child), child.tail or ""]
    return f" {''.join(parts)} " if _local_name(element) in _TEI_BLOCKS else "".join(parts)


def _local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _stanzas(member: Member) -> list[str]:
    return _EMPTY_LINE.split(member.text())


def _article_lines(member: Member) -> Iterator[str]:
    """Yield the lines of WikiExtractor's output, but for those that open and close an article."""
    return (line for line in member.lines() if not line.startswith(("<doc ", "</doc>")))


def _exam_sentences(member: Member) -> list[str]:
    """Return each sentence of the passages once, as EXAMS retrieves the same ones for many answers."""
    passages = (choice["para"] for line in member.lines() for choice in json.loads(line)["question"]["choices"])
    sentences = (_one_line(each) for passage in passages for each in _BULGARIAN_SENTENCE_END.split(passage))
    return [sentence for sentence in dict.fromkeys(sentences) if len(sentence.split()) >= _FEWEST_WORDS]


_PARAGRAPHS: dict[Layout, Callable[[Member], Iterable[str]]] = {
    "tei": _tei_paragraphs,
    "lines": Member.lines,
    "stanzas": _stanzas,
    "wikiextractor": _article_lines,
    "exams": _exam_sentences,
}


def _sentences(member: Member) -> list[str]:
    """Return the sentences of CoNLL-U as they are written, each with the empty line that ends it."""
    return [sentence.strip("\n") + "\n\n" for sentence in _stanzas(member) if sentence.strip()]


def _training_sentences(files: Iterable[Member]) -> Iterator[str]:
    return (each for member in files for each in _sentences(member) if "\n# set = train\n" in f"\n{each}")


def _source_sentences(files: Iterable[Member], repository: Path) -> Iterator[str]:
    """Yield the sentences of a treebank's source files, but for those that its dev and test sets hold."""
    held_out = {
        _letters(sentence)
        for member in members(repository)
        if member.path.name.endswith(("-ud-dev.conllu", "-ud-test.conllu"))
        for sentence in _sentences(member)
    }
    for member in files:
        if kept := [sentence for sentence in _sentences(member) if _letters(sentence) not in held_out]:
            yield f"# newdoc id = {member.path.name}\n"
            yield from kept


def _letters(sentence: str) -> str:
    """Return the letters and digits of the forms, since the release has mended some of the source's punctuation."""
    rows = (line.split("\t") for line in sentence.splitlines())
    return re.sub(r"\W", "", "".join(row[1] for row in rows if row[0].isdigit()))
