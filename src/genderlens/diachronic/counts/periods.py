"""Which period a date falls in."""

import math
from bisect import bisect_right
from collections.abc import Collection
from pathlib import Path

from genderlens.corpus.dated.dates import Date
from genderlens.diachronic.settings import CountSettings
from genderlens.errors import InputError

_MOST_SPANS = 8


class Periods:
    """The settings divide the years into these periods, including any for which the corpus has no text."""

    def __init__(self, settings: CountSettings) -> None:
        self._settings = settings
        self._end = 12 * (settings.last_year + 1)
        if settings.period_starts:
            self._months = sorted({12 * year for year in (settings.first_year, *settings.period_starts)})
        else:
            length = settings.period_months or 12 * settings.period_years
            self._months = list(range(12 * settings.first_year, self._end, length))
        self.starts = [Date(month // 12, month % 12 + 1).time for month in self._months]
        """In years. A whole year is an int."""
        self.needs_months = any(month % 12 for month in self._months)

    def index(self, time: float) -> int:
        """Return the place in `starts` of the period that holds this time, or -1 outside the years."""
        month = math.floor(12 * time + 1e-6)
        return bisect_right(self._months, month) - 1 if month < self._end else -1

    def require_two(self, filled: int, years: Collection[int], source: str | Path | None) -> None:
        """Refuse a corpus that fills fewer than two periods. It has text in `years`."""
        if filled >= 2:
            return
        first, last = self._settings.first_year, self._settings.last_year
        if not years:
            remedy = "It has no words at all. Check the path, and the column of texts."
        elif len(years) == 1:
            remedy = (
                f"All of it is from {_spans(years)}. Add text from another year or, if its dates have months, set "
                "bias.counts.period_months."
            )
        else:
            remedy = (
                f"It has text from {_spans(years)}. Set bias.counts.first_year and last_year to cover those, or "
                "shorten the periods."
            )
        problem = f"the corpus has text in {filled} period(s) from {first} to {last}, and change needs two."
        raise InputError(f"{problem} {remedy}", file=source)


def _spans(years: Collection[int]) -> str:
    firsts = sorted(year for year in years if year - 1 not in years)
    lasts = sorted(year for year in years if year + 1 not in years)
    if len(firsts) > _MOST_SPANS:
        return f"{len(years)} years between {firsts[0]} and {lasts[-1]}"
    return ", ".join(f"{a}-{b}" if a < b else str(a) for a, b in zip(firsts, lasts, strict=True))
