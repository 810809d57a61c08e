"""Reads a dated corpus into an index."""

import re
from array import array
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

import numpy as np

from genderlens.corpus.dated.strays import require_no_strays
from genderlens.corpus.tables.columns import cell_text
from genderlens.corpus.text import printable
from genderlens.diachronic.counts.corpora import countable_documents, reading_for
from genderlens.diachronic.counts.periods import Periods
from genderlens.diachronic.counts.tokens import GAP, TokenStore
from genderlens.diachronic.index.store import FORMAT, HEADER, CorpusIndex, write_tokens, writing_columns
from genderlens.diachronic.settings import CountSettings
from genderlens.diachronic.words import pieces, split_compounds
from genderlens.progress import Progress, silent
from genderlens.storage import Array, Json

# A short word with a capital and a full stop is taken for an abbreviation. A small letter continues a quotation.
_SENTENCE_END = re.compile(
    r"""[.!?…।؟。](?<!\b[A-Z]\.)(?<!\b[A-Z][a-z]\.)(?<!\b[A-Z][a-z]{2}\.)(?:(?<=\.)\s++|["'”’»)\]]*+\s++(?![a-z]))"""
)
_PLAIN_LETTER = re.compile("[a-zA-Z]")
_WAITING_CHARACTERS = 1 << 21


class Coder(Protocol):
    """A coder is given a corpus's sentences, and then turns them all into codes."""

    def add(self, sentence: str) -> bool:
        """Take a sentence, and tell whether it is kept, which it is if it has words."""

    def blocks(self) -> Iterator[Array]:
        """Yield the codes of the sentences that were kept, with `GAP` after each sentence."""

    def header(self) -> Json:
        """Return each code's `words` and `forms`, and whatever else the index is to keep, once `blocks` has ended."""


class WrittenWords:
    """This coder takes the words as they are written. The hyphenated words in `keep` stay whole."""

    def __init__(self, scratch: Path, *, keep: Collection[str], language: str | None) -> None:
        self._store = TokenStore(scratch, gap=1, keep=keep, language=language)
        self._language, self._waiting, self._characters = language, list[str](), 0

    def add(self, sentence: str) -> bool:
        """Take a sentence if it has words."""
        if not (
            _PLAIN_LETTER.search(sentence) or any(split_compounds(piece, self._language) for piece in pieces(sentence))
        ):
            return False
        self._waiting.append(sentence)
        self._characters += len(sentence)
        if self._characters > _WAITING_CHARACTERS:
            self._flush()
        return True

    def _flush(self) -> None:
        self._store.add_all(0, self._waiting)
        self._waiting, self._characters = [], 0

    def blocks(self) -> Iterator[Array]:
        """Yield the words' ids."""
        self._flush()
        return self._store.blocks(0) if self._store.periods else iter(())

    def header(self) -> Json:
        """Return the words, and for those that were cut from compounds, how often and from which most often."""
        return {"words": list(self._store.ids), "forms": None, "compounds": self._store.compound_parts()}


def split_sentences(text: str) -> Iterator[str]:
    """Yield the sentences, which together are the text."""
    start = 0
    for end in _SENTENCE_END.finditer(text):
        yield text[start : (start := end.end())]
    yield text[start:]


def index_corpus(
    path: Path,
    folder: Path,
    settings: CountSettings,
    *,
    include: str = "*",
    keep: Collection[str] = (),
    new_coder: Callable[[Path], Coder] | None = None,
    given: Collection[str] = ("first_year", "last_year"),
    progress: Progress = silent,
) -> CorpusIndex:
    """Write the index of the documents within the settings' years, in the files to `include`, to `folder`.

    `new_coder` is given a scratch folder. Without it, words are taken as they are written, and the hyphenated ones in
    `keep` stay whole. A stray year is refused, unless the setting that decides on it is among those `given`.
    """
    reading = replace(reading_for(settings), metadata=True, include=include, months=Periods(settings).needs_months)
    dropped, columns, dates, firsts = Counter[str](), set[str](), array("i"), array("q", [0])
    span = settings.last_year - settings.first_year + 1
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder) as scratch:
        coder = (new_coder or partial(WrittenWords, keep=keep, language=settings.language))(Path(scratch))
        with writing_columns(folder) as (sentences, metadata):
            for text, date, cells in countable_documents(path, reading, dropped):
                if not settings.first_year <= date.year <= settings.last_year:
                    dropped["documents outside the years"] += 1
                    continue
                for sentence in filter(coder.add, split_sentences(text)):
                    sentences.append(printable(sentence))
                if sentences.length == firsts[-1]:
                    dropped["documents without words"] += 1
                    continue
                firsts.append(sentences.length)
                dates.extend((date.year, date.month or 0))
                metadata.append([(name, cell_text(value)) for name, value in cells.items()])
                columns.update(cells)
                progress(min(len(reading.account.years), span), span)
        require_no_strays(reading.account, dict.fromkeys(given))
        totals = write_tokens(folder, coder.blocks(), end=GAP)
        header = coder.header()
    header |= {"dropped": dropped, "account": reading.account.state(), "columns": sorted(columns)}
    years, months = np.array(dates, np.int32).reshape(-1, 2).T
    totals = np.pad(totals, (0, len(header["words"]) - len(totals)))
    FORMAT.write_arrays(
        folder / HEADER, header, totals=totals, years=years, months=months, first_sentences=np.array(firsts, np.int64)
    )
    return CorpusIndex(folder)
