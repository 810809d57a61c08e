"""What the annotation benchmarks share: real text, and a timed annotation in a fresh process on one core."""

import multiprocessing
import os
import resource
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import chain
from pathlib import Path
from typing import NamedTuple


class Timing(NamedTuple):
    tokens: int
    seconds: float
    """Processor time from raw text to the stored annotation, with the model loaded."""
    process_seconds: float
    """That of the whole process: Python's start, imports and the model too."""
    megabytes: float


def dataset_path(name: str, cache: Path) -> Path:
    from genderlens.datasets.catalogue import load_catalogue
    from genderlens.datasets.store import obtain

    return obtain(load_catalogue().datasets[name], cache / "downloads")


def write_text(language: str, words: int, path: Path, cache: Path) -> Path:
    """The start of the language's corpus in the profile `multilingual`, a paragraph on each line."""
    from genderlens.corpus.running.documents import read_documents
    from genderlens.datasets.catalogue import dataset_names, load_catalogue
    from genderlens.studies.gender.settings import PROFILES

    datasets = load_catalogue().datasets
    documents = (
        document
        for name in dataset_names(PROFILES["multilingual"]["gender.corpora"][language])
        for document in read_documents(dataset_path(name, cache), Counter(), include=datasets[name].include)
    )
    with path.open("w", encoding="utf-8") as stream:
        for paragraph in chain.from_iterable(documents):
            stream.write(paragraph + "\n")
            if (words := words - paragraph.count(" ") - 1) <= 0:
                break
    return path


def timed(work: Callable[[Path, Path, Path], tuple[int, float]], model: Path, text: Path) -> Timing:
    """`work` annotates the text into a folder, and returns its tokens and the seconds that they took."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool, tempfile.TemporaryDirectory() as folder:
        return pool.submit(_measure, work, model, text, Path(folder)).result()


def builtin(model: Path, text: Path, folder: Path) -> tuple[int, float]:
    from genderlens.morphology.annotators.corpus import annotate_corpus
    from genderlens.morphology.tagger.model import Tagger
    from genderlens.pipeline.environment import configure

    configure()
    tagger = Tagger.load(model)
    list(tagger.annotate(["Load the compiled code."]))
    started = time.process_time()
    totals, _ = annotate_corpus(text, folder, lambda: tagger)
    return totals["tokens"], time.process_time() - started


def _measure(work: Callable[[Path, Path, Path], tuple[int, float]], *paths: Path) -> Timing:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    tokens, seconds = work(*paths)
    return Timing(tokens, seconds, time.process_time(), _peak_megabytes())


def _peak_megabytes() -> float:
    """On Linux, getrusage would give the parent's peak if that is higher."""
    if (status := Path("/proc/self/status")).exists():
        return int(status.read_text().partition("VmHWM:")[2].split()[0]) / 1e3
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
