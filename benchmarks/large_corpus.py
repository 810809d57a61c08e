"""One language from raw text to the verdict, at two sizes: time and memory by stage, and how they grow.

    python benchmarks/large_corpus.py FOLDER [--tokens 10000000 100000000] [--set KEY=VALUE]...

Each size gets a new workspace in FOLDER, where `genderlens run --study gender` tests `forms` and `neutral`. The text is
the Spanish novels, and beyond them generated text whose vocabulary goes on growing by Heaps' law.

Memory is the proportional set size of all the run's processes, sampled once a second. A stage is given the peak while
it ran, so `--set cores=1` keeps stages apart. The exit status is 1 if time grows over 1.1 times as much as the text, or
memory more than the vocabulary.
"""

import argparse
import json
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from itertools import chain, product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from measure_run import measure

from genderlens.embeddings.settings import SkipGramSettings
from genderlens.pipeline.stage import ARTIFACTS, DETAILS, METRICS, STATE
from genderlens.studies.gender import cost

GENDERLENS = (sys.executable, "-m", "genderlens")
CONDITIONS = ("forms", "neutral")
SETTINGS = (f"gender.conditions=[{', '.join(CONDITIONS)}]", "gender.max_words=null", "gender.wordnets=false")
TOKENS_PER_WORD, TIME_ALLOWANCE = 1.2, 1.1
WORD, GAP = re.compile(r"[^\W\d_]+"), "\0"
SYLLABLES = list(map("".join, product("bcdfglmnprstv", "aeiou")))


class Usage(NamedTuple):
    wall: float
    processor: float
    memory: int


class Measured(NamedTuple):
    whole: Usage
    tokens: int
    vocabulary: int


def generated_paragraphs(real: list[str]) -> Iterator[str]:
    """Yield the real paragraphs in ever new orders, with coined words in place of those that occur only once.

    Such words are the share of new text that is unseen (Good and Turing). The coined ones continue the tail of Zipf's
    law, with the slope that gives the real text's exponent in Heaps' law.
    """
    counts = Counter(word for paragraph in real for word in WORD.findall(paragraph))
    rare, generator = [word for word, count in counts.items() if count == 1], np.random.default_rng(0)
    exponent = len(rare) / len(counts)
    slope = (1 - exponent) / exponent
    frames = [WORD.sub(lambda word: GAP if counts[word[0]] == 1 else word[0], each).split(GAP) for each in real]

    def coin(rank: int) -> str:
        prefix, place = divmod(rank, len(rare))
        word = rare[place].lower()
        while prefix:
            prefix, syllable = divmod(prefix, len(SYLLABLES))
            word = SYLLABLES[syllable] + word
        return word

    while True:
        coined = (coin(len(rare) + int(rank)) for rank in len(rare) * slope * generator.pareto(slope, len(rare)))
        for number in generator.permutation(len(frames)):
            first, *rest = frames[number]
            yield first + "".join(next(coined) + part for part in rest)


def write_text(path: Path, real: list[str], words: float) -> int:
    """Write whole paragraphs until there are so many words, and return the number of distinct ones."""
    seen: set[str] = set()
    with path.open("w", encoding="utf-8") as stream:
        for paragraph in chain(real, generated_paragraphs(real)):
            stream.write(f"{paragraph}\n\n")
            seen.update(WORD.findall(paragraph))
            if (words := words - len(paragraph.split())) <= 0:
                break
    return len(seen)


def watch_run(command: list[str], root: Path) -> tuple[Usage, dict[str, Usage]]:
    """Return what the whole command used, and each stage. A stage has a scratch folder for as long as it computes."""
    stages, last = {}, time.monotonic()

    def watch(memory: int) -> None:
        nonlocal last
        elapsed, last = time.monotonic() - last, time.monotonic()
        for name in {path.parent.name for path in root.glob(f"{STATE}/scratch/*/*")}:
            wall, _, most = stages.get(name, (0, 0, 0))
            stages[name] = Usage(wall + elapsed, 0, max(most, memory))

    with (root / "run.log").open("w") as log:
        whole = measure(command, watch=watch, cwd=root, stdout=log, stderr=log)
    for path in root.glob(f"{STATE}/logs/*.log"):
        if found := re.search(r"([\d.]+) s of processor time", path.read_text("utf-8")):
            stages[path.stem] = stages.get(path.stem, Usage(0, 0, 0))._replace(processor=float(found[1]))
    return Usage(whole.wall, whole.processor, whole.proportional or whole.resident), stages


