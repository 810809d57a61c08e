"""Counts, or a first look, from a dated corpus of any supported kind."""

import shutil
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from genderlens.corpus.dated.dates import Date
from genderlens.corpus.dated.documents import Kind, dated_documents, recognise_dated
from genderlens.corpus.dated.ngrams import ngram_length, read_ngrams
from genderlens.corpus.dated.tables import Reading
from genderlens.corpus.files import unzipped_members
from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.counts.ngrams import PLACES, NgramShard, Shards, count_ngrams, word_of
from genderlens.diachronic.counts.periods import Periods
from genderlens.diachronic.counts.texts import count_periods
from genderlens.diachronic.settings import CountSettings
from genderlens.errors import InputError
from genderlens.progress import Progress, silent
from genderlens.sharing import ALONE, Share


@dataclass(frozen=True)
class Survey:
    tokens: dict[int, int]
    """About how many words each year has."""
    tokens_by_month: dict[float, int]
    """The same by year + (month - 1) / 12. Empty unless every date has a month."""


def count_corpus(
    path: Path,
    settings: CountSettings,
    *,
    keep: Collection[str],
    dropped: Counter[str],
    scratch: Path | None = None,
    progress: Progress = silent,
    share: Share = ALONE,
) -> Counts:
    """Count a table, a folder or archive of dated files, the Congressional Record or Google Books 5-grams.

    What does not fit in memory goes to the folder `scratch`. Given the same one again, n-grams resume after the last
    finished shard.
    """
    with ExitStack() as stack:
        scratch = scratch or Path(stack.enter_context(TemporaryDirectory()))
        if recognise_dated(path) is Kind.NGRAMS:
            shards = _local_shards(path, dropped)
            return count_ngrams(
                shards, settings, keep=keep, dropped=dropped, scratch=scratch, progress=progress, share=share
            )
        reading = Reading(settings.date_column, settings.text_column, Periods(settings).needs_months, metadata=False)
        documents = ((date.time, text) for text, date, _ in dated_documents(path, reading, dropped))
        tokens = scratch / "genderlens-tokens"
        if share.alone:
            shutil.rmtree(tokens, ignore_errors=True)  # a killed run leaves its text behind
            stack.callback(tokens.rmdir)
        tokens.mkdir(parents=True, exist_ok=True)
        return count_periods(
            documents, settings, keep=keep, dropped=dropped, progress=progress, scratch=tokens, source=path, share=share
        )


def survey_corpus(path: Path, *, date_column: str | None = None, text_column: str | None = None) -> Survey:
    """Read the corpus once, and only count what stands between spaces."""
    by_date: Counter[Date] = Counter()
    if recognise_dated(path) is Kind.NGRAMS:
        by_date.update({Date(year): -(-places // PLACES) for year, places in _places_by_year(path).items()})
    else:
        for text, date, _ in dated_documents(path, Reading(date_column, text_column, metadata=False), Counter()):
            if any(map(str.isalpha, text)):
                by_date[date] += len(text.split())
    by_year: Counter[int] = Counter()
    for date, tokens in by_date.items():
        by_year[date.year] += tokens
    by_month = {date.time: by_date[date] for date in sorted(by_date)} if all(date.month for date in by_date) else {}
    return Survey(dict(sorted(by_year.items())), by_month)


def _places_by_year(path: Path) -> Counter[int]:
    places: Counter[int] = Counter()
    for _, read in _local_shards(path, Counter()).of_length(PLACES):
        for ngrams in read(Counter()):
            words = np.array([sum(word_of(token) is not None for token in tokens) for tokens in ngrams.tokens])
            sums = np.bincount(ngrams.years, ngrams.matches * words[ngrams.owners])
            places.update({int(year): int(sums[year]) for year in np.flatnonzero(sums)})
    return places


def _local_shards(path: Path, dropped: Counter[str]) -> Shards:
    lengths: dict[str, int] = {}
    names = set()
    for member in unzipped_members(path):
        if member.path in names:
            dropped["files that repeat another, packed or unpacked"] += 1
        elif (length := ngram_length(member)) in (1, PLACES):
            names.add(member.path)
            lengths[member.label] = length
        else:
            dropped["files that hold no 1-grams or 5-grams"] += 1
    found = Counter(lengths.values())
    if not found[PLACES]:
        raise InputError("holds n-grams, but no 5-grams. Give the files of 5-grams, or their folder.", file=path)

    def of_length(length: int) -> Iterator[NgramShard]:
        for member in unzipped_members(path):
            if lengths.get(member.label) == length:
                yield member.label, partial(read_ngrams, member, length)

    files = sorted(file for file in (path, *path.rglob("*")) if file.is_file() and _holds_shard(file, lengths))
    identity = repr([(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in files])
    return Shards(str(path), identity, found[1], found[PLACES], of_length)


def _holds_shard(file: Path, labels: Collection[str]) -> bool:
    return str(file) in labels or any(label.startswith(f"{file}:") for label in labels)
