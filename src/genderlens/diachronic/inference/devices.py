"""Chooses the engine for a fit."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import partial

from threadpoolctl import threadpool_limits

from genderlens.diachronic.inference.cpu import CpuEngine
from genderlens.diachronic.inference.engine import Engine
from genderlens.diachronic.inference.problem import Problem
from genderlens.diachronic.settings import SmoothingSettings
from genderlens.gpu import use_gpu
from genderlens.storage import Array

NewEngine = Callable[[Problem, Array], Engine]
"""From a problem and the mean to start at, which the engine may overwrite."""

# The torch engine's peak is 12 arrays like the mean. The rest is room for gaps in torch's allocator.
_COPIES_OF_THE_MEAN, _BYTES_PER_COUNT, _BYTES_FOR_SCORES = 16, 12, 1 << 30


def choose_engine(
    settings: SmoothingSettings, *, threads: int, check: Callable[[bool], None] = lambda on_gpu: None
) -> NewEngine:
    """Return what makes a fit's engines. Once a problem is too large for the GPU, the rest run on the CPU too.

    `check` is told whether the fit is on the GPU, at once and again if that changes, and may refuse it.
    """
    gpu_serves = partial(use_gpu, settings.device, setting="bias.smoothing.device", task="The dynamic model")
    on_gpu, ratio = gpu_serves(), settings.negative_ratio
    check(on_gpu)

    def new_engine(problem: Problem, mean: Array) -> Engine:
        nonlocal on_gpu
        if on_gpu and not (on_gpu := gpu_serves(needed_bytes=gpu_bytes(problem, mean))):
            check(on_gpu)
        if on_gpu:
            from genderlens.diachronic.inference.cuda import TorchEngine

            return TorchEngine(problem, mean, negative_ratio=ratio, device="cuda")
        return CpuEngine(problem, mean, negative_ratio=ratio, samples=settings.negative_samples, threads=threads)

    return new_engine


def gpu_bytes(problem: Problem, mean: Array) -> int:
    """Return about the most memory that the torch engine takes for a problem whose mean has this shape."""
    counts = sum(int(period.nnz) for period in problem.positive)
    return _COPIES_OF_THE_MEAN * 4 * mean.size + _BYTES_PER_COUNT * counts + _BYTES_FOR_SCORES


def single_threaded_libraries() -> AbstractContextManager[object]:
    """Limit BLAS to one thread, as the engine shares out its own work and more would compete with it."""
    import scipy.linalg.cython_blas  # noqa: F401  # the BLAS of compiled code, which must be loaded to be limited

    limits: AbstractContextManager[object] = threadpool_limits(1, user_api="blas")
    return limits
