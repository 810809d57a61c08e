"""Chooses the engine for a fit."""

import sys
from collections.abc import Callable
from contextlib import AbstractContextManager
from ctypes import CDLL
from functools import cache, partial

from threadpoolctl import threadpool_limits

from genderlens.diachronic.inference.cpu import CpuEngine
from genderlens.diachronic.inference.engine import Engine
from genderlens.diachronic.inference.problem import Problem
from genderlens.diachronic.settings import SmoothingSettings
from genderlens.errors import InputError
from genderlens.storage import Array

NewEngine = Callable[[Problem, Array], Engine]
"""From a problem and the mean to start at, which the engine may overwrite."""


def choose_engine(settings: SmoothingSettings, *, threads: int) -> NewEngine:
    if settings.device != "cpu" and _has_cuda():
        from genderlens.diachronic.inference.cuda import TorchEngine

        return partial(TorchEngine, negative_ratio=settings.negative_ratio, device="cuda")
    if settings.device == "cuda":
        raise InputError(
            "bias.smoothing.device is cuda, and torch finds no GPU. Install a CUDA build of torch, or set it to auto."
        )
    return partial(
        CpuEngine, negative_ratio=settings.negative_ratio, samples=settings.negative_samples, threads=threads
    )


def single_threaded_libraries() -> AbstractContextManager[object]:
    """The engine shares out its own work, and BLAS's threads would compete with it."""
    import scipy.linalg.cython_blas  # noqa: F401  # the BLAS of compiled code, which must be loaded to be limited

    limits: AbstractContextManager[object] = threadpool_limits(1, user_api="blas")
    return limits


@cache
def _has_cuda() -> bool:
    """Torch takes seconds to import, so it is asked only if there is a driver."""
    try:
        CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    import torch

    return torch.cuda.is_available()
