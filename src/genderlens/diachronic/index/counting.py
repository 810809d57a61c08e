"""Counts co-occurrences in an index, so that the corpus itself is read only once."""

from collections import Counter
from collections.abc import Collection
from pathlib import Path

import numpy as np

from genderlens.corpus.account import Account
from genderlens.diachronic.counts.corpora import Survey, tokens_folder
from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.counts.periods import Periods
from genderlens.diachronic.counts.texts import count_periods, warn_of_compounds
from genderlens.diachronic.index.search import is_lemma
from genderlens.diachronic.index.store import CorpusIndex
from genderlens.diachronic.settings import CountSettings
from genderlens.progress import Progress, silent
from genderlens.sharing import ALONE, Share
from genderlens.storage import Json


def survey_index(index: CorpusIndex) -> Survey:
    """Return the number of tokens in each year, and in each month if every date has one."""
    by_year, by_month = Counter[int](), Counter[float]()
    for year, time, size in zip(
        index.years.tolist(), index.times.tolist(), np.diff(index.document_starts), strict=True
    ):
        by_year[year] += int(size)
        by_month[time] += int(size)
    months = dict(sorted(by_month.items())) if index.months.all() else {}
    return Survey(dict(sorted(by_year.items())), months, len(index.years))


def count_index(
    index: CorpusIndex,
    settings: CountSettings,
    *,
    keep: Collection[str],
    anchors: Collection[str] = (),
    scratch: Path,
    source: Path | None = None,
    progress: Progress = silent,
    share: Share = ALONE,
) -> tuple[Counts, Counter[str], Account]:
    """Return the counts, all that was left out of the corpus `source`, and the account of what was read.

    The vocabulary keeps the `anchors` as it does the words in `keep`, but no warning is about them.
    """
    dropped, account, words = Counter[str](index.about["dropped"]), index.account(), np.array(index.words, object)
    periods = Periods(settings)
    filled = {periods.index(time) for time in np.unique(index.times).tolist()}
    has_words = filled or dropped["documents outside the years"]
    periods.require_two(len(filled), account.years if has_words else (), source)
    spans = zip(index.times.tolist(), index.document_starts, index.document_starts[1:], strict=False)
    documents = ((time, words[index.tokens[start:end]].tolist()) for time, start, end in spans)
    kept = {word for word in (*keep, *anchors) if is_lemma(index, word)}
    with tokens_folder(scratch, share) as tokens:
        hooks: Json = {"progress": progress, "share": share, "account": account}
        counts = count_periods(documents, settings, keep=kept, dropped=dropped, scratch=tokens, source=source, **hooks)
    warn_of_compounds(index.about["compounds"], keep, account)
    return counts, dropped, account
