"""The tables of the bias study, for one corpus. One whose measure is missing has no rows."""

from collections.abc import Iterator

from genderlens.report.bias_terms import (
    METHODS,
    NULL_TESTS,
    associations,
    axis_name,
    band_name,
    census,
    followed,
    period_name,
    poles,
)
from genderlens.report.published import published_bias
from genderlens.report.table import Table, interval_cells
from genderlens.storage import Json

_WORD_CURVES = (
    *("bias", "low", "high"),
    *("bias_own_direction", "own_low", "own_high"),
    *("similarity", "similarity_low", "similarity_high"),
    *("without_pair_low", "without_pair_high", "relative_norm"),
)


def bias_results(bias: Json) -> Table:
    first, last = (f"bias {period_name(bias['years'][end])}" for end in (0, -1))
    rows = [
        {
            "word": word,
            "count": found["count"],
            first: found["bias"][0] if found["bias"] else None,
            last: found["bias"][-1] if found["bias"] else None,
            "neighbours then": ", ".join(found["neighbours"][0]["words"][:2]) if found["bias"] else None,
            "neighbours now": ", ".join(found["neighbours"][-1]["words"][:2]) if found["bias"] else None,
            **(_band(first, found, 0) | _band(last, found, -1) if band_name(bias) else {}),
        }
        for word, found in bias["words"].items()
    ]
    title = f"Cosine with the latest {axis_name(bias)} direction; positive is {poles(bias)[1]}"
    return Table("bias-results", title, rows, {"count": ",", first: "+.2f", last: "+.2f"})


def _band(column: str, found: Json, period: int) -> Json:
    return interval_cells(column, (found["low"][period], found["high"][period]) if found["bias"] else None)


def word_changes(bias: Json) -> Table:
    """Each word's latest band, the period of its largest move, and the p-values of its change."""
    tested = (bias.get("nulls") or {}).get("words", {})
    band = f"{band_name(bias)} {period_name(bias['years'][-1])}"
    p_columns = {test: f"p ({name})" for test, name in NULL_TESTS.items()}
    rows = [
        {
            "word": word,
            band: f"{found['low'][-1]:+.2f} to {found['high'][-1]:+.2f}",
            "shift year": period_name(found["shift_year"]),
            **{column: (tested.get(word, {}).get(test) or {}).get("p_value") for test, column in p_columns.items()},
        }
        for word, found in followed(bias).items()
        if "shift_year" in found
    ]
    formats = {band: "", "shift year": ""} | dict.fromkeys(p_columns.values(), ".3f")
    return Table("word-changes", "When each word's bias moved most, and whether it moved beyond chance", rows, formats)


def bias_tables(bias: Json) -> Iterator[Table]:
    negative, positive = poles(bias)
    yield bias_results(bias)
    yield word_changes(bias)
    yield published_bias(bias)
    for key, title in (
        ("most_female", f"The most {positive} words over all periods"),
        ("most_male", f"The most {negative} words over all periods"),
        ("most_shifted", "The most shifted words, from the first period to the last"),
    ):
        rows = [{column: word[column] for column in ("word", "count", "mean", "shift")} for word in bias[key]]
        yield Table(key.replace("_", "-"), title, rows, {"count": ",", "mean": "+.2f", "shift": "+.2f"})
    yield Table(
        "neighbours",
        "Nearest neighbours over time",
        [
            {"word": word, "year": period_name(period["year"]), "neighbours": ", ".join(period["words"])}
            for word, found in bias["words"].items()
            for period in found["neighbours"]
        ],
    )
    yield _pairs(bias)
    yield from _by_period(bias)
    yield from _nulls(bias.get("nulls") or {})
    yield _held_out(bias.get("baselines") or {})
    yield from _word_lists(bias)


