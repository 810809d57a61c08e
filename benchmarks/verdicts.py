"""Measures the verdict's error rates and its power, on simulated nouns whose truth is known.

    python benchmarks/verdicts.py --figure docs/power.png

Vectors are Gaussian with unequal variances. An effect moves the genders apart in a random direction, until the ideal
classifier is that many points above chance. Each simulation trains a sweep of the paper's networks of depth 1 and 2
at width 100, and is judged three ways, as a single test. It fails if, by more than sampling error, `effect` appears
too often without one or `no_effect` too often with one of the margin's size.
"""

import argparse
import sys
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from genderlens.pipeline.environment import configure

configure()  # one thread, which must be set before numpy and torch are imported

import numpy as np  # noqa: E402
import torch  # noqa: E402
from matplotlib.figure import Figure  # noqa: E402
from matplotlib.ticker import PercentFormatter  # noqa: E402
from scipy.stats import binomtest  # noqa: E402

from genderlens.probing.evidence import Nouns, class_distance, cross_validated_evidence, sweep_evidence  # noqa: E402
from genderlens.probing.mlp import Configuration, train_mlp  # noqa: E402
from genderlens.probing.settings import ProbeSettings, SplitSettings, VerdictSettings  # noqa: E402
from genderlens.probing.splits import make_splits  # noqa: E402
from genderlens.probing.verdict import EFFECT, INCONCLUSIVE, NO_EFFECT, judge_evidence  # noqa: E402

# The sizes of the default run's Spanish, and of an evaluation set that a user has enlarged.
TRAINING, EVALUATION, ENLARGED, DIMENSIONS, FEMININE_SHARE = 1566, 358, 1500, 100, 0.54
DESIGNS = (f"{EVALUATION} nouns", f"{ENLARGED:,} nouns", f"cross-validation, {TRAINING + EVALUATION:,} nouns")
NETWORKS = [Configuration(1, 100, "tanh"), *(Configuration(2, 100, each) for each in ProbeSettings().nonlinearities)]
SETTINGS = VerdictSettings(permutations=199)
EFFECTS = (0, 0.025, SETTINGS.margin, 0.075, 0.1, 0.15, 0.2)

Tallies = dict[tuple[str, float], Counter[str]]
"""The verdicts, by design and effect."""


def draw_nouns(count: int, effect: float, generator: np.random.Generator) -> Nouns:
    feminine = generator.random(count) < FEMININE_SHARE
    direction = generator.normal(size=DIMENSIONS)
    shift = class_distance(0.5 + effect) * direction / np.linalg.norm(direction)
    white = generator.normal(size=(count, DIMENSIONS)) + np.outer(feminine, shift)
    return (white / np.sqrt(np.arange(1, DIMENSIONS + 1))).astype(np.float32), feminine


def simulate(effect: float, number: int) -> list[str]:
    """A verdict for each design."""
    torch.set_flush_denormal(True)
    seed = 10_000 * EFFECTS.index(effect) + number
    vectors, feminine = draw_nouns(TRAINING + ENLARGED, effect, np.random.default_rng(seed))
    training, settings = (vectors[:TRAINING], feminine[:TRAINING]), SETTINGS.model_copy(update={"seed": seed})
    predictions = np.stack(
        [
            train_mlp(*training, network, ProbeSettings(seed=seed), predict=vectors[TRAINING:]).predictions
            for network in NETWORKS
        ]
    )
    found = []
    for size in (EVALUATION, ENLARGED):
        evaluation = vectors[TRAINING:][:size], feminine[TRAINING:][:size]
        dev = make_splits(size, SplitSettings(seed=seed))
        found.append(sweep_evidence([predictions[..., :size]], training, evaluation, dev, settings))
    lexicon = slice(TRAINING + EVALUATION)
    found.append(cross_validated_evidence([vectors[lexicon]], feminine[lexicon], settings))
    return [judge_evidence([evidence], settings)[0]["verdict"] for evidence in found]


def power_figure(tallies: Tallies) -> Figure:
    figure = Figure(figsize=(9, 4), dpi=110, layout="constrained")
    points = [100 * effect for effect in EFFECTS]
    for axes, verdict in zip(figure.subplots(1, 2, sharey=True), (EFFECT, NO_EFFECT), strict=True):
        for design, marker in zip(DESIGNS, "os^", strict=True):
            tests = [binomtest((own := tallies[design, effect])[verdict], own.total()) for effect in EFFECTS]
            axes.plot(points, [test.statistic for test in tests], marker=marker, label=design)
            axes.fill_between(
                points, *zip(*(test.proportion_ci(method="wilson") for test in tests), strict=True), alpha=0.15
            )
        axes.axhline(SETTINGS.alpha, color="grey", linestyle=":", label=f"nominal {SETTINGS.alpha:.0%}")
        axes.axvline(100 * SETTINGS.margin, color="grey", linestyle="--", label="margin")
        axes.set(title=f"Verdict: {verdict}", xlabel="true effect, in points of balanced accuracy")
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    figure.axes[0].set_ylabel("share of simulations, with 95% interval")
    figure.axes[1].legend(frameon=False)
    return figure


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--simulations", type=int, default=200, help="without an effect, and with one at the margin")
    parser.add_argument("--curve", type=int, default=50, help="simulations at each other size of effect")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--figure", type=Path)
    arguments = parser.parse_args()
    wrong = {0: EFFECT, SETTINGS.margin: NO_EFFECT}
    tallies: Tallies = defaultdict(Counter)
    print(f"| Effect | Simulations | {' | '.join(DESIGNS)} |  ({EFFECT} / {NO_EFFECT} / {INCONCLUSIVE})")
    with ProcessPoolExecutor(arguments.workers) as pool:
        for effect in EFFECTS:
            count = arguments.simulations if effect in wrong else arguments.curve
            for verdicts in pool.map(simulate, [effect] * count, range(count)):
                for design, verdict in zip(DESIGNS, verdicts, strict=True):
                    tallies[design, effect][verdict] += 1
            cells = (
                " / ".join(str(tallies[design, effect][verdict]) for verdict in (EFFECT, NO_EFFECT, INCONCLUSIVE))
                for design in DESIGNS
            )
            print(f"| {100 * effect:g} | {count} | {' | '.join(cells)} |", flush=True)
    if arguments.figure:
        power_figure(tallies).savefig(arguments.figure)
    failures = [
        f"{design}: too many {verdict} at {100 * effect:g} points"
        for design in DESIGNS
        for effect, verdict in wrong.items()
        if binomtest(tallies[design, effect][verdict], arguments.simulations, SETTINGS.alpha, "greater").pvalue < 0.025
    ]
    print("\n".join(failures) or f"Both errors are within sampling error of {SETTINGS.alpha:.0%}, or below it.")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
