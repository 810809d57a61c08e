"""The annotated corpus: Parquet shards with a row per word, whose text columns are integer codes."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from genderlens.batching import batches
from genderlens.corpus.conllu import Contraction, Sentence, Word
from genderlens.storage import Array, Format, Json, atomic

MAX_SENTENCE_TOKENS = 1000

Key = TypeVar("Key")

_FORMAT = Format("annotation", 1)
_HEADER_KEY = b"genderlens"
_SHARD_WORDS = 1_000_000


class Column(NamedTuple):
    """A shard's column of text has its distinct `values`, and (words,) each word's place among them."""

    values: list[str]
    codes: Array


@dataclass(frozen=True)
class Shard:
    analyses: list[Word]
    """The distinct (form, lemma, tag) triples."""
    codes: Array
    """(words,) each word's place in `analyses`."""
    starts: Array
    """(sentences,) each sentence's first word."""
    contractions: Array = field(default_factory=lambda: np.empty((0, 3), np.int64))
    """(contractions, 3) the first word, the word after the last, and the place in `written`. They are not stored."""
    written: list[str] = field(default_factory=list)

    def by_sentence(self, tokens: Array) -> Iterator[list[str]]:
        """Cut (words,) strings into the sentences."""
        whole = tokens.tolist()
        return (whole[start:stop] for start, stop in pairwise([*self.starts.tolist(), len(whole)]))

    @classmethod
    def from_sentences(cls, sentences: Iterable[Sentence]) -> Self:
        """Pack sentences into a shard. Their comments are not kept."""
        places: dict[Word, int] = {}
        written: dict[str, int] = {}
        codes: list[int] = []
        starts, contractions = [], []
        for sentence in sentences:
            starts.append(first := len(codes))
            codes.extend(places.setdefault(word, len(places)) for word in sentence.words)
            for form, start, stop in sentence.contractions:
                contractions.append((first + start, first + stop, written.setdefault(form, len(written))))
        spans = np.array(contractions, np.int64).reshape(-1, 3)
        return cls(list(places), np.array(codes, np.int64), np.array(starts, np.int64), spans, list(written))

    def sentences(self) -> Iterator[Sentence]:
        """Unpack the shard into sentences, with their contractions if it has any."""
        words = list(map(self.analyses.__getitem__, self.codes.tolist()))
        bounds = [*self.starts.tolist(), len(words)]
        spans = self.contractions.tolist()
        span_bounds = np.searchsorted(self.contractions[:, 0], bounds).tolist()
        for (first, last), (low, high) in zip(pairwise(bounds), pairwise(span_bounds), strict=True):
            own = [Contraction(self.written[at], start - first, stop - first) for start, stop, at in spans[low:high]]
            yield Sentence(words[first:last], own)


def sentence_numbers(shard: Shard) -> Array:
    """Return (words,) a number that only the words of one sentence share."""
    return np.bincount(shard.starts, minlength=len(shard.codes))[: len(shard.codes)].cumsum(dtype=np.int32)


def neighbours(shard: Shard, reach: int = 1, *, of: Array | None = None) -> Iterator[tuple[Array, Array]]:
    """For each distance and side, yield the places of words and those of their neighbours there.

    The mask `of` marks the analyses whose words are wanted. Without it, all are.
    """
    sentence = sentence_numbers(shard)
    wanted = np.ones(len(sentence), bool) if of is None else of[shard.codes]
    for distance in range(1, reach + 1):
        together = sentence[distance:] == sentence[:-distance]
        left, right = np.flatnonzero(together & wanted[:-distance]), np.flatnonzero(together & wanted[distance:])
        yield left, left + distance
        yield right + distance, right


def shard_path(folder: Path, number: int) -> Path:
    """Name a shard's file so that the folder's shards sort by number."""
    return folder / f"{number:05}.parquet"


def shard_paths(folder: Path) -> list[Path]:
    """List the folder's shards in the corpus's order."""
    return sorted(folder.glob("[0-9]*.parquet"))


