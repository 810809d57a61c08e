"""The comparison of groups, on real text: random splits, a planted difference, a prolific unit, and time.

    python benchmarks/groups.py CORPUS --by COLUMN --unit COLUMN [--set KEY=VALUE] [--only CHECK...] [--rounds 40]

Only `speed` uses the real groups. The other checks split the units at random.
"""

import json
import subprocess
import sys
import time

import numpy as np
from real_text import Corpus, parser_for, share
from scipy.stats import false_discovery_control

from genderlens.diachronic.change.scores import Scorer
from genderlens.diachronic.groups import discovery
from genderlens.diachronic.groups.grouping import Grouping
from genderlens.studies.bias.measuring.groups import model_groups

PLANTED = 0.2
"""In one group, so many of a word's uses follow a female word."""


def split(corpus, generator):
    return generator.permutation(corpus.units.max() + 1)[corpus.units] % 2


def modelled(corpus, groups):
    grouping = Grouping(["a", "b"], groups, corpus.units, np.zeros_like(groups), np.empty((1, 0)), 0)
    model = model_groups(corpus.counts, corpus.text, grouping)
    return model, Scorer(model.sample, corpus.scores)


def compared(corpus, groups, words):
    model, scorer = modelled(corpus, groups)
    return [model.compare([scores], level=0.9) for scores in scorer.score([(word,) for word in words])]


def contrasts(corpus, groups, words):
    return [contrast for _, (contrast,) in compared(corpus, groups, words)]


def searched(corpus, groups, words):
    model, scorer = modelled(corpus, groups)
    found = discovery.candidates(scorer, words, discovery.differences(model))
    return np.array([own.estimate.interval(0.9)["p_value"] for own in found])


def below(intervals, alpha=0.05):
    return [own["p_value"] <= alpha for own in intervals if own["p_value"] is not None]


def splits(corpus, arguments, generator):
    words = corpus.words(len(corpus.counts.words))
    rounds = [searched(corpus, split(corpus, generator), words) for _ in range(arguments.rounds)]
    print(f"Of about {len(rounds[0]):,} words, {share(own <= 0.05 for own in rounds)} differ at 0.05 in random splits")
    print(f"  {sum(false_discovery_control(own).min() <= 0.05 for own in rounds)} of {len(rounds)} splits find any")
    rounds = [contrasts(corpus, split(corpus, generator), corpus.words(100, 20)) for _ in range(arguments.rounds)]
    print(f"  the difference changes over time in {share(below(own['change'] for own in found) for found in rounds)}")


def planted(corpus, arguments, generator):
    """The true difference is what planting does to a word's level, when it is done in all the text."""
    everywhere, halves, found = np.full(len(corpus.units), PLANTED), split(corpus, generator), []

    def level(own, word):
        ((levels, _),) = compared(own, halves, [word])
        return np.mean([group["level"] for group in levels.values()])

    for word in corpus.words(arguments.rounds // 2, 100, 500):
        truth = level(corpus.overwritten([word], everywhere, generator), word) - level(corpus, word)
        for groups in (split(corpus, generator) for _ in range(6)):
            (own,) = contrasts(corpus.overwritten([word], everywhere * (groups == 0), generator), groups, [word])
            found.append((truth, own["estimate"], own["p_value"] <= 0.05, own["low"] <= truth <= own["high"]))
    truth, estimate, significant, covered = np.transpose(found)
    print(f"A planted {truth.mean():+.3f} is estimated at {estimate.mean():+.3f}, and found in {share(significant)}")
    print(f"  its 90% interval covers it in {share(covered)} of {len(found)} trials")


def prolific(corpus, arguments, generator):
    """The unit with most text also gets a topic of its own: a word 2,000 times, always after a female word."""
    words, index = corpus.words(20, 100, 1500), corpus.index
    is_own = corpus.units == np.bincount(corpus.units, np.diff(index.document_starts)).argmax()
    places = np.flatnonzero(np.repeat(is_own, np.diff(index.document_starts)))[::3]
    places, tokens = generator.choice(places, 2000 * len(words), replace=False), index.tokens.copy()
    tokens[places] = np.repeat([index.codes[0][word][0] for word in words], 2000)
    altered = corpus.with_index(tokens=tokens).overwritten(words, is_own * 1.0, generator)
    rounds = [contrasts(altered, split(corpus, generator), words) for _ in range(arguments.rounds)]
    print(f"One prolific unit's topic differs between groups in {share(map(below, rounds))}")


def speed(corpus, arguments, generator):
    command = [sys.executable, "-m", "genderlens", "bias", arguments.corpus, "--json", "--by", arguments.by]
    command += ["--unit", arguments.unit, *(f"--set={each}" for each in arguments.set)]
    words = list(filter(str.isalpha, corpus.counts.words))[:2000]
    for name, terms in (("one word", words[:1]), ("2,000 words", words), ("a search of the vocabulary", [])):
        start = time.perf_counter()
        done = subprocess.run(command + [f"--words={','.join(terms)}"] * bool(terms), capture_output=True, check=True)
        seconds, result = time.perf_counter() - start, json.loads(done.stdout)
        print(f"The command compares {name} over {result['resampling']['units']:,} units in {seconds:.1f} s")


def scaling(corpus, arguments, generator):
    words, size, seconds = corpus.counts.words[:2000], len(corpus.units), {}
    for count in (size // 10, size, 10 * size):
        drawn = corpus.of_documents(generator.integers(size, size=count))
        start = time.process_time()
        contrasts(drawn, split(drawn, generator), words)
        seconds[count] = time.process_time() - start
        ratio = f", or {seconds[count] / seconds[count // 10]:.1f} times as long" if count // 10 in seconds else ""
        print(f"{count:,} documents, each a unit, take {seconds[count]:.1f} s{ratio}")


if __name__ == "__main__":
    checks = {check.__name__: check for check in (splits, planted, prolific, speed, scaling)}
    (parser := parser_for(__doc__, list(checks))).add_argument("--by", required=True)
    given = parser.parse_args()
    fitted = Corpus.fitted(given)
    for name in given.only:
        checks[name](fitted, given, np.random.default_rng(0))
