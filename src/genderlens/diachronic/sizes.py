"""Settings that suit a corpus of any size, for those who give none. The defaults suit some 20 million tokens."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from genderlens.diachronic.settings import PERIOD_KEYS, CountSettings, SmoothingSettings, TrajectorySettings
from genderlens.errors import InputError
from genderlens.storage import Json

_ROUND_YEARS = (1, 2, 5, 10, 20, 25, 50, 100)
_FEWEST_PERIODS, _MOST_PERIODS = 5, 100
_BOOK_TOKENS, _BOOKS_IN_A_PERIOD = 30_000, 10
_DIMENSIONS = ((3_000_000, 48), (1_000_000, 32), (300_000, 24), (30_000, 16), (0, 8))
"""By the least number of tokens."""
_STEP_TOKENS = 400  # the paper's variance of 0.001, times the 400,000 tokens of a year of UN debates
_WIDEST_STEP, _WIDEST_DRIFT = 0.05, 0.5  # variances: from one period to the next, and from the first to the last


def require_change(tokens: Mapping[int, int], months: Collection[float], file: Path, *, within: str = "") -> None:
    """Refuse a corpus whose years, and months, with text give fewer than two periods."""
    if len(tokens) < 2 and len(months) < 2:
        found = f"a single period, {min(tokens)}" if tokens else "no period"
        raise InputError(
            f"has text{within} in {found}, and change needs two periods. Give texts from at least two years, or "
            "dates with months.",
            file=file,
        )


def counting_sizes(
    tokens: Mapping[int, int], months: Collection[float] = (), given: Json | None = None, *, documents: int = 0
) -> Json:
    """Choose values for `CountSettings` from each year's tokens, and the months with text if dates have them.

    The values that the user has `given` stay. The number of `documents` tells whether they are books.
    """
    first, last = min(tokens), max(tokens)
    length = _period_years(tokens, documents)
    sizes = {"first_year": first - first % length, "last_year": last}
    if PERIOD_KEYS.isdisjoint(given or ()):
        sizes |= {"period_months": 1} if first == last and len(months) > 1 else {"period_years": length}
    else:
        sizes["first_year"] = first
    sizes["vocabulary"] = _between(200, sum(tokens.values()) // 100, CountSettings().vocabulary)
    return sizes | (given or {})


def _period_years(tokens: Mapping[int, int], documents: int) -> int:
    """Return the shortest length that gives no more than `_MOST_PERIODS`, or for books one that holds several.

    A period's counts are held against its own word frequencies. If it is one book, all that sets that book apart
    from the others is lost to the model. No more documents than years are taken for yearly collections of texts.
    """
    periods = {years: len({year // years for year in tokens}) for years in _ROUND_YEARS}
    lengths = [years for years, count in periods.items() if count <= _MOST_PERIODS] or [_ROUND_YEARS[-1]]
    if len(tokens) < documents <= sum(tokens.values()) / _BOOK_TOKENS:
        lengths = [years for years in lengths if periods[years] >= _FEWEST_PERIODS] or lengths[:1]
        return next((years for years in lengths if documents >= _BOOKS_IN_A_PERIOD * periods[years]), lengths[-1])
    return lengths[0]


def fitting_sizes(tokens: int, years: Sequence[float]) -> Json:
    """Choose values for `SmoothingSettings` from the corpus's length and its periods' starts.

    Under the default diffusion, periods with little text cannot pull a word from its neighbours in time, and even a
    reversal comes out flat. So a step's variance grows as the text in a period shrinks, up to a limit.
    """
    steps = len(years) - 1
    variance = min(_STEP_TOKENS * len(years) / tokens, _WIDEST_STEP, _WIDEST_DRIFT / steps)
    return {
        "dimensions": next(dimensions for least, dimensions in _DIMENSIONS if tokens >= least),
        "diffusion": max(SmoothingSettings().diffusion, float(f"{variance * steps / (years[-1] - years[0]):.1g}")),
    }


def measuring_sizes(tokens: int, span: float) -> Json:
    """Choose values for `TrajectorySettings` from the occurrences of a model's words, and its span in years."""
    default = TrajectorySettings()
    return {
        "min_pair_count": _between(5, tokens // 40_000, default.min_pair_count),
        "min_listed_count": _between(5, tokens // 40_000, default.min_listed_count),
        "min_ranked_count": _between(20, tokens // 10_000, default.min_ranked_count),
        "neighbour_years": next((years for years in _ROUND_YEARS if span <= 6 * years), _ROUND_YEARS[-1]),
    }


def _between(least: int, value: int, most: int) -> int:
    return max(least, min(value, most))
