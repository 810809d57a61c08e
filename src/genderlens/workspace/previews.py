"""Reads a corpus once, to say what it holds and how well it covers a list of words."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path

from genderlens.console import say
from genderlens.corpus.account import Account
from genderlens.corpus.dated.dates import Date
from genderlens.corpus.dated.documents import Kind, recognise_dated
from genderlens.corpus.decoding import stated_encoding
from genderlens.corpus.document import Reading
from genderlens.corpus.running.extraction import Source
from genderlens.corpus.text import normalise
from genderlens.diachronic.counts.corpora import countable_documents, survey_corpus
from genderlens.diachronic.words import is_compound, pieces, split_compounds, split_words, words_of_compound
from genderlens.morphology.spelling import Spelling
from genderlens.phrases import some
from genderlens.report.reading import reading_rows

_MOST_WORDS = 20_000_000
"""A preview of running text stops here, as a whole Wikipedia would take hours."""
_SHOWN_CHARACTERS = 70
_CACHED_PIECES = 1 << 18


@dataclass
class Contents:
    documents: int = 0
    words: Counter[str] = field(default_factory=Counter)
    """This is empty for n-grams, whose words only a full count gives."""
    by_date: Counter[Date] = field(default_factory=Counter)
    dropped: Counter[str] = field(default_factory=Counter)
    start: str = ""
    is_whole: bool = True
    account: Account = field(default_factory=Account)

    @property
    def by_year(self) -> dict[int, int]:
        years: Counter[int] = Counter()
        for date, tokens in self.by_date.items():
            years[date.year] += tokens
        return dict(sorted(years.items()))

    def rows(self) -> dict[str, str]:
        """Return the lines of the preview by their labels."""
        tokens = self.by_date.total() or self.words.total()
        rows = reading_rows(self.account.facts()) | {
            "Documents": f"{self.documents:,}" if self.documents else "",
            "Years": _years(self.by_year),
            "Tokens": f"{tokens:,}" + ("" if self.is_whole else ", after which the preview stopped"),
            "Distinct words": f"{len(self.words):,}" if self.words else "",
            "Starts with": self.start,
            "Left out": "; ".join(f"{reason} ({count:,})" for reason, count in self.dropped.items()),
        }
        return {label: text for label, text in rows.items() if text}

    def take(self, text: str) -> int:
        """Count the words of a text, and return their number."""
        self.words.update(words := split_words(text))
        if words:
            self.begin(text)
        return len(words)

    def begin(self, text: str) -> None:
        """Keep the start of the first text."""
        if not self.start:
            self.start = normalise(text[:_SHOWN_CHARACTERS]) + ("…" if len(text) > _SHOWN_CHARACTERS else "")


def read_dated_contents(
    path: Path, reading: Reading, *, years: range | None = None, keep: Collection[str] = ()
) -> Contents:
    """Count a dated corpus's documents, words and tokens by date, within `years` if they are given.

    Words are cut as the study cuts them when it has to `keep` these.
    """
    say(f"Reading {path}")
    found = Contents(account=reading.account)
    if recognise_dated(path) is Kind.NGRAMS:
        found.by_date.update({Date(year): tokens for year, tokens in survey_corpus(path).tokens.items()})
        return found
    split = lru_cache(_CACHED_PIECES)(partial(split_compounds, language=reading.language))
    tokens: Counter[str] = Counter()
    compounds: Counter[tuple[Date, str]] = Counter()
    for text, date, _ in countable_documents(path, reading, found.dropped):
        if years and date.year not in years:
            found.dropped["documents outside the years"] += 1
        elif own := list(chain.from_iterable(map(split, pieces(text)))):
            found.begin(text)
            found.documents += 1
            found.by_date[date] += len(own)
            tokens.update(own)
            compounds.update((date, token) for token in own if not token.isalpha() and is_compound(token))
        else:
            found.dropped["documents without words"] += 1
    found.words.update({token: count for token, count in tokens.items() if not is_compound(token)})
    for (date, compound), count in compounds.items():
        words = words_of_compound(compound, tokens, keep)
        found.by_date[date] += count * (len(words) - 1)
        for word in words:
            found.words[word] += count
    return found


def read_text_contents(sources: Sequence[Source], spelling: Spelling, *, limit: int | None) -> Contents:
    """Count the documents and words of running text, up to `limit` words, where the study stops too."""
    found, left = Contents(), min(limit or _MOST_WORDS, _MOST_WORDS)
    for source in sources:
        say(f"Reading {source.path}")
        with stated_encoding(source.encoding):
            for document in source.paragraphs(found.dropped, found.account):
                found.documents += 1
                for paragraph in document:
                    if left <= 0:
                        found.is_whole = False
                        return found
                    found.take(spelling.apply(paragraph))
                    left -= paragraph.count(" ") + 1
    return found


def coverage(words: Collection[str], counts: Mapping[str, int], least: int) -> str:
    """Say how many of the words occur at least `least` times, and name some that do not."""
    lacking = [word for word in words if counts.get(word, 0) < least]
    covered = f"{len(words) - len(lacking):,} of {len(words):,} occur {least:,} times or more"
    return f"{covered}; not {some(lacking)}" if lacking else covered


def _years(tokens: Mapping[int, int]) -> str:
    if not tokens:
        return ""
    thinnest, fullest = (choose(tokens, key=tokens.__getitem__) for choose in (min, max))
    return (
        f"{min(tokens)} to {max(tokens)}, of which {len(tokens)} have text: from {tokens[thinnest]:,} tokens in "
        f"{thinnest} to {tokens[fullest]:,} in {fullest}"
    )
