"""The compiled trainer against gensim's, on one core: time, loss, and how alike their vectors are.

    python benchmarks/skipgram.py WORKSPACE/artifacts/annotate-es/shards

A second seed of gensim shows how alike two runs of one trainer are.
"""

import sys
import time
from pathlib import Path

import numpy as np

from genderlens.embeddings.settings import SkipGramSettings
from genderlens.embeddings.skipgram import train_skipgram
from genderlens.morphology.conditions import condition_sentences
from genderlens.morphology.shards import read_shards

WORDS = 2000


def main() -> None:
    first = None
    for trainer, seed in (("gensim", 0), ("compiled", 0), ("gensim", 1)):
        started = time.process_time()
        sentences = condition_sentences(read_shards(Path(sys.argv[1])), "forms")
        vectors, losses = train_skipgram(sentences, SkipGramSettings(trainer=trainer, seed=seed), window=2)
        seconds, units = time.process_time() - started, vectors.get_normed_vectors()[:WORDS]
        cosines = (units @ units.T)[np.triu_indices(len(units), 1)]
        first = first or (seconds, cosines)
        print(
            f"{trainer}, seed {seed}: {seconds:.0f} s ({first[0] / seconds:.1f} times as fast), loss {losses[-1]:.3f}, "
            f"cosines correlate with the first run's at {np.corrcoef(cosines, first[1])[0, 1]:.3f}",
            flush=True,
        )


if __name__ == "__main__":
    main()
