"""Running text, or ready annotation, from any supported corpus file, folder or archive."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from itertools import chain, islice, pairwise
from pathlib import Path

from genderlens.corpus.conllu import Sentence, parse_conllu
from genderlens.corpus.files import ABOUT_THE_CORPUS, Member, is_collection, members
from genderlens.corpus.running.tei import ROOTS, read_tei
from genderlens.corpus.text import LONGEST_PARAGRAPH, normalise, split_near_end
from genderlens.corpus.wikipedia.cirrus import read_cirrus
from genderlens.corpus.wikipedia.dump import read_dump
from genderlens.errors import InputError

_SAMPLE_LINES = 200
_FEWEST_WRAPS = 3
_WRAP_WIDTHS = range(40, 201)
_SENTENCE_ENDS = tuple(".!?…:\"”»'’)")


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


_TEXT = {Format.PLAIN, Format.TEI, Format.MEDIAWIKI, Format.CIRRUS, Format.CONLLU}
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
    """Tell a file's format by how it starts, or else by its name."""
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


def read_documents(path: Path, dropped: Counter[str], *, include: str = "*") -> Iterator[Iterator[str]]:
    """Yield each document as its paragraphs, and count what is left out in `dropped`, by reason.

    A document is a wiki's article or a whole file. In a folder or archive, the corpus files whose path ends in the
    glob `include` are read. A single file of no known format is read as plain text.
    """
    for member, kind in _corpus_files(path, dropped, include, _TEXT, "text, TEI, Wikipedia or CoNLL-U"):
        match kind:
            case Format.MEDIAWIKI:
                yield from map(iter, read_dump(member, dropped))
            case Format.CIRRUS | Format.OTHER_JSON:
                yield from map(iter, read_cirrus(member, dropped))
            case Format.TEI | Format.OTHER_XML:
                yield read_tei(member, dropped)
            case Format.CONLLU:
                yield (sentence.text for sentence in parse_conllu(member.lines(), member.label, dropped))
            case Format.DUMP_INDEX:
                raise InputError("this is the index of a dump. Give the .xml.bz2 file beside it.", file=member.label)
            case _:
                yield read_plain(cut_between_words(member.pieces(LONGEST_PARAGRAPH)))


def read_annotated(path: Path, dropped: Counter[str], *, include: str = "*") -> Iterator[Iterator[Sentence]]:
    """Work as `read_documents` does, but yield each CoNLL-U file as its sentences. A single file must be CoNLL-U."""
    for member, _ in _corpus_files(path, dropped, include, {Format.CONLLU}, "CoNLL-U"):
        yield parse_conllu(member.lines(), member.label, dropped)


def read_sentences(path: Path, dropped: Counter[str], *, include: str = "*") -> Iterator[Sentence]:
    """Yield the sentences of all the CoNLL-U in a file, folder or archive."""
    for document in read_annotated(path, dropped, include=include):
        yield from document


def holds_conllu(path: Path) -> bool:
    """Tell whether the path is a CoNLL-U file, or a folder or archive that holds one."""
    return any(recognise(member) is Format.CONLLU for member in members(path))


def _corpus_files(
    path: Path, dropped: Counter[str], include: str, wanted: set[Format], name: str
) -> Iterator[tuple[Member, Format]]:
    if not is_collection(path):
        yield from ((member, recognise(member)) for member in members(path))
        return
    last = None
    for member in members(path, dropped):
        kind = recognise(member) if _included(member, include) else Format.UNKNOWN
        if kind not in wanted:
            dropped["files that are not corpus text"] += 1
        elif last and last[0] == member.path.with_suffix("") and {last[1], kind} == {Format.CONLLU, Format.PLAIN}:
            dropped["files that repeat the one before in another format"] += 1  # as in a treebank's release
        else:
            last = member.path.with_suffix(""), kind
            yield member, kind
    if last is None:
        raise InputError(f"holds no {name} file that matches {include!r}. Check the path.", file=path)


def _included(member: Member, include: str) -> bool:
    names = (member.path, member.path.with_name(member.path.name + member.compression))
    return any(name.match(include) for name in names) and not ABOUT_THE_CORPUS.fullmatch(member.path.stem)


def read_plain(lines: Iterable[str]) -> Iterator[str]:
    """Yield paragraphs. The first lines decide whether the text is hard-wrapped."""
    stripped = map(normalise, lines)
    sample = list(islice(stripped, _SAMPLE_LINES))
    width = _wrap_width(sample)
    paragraph: list[str] = []
    length = 0
    for line, following in pairwise(chain(sample, stripped, [""])):
        if line:
            paragraph.append(line)
            length += len(line)
        continues = width and line and following and (_full(line, following, width) or following[0].islower())
        if paragraph and (not continues or length > LONGEST_PARAGRAPH):
            yield " ".join(paragraph)
            paragraph, length = [], 0


def cut_between_words(pieces: Iterable[str]) -> Iterator[str]:
    """Move each cut in a long line back to the end of a sentence, or else of a word."""
    rest = ""
    for piece in pieces:
        line, rest = rest + piece, ""
        if len(piece) == LONGEST_PARAGRAPH and piece[-1] != "\n":
            line, rest = split_near_end(line)
        yield line
    if rest:
        yield rest


def _wrap_width(sample: list[str]) -> int | None:
    """Return the width of the lines, if most of them are full and stop in mid-sentence."""
    pairs = [(line, following) for line, following in pairwise(sample) if line and following]
    if not pairs or (width := max(map(len, sample))) not in _WRAP_WIDTHS:
        return None
    cut = sum(_full(line, following, width) and not line.endswith(_SENTENCE_ENDS) for line, following in pairs)
    return width if cut >= max(_FEWEST_WRAPS, len(pairs) / 2) else None


def _full(line: str, following: str, width: int) -> bool:
    """Tell whether the next word would have filled the line, with slack for proportional fonts."""
    return len(line) + 1 + len(following.partition(" ")[0]) > 0.85 * width
