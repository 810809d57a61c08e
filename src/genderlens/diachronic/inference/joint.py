"""Fits all periods together: by skip-gram smoothing, or to the posterior's mode.

The fit goes from coarse to fine: all periods merged into one, then into a few, then each on its own. The coarse fits
are cheap, and they give all periods one rotation, which the likelihood leaves free.
"""

from collections.abc import Sequence
from dataclasses import asdict
from functools import partial

import numpy as np

from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.inference.ascent import Ascent, Fit, ascend, random_vectors
from genderlens.diachronic.inference.checkpoints import Checkpoints, Snapshot
from genderlens.diachronic.inference.devices import NewEngine
from genderlens.diachronic.inference.engine import STATE, Engine
from genderlens.diachronic.inference.problem import Problem
from genderlens.diachronic.settings import SmoothingSettings
from genderlens.progress import Progress, Watch
from genderlens.storage import Array

_COARSE_PERIODS = (1, 7)
_USUAL_STEPS = 100  # for the progress bar, as a fit does not know when it will converge


def fit_jointly(
    counts: Counts,
    settings: SmoothingSettings,
    new_engine: NewEngine,
    checkpoints: Checkpoints,
    progress: Progress,
    watch: Watch,
) -> Fit:
    """Fit merged periods and then all of them, going on from the checkpoint if there is one."""
    periods = len(counts.years)
    sizes = [*(size for size in _COARSE_PERIODS if 2 * size <= periods and settings.warm_up_steps), periods]
    limits = [*[settings.warm_up_steps] * (len(sizes) - 1), settings.steps]
    work = [size * min(limit, _USUAL_STEPS) for size, limit in zip(sizes, limits, strict=True)]
    header, state = checkpoints.load() or ({"part": 0}, {})
    ascent = Ascent(**header)
    years: Sequence[float] = [0]
    mean = random_vectors(len(counts.words), settings)
    while True:
        problem = merged_problem(counts, settings, sizes[ascent.part])
        engine = new_engine(problem, state["mean"] if state else interpolate(mean, years, problem.years))
        if state:
            engine.restore(state)
            state = {}
        steps, coarse = limits[ascent.part], ascent.part < len(sizes) - 1
        for _ in ascend(engine, ascent, settings, steps=steps, random_start=ascent.part == 0, coarse=coarse):
            checkpoints.offer(partial(_snapshot, engine, ascent))
            if not coarse and ascent.curve and ascent.curve[-1]["step"] == ascent.step:
                watch(ascent.curve[-1])
            here = min(ascent.step * len(problem.years), work[ascent.part] - 1)
            progress(sum(work[: ascent.part]) + here, sum(work))
        if not coarse:
            break
        mean, years, ascent = engine.to_numpy(engine.mean), problem.years, Ascent(ascent.part + 1)
    if not problem.variational:
        engine.measure_curvature(np.random.default_rng(settings.seed))
    progress(sum(work), sum(work))
    nu, omega = problem.factor(engine.to_numpy(engine.curvature[:, 0]))
    return Fit(engine.to_numpy(engine.mean), nu, omega, ascent.curve, ascent.converged)


def merged_problem(counts: Counts, settings: SmoothingSettings, size: int) -> Problem:
    """Merge neighbouring periods so that `size` are left. Each carries the prior precision of all in it."""
    groups = np.array_split(np.arange(len(counts.years)), size)
    return Problem(
        [sum((counts.positive[t] for t in group[1:]), start=counts.positive[group[0]]) for group in groups],
        [float(np.take(counts.years, group).mean()) for group in groups],
        diffusion=settings.diffusion,
        precision=len(counts.years) / size / settings.prior_variance,
        variational=settings.method == "smoothing" and size > 1,
    )


def interpolate(values: Array, known: Sequence[float], wanted: Sequence[float]) -> Array:
    """Interpolate (known, ...) values to (wanted, ...), linearly in time and constantly beyond the ends."""
    weights = np.column_stack([np.interp(wanted, known, row) for row in np.eye(len(known))])
    return np.tensordot(weights.astype(values.dtype), values, 1)


def _snapshot(engine: Engine, ascent: Ascent) -> Snapshot:
    return asdict(ascent), {name: engine.to_numpy(getattr(engine, name)) for name in STATE}
