"""Finds the years so far from the rest of a corpus that they are typing errors, or stand for a missing date."""

from collections.abc import Collection, Mapping
from itertools import accumulate

from genderlens.corpus.account import Account
from genderlens.errors import InputError
from genderlens.phrases import plural, some

_TAIL = 0.05
_LATEST_YEAR = 2100
_NEAR_YEARS, _NEAR_SPANS, _FAR_YEARS = 25, 3, 1000


def require_no_strays(account: Account, given: Mapping[str, object]) -> None:
    """Refuse a stray year, unless the `given` settings have the `first_year` or `last_year` that decides on it.

    A corpus that itself runs into the future gets a warning.
    """
    if not account.years:
        return
    first, last = plausible_years(account.years)
    if last > _LATEST_YEAR:
        remedy = "If the dates count days, or are of another calendar, convert them."
        account.warn("future", f"{account.places[last]}: the year {last} has not come yet. {remedy}")
    early, late = [year for year in account.years if year < first], [year for year in account.years if year > last]
    for key, end, strays in (("first_year", first, sorted(early)), ("last_year", last, sorted(late))):
        if strays and key not in given:
            documents = plural(sum(account.years[year] for year in strays), "document")
            raise InputError(
                f"the year {strays[0]} lies far from the others, {first} to {last}. Mend the date, or leave out the "
                f"{documents} of {some(map(str, strays))} with --set bias.counts.{key}={end}. If the date is right, "
                f"set {key} to {strays[0] if key == 'first_year' else strays[-1]}.",
                file=account.places[strays[0]],
            )


def plausible_years(documents: Mapping[int, int]) -> tuple[int, int]:
    """Return the first and the last year that belong to a corpus with these numbers of documents by year.

    A year is a stray if a gap of 1,000 years parts it from the median document. So is one among the earliest or the
    latest 5% of the documents, if the gap is over 25 years and over three times the span of the other 90%.
    """
    median = _quantile(documents, 0.5)
    first, last = _reach(documents, median, median, _FAR_YEARS - 1)
    near = {year: count for year, count in documents.items() if first <= year <= last}
    if 2 * sum(near.values()) <= sum(documents.values()):
        return min(documents), max(documents)
    low, high = _quantile(near, _TAIL), _quantile(near, 1 - _TAIL)
    return _reach(near, low, high, max(_NEAR_YEARS, _NEAR_SPANS * (high - low)))


def _quantile(documents: Mapping[int, int], share: float) -> int:
    years = sorted(documents)
    totals = list(accumulate(documents[year] for year in years))
    return next(year for year, total in zip(years, totals, strict=True) if total >= share * totals[-1])


def _reach(years: Collection[int], first: int, last: int, gap: int) -> tuple[int, int]:
    """Widen a span for as long as the next year is no further than `gap`."""
    for year in sorted(years):
        last = year if last < year <= last + gap else last
    for year in sorted(years, reverse=True):
        first = year if first - gap <= year < first else first
    return first, last
