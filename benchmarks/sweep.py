"""Times one embedding's sweep against plainly training every configuration on every split, on one thread.

    python benchmarks/sweep.py artifacts/embed-es-lemmata-w2/vectors.bin artifacts/lexicon-es/lexicon.json \\
        artifacts/splits-es/splits.json

The sweep is the whole probe stage: reading, training, Optuna and its journal, the permutation test and writing. The
plain way only trains and selects, with the same training code. It fails if they select differently, or if the
sweep is under 8 times as fast. `--epochs` shortens a trial run, but the sweep's fixed costs then weigh more.
"""

import argparse
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from genderlens.pipeline.environment import configure

configure()  # one thread, which must be set before numpy and torch are imported

from genderlens.pipeline.stage import (  # noqa: E402
    DETAILS,
    DETAILS_FORMAT,
    Context,
)
from genderlens.probing.mlp import Configuration, train_mlp  # noqa: E402
from genderlens.probing.settings import ProbeSettings  # noqa: E402
from genderlens.probing.sweep import grid  # noqa: E402
from genderlens.progress import silent  # noqa: E402
from genderlens.studies.gender.steps.experiments import Nouns, load_nouns, probe  # noqa: E402

TARGET = 8

Choices = list[tuple[Configuration, int]]


def product_sweep(context: Context) -> Choices:
    probe.run(context)
    splits = DETAILS_FORMAT.read(context.output / DETAILS)["splits"]
    return [(Configuration(*map(split.get, Configuration._fields)), split["epoch"]) for split in splits]


def plain_sweep(nouns: Nouns, settings: ProbeSettings) -> Choices:
    vectors, feminine = nouns.evaluation
    choices = []
    for half in nouns.dev:
        accuracies = {}
        for configuration in grid(settings):
            trained = train_mlp(*nouns.training, configuration, settings, predict=vectors[half])
            for epoch, predictions in enumerate(trained.predictions, 1):
                accuracies[configuration, epoch] = (predictions == feminine[half]).mean()
        choices.append(max(accuracies, key=accuracies.__getitem__))
        print(f"plain: {len(choices)} of {len(nouns.dev)} splits", file=sys.stderr)
    return choices


def timed(name: str, sweep: Callable[[], Choices]) -> tuple[Choices, float, float]:
    wall, processor = time.perf_counter(), time.process_time()
    choices = sweep()
    wall, processor = time.perf_counter() - wall, time.process_time() - processor
    print(f"{name}: {wall:.1f} s, {processor:.1f} s of processor time", flush=True)
    return choices, wall, processor


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    roles = ("vectors", "lexicon", "splits")
    for role in roles:
        parser.add_argument(role, type=Path)
    parser.add_argument("--epochs", type=int, default=ProbeSettings().epochs)
    arguments = parser.parse_args()
    settings = ProbeSettings(epochs=arguments.epochs)
    with TemporaryDirectory() as folder:
        inputs = {role: [getattr(arguments, role)] for role in roles}
        about = {"language": "any", "condition": "any", "window": 0}
        context = Context(inputs, {"gender.probe": settings}, about, Path(folder), Path(folder), 1, silent)
        nouns = load_nouns(context, context.input("vectors"))
        print(
            f"{len(nouns.training[1]):,} training nouns, {len(grid(settings))} configurations, "
            f"{settings.epochs} epochs, {len(nouns.dev)} splits"
        )
        # First, so that it pays for warming up, and so that the plain way also runs with denormals flushed.
        ours, wall, processor = timed("sweep", lambda: product_sweep(context))
        plain, plain_wall, plain_processor = timed("plain", lambda: plain_sweep(nouns, settings))
    for split, (mine, theirs) in enumerate(zip(ours, plain, strict=True)):
        difference = "" if mine == theirs else f", but plainly {theirs[0].name}, epoch {theirs[1]}"
        print(f"split {split}: {mine[0].name}, epoch {mine[1]}{difference}")
    print(
        f"{plain_wall / wall:.1f} times as fast ({plain_processor / processor:.1f} in processor time; the target is "
        f"{TARGET}). The selections {'are identical' if ours == plain else 'DIFFER'}."
    )
    return 0 if ours == plain and plain_wall / wall >= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())
