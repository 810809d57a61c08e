"""The changes under which a fit is made again, to see which findings do not rest on an arbitrary choice."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.model import DynamicModel
from genderlens.diachronic.settings import Refit, SmoothingSettings


def vary(
    refit: Refit, counts: Counts, settings: SmoothingSettings, *, keep: Collection[str]
) -> tuple[Counts, SmoothingSettings]:
    """Return what is fitted with the next seed, half the vocabulary besides `keep`, or the periods joined in twos.

    Two periods stay as they are.
    """
    if refit == "seed":
        return counts, settings.model_copy(update={"seed": (settings.seed + 1) % 2**31})
    if refit == "vocabulary":
        half = len(counts.words) // 2
        return _reduced(counts, [word for at, word in enumerate(counts.words) if at < half or word in keep]), settings
    return _joined(counts, counts.years[::2] if len(counts.years) > 2 else counts.years), settings


def counts_of(model: DynamicModel, counts: Counts) -> Counts:
    """Return the counts that a refitted model was given, from those of the main fit."""
    return _joined(_reduced(counts, model.words), model.years)


def _reduced(counts: Counts, words: list[str]) -> Counts:
    if words == counts.words:
        return counts
    rows = np.flatnonzero(np.isin(counts.words, words))
    positive = [sparse.csr_array(matrix[rows][:, rows].sorted_indices()) for matrix in counts.positive]
    return replace(
        counts, words=words, frequencies=np.ascontiguousarray(counts.frequencies[:, rows]), positive=positive
    )


def _joined(counts: Counts, years: Sequence[float]) -> Counts:
    starts = np.searchsorted(counts.years, years)
    spans = zip(starts, [*starts[1:], len(counts.years)], strict=True)
    positive = [sum(counts.positive[start + 1 : end], counts.positive[start]) for start, end in spans]
    tokens = np.add.reduceat(counts.tokens, starts).tolist()
    return Counts(counts.words, list(years), np.add.reduceat(counts.frequencies, starts), tokens, positive)
