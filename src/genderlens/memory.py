"""Refuses work that this machine's memory cannot hold, before it starts."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from genderlens.errors import InputError, InputWarning

_LITTLE = 100_000_000
_CGROUPS, _OWN_CGROUPS = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


def require_memory(needed: int, task: str, lower: str) -> None:
    """Refuse a `task` that needs more bytes than this process can still get, and name the settings to `lower`.

    Memory that other programs hold may come free, so a want of that is only a warning.
    """
    if needed < _LITTLE:
        return
    need = f"{task} needs about {gigabytes(needed)} of memory"
    if needed > (room := memory_room()):
        raise InputError(f"{need}, and this process can have {gigabytes(room)}. Lower {lower}.")
    if needed > (free := psutil.virtual_memory().available):
        message = f"{need}, and only {gigabytes(free)} is free. Close other programs, or lower {lower}."
        warnings.warn(message, InputWarning, stacklevel=1)


@contextmanager
def memory_errors(lower: str) -> Iterator[None]:
    """Name the settings to `lower` if the block runs out of memory after all, as it may close to a limit."""
    try:
        yield
    except MemoryError as error:
        raise InputError(f"memory ran out ({str(error) or 'an allocation failed'}). Lower {lower}.") from error


def memory_room() -> int:
    """Return the bytes that this process can add, within the machine, its control groups and `ulimit -v`."""
    process = psutil.Process()
    used = process.memory_info()
    room: int = min([psutil.virtual_memory().total, *_cgroup_limits()]) - used.rss
    if psutil.LINUX and (addresses := process.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
        room = min(room, addresses - used.vms)
    return max(0, room)


def gigabytes(size: int) -> str:
    """Return a size for a message. It is exact for integers that no float holds."""
    whole, tenths = divmod((size + 50_000_000) // 100_000_000, 10)
    return f"{whole:,} GB" if whole >= 100 else f"{whole}.{tenths} GB"


def _cgroup_limits() -> Iterator[int]:
    """Yield the limits of a container or a batch job: those of this process's group and of the groups above it."""
    for line in _OWN_CGROUPS.read_text().splitlines() if _OWN_CGROUPS.exists() else ():
        _, controller, group = line.split(":", 2)
        if name := {"": "memory.max", "memory": "memory.limit_in_bytes"}.get(controller):
            own = Path(group.lstrip("/"))
            for folder in (own, *own.parents):
                with suppress(OSError, ValueError):  # a group without a limit has no such file, or "max" in it
                    yield int((_CGROUPS / controller / folder / name).read_text())