def print_rates(root: Path, stages: dict[str, Usage]) -> tuple[int, int]:
    """Print the measured rates beside the estimate's, and return the tokens and the vocabulary of `forms`."""

    def metric(stage: str, name: str) -> int:
        return json.loads((root / ARTIFACTS / stage / METRICS).read_bytes())[name]

    def seconds(*steps: str) -> float:
        return sum(usage.processor for name, usage in stages.items() if name.split("-")[0] in steps)

    tokens, nouns = metric("annotate-es", "tokens"), metric("lexicon-es", "training_nouns")
    sizes = {condition: metric(f"embed-es-{condition}-w2", "vocabulary") for condition in CONDITIONS}
    print(f"  {tokens:,} tokens, {nouns:,} training nouns; vectors: {sizes}")
    passes = len(CONDITIONS) * SkipGramSettings().epochs * tokens
    rates = {
        "extraction, words/s": (metric("extract-es", "words") / seconds("extract"), cost.EXTRACTED_WORDS_PER_SECOND),
        "annotation, tokens/s": (tokens / seconds("annotate"), cost.BUILTIN_TOKENS_PER_SECOND),
        "labels and leaks, tokens/s": (tokens / seconds("lexicon", "repair", "audit"), cost.LABELLED_TOKENS_PER_SECOND),
        "skip-gram, tokens/s": (passes / seconds("embed"), cost.skipgram_rate("compiled", 2, sizes["forms"])),
        "probes, nouns/s": (len(CONDITIONS) * nouns / seconds("probe"), 1 / cost.PROBE_SECONDS_PER_NOUN),
    }
    for work, (measured, assumed) in rates.items():
        print(f"  {work}: {measured:,.0f}, where the estimate has {assumed:,.0f}")
    return tokens, sizes["forms"]


def run_size(root: Path, real: list[str], tokens: int, settings: list[str]) -> Measured:
    root.mkdir(parents=True)
    distinct = write_text(text := root.with_suffix(".txt"), real, tokens / TOKENS_PER_WORD)
    print(f"{text}: {text.stat().st_size / 1e6:,.0f} MB, {distinct:,} distinct words", flush=True)
    for arguments in (["init"], ["add", "corpus", str(text), "--language", "es", "--name", "large", "--in-place"]):
        subprocess.run([*GENDERLENS, *arguments], cwd=root, check=True, stdout=subprocess.DEVNULL)
    options = [f"--set={setting}" for setting in (*SETTINGS, *settings)]
    whole, stages = watch_run([*GENDERLENS, "run", "--study", "gender", *options], root)
    print(f"  {'Stage':<28}{'Wall, s':>10}{'Processor, s':>14}{'Memory, GB':>12}")
    for name, (wall, processor, memory) in (*stages.items(), ("The whole run", whole)):
        if memory and processor:
            print(f"  {name:<28}{wall:>10.0f}{processor:>14.0f}{memory / 1e9:>12.2f}")
    for verdict in json.loads((root / ARTIFACTS / "verdict" / DETAILS).read_bytes())["verdicts"]:
        print(f"  {verdict['condition']}: {verdict['verdict']}")
    return Measured(whole, *print_rates(root, stages))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tokens", type=int, nargs=2, default=[10_000_000, 100_000_000])
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE")
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    novels = subprocess.check_output([*GENDERLENS, "extract", "eltec-es"], cwd=folder, encoding="utf-8")
    real = list(filter(None, novels.splitlines()))
    small, large = (run_size(folder / str(size), real, size, arguments.set) for size in arguments.tokens)
    wall, processor, memory = (after / before for before, after in zip(small.whole, large.whole, strict=True))
    text, vocabulary = large.tokens / small.tokens, large.vocabulary / small.vocabulary
    print(f"With {text:.2f} times the tokens, wall time grows {wall:.2f} times, and processor time {processor:.2f}.")
    print(f"With {vocabulary:.2f} times the vocabulary, memory grows {memory:.2f} times.")
    return 0 if max(wall, processor) <= TIME_ALLOWANCE * text and memory <= vocabulary else 1


if __name__ == "__main__":
    sys.exit(main())
