"""Static embeddings as baselines: modes under the Gaussian around zero, with no prior over time.

Each function returns (periods, 2, words, dimensions) vectors, with U then V.
"""

from collections.abc import Iterator

import numpy as np

from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.inference.ascent import Ascent, ascend, random_vectors
from genderlens.diachronic.inference.devices import NewEngine
from genderlens.diachronic.inference.engine import aligning_rotations
from genderlens.diachronic.inference.joint import merged_problem
from genderlens.diachronic.inference.problem import Problem
from genderlens.diachronic.settings import SmoothingSettings
from genderlens.progress import Progress
from genderlens.storage import Array


def fit_independently(counts: Counts, settings: SmoothingSettings, new_engine: NewEngine, progress: Progress) -> Array:
    """Fit each period on its own, then turn it to its neighbour by orthogonal Procrustes (Hamilton et al. 2016)."""
    mean = np.concatenate([_mode(problem, None, settings, new_engine) for problem in _each(counts, settings, progress)])
    stacked = mean.reshape(len(mean), -1, settings.dimensions)
    rotations = aligning_rotations(stacked[:-1].transpose(0, 2, 1) @ stacked[1:])
    aligned: Array = mean @ rotations[:, None].astype(np.float32)
    return aligned


def fit_warm_started(counts: Counts, settings: SmoothingSettings, new_engine: NewEngine, progress: Progress) -> Array:
    """Fit each period on its own, starting from the vectors of the one before (Kim et al. 2014)."""
    fitted: list[Array] = []
    for problem in _each(counts, settings, progress):
        fitted.append(_mode(problem, fitted[-1].copy() if fitted else None, settings, new_engine))
    return np.concatenate(fitted)


def fit_static(counts: Counts, settings: SmoothingSettings, new_engine: NewEngine, progress: Progress) -> Array:
    """Fit one embedding for all periods, which shows whether modelling time gains anything."""
    mean = _mode(merged_problem(counts, settings, 1), None, settings, new_engine)
    progress(1, 1)
    return np.repeat(mean, len(counts.years), axis=0)


def _each(counts: Counts, settings: SmoothingSettings, progress: Progress) -> Iterator[Problem]:
    for done, (year, positive) in enumerate(zip(counts.years, counts.positive, strict=True), 1):
        yield Problem([positive], [year], settings.diffusion, 1 / settings.prior_variance, variational=False)
        progress(done, len(counts.years))


def _mode(problem: Problem, start: Array | None, settings: SmoothingSettings, new_engine: NewEngine) -> Array:
    engine = new_engine(problem, random_vectors(problem.positive[0].shape[0], settings) if start is None else start)
    for _ in ascend(engine, Ascent(0), settings, steps=settings.steps, random_start=start is None):
        pass
    return engine.to_numpy(engine.mean)
