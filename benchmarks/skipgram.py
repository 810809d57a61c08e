"""The compiled trainer against gensim's `corpus_file` mode: time on one core and on two, loss, and cosines.

    python benchmarks/skipgram.py [WORKSPACE/artifacts/annotate-*/shards] [--epochs 1] [--seeds 2] [--windows 2 10]

The corpus is the start of the UN debates. Folders of shards make one in its place, in which their shards take turns.
Times are those of training alone: processor time on one core, where either trainer's seeds run two at a time, and wall
time on two cores, where each has one further run.
All losses are taken on the same pairs. Agreement is the correlation of two runs' cosines among the frequent words, and
no two runs that are compared share a seed. The exit status is 1 if the compiled trainer is less than 6 times as fast,
or does worse on average than the worst of gensim's seeds on one core, or if its threads change its vectors.

Last come the rates on generated Zipf text, with a small vocabulary and one of 500,000 words.
"""

import argparse
import re
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import chain, combinations, islice, product, zip_longest
from multiprocessing import get_context
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
from annotation import dataset_path

from genderlens.corpus.dated.documents import dated_documents
from genderlens.corpus.document import Reading
from genderlens.embeddings.coded import CodedCorpus, code_sentences, write_corpus
from genderlens.embeddings.compiled import Trainer, train_resumably
from genderlens.embeddings.reference import train_with_gensim
from genderlens.embeddings.settings import SkipGramSettings
from genderlens.embeddings.skipgram import mean_loss, sample_pairs
from genderlens.embeddings.strata import Strata
from genderlens.morphology.conditions import CodedText, condition_texts
from genderlens.progress import unwatched
from genderlens.storage import Array

TIMES_AS_FAST, FEWEST_TOKENS = 6, 20_000_000
FREQUENT_WORDS, LOSS_PAIRS = 2000, 100_000
VOCABULARIES, ZIPF_WINDOWS = (25_000, 500_000), (2, 5, 10)
ZIPF_TOKENS, ZIPF_SENTENCE, TIMED_CHUNKS = 30_000_000, 25, 40


class Run(NamedTuple):
    seconds: float
    loss: float
    frequent: Array
    """These are the vectors of the frequent words."""


def train(corpus: CodedCorpus, settings: SkipGramSettings, window: int, threads: int, seed: int) -> Run:
    settings, times = settings.model_copy(update={"seed": seed}), []
    clock = time.process_time if threads == 1 else time.perf_counter
    options = {"threads": threads, "watch": unwatched, "progress": lambda *_: times.append(clock())}
    if settings.trainer == "compiled":
        strata = Strata(corpus, window=window, negatives=settings.negatives)
        next(Trainer(strata, settings).advance())  # this loads the compiled code
        trainer = partial(train_resumably, strata, checkpoints=None)
    else:
        trainer = partial(train_with_gensim, corpus, window=window)
    words, contexts, _ = trainer(settings, lambda *_: 0.0, **options)
    pairs = sample_pairs(corpus, negatives=settings.negatives, seed=0, window=window, size=LOSS_PAIRS)
    return Run(times[-1] - times[0], mean_loss(*pairs, words, contexts), words[:FREQUENT_WORDS].copy())


def agreement(first: Run, second: Run) -> float:
    units = (run.frequent / np.linalg.norm(run.frequent, axis=1, keepdims=True) for run in (first, second))
    return float(np.corrcoef([(each @ each.T)[np.triu_indices(len(each), 1)] for each in units])[0, 1])


def compare(corpus: CodedCorpus, window: int, epochs: int, seeds: int) -> Iterator[tuple[str, bool]]:
    """Yield each finding, and whether it meets its target."""
    reference = SkipGramSettings(trainer="gensim", bit_exact=False, epochs=epochs)
    compiled, own_seeds = SkipGramSettings(epochs=epochs), range(seeds + 1, 2 * seeds + 1)
    with ProcessPoolExecutor(2, get_context("spawn")) as pool:
        theirs = list(pool.map(partial(train, corpus, reference, window, 1), range(seeds)))
        ours = list(pool.map(partial(train, corpus, compiled, window, 1), own_seeds))
    their_two, our_two = train(corpus, reference, window, 2, seeds), train(corpus, compiled, window, 2, own_seeds[0])

    for cores, runs in {"one core": (theirs, ours), "two cores": ([their_two], [our_two])}.items():
        slow, fast = (fmean(run.seconds for run in each) for each in runs)
        times = f"gensim {slow:.1f} s, compiled {fast:.1f} s ({epochs * corpus.counts.sum() / fast:,.0f} tokens/s)"
        yield f"{cores}: {times}, {slow / fast:.1f} times as fast", slow / fast >= TIMES_AS_FAST
    yield "two threads give the vectors of one", np.array_equal(our_two.frequent, ours[0].frequent)

    def spread(values: list[float]) -> str:
        return f"{min(values):.4f} to {max(values):.4f}"

    losses, threaded, own = [run.loss for run in theirs], their_two.loss, [run.loss for run in ours]
    text = f"loss: gensim {spread(losses)} ({threaded:.4f} on two cores), compiled {spread(own)}"
    yield text, fmean(own) <= max(losses)
    among, with_two = [agreement(*pair) for pair in combinations(theirs, 2)], [agreement(their_two, r) for r in theirs]
    across = [agreement(*pair) for pair in product(ours, theirs)]
    text = f"agreement with gensim: gensim {spread(among)} ({spread(with_two)} on two cores), compiled {spread(across)}"
    yield text, fmean(across) >= min(among)


