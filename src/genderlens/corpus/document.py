"""The document that readers give to either study, and what they are asked for."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from genderlens.corpus.account import Account
from genderlens.corpus.dated.dates import Date
from genderlens.corpus.tables.columns import Columns, column_name


def _spellings(names: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name.replace("_", gap) for name in names.split() for gap in ("_", " ", "-", "")))


_DATES = _spellings(
    "year date date_time timestamp published published_at publication_date publication_year publish_date pub_date "
    "date_published created_at created_utc timestamp_ms unix_time unix_timestamp"
)
_TEXTS = _spellings("text full_text content body speech transcript selftext")
WHOLE_TWEETS = (
    *("extended_tweet.full_text", "note_tweet.text"),
    *("retweeted_status.extended_tweet.full_text", "retweeted_status.full_text"),
)
"""Twitter cuts a tweet's `text`, and keeps all of it under one of these nested keys."""
MONTH = "month"


class Document(NamedTuple):
    """A document is a text, a date, and whatever else its corpus says of it, by lower-case name."""

    text: str
    date: Date
    metadata: Mapping[str, Any]


@dataclass(frozen=True)
class Reading:
    """A reading says what is asked of a corpus, and keeps the account of what was found."""

    date_column: str | None = None
    text_column: str | None = None
    months: bool = False
    """Whether a date without a certain month is refused."""
    metadata: bool = True
    """Whether to read what only the metadata needs: a table's other columns, and the speakers of Congress."""
    date_format: str | None = None
    language: str | None = None
    """Its names of months go before those of the other languages."""
    account: Account = field(default_factory=Account, compare=False, repr=False)
    include: str = "*"
    """Of a folder or archive of dated files, only those that match are read, as in the catalogue."""

    @property
    def dates(self) -> tuple[str, ...]:
        """Return the names that the column of dates may have, best first."""
        return (column_name(self.date_column),) if self.date_column else _DATES

    @property
    def texts(self) -> tuple[str, ...]:
        """Return the names that the column of texts may have, best first."""
        return (column_name(self.text_column),) if self.text_column else (*_TEXTS, *WHOLE_TWEETS)

    def columns(self, *, dated: bool = False) -> Columns:
        """Return the columns to read. A file that is `dated` by its name needs no column of dates."""
        required = [self.texts] if dated else [self.dates, self.texts]
        return Columns(
            required,
            [*self.dates, MONTH],
            others=self.metadata,
            options=["--date-column", "--text-column"][-len(required) :],
            verbatim=self.texts,
            seen=self.account.sources["others"],
        )
