"""What the gender study will cost, from the catalogue's approximate sizes."""

import math
from collections import Counter

from genderlens.datasets.catalogue import Catalogue, dataset_names
from genderlens.probing.settings import ProbeSettings
from genderlens.studies.gender.settings import GenderSettings
from genderlens.workspace.study import Cost

# Rough rates on one core. Those of unpacking and of Stanza are assumed, and the others measured.
EXTRACTED_WORDS_PER_SECOND = 1_000_000
UNPACKED_MEGABYTES_PER_SECOND = 5
BUILTIN_TOKENS_PER_SECOND = 350_000
STANZA_TOKENS_PER_SECOND = 1_000
SKIPGRAM_TOKENS_PER_SECOND = 170_000
"""In one epoch at window 2. The time grows as the window plus one."""
PROBE_SECONDS_PER_NOUN = 30 / 1000

_TOKENS_PER_WORD = 1.2
_TEXT_BYTES_PER_WORD = 9
_SHARD_BYTES_PER_TOKEN = 3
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
    passes = corpora * gender.skipgram.epochs * sum((window + 1) / 3 for window in gender.windows)
    nouns = corpora * len(gender.windows) * _TRAINING_NOUNS_PER_ROOT * math.sqrt(tokens)
    seconds = {
        "extraction": words / EXTRACTED_WORDS_PER_SECOND + megabytes_read / UNPACKED_MEGABYTES_PER_SECOND,
        "annotation": by_stanza / STANZA_TOKENS_PER_SECOND + (tokens - by_stanza) / BUILTIN_TOKENS_PER_SECOND,
        "embeddings": passes * tokens / SKIPGRAM_TOKENS_PER_SECOND,
        "probes": nouns * PROBE_SECONDS_PER_NOUN * _configurations(gender.probe) / _configurations(ProbeSettings()),
    }
    return {step: round(time) for step, time in seconds.items()}


def _configurations(probe: ProbeSettings) -> int:
    rates = {probe.learning_rate, *probe.other_learning_rates}
    grid = len(probe.depths) * len(probe.widths) * len(probe.nonlinearities) * len(rates)
    return min(grid, probe.trials) if probe.sampler == "tpe" else grid


def _disk_bytes(gender: GenderSettings, words: list[int], cores: int) -> float:
    embeddings = gender.seeds * len(gender.conditions) * len(gender.windows)
    text = sum(words) * (_TEXT_BYTES_PER_WORD + _TOKENS_PER_WORD * _SHARD_BYTES_PER_TOKEN)
    vocabulary = sum(_VOCABULARY_PER_ROOT * math.sqrt(count * _TOKENS_PER_WORD) for count in words)
    # Each embedding in training has its own copy of the text. Threaded ones run two at a time.
    training = min(embeddings, 2 if gender.skipgram.is_threaded else cores) * max(words or [0]) * _TEXT_BYTES_PER_WORD
    return text + training + embeddings * vocabulary * gender.skipgram.dimensions * 4
