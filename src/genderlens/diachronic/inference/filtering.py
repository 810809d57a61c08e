"""Skip-gram filtering (Bamler & Mandt 2017): each period from its own text and the past alone."""

import numpy as np

from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.inference.ascent import Ascent, Fit, ascend, random_vectors
from genderlens.diachronic.inference.checkpoints import Checkpoints, Snapshot
from genderlens.diachronic.inference.devices import NewEngine
from genderlens.diachronic.inference.problem import Problem
from genderlens.diachronic.settings import SmoothingSettings
from genderlens.progress import Progress, Watch


def fit_filtering(
    counts: Counts,
    settings: SmoothingSettings,
    new_engine: NewEngine,
    checkpoints: Checkpoints,
    progress: Progress,
    watch: Watch,
) -> Fit:
    """Fit each period in turn. Its prior is the last mean-field posterior, diffused, times the Gaussian around zero.

    Before a word first occurs its mean would be zero, which has no direction. It is given its first mean instead, and
    keeps the prior's variance. The curve has a row for each period, with the steps so far and that period's objective.
    """
    periods, precision = len(counts.years), 1 / settings.prior_variance
    mean, variance = (np.empty((periods, 2, len(counts.words), settings.dimensions), np.float32) for _ in range(2))
    header, state = checkpoints.load() or ({"curve": [], "converged": True}, {"mean": mean[:0], "variance": mean[:0]})
    curve, converged = header["curve"], header["converged"]
    mean[: len(curve)], variance[: len(curve)] = state["mean"], state["variance"]
    present = np.stack([np.diff(period.indptr) > 0 for period in counts.positive])
    first = int(present.any(axis=1).argmax())

    def snapshot() -> Snapshot:
        done = len(curve)
        return {"curve": curve, "converged": converged}, {"mean": mean[:done], "variance": variance[:done]}

    for t in range(len(curve), periods):
        anchor, start = None, random_vectors(len(counts.words), settings)
        if t > first:
            diffused = variance[t - 1 : t] + settings.diffusion * (counts.years[t] - counts.years[t - 1])
            anchor, start = (mean[t - 1 : t], 1 / diffused), mean[t - 1 : t].copy()
        problem = Problem([counts.positive[t]], [counts.years[t]], settings.diffusion, precision, True, anchor)
        engine, ascent = new_engine(problem, start), Ascent(t)
        for _ in ascend(engine, ascent, settings, steps=settings.steps, random_start=t == first):
            progress(t, periods)
        mean[t], variance[t] = engine.to_numpy(engine.mean[0]), 1 / (precision + engine.to_numpy(engine.curvature[0]))
        curve.append({"step": ascent.step + (curve[-1]["step"] if t else 0), "elbo": ascent.curve[-1]["elbo"]})
        watch(curve[-1])
        converged &= ascent.converged
        checkpoints.offer(snapshot)
    for word, t in enumerate(present.argmax(axis=0)):
        mean[:t, :, word] = mean[t, :, word]
    progress(periods, periods)
    return Fit(mean, variance[:, 0] ** -0.5, np.zeros_like(mean[1:, 0]), curve, converged)
