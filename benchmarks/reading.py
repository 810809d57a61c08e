"""Reading the UN archive, against an earlier commit: python benchmarks/reading.py [COMMIT]

Each side runs in a process of its own, in turn, and the least processor time of the rounds counts.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from annotation import dataset_path
from release import CHECKOUT, RELEASE, unpack

# These are the names that the first release had, which still work.
TIMED = """
import json, sys, time
from collections import Counter
from pathlib import Path
from genderlens.diachronic.counting import count_corpus, survey_corpus
from genderlens.diachronic.settings import CountSettings

path, start = Path(sys.argv[1]), time.process_time()
survey_corpus(path)
middle = time.process_time()
count_corpus(path, CountSettings(), keep={"he", "she"}, dropped=Counter())
print(json.dumps({"read": middle - start, "read and count": time.process_time() - middle}))
"""


def seconds(source: Path, archive: Path) -> dict[str, float]:
    command = [sys.executable, "-W", "ignore", "-c", TIMED, str(archive)]
    return json.loads(subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(source)}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit", nargs="?", default=RELEASE)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    archive = dataset_path("un-debates", Path(".genderlens", "benchmarks"))
    with TemporaryDirectory() as earlier:
        sources = unpack(arguments.commit, Path(earlier)) / "src", CHECKOUT / "src"
        rounds = [[seconds(source, archive) for source in sources] for _ in range(arguments.rounds)]
    for task in rounds[0][0]:
        before, now = (min(each[side][task] for each in rounds) for side in (0, 1))
        print(f"{task}: {now:.1f} s, against {before:.1f} s at {arguments.commit}: {now / before:.2f} times")


if __name__ == "__main__":
    main()