def _pairs(bias: Json) -> Table:
    negative, positive = poles(bias)
    names = {
        "male": negative,
        "female": positive,
        "male_count": f"{negative}_count",
        "female_count": f"{positive}_count",
    }
    if len({*bias["pairs"][0], *names.values()} - set(names)) != len(bias["pairs"][0]):
        names = {}  # the poles are male and female, or their names would stand for another column
    rows = [{names.get(key, key): value for key, value in pair.items()} for pair in bias["pairs"]]
    formats = {names.get(key, key): "," for key in ("male_count", "female_count")} | {"cosine_without": ".2f"}
    return Table("pairs", f"The {axis_name(bias)} pairs and their counts", rows, formats)


def _by_period(bias: Json) -> Iterator[Table]:
    direction, years = bias["direction"], list(enumerate(map(period_name, bias["years"])))
    yield Table(
        "direction",
        f"The {axis_name(bias)} direction in each period",
        [{"year": year, **{key: values[t] for key, values in direction.items()}} for t, year in years],
        dict.fromkeys(direction, ".3f"),
    )
    rows = [
        {
            "word": word,
            "year": year,
            "count": found["frequencies"][t] if "frequencies" in found else None,
            **{key: found[key][t] for key in _WORD_CURVES if key in found},
        }
        for word, found in followed(bias).items()
        for t, year in years
    ]
    yield Table("trajectories", "Each word in each period", rows, {"count": ","} | dict.fromkeys(_WORD_CURVES, "+.3f"))


def _nulls(nulls: Json) -> Iterator[Table]:
    def rows(tests: Json) -> list[Json]:
        return [{"test": name, **tests[test]} for test, name in NULL_TESTS.items() if tests.get(test)]

    formats = dict.fromkeys(("statistic", "null_median", "null_95"), ".3g") | {"p_value": ".3f"}
    yield Table("nulls", "The direction's change against chance", rows(nulls.get("direction", {})), formats)
    words = [{"word": word, **row} for word, tests in nulls.get("words", {}).items() for row in rows(tests)]
    yield Table("word-nulls", "Each word's change against chance", words, formats)


def _held_out(baselines: Json) -> Table:
    ranked = sorted(baselines.get("likelihood", {}).items(), key=lambda item: -item[1])
    rows = [
        {"method": METHODS[method], "nats per count": value, "behind the best": ranked[0][1] - value}
        for method, value in ranked
    ]
    formats = dict.fromkeys(("nats per count", "behind the best"), ".4f")
    return Table("held-out", "Log-likelihood of the held-out periods; higher is better", rows, formats)


def _word_lists(bias: Json) -> Iterator[Table]:
    first, last = (f"distance {period_name(bias['years'][end])}" for end in (0, -1))
    yield Table(
        "relative-norm",
        f"Relative norm distance (Garg et al.); positive is {poles(bias)[1]}",
        [
            {"word": word, first: found["relative_norm"][0], last: found["relative_norm"][-1]}
            for word, found in followed(bias).items()
            if "relative_norm" in found
        ],
        {first: "+.3f", last: "+.3f"},
    )
    occupations = census(bias) or {}
    columns = {
        "census_years": "census",
        "correlation": "r",
        "p_value": "p",
        "relative_norm_correlation": "r (distance)",
    }
    yield Table(
        "census",
        "Correlation of the occupations' bias with their female share in the nearest census",
        [
            {"year": period_name(year), **{column: occupations[key][t] for key, column in columns.items()}}
            for t, year in enumerate(occupations.get("years", ()))
        ],
        {"r": "+.2f", "p": ".2g", "r (distance)": "+.2f"},
    )
    latest = sorted(occupations.get("latest", ()), key=lambda each: -each["bias"])
    yield Table("occupations", "Each occupation's latest bias and share", latest, {"bias": "+.2f", "share": ".1%"})
    yield Table(
        "weat",
        "Word embedding association tests in each period",
        [
            {
                "test": test["name"],
                "set sizes": ", ".join(map(str, test["sizes"])),
                "year": period_name(year),
                "effect size": effect,
                "p": p_value,
            }
            for test in associations(bias)
            for year, effect, p_value in zip(bias["years"], test["effect_size"], test["p_value"], strict=True)
        ],
        {"effect size": "+.2f", "p": ".2g"},
    )
