"""Running text, or ready annotation, from any supported corpus file, folder or archive."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from io import StringIO
from itertools import chain, islice
from pathlib import Path

from genderlens.corpus.conllu import Sentence, parse_conllu
from genderlens.corpus.dated.documents import Kind, dated_documents, recognise_dated
from genderlens.corpus.document import Reading
from genderlens.corpus.files import ABOUT_THE_CORPUS, Member, is_collection, members
from genderlens.corpus.markup import without_markup
from genderlens.corpus.running.formats import Format, is_table, recognise
from genderlens.corpus.running.plain import cut_between_words, read_plain, rejoined
from genderlens.corpus.running.tei import tei_parts
from genderlens.corpus.running.wikiextractor import read_articles
from genderlens.corpus.tables.columns import MissingColumnsError, column_name
from genderlens.corpus.tables.delimited import split_line
from genderlens.corpus.tables.records import DELIMITED, table_format
from genderlens.corpus.tables.texts import table_texts
from genderlens.corpus.text import LONGEST_PARAGRAPH, normalise
from genderlens.corpus.wikipedia.cirrus import read_cirrus
from genderlens.corpus.wikipedia.dump import read_dump
from genderlens.errors import InputError

__all__ = ["Format", "holds_conllu", "read_annotated", "read_documents", "read_sentences", "recognise"]

_TEXT = {
    Format.PLAIN: "plain text",
    Format.TEI: "TEI",
    Format.MEDIAWIKI: "Wikipedia XML",
    Format.CIRRUS: "CirrusSearch",
    Format.CONLLU: "CoNLL-U",
    Format.WIKIEXTRACTOR: "WikiExtractor",
    Format.TABLE: "table",
}
_NOT_TEXT = "files that are not corpus text"


def read_documents(
    path: Path, dropped: Counter[str], *, include: str = "*", reading: Reading | None = None
) -> Iterator[Iterator[str]]:
    """Yield each document as its paragraphs, and count what is left out in `dropped`, by reason.

    A document is a wiki's article, a table's row, a speech or a whole file. In a folder or archive, the corpus files
    whose path ends in the glob `include` are read. A single file of no known format is read as plain text.
    """
    reading = replace(reading or Reading(), metadata=False)
    if include == "*" and _needs_its_own_reader(path):
        yield from _paragraphs(text for text, _, _ in dated_documents(path, reading, dropped))
        return
    problem, names = None, "text, table, TEI, Wikipedia or CoNLL-U"
    for member, kind in _corpus_files(path, dropped, include, {*_TEXT}, names, reading):
        if kind is not Format.TABLE:
            yield from _documents(member, kind, dropped)
            reading.account.file(member, _TEXT.get(kind, _TEXT[Format.PLAIN]))
            continue
        texts = (text for _, text in table_texts(member, reading, dropped, dated=True))
        try:
            first = list(islice(texts, 1))
        except InputError as error:  # a table beside the texts may well only describe them
            dropped[_NOT_TEXT] += 1
            problem = problem or error
            if is_collection(path) and not isinstance(error, MissingColumnsError):
                reading.account.warn("table", f"{error} It was left out.")
        else:
            yield from _paragraphs(chain(first, texts))
    if problem and not reading.account.files:
        raise problem


def _needs_its_own_reader(path: Path) -> bool:
    """Tell ParlaMint and Congress, whose files look like plain text. A pipe cannot be read twice, and is neither."""
    return (path.is_file() or path.is_dir()) and recognise_dated(path) in (Kind.PARLAMINT, Kind.CONGRESS)


def _documents(member: Member, kind: Format, dropped: Counter[str]) -> Iterator[Iterator[str]]:
    match kind:
        case Format.MEDIAWIKI:
            yield from map(iter, read_dump(member, dropped))
        case Format.CIRRUS:
            yield from map(iter, read_cirrus(member, dropped))
        case Format.WIKIEXTRACTOR:
            yield from (iter(paragraphs) for _, _, paragraphs in read_articles(member, dropped))
        case Format.TEI | Format.OTHER_XML:
            yield from (paragraphs for _, paragraphs in tei_parts(member, dropped))
        case Format.CONLLU:
            yield (sentence.text for sentence in parse_conllu(member.lines(), member.label, dropped))
        case Format.DUMP_INDEX:
            raise InputError("this is the index of a dump. Give the .xml.bz2 file beside it.", file=member.label)
        case _:
            lines = cut_between_words(member.pieces(LONGEST_PARAGRAPH))
            paragraphs = (normalise(without_markup(paragraph, dropped)) for paragraph in read_plain(lines))
            yield filter(None, paragraphs)


def _paragraphs(texts: Iterable[str]) -> Iterator[Iterator[str]]:
    """Yield each text that has any words as its paragraphs."""
    hyphenated: set[str] = set()
    for text in texts:
        if text.strip():
            lines = StringIO(rejoined(text, hyphenated), newline=None)
            yield read_plain(cut_between_words(iter(partial(lines.readline, LONGEST_PARAGRAPH), "")))


def read_annotated(path: Path, dropped: Counter[str], *, include: str = "*") -> Iterator[Iterator[Sentence]]:
    """Work as `read_documents` does, but yield each CoNLL-U file as its sentences. A single file must be CoNLL-U."""
    for member, _ in _corpus_files(path, dropped, include, {Format.CONLLU}, "CoNLL-U", Reading()):
        yield parse_conllu(member.lines(), member.label, dropped)


def read_sentences(path: Path, dropped: Counter[str], *, include: str = "*") -> Iterator[Sentence]:
    """Yield the sentences of all the CoNLL-U in a file, folder or archive."""
    for document in read_annotated(path, dropped, include=include):
        yield from document


def holds_conllu(path: Path) -> bool:
    """Tell whether the path is a CoNLL-U file, or a folder or archive that holds one."""
    return any(recognise(member) is Format.CONLLU for member in members(path))


def _corpus_files(
    path: Path, dropped: Counter[str], include: str, wanted: set[Format], name: str, reading: Reading
) -> Iterator[tuple[Member, Format]]:
    if not is_collection(path):
        yield from ((member, _format(member, reading, alone=True)) for member in members(path))
        return
    last = None
    for member in members(path, dropped):
        kind = _format(member, reading, alone=False) if _included(member, include) else Format.UNKNOWN
        if kind not in wanted:
            dropped[_NOT_TEXT] += 1
        elif last and last[0] == member.path.with_suffix("") and {last[1], kind} == {Format.CONLLU, Format.PLAIN}:
            dropped["files that repeat the one before in another format"] += 1  # as in a treebank's release
        else:
            last = member.path.with_suffix(""), kind
            yield member, kind
    if last is None:
        raise InputError(f"holds no {name} file that matches {include!r}. Check the path.", file=path)


def _format(member: Member, reading: Reading, *, alone: bool) -> Format:
    """A file that is given `alone`, and has neither a header nor columns, is plain text whatever its name."""
    kind = recognise(member)
    if kind not in (Format.PLAIN, Format.UNKNOWN, Format.OTHER_JSON):
        return kind
    if alone and table_format(member) == DELIMITED and kind is not Format.OTHER_JSON:
        if reading.text_column:
            return Format.TABLE
        names = split_line(next(iter(member.head().splitlines()), ""))
        if len(names) < 2 and not any(column_name(name) in reading.texts for name in names):
            return kind
    return Format.TABLE if is_table(member, reading) else kind


def _included(member: Member, include: str) -> bool:
    return member.is_among(include) and not ABOUT_THE_CORPUS.fullmatch(member.path.stem)
