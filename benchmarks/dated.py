"""What the benchmarks of dynamic embeddings share: real counts, kept between runs in .genderlens/benchmarks."""

from collections import Counter
from itertools import chain
from pathlib import Path

from annotation import dataset_path

from genderlens.corpus.dated.sotu import export_sotu
from genderlens.diachronic.counts.corpora import count_corpus
from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.pairs import ENGLISH_PAIRS, read_pairs
from genderlens.diachronic.settings import CountSettings

CACHE = Path(".genderlens", "benchmarks")
_SPANS = {
    "un-debates": {"first_year": 1970, "last_year": 2018},
    "sotu": {"first_year": 1790, "last_year": 2029, "period_years": 5},
}


def counts_file(corpus: str, vocabulary: int) -> Path:
    """The UN debates of 1970-2018 by year, or the State of the Union by five years. The pair words are added."""
    path = CACHE / f"{corpus}-{vocabulary}.npz"
    if not path.exists():
        if corpus == "sotu":
            export_sotu(source := CACHE / "sotu.csv")
        else:
            source = dataset_path(corpus, CACHE)
        settings = CountSettings(vocabulary=vocabulary, **_SPANS[corpus])
        count_corpus(source, settings, keep=set(chain(*read_pairs(ENGLISH_PAIRS))), dropped=Counter()).save(path)
    return path


def real_counts(corpus: str, vocabulary: int) -> Counts:
    return Counts.load(counts_file(corpus, vocabulary))
