"""Compares methods by their likelihood of periods that they were not fitted on (Bamler & Mandt 2017)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.inference.devices import choose_engine, single_threaded_libraries
from genderlens.diachronic.inference.joint import interpolate
from genderlens.diachronic.inference.sampled import SampledLikelihood
from genderlens.diachronic.inference.separate import fit_independently, fit_static, fit_warm_started
from genderlens.diachronic.inference.smoothing import fit_smoothing
from genderlens.diachronic.memory import require_fit_memory
from genderlens.diachronic.results import Baselines
from genderlens.diachronic.settings import BaselineSettings, Contender, SmoothingSettings
from genderlens.gpu import use_gpu
from genderlens.progress import Progress, part_of, silent
from genderlens.storage import Array

_SEPARATE = {"independent": fit_independently, "warm_start": fit_warm_started, "static": fit_static}


def compare_baselines(
    counts: Counts,
    smoothing: SmoothingSettings,
    settings: BaselineSettings,
    *,
    threads: int = 1,
    progress: Progress = silent,
) -> Baselines:
    """Return each method's `likelihood` in nats per count, or else the `reason` why none could be measured."""
    counts = most_frequent(counts, settings.vocabulary or len(counts.words))
    dimensions = min(smoothing.dimensions, settings.dimensions or smoothing.dimensions)
    smoothing = smoothing.model_copy(update={"dimensions": dimensions})
    training, held_out = hold_out(counts, settings.held_out)
    likelihood: dict[str, float] = {}
    reason = None
    if not settings.methods:
        reason = "no_methods"
    elif not held_out.years:
        reason = "few_periods"
    else:
        if not use_gpu(smoothing.device, setting="bias.smoothing.device", task="The dynamic model"):
            largest = "smoothing" if {"smoothing", "point"} & {*settings.methods} else "filtering"
            lower = "bias.baselines.vocabulary or bias.baselines.dimensions"
            require_fit_memory(training, smoothing.model_copy(update={"method": largest}), lower=lower)
        methods = list(dict.fromkeys(settings.methods))
        for done, method in enumerate(methods):
            advance = part_of(progress, done, len(methods))
            mean = fit_contender(method, training, smoothing, threads=threads, progress=advance)
            likelihood[method] = held_out_likelihood(mean, training.years, held_out, smoothing.negative_ratio)
    return {
        "held_out_years": held_out.years,
        "vocabulary": len(counts.words),
        "dimensions": dimensions,
        "likelihood": likelihood,
        "reason": reason,
    }


def most_frequent(counts: Counts, size: int) -> Counts:
    """Return the counts of the first `size` words alone."""
    if size >= len(counts.words):
        return counts
    positive = [sparse.csr_array(period[:size, :size]) for period in counts.positive]
    return replace(counts, words=counts.words[:size], frequencies=counts.frequencies[:, :size], positive=positive)


def hold_out(counts: Counts, share: float) -> tuple[Counts, Counts]:
    """Return the periods to fit on, and those to score: evenly spread, never the first or last, and never empty."""
    periods = len(counts.years)
    inner = [t for t in range(1, periods - 1) if counts.positive[t].nnz]
    size = min(max(1, round(share * periods)), (len(inner) + 1) // 2)
    chosen = [inner[(2 * n + 1) * len(inner) // (2 * size)] for n in range(size)]
    return select_periods(counts, [t for t in range(periods) if t not in chosen]), select_periods(counts, chosen)


def select_periods(counts: Counts, periods: Sequence[int]) -> Counts:
    """Return the counts of the periods at these places, in the order given."""
    years, tokens = [counts.years[t] for t in periods], [counts.tokens[t] for t in periods]
    return Counts(counts.words, years, counts.frequencies[list(periods)], tokens, [counts.positive[t] for t in periods])


def fit_contender(
    method: Contender, counts: Counts, settings: SmoothingSettings, *, threads: int = 1, progress: Progress = silent
) -> Array:
    """Fit (periods, 2, words, dimensions) vectors, U then V. All methods share the optimiser and its stopping rule."""
    if method in _SEPARATE:
        with single_threaded_libraries():
            return _SEPARATE[method](counts, settings, choose_engine(settings, threads=threads), progress)
    model, _ = fit_smoothing(counts, settings.model_copy(update={"method": method}), threads=threads, progress=progress)
    return np.stack([model.vectors, model.contexts], axis=1)


def held_out_likelihood(mean: Array, years: Sequence[float], held_out: Counts, negative_ratio: float) -> float:
    """Return the exact log p(n+, n-) / sum(n+ + n-), at vectors interpolated between the neighbouring `years`."""
    value = 0.0
    for year, positive in zip(held_out.years, held_out.positive, strict=True):
        exact = SampledLikelihood(positive, negative_ratio=negative_ratio, samples=len(held_out.words))
        value += exact.value(interpolate(mean, years, [year])[0], np.random.default_rng(0))
    return value / (1 + negative_ratio) / sum(float(period.sum(dtype=np.float64)) for period in held_out.positive)
