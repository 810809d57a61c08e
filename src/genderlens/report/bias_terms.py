"""How a bias result is read and worded, including one stored before it had all of today's keys."""

import math

from genderlens.diachronic.pairs import GENDER_POLES
from genderlens.storage import Json

METHODS = {
    "smoothing": "smoothing",
    "filtering": "filtering",
    "point": "point estimate",
    "independent": "independent fits, aligned",
    "warm_start": "warm-started fits",
    "static": "one fit for all periods",
}
NULL_TESTS = {"changed": "changed", "changed_in_window": "changed in window", "faster_in_window": "faster in window"}
SIGNIFICANT = 0.05

_MOVEMENT = (1963, 1980)  # the Women's Rights Movement, as the paper dates it


def poles(bias: Json) -> tuple[str, str]:
    """The names of the negative and the positive side."""
    negative, positive = bias.get("poles", GENDER_POLES)
    return negative, positive


def axis_name(bias: Json) -> str:
    """The word that goes before "direction" and "bias"."""
    return "gender" if poles(bias) == GENDER_POLES else "–".join(poles(bias))


def window(bias: Json) -> tuple[float, float]:
    """The years that were chosen beforehand for the tests, and that figures shade."""
    start, end = bias.get("window") or (bias.get("nulls") or {}).get("window") or _MOVEMENT
    return start, end


def period_name(year: float) -> str:
    """As in 1970, or 1970-07 for a period that starts in a later month."""
    whole, month = divmod(round(12 * year), 12)
    return f"{whole}-{month + 1:02}" if month else str(whole)


def span_name(start: float, end: float) -> str:
    return ("–" if start == math.floor(start) and end == math.floor(end) else " to ").join(
        map(period_name, (start, end))
    )


def band_name(bias: Json) -> str | None:
    return f"{bias['band_level']:.0%} band" if "band_level" in bias else None


def pole_arrows(bias: Json) -> str:
    """For an axis. The marks keep right-to-left names from changing places."""
    return "\u200e← {}\u200e      {}\u200e →".format(*poles(bias))


def fastest_year(bias: Json) -> float:
    speeds = list(map(abs, bias["direction"]["derivative"]))
    year: float = bias["years"][speeds.index(max(speeds))]
    return year


def followed(bias: Json) -> dict[str, Json]:
    """The words asked for that have a trajectory."""
    return {word: found for word, found in bias["words"].items() if found["bias"]}


def census(bias: Json) -> Json | None:
    """The comparison with the census, if it could be made."""
    occupations: Json | None = bias.get("occupations")
    return occupations if occupations and not occupations["reason"] else None


def associations(bias: Json) -> list[Json]:
    """The association tests that could be made."""
    return [test for test in bias.get("weat", ()) if not test["reason"]]


def all_corpora(summary: Json) -> list[Json]:
    """The bias results of a summary, the main corpus first."""
    return [summary["bias"], *summary.get("bias_others", {}).values()] if summary["bias"] else []
