"""Dated corpora: tells their kinds apart, and reads those of running text."""

from collections import Counter
from collections.abc import Iterator
from enum import Enum, auto
from itertools import islice
from pathlib import Path

from genderlens.corpus.dated.congress import congress_documents, is_congress
from genderlens.corpus.dated.folders import debate_documents, file_documents, folder_documents, is_debate
from genderlens.corpus.dated.ngrams import ngram_length
from genderlens.corpus.dated.parlamint import is_parlamint, parlamint_documents
from genderlens.corpus.document import Document, Reading
from genderlens.corpus.files import is_collection, members, unzipped_members
from genderlens.errors import InputError

_FILES_LOOKED_AT = 30


class Kind(Enum):
    TABLE = auto()
    FILES = auto()
    DEBATES = auto()
    CONGRESS = auto()
    NGRAMS = auto()
    PARLAMINT = auto()


def recognise_dated(path: Path) -> Kind:
    """Tell the kind of a dated corpus by the content of its first files."""
    for member in islice(unzipped_members(path), _FILES_LOOKED_AT):
        if is_debate(member):
            return Kind.DEBATES
        if is_congress(member):
            return Kind.CONGRESS
        if is_parlamint(member):
            return Kind.PARLAMINT
        if ngram_length(member):
            return Kind.NGRAMS
    return Kind.FILES if is_collection(path) else Kind.TABLE


def dated_documents(path: Path, reading: Reading, dropped: Counter[str]) -> Iterator[Document]:
    """Yield the documents of a table, of TEI, of a folder or archive of such files, of ParlaMint or of Congress."""
    match recognise_dated(path):
        case Kind.TABLE:
            for member in members(path):
                yield from file_documents(member, reading, dropped)
        case Kind.FILES:
            yield from folder_documents(path, reading, dropped)
        case Kind.DEBATES:
            yield from debate_documents(path, reading, dropped)
        case Kind.CONGRESS:
            yield from congress_documents(path, dropped, metadata=reading.metadata, account=reading.account)
        case Kind.PARLAMINT:
            yield from parlamint_documents(path, reading, dropped)
        case Kind.NGRAMS:
            raise InputError("these are n-grams, not running text. Count them with count_corpus.", file=path)
