"""The names that the report gives to a bias result's parts."""

from collections.abc import Mapping, Sequence
from typing import Any

from genderlens.diachronic.pairs import GENDER_POLES
from genderlens.diachronic.results import Association, Census, Measures, Neighbours, Tests, WordResult
from genderlens.studies.bias.analysis import BiasResult

METHODS = {
    "smoothing": "smoothing",
    "filtering": "filtering",
    "point": "point estimate",
    "independent": "independent fits, aligned",
    "warm_start": "warm-started fits",
    "static": "one fit for all periods",
}
REFIT_NAMES = {"seed": "another random seed", "vocabulary": "half the vocabulary", "periods": "periods twice as long"}


def axis_name(bias: Measures) -> str:
    """Return the word that goes before "axis" and "bias"."""
    return "gender" if tuple(bias["poles"]) == GENDER_POLES else "–".join(bias["poles"])


def period_name(year: float) -> str:
    """Return a name such as 1970, or 1970-07 for a period that starts in a later month."""
    whole, month = divmod(round(12 * year), 12)
    return f"{whole}-{month + 1:02}" if month else str(whole)


def span_name(start: float, end: float) -> str:
    """Join the names of two periods with a dash, or with "to" if either has a month."""
    joint = " to " if start % 1 or end % 1 else "–"
    return f"{period_name(start)}{joint}{period_name(end)}"


def band_name(bias: BiasResult) -> str | None:
    """Return a name such as "95% band", or None if the result has no bands."""
    return f"{bias['band_level']:.0%} band" if bias["band_level"] else None


def interval_name(bias: BiasResult) -> str:
    """Return a name such as "90% interval"."""
    return f"{100 * resampling['level']:g}% interval" if (resampling := bias.get("resampling")) else "interval"


def unit_name(bias: BiasResult) -> str:
    """Return what was resampled, such as "speaker"."""
    return resampling["unit"] if (resampling := bias.get("resampling")) else "document"


def term_name(key: str, *, is_category: bool) -> str:
    """Return how tables and figures name a term or a category."""
    return f"{key} (category)" if is_category else key


def quoted(text: str) -> str:
    """Return a word or a name as a sentence mentions it."""
    return f"“{text}”"


def p_text(p_value: float | None) -> str:
    """Return a p-value as a sentence gives it."""
    return "p < 0.001" if (p_value or 0) < 0.001 else f"p = {p_value:.2g}"


def is_invalid(bias: BiasResult) -> bool:
    """Tell whether the axis failed its checks, so that nothing may be claimed of any word."""
    return "axis" in bias and bias["axis"]["verdict"] == "invalid"


def disclaimer(bias: BiasResult) -> str:
    """Return what stands over a figure or a table of a corpus whose axis is invalid."""
    return f"The axis is invalid, so this measures no {axis_name(bias)} bias."


def covers_window(bias: BiasResult, years: Sequence[float] | None = None) -> bool:
    """Tell whether any of the window lies within the corpus's years, or within other `years`."""
    (start, end), years = bias["window"], years or bias["years"]
    return years[0] < end and years[-1] > start


def first_use(found: Mapping[str, Any]) -> int:
    """Return the period in which a word first occurs. Before it, its curves only follow from the prior."""
    return next((period for period, count in enumerate(found.get("frequencies", ())) if count), 0)


def neighbours_in_use(bias: BiasResult, found: WordResult) -> list[Neighbours]:
    """Return a word's lists of neighbours from its first occurrence on."""
    return [own for own in found["neighbours"] if own["year"] >= bias["years"][first_use(found)]]


def followed(bias: BiasResult) -> dict[str, WordResult]:
    """Return the words that were asked for and have a trajectory."""
    return {word: found for word, found in bias["words"].items() if found["bias"]}


def word_tests(bias: BiasResult) -> dict[str, Tests]:
    """Return each word's tests against chance, if any were made."""
    return bias["nulls"]["words"] if bias["nulls"] else {}


def census(bias: BiasResult) -> Census | None:
    """Return the comparison with the census, if it could be made."""
    return occupations if (occupations := bias["occupations"]) and not occupations["reason"] else None


def associations(bias: BiasResult) -> list[Association]:
    """Return the association tests that could be made."""
    return [test for test in bias["weat"] if not test["reason"]]