def debate_sentences() -> Iterator[list[str]]:
    """Yield the words of each sentence, until well over FEWEST_TOKENS have been given."""
    left = 1.05 * FEWEST_TOKENS
    for text, _, _ in dated_documents(
        dataset_path("un-debates", Path(".genderlens", "benchmarks")), Reading(), Counter()
    ):
        for sentence in re.split(r"[.!?]\s", text.lower()):
            yield (words := re.findall(r"\w+", sentence))
            left -= len(words)
        if left <= 0:
            return


def real_texts(folders: list[Path]) -> Iterator[CodedText]:
    if not folders:
        return code_sentences(debate_sentences())
    return filter(None, chain.from_iterable(zip_longest(*(condition_texts(shards, "forms") for shards in folders))))


def zipf_texts(vocabulary: int) -> Iterator[CodedText]:
    """Yield every word once, and then text in which a word's frequency is inverse to its rank."""
    generator, words, size = np.random.default_rng(0), list(map(str, range(vocabulary))), ZIPF_TOKENS // 3
    ranks = ((vocabulary + 1) ** generator.random(size) - 1 for _ in range(3))
    for codes in chain(ranks, [generator.permutation(vocabulary)]):
        yield CodedText(words, codes.astype(np.int32), np.arange(0, len(codes), ZIPF_SENTENCE))


def zipf_rate(corpus: CodedCorpus, window: int, threads: int) -> float:
    """Return the tokens that are trained in a second."""
    settings = SkipGramSettings()
    strata = Strata(corpus, window=window, negatives=settings.negatives)
    clock = time.process_time if threads == 1 else time.perf_counter
    times = [clock() for _ in islice(Trainer(strata, settings, threads=threads).advance(), 2 + TIMED_CHUNKS)]
    return TIMED_CHUNKS * strata.tokens * float(corpus.counts.sum()) / corpus.length / (times[-1] - times[1])


def print_zipf_rates(folder: Path) -> None:
    settings = SkipGramSettings(min_count=1)
    corpora = [write_corpus(zipf_texts(size), settings, folder / f"{size}.codes") for size in VOCABULARIES]
    for window in ZIPF_WINDOWS:
        small, large, on_two = *(zipf_rate(each, window, 1) for each in corpora), zipf_rate(corpora[1], window, 2)
        print(
            f"Zipf text, window {window}: {small:,.0f} tokens/s with {VOCABULARIES[0]:,} words and {large:,.0f} with "
            f"{VOCABULARIES[1]:,}, which takes {small / large:.2f} times as long; there {on_two:,.0f} on two cores",
            flush=True,
        )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shards", type=Path, nargs="*")
    parser.add_argument("--epochs", type=int, default=SkipGramSettings().epochs)
    parser.add_argument("--seeds", type=int, default=2, choices=range(2, 11), help="of each trainer on one core")
    parser.add_argument("--windows", type=int, nargs="*", default=[2, 10])
    arguments = parser.parse_args()
    met = []

    def report(finding: str, is_met: bool) -> None:
        print(finding if is_met else f"{finding}: MISSED", flush=True)
        met.append(is_met)

    with tempfile.TemporaryDirectory() as folder:
        started = time.process_time()
        corpus = write_corpus(real_texts(arguments.shards), SkipGramSettings(), Path(folder) / "real.codes")
        tokens, seconds = int(np.count_nonzero(corpus.read(0, corpus.length) >= 0)), time.process_time() - started
        report(f"{tokens:,} tokens of {len(corpus.words):,} words, coded in {seconds:.1f} s", tokens >= FEWEST_TOKENS)
        for window in arguments.windows:
            for finding, is_met in compare(corpus, window, arguments.epochs, arguments.seeds):
                report(f"Window {window}, {finding}", is_met)
        print_zipf_rates(Path(folder))
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
