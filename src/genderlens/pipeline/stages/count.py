"""Counts co-occurrences per period."""

from collections import Counter
from itertools import chain

from genderlens.corpus.dated import read_dated
from genderlens.diachronic.counts import count_periods
from genderlens.diachronic.pairs import read_pairs
from genderlens.pipeline.stage import Context, Outcome


def run(context: Context) -> Outcome:
    dropped: Counter[str] = Counter()
    counts = count_periods(
        read_dated(context.input("corpus"), dropped),
        context.params["bias.counts"],
        keep={*context.params["bias.words"], *chain(*read_pairs(context.input("pairs")))},
        dropped=dropped,
        progress=context.progress,
    )
    counts.save(context.output / "counts.npz")
    metrics = {"periods": len(counts.years), "tokens": sum(counts.tokens), "vocabulary": len(counts.words)}
    curve = [{"year": year, "tokens": tokens} for year, tokens in zip(counts.years, counts.tokens, strict=True)]
    return Outcome(metrics, curve, dropped)
