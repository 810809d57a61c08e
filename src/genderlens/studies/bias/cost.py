"""What counting and fitting one dated corpus will cost, from its approximate size."""

import math
from itertools import pairwise, product

from genderlens.datasets.catalogue import Catalogue, Dataset
from genderlens.diachronic.counts.periods import Periods
from genderlens.studies.bias.settings import BiasSettings
from genderlens.workspace.study import Cost

# Rough rates on one core. benchmarks/counting.py measures the first two, and dynamic_scale.py the others.
COUNTED_WORDS_PER_SECOND = 1_000_000
SHARD_MEGABYTES_PER_SECOND = 3
FIT_STEPS = 200
STEP_SECONDS_PER_COUNT = 8e-8
"""For each non-zero count, at 100 dimensions."""

_BYTES_PER_COUNT = 8
"""In memory. A file holds half of the symmetric matrix."""
_INDEX_BYTES_PER_WORD = 7
"""These are a token's code and its share of the compressed sentences."""
_ZIPF_NORM = 11.4
"""The word of rank r makes up 1 / (r * this) of a text of 50,000 distinct words."""
_RANK_BANDS = 40
# Both are assumed.
_LARGEST_SHARD = 0.15
_TALLY_BYTES_PER_COUNT = 24


def study_cost(bias: BiasSettings, catalogue: Catalogue, cores: int) -> Cost:
    """Return the cost of all the corpora. Each is counted on one core."""
    costs = [corpus_cost(bias.of(name), catalogue.datasets[name]) for name in (bias.corpus, *bias.others)]
    counting, fitting = ([cost.seconds[work] for cost in costs] for work in ("counting", "dynamic fits"))
    seconds = {"counting": max(*counting, sum(counting) / cores), "dynamic fits": sum(fitting) / cores}
    words, disk, memory, *_ = zip(*costs, strict=True)
    remedy = "lower bias.counts.vocabulary, or list fewer corpora in bias.others"
    return Cost(sum(words), sum(disk), max(memory), seconds, remedy)


def corpus_cost(bias: BiasSettings, dataset: Dataset) -> Cost:
    """Return the cost on one core, as if all the words lay in the chosen years, which errs on the high side."""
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
        counting, scratch = words / COUNTED_WORDS_PER_SECOND, (4 + _INDEX_BYTES_PER_WORD) * words
    seconds = {"counting": counting, "dynamic fits": fit(size, dimensions) + baselines}
    return Cost(words, scratch + memory / 2 + model, memory, seconds)


def nonzero_counts(words: float, *, vocabulary: int, window: int) -> float:
    """Return how many distinct pairs occur among so many words, if those are drawn independently by Zipf's law."""
    edges = [0.5 * (2 * vocabulary + 1) ** (band / _RANK_BANDS) for band in range(_RANK_BANDS + 1)]
    bands = [(high - low, 2 / (low + high) / _ZIPF_NORM) for low, high in pairwise(edges)]
    return sum(
        rows * columns * -math.expm1(-2 * window * words * share * other)
        for (rows, share), (columns, other) in product(bands, repeat=2)
    )
