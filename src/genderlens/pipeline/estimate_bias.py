"""What counting and fitting one dated corpus will cost, from its approximate size."""

import math
from dataclasses import dataclass
from itertools import pairwise, product

from genderlens.diachronic.periods import Periods
from genderlens.pipeline.bias_settings import BiasSettings
from genderlens.pipeline.catalogue import Dataset

# Rough rates on one core. benchmarks/counting.py measures the first two, and dynamic_scale.py the others.
COUNTED_WORDS_PER_SECOND = 1_000_000
SHARD_MEGABYTES_PER_SECOND = 3
FIT_STEPS = 200
STEP_SECONDS_PER_COUNT = 1e-7
"""For each non-zero count, at 100 dimensions."""

_BYTES_PER_COUNT = 8
"""In memory. A file holds half of the symmetric matrix."""
_ZIPF_NORM = 11.4
"""The word of rank r makes up 1 / (r * this) of a text of 50,000 distinct words."""
_RANK_BANDS = 40
# Both are assumed.
_LARGEST_SHARD = 0.15
_TALLY_BYTES_PER_COUNT = 24


@dataclass(frozen=True)
class BiasCost:
    counting: float
    fitting: float
    """Both in seconds of one core."""
    disk: float
    """In bytes, besides a download that is kept."""
    memory: float
    """In bytes, of the counts alone."""


def bias_cost(bias: BiasSettings, dataset: Dataset) -> BiasCost:
    """As if all of the dataset's words lay in the chosen years, evenly, which errs on the high side."""
    size, dimensions = bias.counts.vocabulary, bias.smoothing.dimensions
    words, megabytes = dataset.approximate.words, dataset.approximate.megabytes
    periods = len(Periods(bias.counts).starts)

    def counts(vocabulary: int) -> float:
        return periods * nonzero_counts(words / periods, vocabulary=vocabulary, window=bias.counts.window)

    def fit(vocabulary: int | None, width: int | None) -> float:
        step = counts(min(size, vocabulary or size)) * STEP_SECONDS_PER_COUNT * min(dimensions, width or dimensions)
        return min(FIT_STEPS, bias.smoothing.steps) * step / 100

    baselines = len(bias.baselines.methods) * fit(bias.baselines.vocabulary, bias.baselines.dimensions)
    memory = counts(size) * _BYTES_PER_COUNT
    model = 4 * periods * size * dimensions * 4
    if dataset.shards:
        counting = megabytes / SHARD_MEGABYTES_PER_SECOND * (1 if dataset.shards.unigrams else 2)
        scratch = 1e6 * megabytes * _LARGEST_SHARD + counts(size) * _TALLY_BYTES_PER_COUNT
    else:
        counting, scratch = words / COUNTED_WORDS_PER_SECOND, 4 * words
    return BiasCost(counting, fit(size, dimensions) + baselines, scratch + memory / 2 + model, memory)


def nonzero_counts(words: float, *, vocabulary: int, window: int) -> float:
    """The pairs that occur among so many words, if those were drawn independently by Zipf's law."""
    edges = [0.5 * (2 * vocabulary + 1) ** (band / _RANK_BANDS) for band in range(_RANK_BANDS + 1)]
    bands = [(high - low, 2 / (low + high) / _ZIPF_NORM) for low, high in pairwise(edges)]
    return sum(
        rows * columns * -math.expm1(-2 * window * words * share * other)
        for (rows, share), (columns, other) in product(bands, repeat=2)
    )
