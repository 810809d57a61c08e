"""Skip-gram filtering (Bamler & Mandt 2017): each period from its own text and the past alone."""

from functools import partial

import numpy as np

from genderlens.diachronic.counts import Counts
from genderlens.diachronic.inference.ascent import Ascent, Curve, Fit, ascend, random_vectors
from genderlens.diachronic.inference.checkpoints import Checkpoints, Snapshot
from genderlens.diachronic.inference.devices import NewEngine
from genderlens.diachronic.inference.problem import Problem
from genderlens.diachronic.settings import SmoothingSettings
from genderlens.progress import Progress
from genderlens.storage import Array


def fit_filtering(
    counts: Counts, settings: SmoothingSettings, new_engine: NewEngine, checkpoints: Checkpoints, progress: Progress
) -> Fit:
    """A period's prior is the mean-field posterior before it, diffused, times the Gaussian around zero.

    The curve has a row for each period, with the steps so far and that period's objective.
    """
    periods, precision = len(counts.years), 1 / settings.prior_variance
    mean = np.repeat(random_vectors(len(counts.words), settings), periods, axis=0)
    variance = np.empty_like(mean)
    header, state = checkpoints.load() or ({"curve": [], "converged": True}, {"mean": mean[:0], "variance": mean[:0]})
    curve, converged = header["curve"], header["converged"]
    mean[: len(curve)], variance[: len(curve)] = state["mean"], state["variance"]
    for t in range(len(curve), periods):
        anchor = None
        if t:
            diffused = variance[t - 1 : t] + settings.diffusion * (counts.years[t] - counts.years[t - 1])
            anchor = mean[t - 1 : t], 1 / diffused
        problem = Problem([counts.positive[t]], [counts.years[t]], settings.diffusion, precision, True, anchor)
        engine, ascent = new_engine(problem, mean[max(t - 1, 0)][None].copy()), Ascent(t)
        for _ in ascend(engine, ascent, settings, steps=settings.steps, random_start=t == 0):
            progress(t, periods)
        mean[t], variance[t] = engine.to_numpy(engine.mean[0]), 1 / (precision + engine.to_numpy(engine.curvature[0]))
        curve.append({"step": ascent.step + (curve[-1]["step"] if t else 0), "elbo": ascent.curve[-1]["elbo"]})
        converged &= ascent.converged
        checkpoints.offer(partial(_snapshot, curve, converged, mean, variance))
    progress(periods, periods)
    return Fit(mean, variance[:, 0] ** -0.5, np.zeros_like(mean[1:, 0]), curve, converged)


def _snapshot(curve: Curve, converged: bool, mean: Array, variance: Array) -> Snapshot:
    return {"curve": curve, "converged": converged}, {"mean": mean[: len(curve)], "variance": variance[: len(curve)]}
