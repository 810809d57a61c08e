"""Times `genderlens bias sotu -o out` against a release, and another word from the fit that it stored.

    python benchmarks/bias_command.py [--release f73ca3c]

The release comes from git's history. Both sides start with no stored fit, after a short fit has filled numba's cache.
Run it on an idle machine. The exit status is 1 if a target is missed.
"""

import argparse
import os
import subprocess
import sys
from compileall import compile_dir
from pathlib import Path
from tempfile import TemporaryDirectory

from measure_run import Usage, measure
from release import CHECKOUT, RELEASE, unpack

MOST_RATIO, MOST_SECONDS = 0.5, 5
SHORT_FIT = [
    f"--set=bias.{setting}"
    for setting in ("smoothing.steps=2", "smoothing.warm_up_steps=2", "trajectories.draws=20", "nulls.replicates=19")
]


def run_bias(checkout: Path, folder: Path, *options: str) -> Usage:
    """Run the command with the code of a checkout in `folder`, which also holds its cache of fits."""
    folder.mkdir(exist_ok=True)
    environment = os.environ | {"PYTHONPATH": str(checkout / "src"), "XDG_CACHE_HOME": str(folder / "cache")}
    command, log = [sys.executable, "-m", "genderlens", "bias", "sotu", *options], folder / "errors.log"
    try:
        with log.open("wb") as errors:
            return measure(command, quiet=True, cwd=folder, env=environment, stderr=errors)
    except subprocess.CalledProcessError:
        sys.exit(f"{' '.join(command)} failed:\n{log.read_text('utf-8')}")


def first_call(checkout: Path, folder: Path) -> Usage:
    """Time a call that has to read, fit and draw everything, but to compile nothing."""
    compile_dir(checkout / "src", quiet=1)  # as installing does
    run_bias(checkout, folder.with_name(f"{folder.name}-warm-up"), "--words=peace", "-o", "out", *SHORT_FIT)
    return run_bias(checkout, folder, "--words=peace", "-o", "out")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--release", default=RELEASE, metavar="COMMIT")
    release = parser.parse_args().release
    with TemporaryDirectory() as scratch:
        before = first_call(unpack(release, Path(scratch, "source")), Path(scratch, "release"))
        now = first_call(CHECKOUT, ours := Path(scratch, "now"))
        later = {
            "another word": run_bias(CHECKOUT, ours, "--words=war"),
            "another word, with -o": run_bias(CHECKOUT, ours, "--words=trade", "-o", "out"),
        }
    met = []
    for name, old, new in (("processor", before.processor, now.processor), ("wall", before.wall, now.wall)):
        met.append(new / old <= MOST_RATIO)
        print(f"first call, {name} time: {new:.1f} s against {old:.1f} s, {new / old:.2f} (at most {MOST_RATIO})")
    for name, (wall, processor, *_) in later.items():
        met.append(wall <= MOST_SECONDS)
        share = f"{wall / before.wall:.3f} of the release's first call"
        print(f"{name}: {wall:.1f} s (at most {MOST_SECONDS}), {share}; {processor:.1f} s of processor time")
    print(f"{sum(met)} of {len(met)} targets are met, on {os.cpu_count()} cores.")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
