"""Whether the bands are wide enough for real text: two fits, each on half of every year's UN speeches, should agree.

GENDERLENS_MIRROR=... python benchmarks/halves.py
"""

from collections import Counter
from itertools import chain

import numpy as np
from annotation import dataset_path
from dated import CACHE

from genderlens.corpus.dated.documents import dated_documents
from genderlens.corpus.dated.tables import Reading
from genderlens.diachronic.counts.texts import count_periods
from genderlens.diachronic.inference.smoothing import fit_smoothing
from genderlens.diachronic.measures.axis import Axis
from genderlens.diachronic.measures.bands import posterior_bands
from genderlens.diachronic.measures.space import Space
from genderlens.diachronic.pairs import ENGLISH_PAIRS, read_pairs
from genderlens.diachronic.settings import CountSettings, SmoothingSettings, TrajectorySettings

_WORDS = 300


def main() -> None:
    pairs, settings = read_pairs(ENGLISH_PAIRS), TrajectorySettings(direction="principal_component")
    documents = dated_documents(dataset_path("un-debates", CACHE), Reading(), Counter())
    speeches = [(date.year, text) for text, date, _ in documents]
    sides = np.random.default_rng(0).integers(2, size=len(speeches))
    spaces = []
    for half in (0, 1):
        documents = (speech for speech, side in zip(speeches, sides, strict=True) if side == half)
        counts = count_periods(documents, CountSettings(), keep=set(chain(*pairs)), dropped=Counter())
        spaces.append(Space(fit_smoothing(counts, SmoothingSettings())[0]))
    usable = [Axis(space, pairs, settings).pairs for space in spaces]
    shared = [pair for pair in usable[0] if pair in usable[1]]
    words = sorted(set(spaces[0].rows).intersection(spaces[1].rows).difference(*pairs))
    words = np.random.default_rng(0).choice(words, _WORDS, replace=False).tolist()
    biases, reaches = [], []
    for space in spaces:
        low, high = posterior_bands(space.model, settings, pairs=shared, rows=[space.rows[w] for w in words]).bias
        biases.append(space.units(words) @ Axis(space, shared, settings).directions[-1])
        reaches.append((high - low) / 2)
    gaps = np.abs(biases[0] - biases[1]) / np.hypot(*reaches)
    correlation = np.corrcoef(*map(np.ravel, biases))[0, 1]
    print(f"{len(shared)} pairs, {_WORDS} words. The halves' biases correlate at {correlation:.2f}")
    print(f"Their difference lies within its band at {np.mean(gaps <= 1):.1%} of the points", end=", ")
    print(f"and without widening at {np.mean(gaps <= 1 / settings.band_scale):.1%}")


if __name__ == "__main__":
    main()
