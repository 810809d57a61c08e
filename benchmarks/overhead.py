"""What Prefect, DVC and MLflow cost: their share of a whole run, and the time of a run with nothing to do.

    GENDERLENS_MIRROR=... python benchmarks/overhead.py NEW_FOLDER [--profile quick]

Each stage logs the processor time of its own function, with the libraries that it imports. All the rest counts as
overhead: the servers, DVC, starting the stages, hashing, and publishing with its figures and models.
"""

import os
import re
import subprocess
import sys
import time
from argparse import ArgumentParser
from pathlib import Path


def run(folder: Path, profile: str) -> tuple[float, float]:
    """Wall and processor seconds."""
    started, before = time.monotonic(), os.times()
    subprocess.run([sys.executable, "-m", "genderlens", "run", "--profile", profile], cwd=folder, check=True)
    after = os.times()
    busy = after.children_user + after.children_system - before.children_user - before.children_system
    return time.monotonic() - started, busy


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--profile", default="quick")
    arguments = parser.parse_args()
    arguments.folder.mkdir()
    wall, busy = run(arguments.folder, arguments.profile)
    logs = "".join(path.read_text("utf-8") for path in arguments.folder.glob(".genderlens/logs/*.log"))
    stages = [float(seconds) for seconds in re.findall(r": ([\d.]+) s of processor time", logs)]
    share = 1 - sum(stages) / busy
    idle, _ = run(arguments.folder, arguments.profile)
    print(
        f"The run: {wall:.0f} s, with {busy:.0f} s of processor time, {sum(stages):.0f} of them in {len(stages)} stages"
    )
    print(f"Orchestration and tracking: {share:.1%}\nNothing to do: {idle:.1f} s, or {idle / wall:.1%} of the run")
    return 0 if share <= 0.15 and idle <= 20 else 1


if __name__ == "__main__":
    sys.exit(main())
