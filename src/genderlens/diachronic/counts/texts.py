"""Counts co-occurrences in texts or in streams of tokens, period by period."""

import heapq
import math
import shutil
from collections import Counter
from collections.abc import Collection, Iterable
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from genderlens.corpus.account import Account
from genderlens.diachronic.counts.matrices import Counts, count_blocks, require_pairs, require_window
from genderlens.diachronic.counts.periods import Periods
from genderlens.diachronic.counts.tokens import BLOCK_TOKENS, GAP, CompoundParts, Text, TokenStore, read_blocks
from genderlens.diachronic.settings import CountSettings
from genderlens.memory import require_memory
from genderlens.phrases import some
from genderlens.progress import Progress, silent
from genderlens.sharing import ALONE, Share
from genderlens.storage import (
    Array,
    Format,
    Json,
    drop_checkpoint,
    has_checkpoint,
    matches_hash,
    new_checkpoint,
    record_hash,
)

_TEXT_FORMAT = Format("text-checkpoint", 1)


def count_periods(
    documents: Iterable[tuple[float, Text]],
    settings: CountSettings,
    *,
    keep: Collection[str],
    dropped: Counter[str],
    progress: Progress = silent,
    scratch: Path | None = None,
    source: Path | None = None,
    share: Share = ALONE,
    account: Account | None = None,
) -> Counts:
    """Count (year, text) documents. The words in `keep` join the vocabulary if they occur at all.

    Words outside the vocabulary keep their places, and no pair spans two documents. A month is a fraction of the
    year. The text waits on disk at four bytes a word, in the folder `scratch` or else among the temporary files.
    Processes that `share` the periods need one `scratch`, which serves no other count and which the caller deletes.
    Messages name the corpus as `source`. If the reader of `documents` keeps an `account`, a count that resumes
    restores it.
    """
    account = account or Account()
    require_window(settings.window, block=BLOCK_TOKENS)
    with nullcontext(scratch) if scratch and not share.alone else TemporaryDirectory(dir=scratch) as name:
        folder = Path(name)
        tokens, note = folder / "tokens", folder / "text.npz"
        is_done = Path.exists if share.step else has_checkpoint  # helpers leave the reading of every file to the lead
        if not share.step and has_checkpoint(note) and not matches_hash(tokens):
            drop_checkpoint(note)
        if not note.exists():
            shutil.rmtree(tokens, ignore_errors=True)
            tokens.mkdir()
            store = TokenStore(tokens, gap=settings.window, keep=keep, language=settings.language)
            text, rows = _read(documents, store, settings, keep, dropped, progress, source)
            warn_of_compounds(store.compound_parts(), keep, account)
            if not share.alone:  # a count that is not shared never resumes
                record_hash(tokens)
            with new_checkpoint(note) as new:
                _TEXT_FORMAT.write_arrays(new, text | {"dropped": dropped, "account": account.state()}, rows=rows)
        text, arrays = _TEXT_FORMAT.read_arrays(note)
        dropped |= Counter(text["dropped"])
        account.resume(text["account"])
        paths = {period: folder / f"period-{period}.npz" for period in text["periods"]}
        with share.of("periods", paths, finished=lambda period: is_done(paths[period])) as own:
            for done, period in enumerate(own, len(paths) + 1):
                with new_checkpoint(paths[period]) as new:
                    _count_period(tokens, period, arrays["rows"], text["words"], settings.window).save(new)
                progress(done, 2 * len(paths))
        stored = sum(path.stat().st_size for path in paths.values())  # a file holds half of a symmetric matrix
        require_memory(2 * stored, f"Counting the pairs of {len(text['words']):,} words", "bias.counts.vocabulary")
        parts = [Counts.load(path) for path in paths.values()]
    frequencies = np.concatenate([part.frequencies for part in parts])
    lengths, positive = [part.tokens[0] for part in parts], [part.positive[0] for part in parts]
    return require_pairs(Counts(text["words"], text["years"], frequencies, lengths, positive), source)


def _read(
    documents: Iterable[tuple[float, Text]],
    store: TokenStore,
    settings: CountSettings,
    keep: Collection[str],
    dropped: Counter[str],
    progress: Progress,
    source: Path | None,
) -> tuple[Json, Array]:
    """Fill the store. Return the vocabulary with the periods that have text, and each id's row in it, or -1."""
    periods, years = Periods(settings), set()
    for time, text in documents:
        if (period := periods.index(time)) < 0:
            dropped["documents outside the years"] += 1
        elif store.add(period, text):
            progress(len(store.periods), 2 * len(periods.starts))
        else:
            dropped["documents without words"] += 1
            continue
        years.add(math.floor(time))
    filled = sorted(map(int, store.periods))
    periods.require_two(len(filled), years, source)
    words = _vocabulary(store, settings.vocabulary, keep)
    rows = np.full(len(store.ids), -1, np.int32)
    rows[[store.ids[word] for word in words]] = np.arange(len(words))
    return {"words": words, "periods": filled, "years": [periods.starts[period] for period in filled]}, rows


def _count_period(folder: Path, period: int, rows: Array, words: list[str], window: int) -> Counts:
    frequencies, tokens = np.zeros((1, len(words)), np.int64), 0
    for block in read_blocks(folder, period):
        frequencies += np.bincount(rows[block] + 1, minlength=len(words) + 1)[1:]
        tokens += int(np.count_nonzero(block != GAP))
    positive = count_blocks((rows[block] for block in read_blocks(folder, period)), size=len(words), window=window)
    return Counts(words, [0], frequencies, [tokens], [positive])


def _vocabulary(store: TokenStore, size: int, keep: Collection[str]) -> list[str]:
    totals = store.totals()

    def rank(word: str) -> tuple[int, str]:
        return -int(totals[store.ids[word]]), word

    frequent = heapq.nsmallest(size, filter(None, store.ids), key=rank)
    return sorted({*frequent, *(word for word in keep if word and word in store.ids)}, key=rank)


def warn_of_compounds(parts: CompoundParts, keep: Collection[str], account: Account) -> None:
    """Warn of the words in `keep` that are often cut from compounds."""
    found = [
        f"{word} ({inside:,} of {total:,} times, as in {compound})"
        for word, (inside, total, compound) in parts.items()
        if word in keep
    ]
    if found:
        remedy = "To count one apart, add it to the words to follow."
        problem = f"hyphenated words count towards their parts, and much of {some(found)} comes from them"
        account.warn("compounds", f"{problem}. {remedy}")
