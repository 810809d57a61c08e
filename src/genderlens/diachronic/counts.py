"""Weighted co-occurrence counts per period: n+ of Bamler & Mandt (2017)."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Self

import numpy as np
from scipy import sparse

from genderlens.diachronic.settings import CountSettings
from genderlens.diachronic.words import split_words
from genderlens.errors import InputError
from genderlens.progress import Progress, silent
from genderlens.storage import Array, Format

_FORMAT = Format("counts", 1)


@dataclass(frozen=True)
class Counts:
    words: list[str]
    years: list[int]
    """The first year of each period that has text."""
    frequencies: Array
    """(periods, words) occurrences."""
    tokens: list[int]
    """Each period's length, with the words outside the vocabulary."""
    positive: list[sparse.csr_array]
    """Per period, the symmetric (words, words) matrix n+."""

    def save(self, path: Path) -> None:
        upper = sparse.vstack([sparse.triu(matrix) for matrix in self.positive], format="csr")
        _FORMAT.write_arrays(
            path,
            {"words": self.words, "years": self.years, "tokens": self.tokens},
            frequencies=self.frequencies,
            data=upper.data,
            indices=upper.indices.astype(np.int32),
            indptr=upper.indptr,
        )

    @classmethod
    def load(cls, path: Path) -> Self:
        header, arrays = _FORMAT.read_arrays(path)
        periods, size = arrays["frequencies"].shape
        stacked = sparse.csr_array((arrays["data"], arrays["indices"], arrays["indptr"]), (periods * size, size))
        uppers = (stacked[period * size : (period + 1) * size] for period in range(periods))
        positive = [(upper + sparse.triu(upper, 1).T).tocsr() for upper in uppers]
        return cls(**header, frequencies=arrays["frequencies"], positive=positive)


def count_periods(
    documents: Iterable[tuple[int, str]],
    settings: CountSettings,
    *,
    keep: Collection[str],
    dropped: Counter[str],
    progress: Progress = silent,
) -> Counts:
    """Count (year, text) documents. The words in `keep` join the vocabulary if they occur at all.

    Words outside the vocabulary keep their places, and no pair spans two documents.
    """
    ids: defaultdict[str, int] = defaultdict(count().__next__)
    gap = [ids[""]] * settings.window
    periods: defaultdict[int, array[int]] = defaultdict(lambda: array("i"))
    for year, text in documents:
        if not settings.first_year <= year <= settings.last_year:
            dropped["documents outside the years"] += 1
        elif words := split_words(text):
            start = year - (year - settings.first_year) % settings.period_years
            periods[start].extend([*map(ids.__getitem__, words), *gap])
            progress(len(periods), 1 + (settings.last_year - settings.first_year) // settings.period_years)
        else:
            dropped["documents without words"] += 1
    years = sorted(periods)
    if len(years) < 2:
        raise InputError(
            f"the corpus has text in {len(years)} period(s) from {settings.first_year} to {settings.last_year}, and "
            "change needs two. Widen bias.counts.first_year and last_year, or shorten period_years."
        )

    streams = [np.asarray(periods[year]) for year in years]
    totals = np.sum([np.bincount(stream, minlength=len(ids)) for stream in streams], axis=0).tolist()
    ranked = sorted((word for word in ids if word), key=lambda word: (-totals[ids[word]], word))
    vocabulary = [word for rank, word in enumerate(ranked) if rank < settings.vocabulary or word in keep]
    rows = np.full(len(ids), -1, np.int32)
    rows[[ids[word] for word in vocabulary]] = np.arange(len(vocabulary))
    size = len(vocabulary)
    counts = Counts(
        words=vocabulary,
        years=years,
        frequencies=np.stack([np.bincount(rows[stream] + 1, minlength=size + 1)[1:] for stream in streams]),
        tokens=[int(np.count_nonzero(stream != ids[""])) for stream in streams],
        positive=[cooccurrences(rows[stream], size=size, window=settings.window) for stream in streams],
    )
    if not any(matrix.nnz for matrix in counts.positive):
        raise InputError("no two words of the vocabulary occur together. Give running text, not single words.")
    return counts


def cooccurrences(rows: Array, *, size: int, window: int) -> sparse.csr_array:
    """A pair with k words between adds 1 - k / window, both ways. A negative row is no word."""
    forward = sparse.csr_array((size, size), dtype=np.float32)
    for between in range(window):
        left, right = rows[: -between - 1], rows[between + 1 :]
        both = (left >= 0) & (right >= 0)
        weights = np.full(np.count_nonzero(both), 1 - between / window, np.float32)
        forward += sparse.csr_array((weights, (left[both], right[both])), (size, size))
    return (forward + forward.T).tocsr()
