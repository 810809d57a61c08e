"""Runs a command, then prints its wall time, its ratio of processor time to that, and its peak memory.

    python benchmarks/measure_run.py make run

Memory is sampled once a second over all its processes, as the sum of resident set sizes, and on Linux of proportional
set sizes. Only the second counts once what processes share: their libraries, and all that a forked one inherits.
"""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import psutil


class Usage(NamedTuple):
    """Times are in seconds, and memory is in bytes."""

    wall: float
    processor: float
    resident: int
    proportional: int


def measure(command: list[str], *, quiet: bool = False, watch: Callable[[int], None] | None = None, **options) -> Usage:
    """Run a command, which must succeed.

    `watch` is given the bytes in use at each sample, and `options` are those of `subprocess.Popen`.
    """
    started, before = time.monotonic(), os.times()
    output = subprocess.DEVNULL if quiet else None
    resident = proportional = 0
    with subprocess.Popen(command, **{"stdout": output, "stderr": output, **options}) as process:
        while process.returncode is None:
            sizes = []
            for child in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    sizes.append(child.memory_full_info())
            resident = max(resident, sum(size.rss for size in sizes))
            proportional = max(proportional, sum(getattr(size, "pss", 0) for size in sizes))
            if watch:
                watch(sum(getattr(size, "pss", size.rss) for size in sizes))
            with suppress(subprocess.TimeoutExpired):
                process.wait(1)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    after = os.times()
    processor = after.children_user + after.children_system - before.children_user - before.children_system
    return Usage(time.monotonic() - started, processor, resident, proportional)


def main() -> None:
    usage = measure(sys.argv[1:])
    memory = f"peak RSS {usage.resident / 1e9:.2f} GB, PSS {usage.proportional / 1e9:.2f} GB"
    print(f"{usage.wall:.0f} s on {usage.processor / usage.wall:.2f} cores; {memory}", file=sys.stderr)


if __name__ == "__main__":
    main()
