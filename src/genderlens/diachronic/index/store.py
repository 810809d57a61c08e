"""The files of a corpus's index. The long ones stay on disk, so memory does not grow with the text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from genderlens.corpus.account import Account
from genderlens.morphology.spelling import Spelling
from genderlens.storage import Array, Format, Json

BLOCK = 1 << 22
"""This many tokens are worked on at once."""
FORMAT = Format("corpus-index", 1)
HEADER, TOKENS, STARTS = "index.npz", "tokens.int32", "sentence-starts.int64"
SENTENCES, METADATA = "sentences.parquet", "metadata.parquet"

_GROUP_ROWS = 4096


class CorpusIndex:
    """An index has a code for each token of a corpus, and each code stands for one of `words` in one of `forms`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        header, arrays = FORMAT.read_arrays(folder / HEADER)
        self.words: list[str] = header.pop("words")
        self.forms: list[str] = header.pop("forms") or self.words
        """The words as they are written. They differ from `words` only in lemmatised text."""
        self.about: Json = header
        """This has what was `dropped`, the `account`, the `compounds` and, of lemmatised text, the `grammar`."""
        self.totals: Array = arrays["totals"]
        """This counts each code's tokens."""
        self.years: Array = arrays["years"]
        self.months: Array = arrays["months"]
        """Both have a value for each document. A month is 0 where the date has none."""
        self.first_sentences: Array = arrays["first_sentences"]
        """This has each document's first sentence, and then the number of sentences."""
        self.tokens = self._mapped(TOKENS, np.int32)
        self.sentence_starts = self._mapped(STARTS, np.int64)
        self.document_starts: Array = self.sentence_starts[self.first_sentences]
        """Both have each one's first token, and then the number of tokens."""
        self.positions: dict[int, list[Array]] = {}
        """The searches keep here where some codes stand, block by block."""

    @property
    def times(self) -> Array:
        """Return the start of each document's month, in years."""
        times: Array = self.years + (self.months - 1).clip(min=0) / 12
        return times

    def account(self) -> Account:
        """Return the account of what was read."""
        (account := Account()).resume(self.about["account"])
        return account

    def documents_of(self, positions: Array) -> Array:
        """Return the document in which each token stands."""
        return np.searchsorted(self.document_starts, positions, side="right") - 1

    def sentences_of(self, positions: Array) -> Array:
        """Return the sentence in which each token stands."""
        return np.searchsorted(self.sentence_starts, positions, side="right") - 1

    def sentences(self, numbers: Array) -> list[str]:
        """Return the text of these sentences, whose numbers are in rising order."""
        return list(self._cells(SENTENCES, numbers))

    def metadata(self, documents: Array) -> list[dict[str, str]]:
        """Return all that is known of these documents, whose numbers are in rising order."""
        return list(map(dict, self._cells(METADATA, documents)))

    def column(self, name: str) -> list[str]:
        """Return each document's value in one column of the metadata. It is empty where the document has none."""
        import pyarrow.compute as pc

        with pq.ParquetFile(self._folder / METADATA) as file:
            batches = (pc.map_lookup(batch[0], name, "first") for batch in file.iter_batches())
            return [value or "" for batch in batches for value in batch.to_pylist()]

    @cached_property
    def spelling(self) -> Spelling | None:
        """Return the spelling of a lemmatised corpus's language."""
        return Spelling(**grammar["spelling"]) if (grammar := self.about.get("grammar")) else None

    @cached_property
    def codes(self) -> tuple[dict[str, list[int]], dict[str, list[int]]]:
        """Return the codes of each word, and those of each written form."""
        by_word = _places(self.words, self.totals)
        return by_word, by_word if self.forms is self.words else _places(self.forms, self.totals)

    def _mapped(self, name: str, kind: type[np.generic]) -> Array:
        path = self._folder / name
        return np.asarray(np.memmap(path, kind, "r")) if path.stat().st_size else np.empty(0, kind)

    def _cells(self, name: str, rows: Array) -> Iterator[Any]:
        groups, firsts = np.unique(rows // _GROUP_ROWS, return_index=True)
        with pq.ParquetFile(self._folder / name) as file:
            for group, own in zip(groups.tolist(), np.split(rows % _GROUP_ROWS, firsts[1:]), strict=False):
                cells = file.read_row_group(group, use_threads=False)[0].combine_chunks()
                yield from (cells[row].as_py() for row in own.tolist())


def _places(names: Sequence[str], totals: Array) -> dict[str, list[int]]:
    places = defaultdict(list)
    for code in np.flatnonzero(totals).tolist():
        places[names[code]].append(code)
    return dict(places)


class Column:
    """A column takes its cells one by one, and writes them in groups of one size, so that any can be found again."""

    def __init__(self, writer: pq.ParquetWriter) -> None:
        self._writer, self._cells, self.length = writer, list[Any](), 0

    def append(self, cell: Any) -> None:
        """Add a cell."""
        self._cells.append(cell)
        self.length += 1
        if len(self._cells) == _GROUP_ROWS:
            self.flush()

    def flush(self) -> None:
        """Write the cells that are waiting."""
        if self._cells:
            self._writer.write_table(pa.table([self._cells], schema=self._writer.schema))
            self._cells = []


@contextmanager
def writing_columns(folder: Path) -> Iterator[tuple[Column, Column]]:
    """Yield the column of the sentences' texts, and that of the documents' metadata."""
    options = {"compression": "zstd", "use_dictionary": False, "write_statistics": False}
    with (
        pq.ParquetWriter(folder / SENTENCES, pa.schema({"text": pa.string()}), **options) as texts,
        pq.ParquetWriter(
            folder / METADATA, pa.schema({"cells": pa.map_(pa.string(), pa.string())}), **options
        ) as cells,
    ):
        yield (columns := (Column(texts), Column(cells)))
        for column in columns:
            column.flush()


def write_tokens(folder: Path, blocks: Iterable[Array], *, end: int) -> Array:
    """Store a stream of codes in which the code `end` follows each sentence, and return how often each code occurs."""
    totals, written = np.zeros(0, np.int64), 0
    with (folder / TOKENS).open("wb") as tokens, (folder / STARTS).open("wb") as starts:
        np.zeros(1, np.int64).tofile(starts)
        for block in blocks:
            ends, words = np.flatnonzero(block == end), block[block != end].astype(np.int32)
            (written + ends - np.arange(len(ends))).astype(np.int64).tofile(starts)
            words.tofile(tokens)
            written += len(words)
            earlier, totals = totals, np.bincount(words, minlength=len(totals))
            totals[: len(earlier)] += earlier
    return totals
