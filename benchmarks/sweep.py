"""Times one embedding's sweep against plain training by autograd, on one thread.

    python benchmarks/sweep.py artifacts/embed-es-lemmata-w2/vectors.bin artifacts/lexicon-es/lexicon.json \\
        artifacts/splits-es/splits.json

The sweep is the whole probe stage: reading, training, Optuna and its journal, the permutation test and writing. The
plain way only trains each distinct network once, to the end, and selects. The benchmark fails if they differ in any
prediction or selection, or if the sweep is slower. With `--every-split` the plain way trains every configuration anew
on every split, and the sweep must be 8 times as fast. `--epochs` shortens a trial run, but fixed costs then weigh more.

`--large` instead compares the grid with TPE, pruned and not, on a space of 192 configurations.
"""

import argparse
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from genderlens.pipeline.environment import configure

configure()  # one thread, which must be set before numpy and torch are imported

import numpy as np  # noqa: E402

from genderlens.pipeline.stage import DETAILS, DETAILS_FORMAT, Context  # noqa: E402
from genderlens.probing.mlp import Configuration, denormals_flushed, train_mlp  # noqa: E402
from genderlens.probing.probe import run_probe  # noqa: E402
from genderlens.probing.settings import ProbeSettings  # noqa: E402
from genderlens.probing.sweep import grid  # noqa: E402
from genderlens.progress import silent  # noqa: E402
from genderlens.storage import Array  # noqa: E402
from genderlens.studies.gender.steps.experiments import (  # noqa: E402
    PREDICTIONS,
    PREDICTIONS_FORMAT,
    Nouns,
    load_nouns,
    probe,
)
from genderlens.testing.plain_mlp import train_plainly  # noqa: E402

TARGET_FOR_EVERY_SPLIT = 8
LARGE = {"depths": [2, 3, 4, 5], "widths": [16, 32, 64, 128], "other_learning_rates": [0.03, 0.01, 0.001]}

Choices = list[tuple[Configuration, int]]
Result = TypeVar("Result")


def product_sweep(context: Context) -> tuple[Choices, Array]:
    probe.run(context)
    splits = DETAILS_FORMAT.read(context.output / DETAILS)["splits"]
    choices = [(Configuration(*map(split.get, Configuration._fields)), split["epoch"]) for split in splits]
    return choices, PREDICTIONS_FORMAT.read_arrays(context.output / PREDICTIONS)[1]["feminine"]


def plain_sweep(nouns: Nouns, settings: ProbeSettings, *, every_split: bool) -> tuple[Choices, Array]:
    (vectors, feminine), configurations = nouns.evaluation, grid(settings)
    trained: dict[Configuration, Array] = {}
    choices = []
    for half in nouns.dev:
        rows = []
        for configuration in configurations:
            network = configuration if configuration.depth > 1 else configurations[0]
            if every_split or network not in trained:
                trained[network] = train_plainly(*nouns.training, network, settings, predict=vectors).predictions
            rows.append(trained[network])
        right = (np.array(rows) == feminine)[:, :, half].sum(axis=2)
        best, epoch = divmod(int(right.argmax()), settings.epochs)
        choices.append((configurations[best], epoch + 1))
    return choices, np.array(rows)


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    started = time.process_time()
    with denormals_flushed():
        return work(), time.process_time() - started


def compare_with_plain(context: Context, nouns: Nouns, settings: ProbeSettings, *, every_split: bool) -> bool:
    (ours, predictions), seconds = timed(partial(product_sweep, context))
    (plain, plain_predictions), plain_seconds = timed(partial(plain_sweep, nouns, settings, every_split=every_split))
    for split, (mine, theirs) in enumerate(zip(ours, plain, strict=True)):
        difference = "" if mine == theirs else f", but plainly {theirs[0].name}, epoch {theirs[1]}"
        print(f"split {split}: {mine[0].name}, epoch {mine[1]}{difference}")
    differing, ratio = int((predictions != plain_predictions).sum()), plain_seconds / seconds
    print(f"sweep: {seconds:.1f} s of processor time; plain: {plain_seconds:.1f} s; {ratio:.2f} times as fast")
    print(f"The selections {'are identical' if ours == plain else 'DIFFER'}.")
    print(f"{differing:,} of {predictions.size:,} predictions differ.")
    return ours == plain and not differing and ratio >= (TARGET_FOR_EVERY_SPLIT if every_split else 1)


def compare_searches(nouns: Nouns, epochs: int) -> bool:
    seconds = {}
    for name, options in {"grid": {}, "TPE": {"pruner": "none"}, "pruned TPE": {"pruner": "halving"}}.items():
        settings = ProbeSettings(**LARGE, **options, sampler="tpe" if options else "grid", epochs=epochs)
        result, seconds[name] = timed(partial(run_probe, nouns.training, nouns.evaluation, nouns.dev, settings))
        print(
            f"{name}: {seconds[name]:.1f} s of processor time, {seconds['grid'] / seconds[name]:.1f} times as fast as "
            f"the grid; {len(result.configurations)} networks to choose from; test accuracy "
            f"{result.metrics['accuracy']:.1%}, with a deviation of {result.metrics['accuracy_sd']:.1%} over splits",
            flush=True,
        )
    return seconds["pruned TPE"] < seconds["TPE"] < seconds["grid"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    roles = ("vectors", "lexicon", "splits")
    for role in roles:
        parser.add_argument(role, type=Path)
    parser.add_argument("--epochs", type=int, default=ProbeSettings().epochs)
    parser.add_argument("--every-split", action="store_true")
    parser.add_argument("--large", action="store_true")
    arguments = parser.parse_args()
    settings = ProbeSettings(epochs=arguments.epochs)
    with TemporaryDirectory() as folder:
        inputs = {role: [getattr(arguments, role)] for role in roles}
        about = {"language": "any", "condition": "any", "window": 0}
        context = Context(inputs, {"gender.probe": settings}, about, Path(folder), Path(folder), 1, silent)
        nouns = load_nouns(context, context.input("vectors"))
        print(f"{len(nouns.training[1]):,} training nouns, {settings.epochs} epochs, {len(nouns.dev)} splits")
        # So that neither side pays for compiling or for warming up.
        train_mlp(*nouns.training, Configuration(4, 100, "relu"), ProbeSettings(epochs=2), predict=nouns.evaluation[0])
        if arguments.large:
            return int(not compare_searches(nouns, settings.epochs))
        return int(not compare_with_plain(context, nouns, settings, every_split=arguments.every_split))


if __name__ == "__main__":
    sys.exit(main())
