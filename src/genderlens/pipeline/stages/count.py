"""Counts co-occurrences per period."""

from collections import Counter
from functools import partial
from itertools import chain

from genderlens.diachronic.counting import count_corpus
from genderlens.diachronic.ngram_counts import count_ngrams
from genderlens.diachronic.pairs import read_pairs
from genderlens.diachronic.wordlists import listed_words, read_associations, read_occupations
from genderlens.pipeline.shards import fetched_shards
from genderlens.pipeline.sources import Sharded
from genderlens.pipeline.stage import Context, Outcome


def run(context: Context) -> Outcome:
    if shards := context.arguments.get("shards"):
        count = partial(count_ngrams, fetched_shards(Sharded(**shards), context.checkpoints / "downloads"))
    else:
        count = partial(count_corpus, context.input("corpus"))
    dropped: Counter[str] = Counter()
    counts = count(
        context.params["bias.counts"],
        keep=_words_to_keep(context),
        dropped=dropped,
        scratch=context.checkpoints,
        progress=context.progress,
        share=context.share,
    )
    counts.save(context.output / "counts.npz")
    metrics = {"periods": len(counts.years), "tokens": sum(counts.tokens), "vocabulary": len(counts.words)}
    curve = [{"year": year, "tokens": tokens} for year, tokens in zip(counts.years, counts.tokens, strict=True)]
    return Outcome(metrics, curve, dict(sorted(dropped.items())))


def _words_to_keep(context: Context) -> set[str]:
    listed = listed_words(
        read_occupations(context.input("occupations")) if "occupations" in context.inputs else None,
        read_associations(context.input("associations")) if "associations" in context.inputs else (),
    )
    return {*context.params["bias.words"], *chain(*read_pairs(context.input("pairs"))), *listed}
