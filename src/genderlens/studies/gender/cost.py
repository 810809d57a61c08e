"""What the gender study will cost, from the catalogue's approximate sizes."""

import math
from collections import Counter

import numpy as np

from genderlens.datasets.catalogue import Catalogue, dataset_names
from genderlens.probing.settings import ProbeSettings
from genderlens.studies.gender.settings import GenderSettings
from genderlens.workspace.study import Cost

# Rough rates on one core. Those of unpacking and of Stanza are assumed, and that of extraction is for wikitext. The
# others are from benchmarks/large_corpus.py at 100 million tokens, and from benchmarks/skipgram.py.
EXTRACTED_WORDS_PER_SECOND = 1_000_000
UNPACKED_MEGABYTES_PER_SECOND = 5
BUILTIN_TOKENS_PER_SECOND = 540_000
STANZA_TOKENS_PER_SECOND = 1_000
LABELLED_TOKENS_PER_SECOND = 310_000
"""For the lexicon, the repair and the audit together."""
SKIPGRAM_TOKENS_PER_SECOND = {2: 2_200_000, 5: 1_170_000, 10: 720_000}
"""By window, in one epoch of the compiled trainer with a small vocabulary."""
SKIPGRAM_SLOWDOWN = {25_000: 1.0, 500_000: 1.4}
"""How many times as long it takes, by the size of the vocabulary."""
GENSIM_TOKENS_PER_SECOND = 170_000
"""In one epoch at window 2. The time grows as the window plus one."""
PROBE_SECONDS_PER_NOUN = 9 / 1000

_TOKENS_PER_WORD = 1.2
_TEXT_BYTES_PER_WORD = 9
_SHARD_BYTES_PER_TOKEN, _CODE_BYTES_PER_TOKEN = 3, 4
# Both grow as the square root of the number of tokens (Heaps' law).
_TRAINING_NOUNS_PER_ROOT = 1.3
_VOCABULARY_PER_ROOT = 40


def study_cost(gender: GenderSettings, catalogue: Catalogue, cores: int) -> Cost:
    """Return the cost of all the languages."""
    words = [_words(gender, catalogue, code) for code in gender.corpora]
    totals: Counter[str] = Counter()
    for code in gender.corpora:
        totals.update(gender_seconds(gender, catalogue, code))
    seconds = {work: total / cores for work, total in totals.items()}
    remedy = "lower gender.max_words, or list fewer languages in gender.corpora"
    return Cost(sum(words), _disk_bytes(gender, words, cores), 0, seconds, remedy)


def _words(gender: GenderSettings, catalogue: Catalogue, code: str) -> int:
    words = sum(catalogue.datasets[name].approximate.words for name in dataset_names(gender.corpora[code]))
    return min(words, gender.max_words or words)


def gender_seconds(gender: GenderSettings, catalogue: Catalogue, code: str) -> dict[str, int]:
    """Return what each of one language's steps takes, in seconds of one core."""
    words = _words(gender, catalogue, code)
    sizes = [catalogue.datasets[name].approximate for name in dataset_names(gender.corpora[code])]
    megabytes_read = sum(size.megabytes for size in sizes) * words / max(1, sum(size.words for size in sizes))
    tokens = words * _TOKENS_PER_WORD
    annotator = "builtin" if catalogue.is_annotated(gender.corpora[code]) else gender.annotator
    sample = min(words, gender.stanza.sample_words) * _TOKENS_PER_WORD
    by_stanza = {"builtin": 0, "distilled": sample, "stanza": tokens}[annotator]
    corpora = gender.seeds * len(gender.conditions)
    rates = [skipgram_rate(gender.skipgram.trainer, window, _vocabulary(words)) for window in gender.windows]
    nouns = corpora * len(gender.windows) * _TRAINING_NOUNS_PER_ROOT * math.sqrt(tokens)
    seconds = {
        "extraction": words / EXTRACTED_WORDS_PER_SECOND + megabytes_read / UNPACKED_MEGABYTES_PER_SECOND,
        "annotation": by_stanza / STANZA_TOKENS_PER_SECOND + (tokens - by_stanza) / BUILTIN_TOKENS_PER_SECOND,
        "labels and leaks": tokens / LABELLED_TOKENS_PER_SECOND,
        "embeddings": corpora * gender.skipgram.epochs * sum(tokens / rate for rate in rates),
        "probes": nouns * PROBE_SECONDS_PER_NOUN * _configurations(gender.probe) / _configurations(ProbeSettings()),
    }
    return {step: round(time) for step, time in seconds.items()}


def skipgram_rate(trainer: str, window: int, vocabulary: float) -> float:
    """Return the tokens that one core trains in a second. Beyond the measured windows, time grows with the pairs."""
    if trainer == "gensim":
        return GENSIM_TOKENS_PER_SECOND * 3 / (window + 1)
    windows, rates = zip(*SKIPGRAM_TOKENS_PER_SECOND.items(), strict=True)
    seconds = np.interp(window + 1, np.add(windows, 1), 1 / np.multiply(rates, np.add(windows, 1))) * (window + 1)
    slowdown = np.interp(math.log(1 + vocabulary), np.log([*SKIPGRAM_SLOWDOWN]), [*SKIPGRAM_SLOWDOWN.values()])
    return float(1 / (seconds * slowdown))


def _vocabulary(words: int) -> float:
    return _VOCABULARY_PER_ROOT * math.sqrt(words * _TOKENS_PER_WORD)


def _configurations(probe: ProbeSettings) -> int:
    rates = {probe.learning_rate, *probe.other_learning_rates}
    grid = len(probe.depths) * len(probe.widths) * len(probe.nonlinearities) * len(rates)
    return min(grid, probe.trials) if probe.sampler == "tpe" else grid


def _disk_bytes(gender: GenderSettings, words: list[int], cores: int) -> float:
    embeddings = gender.seeds * len(gender.conditions) * len(gender.windows)
    text = sum(words) * (_TEXT_BYTES_PER_WORD + _TOKENS_PER_WORD * _SHARD_BYTES_PER_TOKEN)
    vocabulary = sum(map(_vocabulary, words))
    # Each embedding in training has its own codes, and gensim a copy of the text. Threaded ones run two at a time.
    copy = _TOKENS_PER_WORD * _CODE_BYTES_PER_TOKEN + (
        _TEXT_BYTES_PER_WORD if gender.skipgram.trainer == "gensim" else 0
    )
    training = min(embeddings, 2 if gender.skipgram.is_threaded else cores) * max(words or [0]) * copy
    return text + training + embeddings * vocabulary * gender.skipgram.dimensions * 4
