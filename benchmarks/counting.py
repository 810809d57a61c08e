"""Processor time and peak memory of counting a dated corpus, or a generated shard of 5-grams.

python benchmarks/counting.py CORPUS [--first-year 1970] [--last-year 2018] [--vocabulary 10000]
python benchmarks/counting.py --ngrams 200000
"""

import argparse
import gzip
import resource
import time
from collections import Counter
from itertools import product
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

import numpy as np

from genderlens.diachronic.counts.corpora import count_corpus
from genderlens.diachronic.settings import CountSettings


def write_shards(folder: Path, ngrams: int) -> None:
    """In the format of 2012: words by Zipf's law, 50 years for each 5-gram, and three in four of them tagged."""
    random = np.random.default_rng(0)
    words = ["".join(letters) for letters in product(ascii_lowercase, repeat=3)]
    shares = 1 / np.arange(1, len(words) + 1)
    unigrams = "".join(f"{word}\t2000\t{int(1e9 * share)}\t1\n" for word, share in zip(words, shares, strict=True))
    (folder / "1gram.tsv").write_text(unigrams)
    with gzip.open(folder / "5gram.gz", "wt", compresslevel=6) as stream:
        for number, row in enumerate(random.choice(len(words), (ngrams, 5), p=shares / shares.sum())):
            ngram = " ".join(words[word] for word in row) + ("_NOUN" if number % 4 else "")
            years, matches = np.sort(random.choice(109, 50, replace=False)) + 1900, random.geometric(0.3, 50)
            stream.write("".join(f"{ngram}\t{y}\t{m}\t{m}\n" for y, m in zip(years, matches, strict=True)))


def measure(path: Path, settings: CountSettings) -> None:
    start = time.process_time()
    counts = count_corpus(path, settings, keep=(), dropped=Counter())
    seconds = time.process_time() - start
    megabytes = sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file()) / 1e6
    print(
        f"{megabytes:.0f} MB, {len(counts.years)} periods, {sum(counts.tokens):,} tokens, "
        f"{sum(matrix.nnz for matrix in counts.positive):,} non-zero counts: {seconds:.1f} s, "
        f"peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3:.0f} MB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("corpus", type=Path, nargs="?")
    source.add_argument("--ngrams", type=int)
    parser.add_argument("--first-year", type=int, default=1970)
    parser.add_argument("--last-year", type=int, default=2018)
    parser.add_argument("--vocabulary", type=int, default=10_000)
    options = parser.parse_args()
    if options.corpus:
        years = {"first_year": options.first_year, "last_year": options.last_year}
        measure(options.corpus, CountSettings(**years, vocabulary=options.vocabulary))
        return
    with TemporaryDirectory() as folder:
        write_shards(Path(folder), options.ngrams)
        measure(Path(folder), CountSettings(first_year=1900, last_year=2008, vocabulary=options.vocabulary))


if __name__ == "__main__":
    main()
