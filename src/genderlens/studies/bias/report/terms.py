"""The names that the report gives to a bias result's parts."""

from genderlens.diachronic.pairs import GENDER_POLES
from genderlens.diachronic.results import Association, Census, Measures, NullTest, Tests, WordResult
from genderlens.studies.bias.analysis import BiasResult

METHODS = {
    "smoothing": "smoothing",
    "filtering": "filtering",
    "point": "point estimate",
    "independent": "independent fits, aligned",
    "warm_start": "warm-started fits",
    "static": "one fit for all periods",
}
NULL_TESTS: dict[NullTest, str] = {
    "changed": "changed",
    "changed_in_window": "changed in window",
    "faster_in_window": "faster in window",
}
SIGNIFICANT = 0.05


def axis_name(bias: Measures) -> str:
    """The word that goes before "direction" and "bias"."""
    return "gender" if tuple(bias["poles"]) == GENDER_POLES else "–".join(bias["poles"])


def period_name(year: float) -> str:
    """As in 1970, or 1970-07 for a period that starts in a later month."""
    whole, month = divmod(round(12 * year), 12)
    return f"{whole}-{month + 1:02}" if month else str(whole)


def span_name(start: float, end: float) -> str:
    joint = " to " if start % 1 or end % 1 else "–"
    return f"{period_name(start)}{joint}{period_name(end)}"


def band_name(bias: BiasResult) -> str | None:
    return f"{bias['band_level']:.0%} band" if bias["band_level"] else None


def pole_arrows(bias: BiasResult) -> str:
    """For an axis. The marks keep right-to-left names from changing places."""
    return "\u200e← {}\u200e      {}\u200e →".format(*bias["poles"])


def followed(bias: BiasResult) -> dict[str, WordResult]:
    """The words asked for that have a trajectory."""
    return {word: found for word, found in bias["words"].items() if found["bias"]}


def word_tests(bias: BiasResult) -> dict[str, Tests]:
    """Return each word's tests against chance, if any were made."""
    return bias["nulls"]["words"] if bias["nulls"] else {}


def census(bias: BiasResult) -> Census | None:
    """The comparison with the census, if it could be made."""
    return occupations if (occupations := bias["occupations"]) and not occupations["reason"] else None


def associations(bias: BiasResult) -> list[Association]:
    """The association tests that could be made."""
    return [test for test in bias["weat"] if not test["reason"]]
