"""The dynamic model against its published form, on counts of the UN debates, in processor time on one core.

GENDERLENS_MIRROR=... python benchmarks/dynamic_speed.py [--only step schedule symmetry]
"""

import sys
import time
from argparse import ArgumentParser
from collections.abc import Callable
from functools import partial

import numpy as np
import torch
from dated import real_counts
from published import SCHEDULE, autograd_gradient, dense_counts, published_steps, written_gradient
from scipy.linalg import expm

from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.inference.ascent import Ascent, ascend
from genderlens.diachronic.inference.devices import choose_engine, single_threaded_libraries
from genderlens.diachronic.inference.joint import merged_problem
from genderlens.diachronic.inference.smoothing import fit_smoothing
from genderlens.diachronic.measures.baselines import (
    fit_contender,
    held_out_likelihood,
    hold_out,
    most_frequent,
    select_periods,
)
from genderlens.diachronic.measures.direction import unit
from genderlens.diachronic.settings import SmoothingSettings
from genderlens.storage import Array

_SMALL = SmoothingSettings(dimensions=32, device="cpu")
_SMALL_WORDS, _SMALL_PERIODS = 2000, 13


def seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The median, after a call that is not timed."""
    work()
    times = []
    for _ in range(repeats):
        started = time.process_time()
        work()
        times.append(time.process_time() - started)
    return float(np.median(times))


def step(counts: Counts) -> bool:
    """Ours is a whole step: the draw, the gradient, the curvature in one step of four, and the update."""
    counts = select_periods(counts, np.linspace(0, len(counts.years) - 1, 5).astype(int).tolist())
    settings, generator = SmoothingSettings(dimensions=100, device="cpu"), np.random.default_rng(0)
    mean = 0.1 * generator.standard_normal((len(counts.years), 2, len(counts.words), 100), np.float32)
    engine = choose_engine(settings, threads=1)(merged_problem(counts, settings, len(counts.years)), mean.copy())
    engine.measure_curvature(generator)
    ours = seconds(lambda: [engine.step(0.01, blend, generator) for blend in (0, 0, 0, 0.5)]) / 4
    plain = written = 0.0
    for period, vectors in zip(counts.positive, torch.tensor(mean), strict=True):
        positive, negative = dense_counts(period, settings.negative_ratio)
        plain += seconds(partial(autograd_gradient, positive, negative, vectors), 1)
        written += seconds(partial(written_gradient, positive, negative.add_(positive), vectors), 1)
    print(f"A step on {len(counts.years)} years, {len(counts.words):,} words and 100 dimensions: {ours:.3f} s")
    print(f"  dense torch, the likelihood's gradient alone: {plain:.2f} s, {plain / ours:.1f} times as long")
    print(f"  the same, differentiated by hand: {written:.2f} s, {written / ours:.1f} times as long")
    return plain / ours >= 25


def small_problem(counts: Counts) -> tuple[Counts, Counts]:
    """Every fourth year, so that the vectors have far to move."""
    chosen = np.linspace(0, len(counts.years) - 1, _SMALL_PERIODS).astype(int).tolist()
    return hold_out(most_frequent(select_periods(counts, chosen), _SMALL_WORDS), 0.15)


def fitted(training: Counts, held_out: Counts, settings: SmoothingSettings) -> tuple[float, float, str]:
    """The seconds of a whole fit, its held-out likelihood, and a description."""
    fit_smoothing(training, settings.model_copy(update={"steps": 1, "warm_up_steps": 1}))  # compiles
    started = time.process_time()
    model, curve = fit_smoothing(training, settings)
    taken = time.process_time() - started
    mean = np.stack([model.vectors, model.contexts], axis=1)
    score = held_out_likelihood(mean, training.years, held_out, settings.negative_ratio)
    ending = "converged" if model.fit["converged"] else "cut off"
    text = f"{ending} after {model.fit['steps']} steps, {taken:.1f} s, bound {curve[-1]['elbo']:.5f}"
    return taken, score, f"{text}, held out {score:.5f}, {kept(mean)}"


def schedule(counts: Counts) -> bool:
    """The published schedule is timed until it first equals our converged fit, or else until its own best."""
    training, held_out = small_problem(counts)
    ours, target, text = fitted(training, held_out, _SMALL)
    print(f"{len(training.years)} years and {len(held_out.years)} held out, {_SMALL_WORDS:,} words, 32 dimensions")
    print(f"  ours: {text}", flush=True)
    curve, taken, started = [], 0.0, time.process_time()
    for done, posterior in enumerate(published_steps(training, _SMALL), 1):
        if done % 50 == 0:
            taken += time.process_time() - started
            curve.append((held_out_likelihood(posterior.mean().numpy(), training.years, held_out, 1), taken, done))
            if done % 500 == 0:
                print(f"  published, step {done}: {taken:.0f} s, held out {curve[-1][0]:.5f}", flush=True)
            started = time.process_time()
    target = min(target, max(curve)[0])
    _, reached, done = next(point for point in curve if point[0] >= target)
    print(f"  published reaches {target:.5f} at step {done} of {sum(part[0] for part in SCHEDULE)}", end=", ")
    print(f"after {reached:.0f} s: {reached / ours:.1f} times our whole fit")
    return reached / ours >= 10


def symmetry(counts: Counts) -> bool:
    training, held_out = small_problem(counts)
    for start, warm_up_steps in (("coarse to fine", _SMALL.warm_up_steps), ("random start", 0)):
        for on in (True, False):
            settings = _SMALL.model_copy(update={"warm_up_steps": warm_up_steps, "symmetry_breaking": on})
            print(f"Symmetry breaking {'on' if on else 'off'}, {start}: {fitted(training, held_out, settings)[2]}")
    for on in (True, False):
        print(f"Symmetry breaking {'on' if on else 'off'}, twisted start: {untwisted(training, held_out, on)}")
    return True


def untwisted(training: Counts, held_out: Counts, on: bool) -> str:
    """From one embedding for all periods, which turns steadily by up to a right angle from the first to the last."""
    settings, periods = _SMALL.model_copy(update={"symmetry_breaking": on}), len(training.years)
    skew = np.random.default_rng(0).normal(size=(settings.dimensions,) * 2)
    skew = (skew - skew.T) * np.pi / 2 / np.linalg.norm(skew - skew.T, 2)
    turns = expm(np.linspace(0, 1, periods)[:, None, None] * skew)
    start = fit_contender("static", training, settings) @ turns[:, None]
    engine, ascent = choose_engine(settings, threads=1)(merged_problem(training, settings, periods), start), Ascent(0)
    for _ in ascend(engine, ascent, settings, steps=settings.steps):
        pass
    score = held_out_likelihood(engine.mean, training.years, held_out, settings.negative_ratio)
    return f"{ascent.step} steps, bound {ascent.curve[-1]['elbo']:.5f}, held out {score:.5f}, {kept(engine.mean)}"


def kept(mean: Array) -> str:
    """A rotation that is left over looks like a change of meaning in every word."""
    return f"mean cosine of a word's first and last vector {np.vecdot(unit(mean[0, 0]), unit(mean[-1, 0])).mean():.3f}"


def main() -> int:
    parts = {part.__name__: part for part in (step, schedule, symmetry)}
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=parts, default=list(parts))
    chosen = parser.parse_args().only
    torch.set_num_threads(1)
    counts = real_counts("un-debates", 10_000)
    with single_threaded_libraries():
        met = [parts[name](counts) for name in chosen]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
