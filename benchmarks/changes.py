"""The test of a term's change, on real text: a placebo, a planted shift, a change of frequency alone, and coverage.

    python benchmarks/changes.py CORPUS WORD [--unit COLUMN] [--set KEY=VALUE] [--only CHECK...] [--rounds 40]

WORD is a frequent noun without gender. `refitted` and `diffusion` fit the altered text anew, as a user would, and the
other checks keep the corpus's own fit.
"""

import tempfile
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
from real_text import Corpus, parser_for, share

import genderlens
from genderlens.diachronic.change.sample import sample_documents
from genderlens.diachronic.change.scores import Scorer
from genderlens.diachronic.change.trends import measure_change
from genderlens.diachronic.measures.baselines import compare_baselines
from genderlens.diachronic.settings import BaselineSettings, SmoothingSettings
from genderlens.studies.bias.measuring.changes import periods_of

PLANTED = 0.5
"""At the end, so many of a word's uses follow a female word."""


def changes(corpus, words):
    rows = {"window": corpus.text.window, "periods": periods_of(corpus.counts, corpus.text), "units": corpus.units}
    scorer = Scorer(sample_documents(corpus.index, corpus.counts.words, **rows), corpus.scores)
    found = (
        measure_change(scorer.sample, [own], corpus.counts.years, level=0.9)
        for own in scorer.score([(word,) for word in words])
    )
    return {word: change for word, change in zip(words, found, strict=True) if change["p_value"] is not None}


def significant(found, alpha=0.05):
    return [change["p_value"] <= alpha for change in found.values()]


def lateness(corpus):
    return (corpus.index.times - corpus.index.times.min()) / np.ptp(corpus.index.times)


def shuffled(corpus, generator):
    order = generator.permutation(len(corpus.units))
    return corpus.with_index(years=corpus.index.years[order], months=corpus.index.months[order])


def placebo(corpus, arguments, generator):
    words = corpus.words(200, 20)
    rounds = [changes(shuffled(corpus, generator), words) for _ in range(arguments.rounds)]
    print(f"Words that change at 0.05: {np.mean(significant(changes(corpus, words))):.1%} with the true years")
    print(f"  with shuffled years: {share(map(significant, rounds))}")


def planted(corpus, arguments, generator):
    """Each trial alters one word, since many would change the frequencies of the whole text."""
    plans = {
        "a quarter of the last uses follow a female word": (PLANTED / 2, {}),
        "half of them do": (PLANTED, {}),
        "nine in ten of them vanish": (0.9, {"offset": 0, "word": corpus.counts.words[-1]}),
    }
    for name, (chance, options) in plans.items():
        found = {}
        for word in corpus.words(arguments.rounds, 100, 500):
            still = shuffled(corpus, generator)
            found |= changes(still.overwritten([word], chance * lateness(still), generator, **options), [word])
        print(f"Where {name}, of {len(found)} words", end="")
        print(
            " {} change at 0.05, and {} at 0.001".format(*(sum(significant(found, alpha)) for alpha in (0.05, 0.001)))
        )


def coverage(corpus, arguments, generator):
    """The corpus is the population, so its own slopes are the truth for documents that are drawn from it."""
    words, size, years = corpus.words(40, 50, 400), len(corpus.units), np.array(corpus.counts.years)
    corpus = corpus.overwritten(words[::2], PLANTED * lateness(corpus), generator).of_documents(np.arange(size))

    def span(change):
        return np.ptp(years[np.flatnonzero(change["weights"])])

    slopes = {word: change["estimate"] / span(change) for word, change in changes(corpus, words).items()}
    for count in (size // 100, size // 10, size):
        rounds = [
            changes(corpus.of_documents(generator.integers(size, size=count)), words) for _ in range(arguments.rounds)
        ]
        covered = (
            [own["low"] <= slopes[word] * span(own) <= own["high"] for word, own in found.items()] for found in rounds
        )
        width = np.median([own["high"] - own["low"] for found in rounds for own in found.values()])
        print(f"90% intervals from {count:,} documents cover {share(covered)}, and have a median width of {width:.3f}")


def as_table(corpus, path):
    """Write the corpus's tokens as a user's table, with its time cut into eight periods."""
    starts, words = corpus.index.document_starts, np.array(corpus.index.words, object)
    texts = [" ".join(words[corpus.index.tokens[start:end]]) for start, end in pairwise(starts)]
    first, length = int(corpus.index.years.min()), max(1, round(np.ptp(corpus.index.years) / 8))
    years = first + length * np.minimum((corpus.index.years - first) // length, 7)
    pd.DataFrame({"year": years, "text": texts, "unit": corpus.units}).to_parquet(path)
    return {"bias.counts.period_years": length, "bias.change.unit": "unit"}


def refitted(corpus, arguments, generator):
    """The years are shuffled, a shift is planted in one word, and all is fitted and tested from the text on."""
    still, word, others = shuffled(corpus, generator), arguments.word, corpus.words(500, 20)
    with tempfile.TemporaryDirectory() as folder:
        settings = as_table(
            still.overwritten([word], PLANTED * lateness(still), generator), path := Path(folder, "t.parquet")
        )
        result = genderlens.bias(path, [word, *others], settings=settings, cache=False).details
    found = {key: own["change"] for key, own in result["words"].items() if own["change"]["p_value"] is not None}
    change = found.pop(word)
    print(f"Refitted in {len(result['years'])} periods, {word!r} changes by {change['estimate']:+.2f}")
    print(f"  with p = {change['p_value']:.1g}; of {len(found)} other words, {np.mean(significant(found)):.1%} change")


def diffusion(corpus, arguments, generator):
    """Held-out likelihood would choose the diffusion with the highest. The others say what that choice would cost."""
    word = arguments.word
    with tempfile.TemporaryDirectory() as folder:
        altered = corpus.overwritten([word], PLANTED * lateness(corpus), generator)
        settings = as_table(altered, path := Path(folder, "t.parquet"))
        for value in (1e-5, 1e-4, 1e-3, 1e-2):
            held_out = compare_baselines(
                corpus.counts, SmoothingSettings(diffusion=value), BaselineSettings(methods=["smoothing"]), threads=2
            )
            result = genderlens.bias(
                path, word, settings=settings | {"bias.smoothing.diffusion": value}, cache=False
            ).details
            rise = result["words"][word]["bias"][-1] - result["words"][word]["bias"][0]
            print(
                f"Diffusion {value:g}: held-out likelihood {held_out['likelihood']['smoothing']:.5f}, anchors "
                f"{result['axis']['anchors']:.2f}, the planted word's curve rises by {rise:+.2f}"
            )


if __name__ == "__main__":
    checks = {check.__name__: check for check in (placebo, planted, coverage, refitted, diffusion)}
    (parser := parser_for(__doc__, list(checks))).add_argument("word")
    given = parser.parse_args()
    fitted = Corpus.fitted(given, [given.word])
    for name in given.only:
        checks[name](fitted, given, np.random.default_rng(0))
