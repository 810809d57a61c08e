"""Runs a command, then prints its wall time, its ratio of processor time to that, and its peak memory.

    python benchmarks/measure_run.py make run

Memory is sampled twice a second over all its processes, as the sum of resident set sizes (which counts
shared libraries once per process) and, on Linux, of proportional set sizes (which counts them once).
"""

import os
import subprocess
import sys
import time
from contextlib import suppress

import psutil


def main() -> int:
    started = time.monotonic()
    process = subprocess.Popen(sys.argv[1:])
    peak_rss = peak_pss = 0
    while process.poll() is None:
        rss = pss = 0
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.Error):
                memory = child.memory_full_info()
                rss += memory.rss
                pss += getattr(memory, "pss", 0)
        peak_rss, peak_pss = max(peak_rss, rss), max(peak_pss, pss)
        time.sleep(0.5)
    elapsed = time.monotonic() - started
    busy = (os.times().children_user + os.times().children_system) / elapsed
    print(
        f"{elapsed:.0f} s on {busy:.2f} cores; peak RSS {peak_rss / 1e9:.2f} GB, PSS {peak_pss / 1e9:.2f} GB",
        file=sys.stderr,
    )
    return process.returncode


if __name__ == "__main__":
    sys.exit(main())
