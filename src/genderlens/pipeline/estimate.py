"""What a run on huge corpora will cost: downloads, disk and time, from the catalogue's approximate sizes."""

import math
import shutil
from collections import defaultdict
from pathlib import Path

from genderlens.pipeline.catalogue import Catalogue, dataset_names
from genderlens.pipeline.environment import core_budget
from genderlens.pipeline.estimate_bias import bias_cost
from genderlens.pipeline.graph import Graph
from genderlens.pipeline.settings import GenderSettings, Params
from genderlens.pipeline.stage import ARTIFACTS
from genderlens.probing.settings import ProbeSettings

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


def describe_cost(params: Params, graph: Graph, root: Path) -> list[str]:
    """Lines for the user, or none if the run is a small one."""
    datasets = [graph.catalogue.datasets[name] for name in graph.datasets]
    if not (params.profile == "paper" or any(each.is_huge for each in datasets)):
        return []
    cores = core_budget(params.cores)
    download = 1e6 * sum(dataset.approximate.megabytes for dataset in datasets if dataset.is_public)
    disk = download - 1e6 * sum(dataset.approximate.megabytes for dataset in datasets if dataset.shards)
    seconds: defaultdict[str, float] = defaultdict(float)
    words, memory, remedies = 0, [], []
    if "gender" in params.studies:
        by_language = {code: _words(params.gender, graph.catalogue, code) for code in params.gender.corpora}
        words += sum(by_language.values())
        disk += _disk_bytes(params.gender, list(by_language.values()), cores)
        for code in by_language:
            for step, time in gender_seconds(params.gender, graph.catalogue, code).items():
                seconds[step] += time / cores
        remedies.append("lower gender.max_words, or list fewer languages in gender.corpora")
    if "bias" in params.studies:
        dated = {name: graph.catalogue.datasets[name] for name in (params.bias.corpus, *params.bias.others)}
        costs = [bias_cost(params.bias.of(name), dataset) for name, dataset in dated.items()]
        words += sum(dataset.approximate.words for dataset in dated.values())
        disk += sum(cost.disk for cost in costs)
        counting = [cost.counting for cost in costs]
        seconds["counting"] = max(*counting, sum(counting) / cores)  # a corpus is counted on one core
        seconds["dynamic fits"] = sum(cost.fitting for cost in costs) / cores
        memory.append(f"  Memory: up to {_gigabytes(max(cost.memory for cost in costs))} for a dated corpus's counts")
        remedies.append("lower bias.counts.vocabulary, or list fewer corpora in bias.others")
    steps = ", ".join(f"{step} {_duration(time)}" for step, time in seconds.items())
    lines = [
        f"Profile {params.profile}: the whole {' and '.join(params.studies)} study, estimated from approximate sizes.",
        f"  Download: about {_gigabytes(download)}, for {words / 1e6:,.0f} million words",
        f"  Disk: about {_gigabytes(disk)}",
        f"  Time: about {_duration(sum(seconds.values()))} on {cores} core{'s' * (cores > 1)}, "
        f"besides the download ({steps})",
        *memory,
    ]
    to_come = disk - sum(path.stat().st_size for path in (root / ARTIFACTS).rglob("*") if path.is_file())
    if (free := shutil.disk_usage(root).free) < to_come:
        lines.append(
            f"Warning: only {_gigabytes(free)} of disk is free, and about {_gigabytes(to_come)} is still to be "
            f"written. Make room, or {', or '.join(remedies)}."
        )
    return lines


def _words(gender: GenderSettings, catalogue: Catalogue, code: str) -> int:
    words = sum(catalogue.datasets[name].approximate.words for name in dataset_names(gender.corpora[code]))
    return min(words, gender.max_words or words)


def gender_seconds(gender: GenderSettings, catalogue: Catalogue, code: str) -> dict[str, int]:
    """One language's steps, in seconds of one core."""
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
    training = min(embeddings, 2 if gender.skipgram.is_threaded else cores) * max(words) * _TEXT_BYTES_PER_WORD
    return text + training + embeddings * vocabulary * gender.skipgram.dimensions * 4


def _gigabytes(size: float) -> str:
    return f"{size / 1e9:,.{1 if size < 1e10 else 0}f} GB"


def _duration(seconds: float) -> str:
    for unit, length in (("days", 86400), ("hours", 3600)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {unit}"
    return f"{math.ceil(seconds / 60)} min"
