"""Every method's likelihood of held-out periods, on the UN debates and the State of the Union.

GENDERLENS_MIRROR=... python benchmarks/held_out.py [--words 2000] [--dimensions 48] [--only CORPUS]
"""

import sys
import time
from argparse import ArgumentParser

from dated import real_counts

from genderlens.diachronic.measures.baselines import compare_baselines
from genderlens.diachronic.settings import BaselineSettings, SmoothingSettings

_CORPORA = ["un-debates", "sotu"]


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=2000)
    parser.add_argument("--dimensions", type=int, default=48)
    parser.add_argument("--only", nargs="+", choices=_CORPORA, default=_CORPORA)
    arguments = parser.parse_args()
    smoothing, wins = SmoothingSettings(dimensions=arguments.dimensions), []
    for corpus in arguments.only:
        counts, scores = real_counts(corpus, 10_000), {}
        for method in BaselineSettings().methods:
            settings = BaselineSettings(methods=[method], vocabulary=arguments.words, dimensions=None)
            started = time.process_time()
            scores |= compare_baselines(counts, smoothing, settings)["likelihood"]
            print(f"{corpus}, {method}: {scores[method]:.5f} in {time.process_time() - started:.0f} s", flush=True)
        wins.append(scores["smoothing"] > max(scores["independent"], scores["warm_start"]))
    return 0 if all(wins) else 1


if __name__ == "__main__":
    sys.exit(main())
