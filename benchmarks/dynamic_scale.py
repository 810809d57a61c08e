"""The dynamic model at the paper's size, and how its time and memory grow with the periods.

    GENDERLENS_MIRROR=... python benchmarks/dynamic_scale.py [--only growth paper] [--save MODEL]

Each fit runs on two threads in a fresh process, on UN counts of 10,000 words, with 100 dimensions.
"""

import multiprocessing
import resource
import sys
import time
from argparse import ArgumentParser
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from dated import counts_file

from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.inference.smoothing import fit_smoothing
from genderlens.diachronic.measures.baselines import select_periods
from genderlens.diachronic.settings import SmoothingSettings
from genderlens.storage import Json

_PAPER = SmoothingSettings(dimensions=100, device="cpu")


def in_fresh_process(work, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def fit(counts: Path, settings: SmoothingSettings, save: Path | None = None) -> Json:
    started, busy = time.monotonic(), time.process_time()
    with TemporaryDirectory() as folder:
        model, _ = fit_smoothing(Counts.load(counts), settings, threads=2, checkpoints=Path(folder))
        model.save(save or Path(folder, "model.npz"))
    cost = {"seconds": time.monotonic() - started, "processor": time.process_time() - busy}
    return model.fit | cost | {"gigabytes": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e9}


def thin(source: Path, periods: int, destination: Path) -> None:
    counts = Counts.load(source)
    select_periods(counts, np.linspace(0, len(counts.years) - 1, periods).astype(int).tolist()).save(destination)


def growth(counts: Path) -> bool:
    """Twenty steps, as the steps to convergence depend on the text."""
    settings = _PAPER.model_copy(update={"warm_up_steps": 0, "steps": 20})
    found = []
    with TemporaryDirectory() as folder:
        for periods in (2, 12, 24, 48):  # the first compiles
            in_fresh_process(thin, counts, periods, part := Path(folder, "counts.npz"))
            found.append(cost := in_fresh_process(fit, part, settings))
            if periods > 2:
                print(f"{periods} periods: {cost['processor']:.1f} s of processor time, {cost['gigabytes']:.2f} GB")
    ratios = [found[-1][key] / found[1][key] for key in ("processor", "gigabytes")]
    print(f"4 times the periods: {ratios[0]:.2f} times the time, {ratios[1]:.2f} times the memory", flush=True)
    return max(ratios) <= 4.4


def paper(counts: Path, save: Path | None) -> bool:
    cost = in_fresh_process(fit, counts, _PAPER, save)
    print(
        f"1970-2018: {'converged' if cost['converged'] else 'cut off'} after {cost['steps']} steps, "
        f"{cost['seconds'] / 60:.1f} min on {cost['processor'] / cost['seconds']:.2f} cores, {cost['gigabytes']:.2f} GB"
    )
    return cost["converged"] and cost["seconds"] <= 3600 and cost["gigabytes"] <= 8


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=["growth", "paper"], default=["growth", "paper"])
    parser.add_argument("--save", type=Path, help="keep the paper-size model in this file")
    arguments = parser.parse_args()
    counts = in_fresh_process(counts_file, "un-debates", 10_000)
    met = [growth(counts) if name == "growth" else paper(counts, arguments.save) for name in arguments.only]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
