"""Dated corpora: tells their kinds apart, and reads those of running text."""

from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from itertools import islice
from pathlib import Path

from genderlens.corpus.congress import is_congress, read_congress
from genderlens.corpus.dated_files import is_debate, read_dated_files, read_debates
from genderlens.corpus.dated_tables import Reading, read_dated_table
from genderlens.corpus.dates import Date
from genderlens.corpus.files import is_collection, members
from genderlens.corpus.nested import unzipped_members
from genderlens.corpus.ngrams import ngram_length
from genderlens.corpus.text import normalise
from genderlens.errors import InputError

_FILES_LOOKED_AT = 30


class Kind(Enum):
    TABLE = auto()
    FILES = auto()
    DEBATES = auto()
    CONGRESS = auto()
    NGRAMS = auto()


def recognise_dated(path: Path) -> Kind:
    """By the content of its first files."""
    for member in islice(unzipped_members(path), _FILES_LOOKED_AT):
        if is_debate(member):
            return Kind.DEBATES
        if is_congress(member):
            return Kind.CONGRESS
        if ngram_length(member):
            return Kind.NGRAMS
    return Kind.FILES if is_collection(path) else Kind.TABLE


def read_dated(
    path: Path, dropped: Counter[str], *, date_column: str | None = None, text_column: str | None = None
) -> Iterator[tuple[int, str]]:
    """Yield (year, text) from a table, a folder or archive of dated files or tables, or the Congressional Record."""
    for date, text in read_dated_texts(path, Reading(date_column, text_column), dropped):
        yield date.year, normalise(text)


def read_dated_texts(path: Path, reading: Reading, dropped: Counter[str]) -> Iterator[tuple[Date, str]]:
    """As `read_dated`, with the month where it is known, and without normalising the text."""
    match recognise_dated(path):
        case Kind.TABLE:
            for member in members(path):
                yield from read_dated_table(member, reading, dropped)
        case Kind.FILES:
            yield from read_dated_files(path, reading, dropped)
        case Kind.DEBATES:
            yield from read_debates(path, reading, dropped)
        case Kind.CONGRESS:
            yield from read_congress(path, dropped)
        case Kind.NGRAMS:
            raise InputError("these are n-grams, not running text. Count them with count_corpus.", file=path)
