"""The tables of the bias study, for one corpus. One whose measure is missing has no rows."""

from collections.abc import Iterator

from genderlens.diachronic.measures.axis import CURVES
from genderlens.diachronic.results import (
    Baselines,
    Nulls,
    Tests,
    WordResult,
)
from genderlens.report.table import Table, interval_cells
from genderlens.storage import Json
from genderlens.studies.bias.analysis import BiasResult, fastest_year
from genderlens.studies.bias.report.terms import (
    METHODS,
    NULL_TESTS,
    associations,
    axis_name,
    band_name,
    census,
    followed,
    period_name,
    span_name,
    word_tests,
)

_WORD_CURVES = [curve for curve in CURVES if curve != "frequencies"]
_CORPORA = {
    "un-debates": ("1970–2018", "250,000 to 450,000 a year"),
    "congressional-record": ("1875–2011", "13 to 52 million in two years"),
    "google-books": ("1800–2008", "about 100 million a year"),
}
"""The years and tokens that Li, Bamler and Mandt give."""


def bias_results(bias: BiasResult) -> Table:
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
    title = f"Cosine with the latest {axis_name(bias)} direction; positive is {bias['poles'][1]}"
    return Table("bias-results", title, rows, {"count": ",", first: "+.2f", last: "+.2f"})


def _band(column: str, found: WordResult, period: int) -> Json:
    return interval_cells(column, (found["low"][period], found["high"][period]) if found["bias"] else None)


def word_changes(bias: BiasResult) -> Table:
    """Each word's latest band, the period of its largest move, and the p-values of its change."""
    tested = word_tests(bias)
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
        if found["shift_year"] is not None
    ]
    formats = {band: "", "shift year": ""} | dict.fromkeys(p_columns.values(), ".3f")
    return Table("word-changes", "When each word's bias moved most, and whether it moved beyond chance", rows, formats)


def bias_tables(bias: BiasResult) -> Iterator[Table]:
    negative, positive = bias["poles"]
    yield bias_results(bias)
    yield word_changes(bias)
    yield published_bias(bias)
    for key, leaders, title in (
        ("most-female", bias["most_female"], f"The most {positive} words over all periods"),
        ("most-male", bias["most_male"], f"The most {negative} words over all periods"),
        ("most-shifted", bias["most_shifted"], "The most shifted words, from the first period to the last"),
    ):
        rows = [{column: word.get(column) for column in ("word", "count", "mean", "shift")} for word in leaders]
        yield Table(key, title, rows, {"count": ",", "mean": "+.2f", "shift": "+.2f"})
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
    if bias["nulls"]:
        yield from _nulls(bias["nulls"])
    if bias["baselines"]:
        yield _held_out(bias["baselines"])
    yield from _word_lists(bias)


def _pairs(bias: BiasResult) -> Table:
    negative, positive = bias["poles"]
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


def _by_period(bias: BiasResult) -> Iterator[Table]:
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
            "count": found["frequencies"][t] if found["frequencies"] else None,
            **{key: found[key][t] for key in _WORD_CURVES if found[key]},
        }
        for word, found in followed(bias).items()
        for t, year in years
    ]
    yield Table("trajectories", "Each word in each period", rows, {"count": ","} | dict.fromkeys(_WORD_CURVES, "+.3f"))


def _nulls(nulls: Nulls) -> Iterator[Table]:
    def rows(tests: Tests) -> list[Json]:
        return [{"test": NULL_TESTS[name]} | Json(test.items()) for name, test in tests.items() if test]

    formats = dict.fromkeys(("statistic", "null_median", "null_95"), ".3g") | {"p_value": ".3f"}
    yield Table("nulls", "The direction's change against chance", rows(nulls["direction"]), formats)
    words = [{"word": word, **row} for word, tests in nulls["words"].items() for row in rows(tests)]
    yield Table("word-nulls", "Each word's change against chance", words, formats)


def _held_out(baselines: Baselines) -> Table:
    ranked = sorted(baselines["likelihood"].items(), key=lambda item: -item[1])
    rows = [
        {"method": METHODS[method], "nats per count": value, "behind the best": ranked[0][1] - value}
        for method, value in ranked
    ]
    formats = dict.fromkeys(("nats per count", "behind the best"), ".4f")
    return Table("held-out", "Log-likelihood of the held-out periods; higher is better", rows, formats)


def _word_lists(bias: BiasResult) -> Iterator[Table]:
    first, last = (f"distance {period_name(bias['years'][end])}" for end in (0, -1))
    yield Table(
        "relative-norm",
        f"Relative norm distance (Garg et al.); positive is {bias['poles'][1]}",
        [
            {"word": word, first: found["relative_norm"][0], last: found["relative_norm"][-1]}
            for word, found in followed(bias).items()
            if found["relative_norm"]
        ],
        {first: "+.3f", last: "+.3f"},
    )
    if found := census(bias):
        series = zip(
            map(period_name, found["years"]),
            found["census_years"],
            found["correlation"],
            found["p_value"],
            found["relative_norm_correlation"],
            strict=True,
        )
        rows = [dict(zip(("year", "census", "r", "p", "r (distance)"), row, strict=True)) for row in series]
        title = "Correlation of the occupations' bias with their female share in the nearest census"
        yield Table("census", title, rows, {"r": "+.2f", "p": ".2g", "r (distance)": "+.2f"})
        rows = [dict(each) for each in sorted(found["latest"], key=lambda each: -each["bias"])]
        yield Table("occupations", "Each occupation's latest bias and share", rows, {"bias": "+.2f", "share": ".1%"})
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


def published_bias(bias: BiasResult) -> Table:
    """What the paper's text says of one of its three corpora. Its curves are published as figures alone."""
    rows = []
    if axis_name(bias) == "gender" and (paper := _CORPORA.get(bias["corpus"]["name"])):
        years, turn = bias["years"], f"fastest in {period_name(fastest_year(bias))}"
        if test := bias["nulls"] and bias["nulls"]["direction"]["faster_in_window"]:
            turn += f"; {span_name(*bias['window'])} against constant drift: p = {test['p_value']:.2g}"
        rows = [
            ("years", span_name(years[0], years[-1]), paper[0]),
            ("tokens", f"{bias['corpus']['tokens'] // len(years):,} a period on average", paper[1]),
            ("the direction's shift (Figure 2)", turn, "pronounced in 1963–1980, with no test"),
        ]
        if bias["corpus"]["name"] == "un-debates" and (race := followed(bias).get("race")):
            then, now = (", ".join(race["neighbours"][end]["words"][:3]) for end in (0, -1))
            rows.append(("“race” (Figure 1)", f"from {then} to {now}", "from the arms race to ethnicity"))
    named = [dict(zip(("measure", "here", "published"), row, strict=True)) for row in rows]
    return Table("published", "Beside Li, Bamler and Mandt", named)
