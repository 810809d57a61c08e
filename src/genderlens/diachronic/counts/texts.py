"""Counts co-occurrences in streams of tokens, which wait on disk as word ids, period by period."""

import heapq
import math
import shutil
from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from contextlib import nullcontext
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from genderlens.diachronic.counts.matrices import Counts, count_blocks, require_pairs
from genderlens.diachronic.counts.periods import Periods
from genderlens.diachronic.settings import CountSettings
from genderlens.diachronic.words import split_words
from genderlens.progress import Progress, silent
from genderlens.sharing import ALONE, Share
from genderlens.storage import Array, Format, Json

Text = Iterable[str] | str
"""A stream of tokens, such as lemmas, is counted as it is, less any empty ones. A string is cut by `split_words`."""

GAP = 0
"""The id that stands between documents. It belongs to the empty word."""

BLOCK_TOKENS = 1 << 20
BUFFER_BYTES = 1 << 25
_CACHED_CHARACTERS = 1 << 22
_TEXT_FORMAT = Format("text-checkpoint", 1)


class _Pieces(dict[str, bytes]):
    """Cache the ids of what stands between two spaces, as a look-up is much quicker than splitting it again."""

    def __init__(self, ids: defaultdict[str, int]) -> None:
        self._ids, self._characters = ids, 0

    def __missing__(self, piece: str) -> bytes:
        self._characters += len(piece)
        if self._characters > _CACHED_CHARACTERS:
            self.clear()
            self._characters = 0
        self[piece] = array("i", map(self._ids.__getitem__, split_words(piece))).tobytes()
        return self[piece]


class TokenStore:
    """A store holds the distinct words and a buffer in memory, and the rest of the text in `folder`."""

    def __init__(self, folder: Path, *, gap: int) -> None:
        self.ids: defaultdict[str, int] = defaultdict(count(GAP + 1).__next__, {"": GAP})
        self.periods: set[int] = set()
        self._folder = folder
        self._pieces = _Pieces(self.ids)
        self._gap = array("i", [GAP] * gap).tobytes()
        self._buffers: defaultdict[int, bytearray] = defaultdict(bytearray)
        self._buffered = 0

    def add(self, period: int, text: Text) -> bool:
        """Append a document, and tell whether it had any words."""
        if isinstance(text, str):
            tokens = b"".join(map(self._pieces.__getitem__, text.split()))
        else:
            tokens = array("i", map(self.ids.__getitem__, filter(None, text))).tobytes()
        if tokens:
            self.periods.add(period)
            self._buffers[period] += tokens + self._gap
            self._buffered += len(tokens) + len(self._gap)
            if self._buffered > BUFFER_BYTES:
                self._spill()
        return bool(tokens)

    def blocks(self, period: int) -> Iterator[Array]:
        """Write out the buffer, and return the period's word ids in blocks."""
        self._spill()
        return read_blocks(self._folder, period)

    def _spill(self) -> None:
        for period, tokens in self._buffers.items():
            with (self._folder / str(period)).open("ab") as stream:
                stream.write(tokens)
        self._buffers.clear()
        self._buffered = 0


def read_blocks(folder: Path, period: int) -> Iterator[Array]:
    """Yield, in blocks, the ids that a store has written to `folder` for this period."""
    with (folder / str(period)).open("rb") as stream:
        while len(block := np.fromfile(stream, np.int32, BLOCK_TOKENS)):
            yield block


def count_periods(
    documents: Iterable[tuple[float, Text]],
    settings: CountSettings,
    *,
    keep: Collection[str],
    dropped: Counter[str],
    progress: Progress = silent,
    scratch: Path | None = None,
    source: Path | None = None,
    share: Share = ALONE,
) -> Counts:
    """Count (year, text) documents. The words in `keep` join the vocabulary if they occur at all.

    Words outside the vocabulary keep their places, and no pair spans two documents. A month is a fraction of the
    year. The text waits on disk at four bytes a word, in the folder `scratch` or else among the temporary files.
    Processes that `share` the periods need one `scratch`, which serves no other count and which the caller deletes.
    Messages name the corpus as `source`.
    """
    with nullcontext(scratch) if scratch and not share.alone else TemporaryDirectory(dir=scratch) as name:
        folder = Path(name)
        tokens, note = folder / "tokens", folder / "text.npz"
        if not note.exists():
            shutil.rmtree(tokens, ignore_errors=True)
            tokens.mkdir()
            store = TokenStore(tokens, gap=settings.window)
            text, rows = _read(documents, store, settings, keep, dropped, progress, source)
            _TEXT_FORMAT.write_arrays(note, text | {"dropped": dropped}, rows=rows)
        text, arrays = _TEXT_FORMAT.read_arrays(note)
        dropped |= Counter(text["dropped"])
        paths = {period: folder / f"period-{period}.npz" for period in text["periods"]}
        with share.of("periods", paths, finished=lambda period: paths[period].exists()) as own:
            for done, period in enumerate(own, len(paths) + 1):
                _count_period(tokens, period, arrays["rows"], text["words"], settings.window).save(paths[period])
                progress(done, 2 * len(paths))
        parts = [Counts.load(path) for path in paths.values()]
    frequencies = np.concatenate([part.frequencies for part in parts])
    lengths, positive = [part.tokens[0] for part in parts], [part.positive[0] for part in parts]
    return require_pairs(Counts(text["words"], text["years"], frequencies, lengths, positive), source)


def _read(
    documents: Iterable[tuple[float, Text]],
    store: TokenStore,
    settings: CountSettings,
    keep: Collection[str],
    dropped: Counter[str],
    progress: Progress,
    source: Path | None,
) -> tuple[Json, Array]:
    """Fill the store. Return the vocabulary with the periods that have text, and each id's row in it, or -1."""
    periods, years = Periods(settings), set()
    for time, text in documents:
        if (period := periods.index(time)) < 0:
            dropped["documents outside the years"] += 1
        elif store.add(period, text):
            progress(len(store.periods), 2 * len(periods.starts))
        else:
            dropped["documents without words"] += 1
            continue
        years.add(math.floor(time))
    filled = sorted(map(int, store.periods))
    periods.require_two(len(filled), years, source)
    words = _vocabulary(store, settings.vocabulary, keep)
    rows = np.full(len(store.ids), -1, np.int32)
    rows[[store.ids[word] for word in words]] = np.arange(len(words))
    return {"words": words, "periods": filled, "years": [periods.starts[period] for period in filled]}, rows


def _count_period(folder: Path, period: int, rows: Array, words: list[str], window: int) -> Counts:
    frequencies, tokens = np.zeros((1, len(words)), np.int64), 0
    for block in read_blocks(folder, period):
        frequencies += np.bincount(rows[block] + 1, minlength=len(words) + 1)[1:]
        tokens += int(np.count_nonzero(block != GAP))
    positive = count_blocks((rows[block] for block in read_blocks(folder, period)), size=len(words), window=window)
    return Counts(words, [0], frequencies, [tokens], [positive])


def _vocabulary(store: TokenStore, size: int, keep: Collection[str]) -> list[str]:
    totals = np.zeros(len(store.ids), np.int64)
    for period in store.periods:
        for block in store.blocks(period):
            totals += np.bincount(block, minlength=len(totals))

    def rank(word: str) -> tuple[int, str]:
        return -int(totals[store.ids[word]]), word

    frequent = heapq.nsmallest(size, filter(None, store.ids), key=rank)
    return sorted({*frequent, *(word for word in keep if word and word in store.ids)}, key=rank)