def write_shard(path: Path, shard: Shard, *, notes: Mapping[str, Any] | None = None) -> None:
    """Write the shard atomically, without its contractions. `notes` are stored in the file's header."""
    first = np.zeros(len(shard.codes), bool)
    first[shard.starts] = True
    codes = pa.array(shard.codes)
    columns = {
        name: pa.array(list(map(itemgetter(place), shard.analyses)), pa.string()).dictionary_encode().take(codes)
        for place, name in enumerate(Word._fields)
    }
    header = json.dumps({**_FORMAT.header, **(notes or {})})
    table = pa.table({**columns, "starts_sentence": first}, metadata={_HEADER_KEY: header})
    with atomic(path) as scratch:
        pq.write_table(
            table,
            scratch,
            compression="zstd",
            row_group_size=max(1, len(first)),
            dictionary_pagesize_limit=1 << 30,  # past its limit, a column would be spelled out word by word
            write_statistics=False,
        )


def write_shards(folder: Path, sentences: Iterable[Sentence], *, shard_words: int = _SHARD_WORDS) -> None:
    """Store whole sentences in numbered shards of at most `shard_words` words. A longer sentence stands alone."""
    folder.mkdir(parents=True, exist_ok=True)
    for number, batch in enumerate(batches(sentences, lambda sentence: len(sentence.words), shard_words)):
        write_shard(shard_path(folder, number), Shard.from_sentences(batch))


def read_notes(path: Path) -> Json:
    """Return what was stored beside a shard's words, and refuse a file of another format."""
    return _FORMAT.check(json.loads((pq.read_schema(path).metadata or {}).get(_HEADER_KEY, "null")), path)


def read_columns(folder: Path, names: Sequence[str]) -> Iterator[tuple[dict[str, Column], Array]]:
    """Yield these columns of each shard that is not empty, and (sentences,) each sentence's first word."""
    for path in shard_paths(folder):
        read_notes(path)
        with pq.ParquetFile(path) as file:
            table = file.read([*names, "starts_sentence"], use_threads=False)
        if len(table):
            coded = {name: table[name].combine_chunks() for name in names}
            columns = {name: Column(own.dictionary.to_pylist(), _as_array(own.indices)) for name, own in coded.items()}
            yield columns, np.flatnonzero(_as_array(table["starts_sentence"].combine_chunks().cast(pa.uint8())))


def read_shards(folder: Path) -> Iterator[Shard]:
    """Yield the folder's shards in order, skipping empty ones."""
    for columns, starts in read_columns(folder, Word._fields):
        sizes = [len(column.values) for column in columns.values()]
        keys = np.asarray(np.ravel_multi_index([column.codes for column in columns.values()], sizes))
        distinct, codes = _sorted_codes(keys)
        spellings = (np.array(column.values, object) for column in columns.values())
        fields = (
            own[places].tolist() for own, places in zip(spellings, np.unravel_index(distinct, sizes), strict=True)
        )
        analyses = list(map(partial(tuple.__new__, Word), zip(*fields, strict=True)))  # as `Word._make`, but all in C
        yield Shard(analyses, codes, starts)


def _as_array(values: pa.Array) -> Array:
    """Arrow's own conversions to and from numpy import pandas."""
    return np.from_dlpack(values)


def _sorted_codes(keys: Array) -> tuple[Array, Array]:
    """Return the distinct keys in order, and each key's place among them. Hashing spares sorting them all."""
    encoded = pa.Array.from_buffers(pa.int64(), len(keys), [None, pa.py_buffer(keys)]).dictionary_encode()
    distinct, places = np.unique(_as_array(encoded.dictionary), return_inverse=True)
    return distinct, places[_as_array(encoded.indices)]


def count_words(shards: Iterable[Shard]) -> Counter[Word]:
    """Count the tokens of each (form, lemma, tag) triple."""
    counts: Counter[Word] = Counter()
    for shard in shards:
        add_counts(counts, shard.analyses, shard.codes)
    return counts


def add_counts(counts: Counter[Key], keys: Sequence[Key], codes: Array) -> None:
    """Add to each key's count how often its place is among `codes`."""
    for key, count in zip(keys, np.bincount(codes, minlength=len(keys)).tolist(), strict=True):
        counts[key] = counts.get(key, 0) + count
