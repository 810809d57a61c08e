"""Tells whether a GPU can take a computation. That torch counts a device does not show that it can use it."""

import sys
import warnings
from ctypes import CDLL
from functools import cache
from importlib.metadata import version

from genderlens.errors import InputError, InputWarning


def use_gpu(device: str, *, setting: str, task: str, needed_bytes: int = 0) -> bool:
    """Tell whether `task` runs on the GPU, given the value `device` of the key `setting`.

    With `auto`, a GPU that cannot run a kernel, or has less than `needed_bytes` free, is passed over with a warning.
    With `cuda`, one that cannot run a kernel is an error, and its memory is the user's to judge.
    """
    if device == "cpu" or (device == "auto" and not _has_driver()):
        return False
    reason = _why_no_kernel()
    if reason and device == "cuda":
        raise InputError(f"{setting} is cuda, but {reason}. Mend that, or set it to auto or cpu.")
    if device == "auto" and (reason := reason or _why_no_room(needed_bytes)):
        message = f"{task} runs on the CPU, as {reason}. Set {setting} to cpu to skip the GPU."
        warnings.warn(message, InputWarning, stacklevel=1)
    return not reason


@cache
def _has_driver() -> bool:
    """Torch takes seconds to import, so it is asked only if there is a driver."""
    try:
        CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return "rocm" in version("torch")  # that build drives AMD's GPUs under the name cuda
    return True


def _why_no_kernel() -> str | None:
    """Run one of torch's own kernels and one of cuBLAS, which fail on a GPU that is too old for the build."""
    import torch

    if not torch.backends.cuda.is_built():
        return "this is the CPU build of torch"
    with warnings.catch_warnings(action="ignore"):  # torch's own warnings say the same at length
        try:
            ones = torch.ones(2, 2, device="cuda")
            (ones @ ones).sum().item()
        except (RuntimeError, torch.cuda.DeferredCudaCallError) as error:
            cause = str(error).strip().partition("\n")[0]
            return f"the GPU cannot run a kernel ({cause})"
    return None


def _why_no_room(needed_bytes: int) -> str | None:
    import torch

    torch.cuda.empty_cache()  # what earlier fits have left in torch's cache counts as free
    free, _ = torch.cuda.mem_get_info()
    if free >= needed_bytes:
        return None
    return f"it needs about {needed_bytes / 1e9:.1f} GB and the GPU has {free / 1e9:.1f} GB free"
