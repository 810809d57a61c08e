"""Co-occurrence counts from 5-grams, a shard at a time."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from pathlib import Path

import numpy as np
from filelock import FileLock
from scipy import sparse

from genderlens.corpus.dated.ngrams import Ngrams
from genderlens.diachronic.counts.matrices import Counts, both_ways, pair_keys, require_pairs, upper_triangle
from genderlens.diachronic.counts.periods import Periods
from genderlens.diachronic.counts.tallies import KeyTally, WordTally, add_up, helpers_tallies
from genderlens.diachronic.settings import CountSettings
from genderlens.diachronic.words import split_words
from genderlens.errors import InputError
from genderlens.progress import Progress, silent
from genderlens.sharing import ALONE, Share
from genderlens.storage import Array, Format, has_checkpoint, new_checkpoint

PLACES = 5
_OTHER_WORD, _NO_WORD = -1, -2
_YEARS = 10_000
_VOCABULARY_FORMAT = Format("vocabulary-checkpoint", 1)

NgramShard = tuple[str, Callable[[Counter[str]], Iterator[Ngrams]]]
"""A name, and how to read it while counting what is dropped. One that is finished is not read again."""


@dataclass(frozen=True)
class Shards:
    label: str
    """How messages name them."""
    identity: str
    """Changes when the files do."""
    unigrams: int
    fivegrams: int
    """How many shards there are of each."""
    of_length: Callable[[int], Iterable[NgramShard]]


def count_ngrams(
    shards: Shards,
    settings: CountSettings,
    *,
    keep: Collection[str],
    dropped: Counter[str],
    scratch: Path,
    progress: Progress = silent,
    share: Share = ALONE,
) -> Counts:
    """Count the ten pairs of every 5-gram. The 1-grams choose the vocabulary, or else a first pass does.

    Each finished shard is kept in `scratch`, which the caller deletes. A word stands in five 5-grams each time that it
    occurs, so frequencies and tokens are fifths, rounded up.
    """
    periods = Periods(settings)
    if periods.needs_months:
        message = "n-grams are dated by year. Set bias.counts.period_months to null, and use period_years."
        raise InputError(message, file=shards.label)
    period_of = np.array([periods.index(year) for year in range(_YEARS)])
    key = json.dumps([shards.identity, settings.model_dump(), sorted(keep)])
    folder = scratch / f"ngrams-{hashlib.sha256(key.encode()).hexdigest()[:16]}"
    folder.mkdir(parents=True, exist_ok=True)
    first_pass = shards.unigrams or shards.fivegrams

    def advance(done: int) -> None:
        progress(done, first_pass + shards.fivegrams)

    if not has_checkpoint(note := folder / "vocabulary.json"):
        frequent = _frequent_words(shards, settings.vocabulary, period_of, folder, share, advance)
        with new_checkpoint(note) as new:
            _VOCABULARY_FORMAT.write(new, {"words": sorted({*frequent, *keep})})
    words = _VOCABULARY_FORMAT.read(note)["words"]

    rows, keys = {word: row for row, word in enumerate(words)}, len(words) ** 2 + len(words) + 1
    with FileLock(folder / f"pairs{share.suffix}.lock"):  # a helper that was given up for lost may still be writing
        tally = KeyTally(folder / f"pairs{share.suffix}", keys=keys)
        tallies = [tally, *([] if share.step else helpers_tallies(folder, keys=keys, besides=tally.finished))]
        counted = set().union(*(each.finished for each in tallies))
        with share.of("pairs", shards.of_length(PLACES), finished=lambda shard: shard[0] in counted) as own:
            for done, (name, read) in enumerate(own, first_pass + len(counted) + 1):
                for ngrams in read(tally.dropped):
                    _add(tally, ngrams, rows, period_of, settings.window)
                tally.finish_shard(name)
                advance(done)
    for each in tallies:
        dropped.update(each.dropped)
    filled = sorted({period for each in tallies for period in each.periods()})
    periods.require_two(len(filled), set().union(*(each.years for each in tallies)), shards.label)
    return require_pairs(_gather(tallies, filled, words, periods, settings.window), shards.label)


def _frequent_words(
    shards: Shards, size: int, period_of: Array, folder: Path, share: Share, advance: Callable[[int], None]
) -> list[str]:
    with closing(WordTally(folder / f"words{share.suffix}.sqlite")) as totals:
        for path in [] if share.step else folder.glob("words-*.sqlite"):
            totals.absorb(path)
        first = shards.of_length(1 if shards.unigrams else PLACES)
        with share.of("words", first, finished=lambda shard: shard[0] in totals.finished) as own:
            for name, read in own:
                totals.add_shard(name, (_word_totals(ngrams, period_of) for ngrams in read(Counter())))
                advance(len(totals.finished))
        return totals.most_frequent(size)


@lru_cache(maxsize=1 << 18)
def word_of(token: str) -> str | None:
    """Return the word that a token counts towards: `Mr.` and `women's` have one, and `well-known` has the empty one.

    None stands for numbers, punctuation and the marks _START_ and _END_.
    """
    if not token[:1].isalpha() or not (words := split_words(token)):
        return None
    return words[0] if words[1:] in ([], ["s"]) else ""


def _word_totals(ngrams: Ngrams, period_of: Array) -> Counter[str]:
    matches = np.bincount(ngrams.owners, ngrams.matches * (period_of[ngrams.years] >= 0), len(ngrams.tokens))
    totals: Counter[str] = Counter()
    for tokens, total in zip(ngrams.tokens, matches.tolist(), strict=True):
        for word in filter(None, map(word_of, tokens)):
            totals[word] += int(total)
    return totals


def _add(tally: KeyTally, ngrams: Ngrams, rows: Mapping[str, int], period_of: Array, window: int) -> None:
    """The keys of the pairs come first, then one for each word, and a last one for the words outside the vocabulary."""
    size = len(rows)
    tally.years.update(np.unique(ngrams.years).tolist())
    inside = (period_of[ngrams.years] >= 0) & (ngrams.matches > 0)
    if outside := int(np.count_nonzero(period_of[ngrams.years] < 0)):
        tally.dropped["counts of n-grams outside the years"] += outside
    words = (word_of(token) for tokens in ngrams.tokens for token in tokens)
    table = np.array([_NO_WORD if word is None else rows.get(word, _OTHER_WORD) for word in words], np.int64)
    places = table.reshape(-1, PLACES).T[:, ngrams.owners[inside]]
    periods, matches = period_of[ngrams.years[inside]], ngrams.matches[inside]
    for left, right in combinations(range(PLACES), 2):
        if (weight := window - (right - left - 1)) > 0:
            both = (places[left] >= 0) & (places[right] >= 0)
            tally.add(periods[both], pair_keys(places[left, both], places[right, both], size), weight * matches[both])
    for place in places:
        word = place != _NO_WORD
        tally.add(periods[word], size**2 + np.where(place == _OTHER_WORD, size, place)[word], matches[word])


def _gather(tallies: list[KeyTally], filled: list[int], words: list[str], periods: Periods, window: int) -> Counts:
    size = len(words)
    places = np.zeros((len(filled), size + 1), np.int64)
    positive: list[sparse.csr_array] = []
    for row, period in zip(places, filled, strict=True):
        keys, weights = add_up(part for tally in tallies for part in tally.parts(period))
        pairs = np.searchsorted(keys, size**2)
        row[keys[pairs:] - size**2] = weights[pairs:]
        positive.append(both_ways(upper_triangle((keys[:pairs], weights[:pairs]), size), window=window))
    frequencies = -(-places[:, :size] // PLACES)
    totals = frequencies.sum(axis=0)
    order = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)].astype(np.int32)
    for period, matrix in enumerate(positive):
        positive[period] = matrix[order][:, order]
        positive[period].sort_indices()
    tokens = (-(-places.sum(axis=1) // PLACES)).tolist()
    years = [periods.starts[period] for period in filled]
    return Counts([words[row] for row in order], years, np.ascontiguousarray(frequencies[:, order]), tokens, positive)
