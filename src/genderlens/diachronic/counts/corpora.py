"""Counts, or a first look, from a dated corpus of any supported kind."""

import shutil
from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from genderlens.corpus.account import Account
from genderlens.corpus.dated.dates import Date
from genderlens.corpus.dated.documents import Kind, dated_documents, recognise_dated
from genderlens.corpus.dated.ngrams import ngram_length, read_ngrams
from genderlens.corpus.document import Document, Reading
from genderlens.corpus.files import unzipped_members
from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.counts.ngrams import PLACES, NgramShard, Shards, count_ngrams, word_of
from genderlens.diachronic.counts.periods import Periods
from genderlens.diachronic.counts.texts import count_periods
from genderlens.diachronic.settings import READING_KEYS, CountSettings
from genderlens.diachronic.words import lacks_spaces
from genderlens.errors import InputError
from genderlens.progress import Progress, silent
from genderlens.sharing import ALONE, Share
from genderlens.storage import Json

_SAMPLE_DOCUMENTS, _SAMPLE_CHARACTERS = 20, 2000


@dataclass(frozen=True)
class Survey:
    tokens: dict[int, int]
    """About how many words each year has."""
    tokens_by_month: dict[float, int]
    """The same by year + (month - 1) / 12. Empty unless every date has a month."""
    documents: int = 0


def reading_for(settings: CountSettings, account: Account | None = None) -> Reading:
    """Return the reading that these settings ask for. It needs no metadata, and leaves months open."""
    chosen = settings.model_dump(include={*READING_KEYS})
    return Reading(**chosen, metadata=False, account=account or Account())


def countable_documents(path: Path, reading: Reading, dropped: Counter[str]) -> Iterator[Document]:
    """Yield a dated corpus's documents. Refuse it if the first ones have no spaces between their words."""
    documents = dated_documents(path, reading, dropped)
    first = list(islice(documents, _SAMPLE_DOCUMENTS))
    if lacks_spaces(" ".join(document.text[:_SAMPLE_CHARACTERS] for document in first)):
        raise InputError(
            "the text needs spaces between words, or whole clauses are counted as words. Segment it first, with a "
            "tool such as jieba for Chinese, MeCab for Japanese or PyThaiNLP for Thai.",
            file=path,
        )
    yield from chain(first, documents)


def count_corpus(
    path: Path,
    settings: CountSettings,
    *,
    keep: Collection[str],
    dropped: Counter[str],
    scratch: Path | None = None,
    progress: Progress = silent,
    share: Share = ALONE,
    account: Account | None = None,
) -> Counts:
    """Count a table, a folder or archive of dated files, the Congressional Record or Google Books 5-grams.

    What does not fit in memory goes to the folder `scratch`. Given the same one again, n-grams resume after the last
    finished shard. What was read is entered in `account`.
    """
    reading = replace(reading_for(settings, account), months=Periods(settings).needs_months)
    with ExitStack() as stack:
        scratch = scratch or Path(stack.enter_context(TemporaryDirectory()))
        if recognise_dated(path) is Kind.NGRAMS:
            shards = _local_shards(path, dropped)
            reading.account.files["n-grams"] = shards.unigrams + shards.fivegrams
            return count_ngrams(
                shards, settings, keep=keep, dropped=dropped, scratch=scratch, progress=progress, share=share
            )
        documents = ((date.time, text) for text, date, _ in countable_documents(path, reading, dropped))
        tokens = stack.enter_context(tokens_folder(scratch, share))
        hooks: Json = {"progress": progress, "share": share, "account": reading.account}
        return count_periods(documents, settings, keep=keep, dropped=dropped, scratch=tokens, source=path, **hooks)


@contextmanager
def tokens_folder(scratch: Path, share: Share) -> Iterator[Path]:
    """Yield the folder in `scratch` where `count_periods` keeps the text. It stays only if the count is shared."""
    folder = scratch / "genderlens-tokens"
    if share.alone:
        shutil.rmtree(folder, ignore_errors=True)  # a killed run leaves its text behind
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield folder
    finally:
        if share.alone:
            folder.rmdir()


def survey_corpus(
    path: Path, *, date_column: str | None = None, text_column: str | None = None, reading: Reading | None = None
) -> Survey:
    """Read the corpus once, and only count what stands between spaces. A `reading` takes the place of the columns."""
    reading = reading or Reading(date_column, text_column, metadata=False)
    by_date: Counter[Date] = Counter()
    if recognise_dated(path) is Kind.NGRAMS:
        by_date.update({Date(year): -(-places // PLACES) for year, places in _places_by_year(path).items()})
    else:
        for text, date, _ in countable_documents(path, reading, Counter()):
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
