"""A whole run against a release's: its processor time and memory, what Prefect, DVC and MLflow cost, and an idle run.

    GENDERLENS_MIRROR=... python benchmarks/overhead.py NEW_FOLDER [--profile quick] [--release f73ca3c]

Each stage logs the processor time of its own function, with the libraries that it imports, and the fork server that
of those which it imports in their place. All the rest counts as overhead: the servers, DVC, starting the stages,
hashing, and publishing with its figures and models.

The release comes from git's history. Both sides are measured as a user's very first run, with numba's cache empty.
"""

import os
import re
import shutil
import sys
import time
from argparse import ArgumentParser
from compileall import compile_dir
from pathlib import Path
from statistics import median
from threading import Thread

from measure_run import measure
from release import CHECKOUT, RELEASE, unpack

IDLE_RUNS = 3
PROCESSOR, OVERHEAD, IDLE, MEMORY = "processor time, s", "overhead, s", "a run with nothing to do, s", "peak memory, GB"
MOST = {PROCESSOR: 0.75, OVERHEAD: 0.5, IDLE: 0.5}
"""These are the targets, as shares of the release's figures."""


def run(checkout: Path, folder: Path, profile: str) -> dict[str, float]:
    """Run a profile in a new workspace with the code of a checkout, and then again with nothing to do."""
    compile_dir(checkout / "src", quiet=1)  # as installing does
    folder.mkdir()
    env = os.environ | {"PYTHONPATH": str(checkout / "src"), "NUMBA_CACHE_DIR": str(folder.with_suffix(".numba"))}
    command = [sys.executable, "-m", "genderlens", "run", "--profile", profile]
    started, findings = time.monotonic(), []
    reading, writing = os.pipe()

    def watch() -> None:
        for line in os.fdopen(reading, encoding="utf-8"):
            sys.stderr.write(line)
            if " study is done." in line:
                findings.append(time.monotonic() - started)

    Thread(target=watch, daemon=True).start()
    first = measure(command, cwd=folder, env=env, quiet=True, stderr=writing)
    os.close(writing)
    logs = shutil.copytree(folder / ".genderlens/logs", folder.with_suffix(".logs"))
    stages = re.findall(r": ([\d.]+) s of processor time", "".join(path.read_text("utf-8") for path in logs.iterdir()))
    return {
        "stages": len(list(folder.glob("artifacts/check/*.json"))),
        "wall time, s": first.wall,
        "until the first finding, s": min(findings, default=first.wall),
        PROCESSOR: first.processor,
        OVERHEAD: first.processor - sum(map(float, stages)),
        IDLE: median(measure(command, cwd=folder, env=env, quiet=True).wall for _ in range(IDLE_RUNS)),
        MEMORY: (first.proportional or first.resident) / 1e9,
        "peak of the summed resident sets, GB": first.resident / 1e9,
    }


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--profile", default="quick")
    parser.add_argument("--release", default=RELEASE)
    arguments = parser.parse_args()
    (folder := arguments.folder.resolve()).mkdir()
    now = run(CHECKOUT, folder / "now", arguments.profile)
    before = run(unpack(arguments.release, folder / "source"), folder / "release", arguments.profile)
    print(f"{'':40}{'now':>8}{'release':>9}{'ratio':>7}")
    for name, value in now.items():
        print(f"{name:40}{value:8.1f}{before[name]:9.1f}{value / before[name]:7.2f}")
    return 0 if now[MEMORY] < 3 and all(now[name] <= share * before[name] for name, share in MOST.items()) else 1


if __name__ == "__main__":
    sys.exit(main())
