"""Times `genderlens bias sotu -o out` against an earlier release, and another word from the fit that it stored.

    python benchmarks/bias_command.py RELEASE/src

RELEASE is a checkout of commit f73ca3c. Both start with no stored fit, after a short fit has filled numba's cache. Run
it on an idle machine. The exit status is 1 if a target is missed.
"""

import argparse
import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

SOURCE = Path(__file__).resolve().parents[1] / "src"
MOST_RATIO, MOST_SECONDS = 0.5, 5
SHORT_FIT = [
    f"--set=bias.{setting}"
    for setting in ("smoothing.steps=2", "smoothing.warm_up_steps=2", "trajectories.draws=20", "nulls.replicates=19")
]


class Seconds(NamedTuple):
    processor: float
    wall: float


def run_bias(source: Path, folder: Path, *options: str) -> Seconds:
    """Run the command of this `source` in `folder`, which also holds its cache of fits."""
    folder.mkdir(exist_ok=True)
    environment = os.environ | {"PYTHONPATH": str(source.resolve()), "XDG_CACHE_HOME": str(folder / "cache")}
    command = [sys.executable, "-m", "genderlens", "bias", "sotu", *options]
    before, started = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    wall, after = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    if done.returncode:
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
    return Seconds(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, wall)


def first_call(source: Path, folder: Path) -> Seconds:
    """Time a call that has to read, fit and draw everything, but to compile nothing."""
    run_bias(source, folder.with_name(f"{folder.name}-warm-up"), "--words=peace", "-o", "out", *SHORT_FIT)
    return run_bias(source, folder, "--words=peace", "-o", "out")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("release", type=Path, help="the folder that holds the release's package genderlens")
    release = parser.parse_args().release
    if not (release / "genderlens" / "__main__.py").is_file():
        parser.error(f"{release} holds no package genderlens. Give the release's folder src.")
    with TemporaryDirectory() as scratch:
        before, now = first_call(release, Path(scratch, "release")), first_call(SOURCE, ours := Path(scratch, "now"))
        later = {
            "another word": run_bias(SOURCE, ours, "--words=war"),
            "another word, with -o": run_bias(SOURCE, ours, "--words=trade", "-o", "out"),
        }
    met = []
    for name, old, new in zip(Seconds._fields, before, now, strict=True):
        met.append(new / old <= MOST_RATIO)
        print(f"first call, {name} time: {new:.1f} s against {old:.1f} s, {new / old:.2f} (at most {MOST_RATIO})")
    for name, (processor, wall) in later.items():
        met.append(wall <= MOST_SECONDS)
        share = f"{wall / before.wall:.3f} of the release's first call"
        print(f"{name}: {wall:.1f} s (at most {MOST_SECONDS}), {share}; {processor:.1f} s of processor time")
    print(f"{sum(met)} of {len(met)} targets are met, on {os.cpu_count()} cores.")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
