"""The tables of the bias study, for one corpus. One that was not asked for has neither rows nor a header."""

from collections.abc import Iterator
from typing import get_args

from genderlens.diachronic.measures.axis import CURVES
from genderlens.diachronic.results import Baselines, Nulls, NullTest, Tests, WordResult
from genderlens.report.reading import reading_rows
from genderlens.report.table import Table, interval_cells
from genderlens.storage import Json
from genderlens.studies.bias.analysis import BiasResult, Corpus
from genderlens.studies.bias.measuring.metrics import fastest_year
from genderlens.studies.bias.report import terms
from genderlens.studies.bias.report.axis import axis_tables
from genderlens.studies.bias.report.changes import change_tables
from genderlens.studies.bias.report.discovery import discovery_tables
from genderlens.studies.bias.report.groups import group_tables
from genderlens.studies.bias.report.headings import TEST_NAMES, for_readers
from genderlens.studies.bias.report.quotes import quote_tables

_NULL_TESTS = {test: test.replace("_", " ") for test in get_args(NullTest)}
_WORD_CURVES = [curve for curve in CURVES if curve != "frequencies"]
_SHIFT = "The shift is the bias in the last period minus that in the first."
_DIRECTION_HEADINGS = {
    "similarity": "cosine with latest axis",
    "similarity_low": "band, low",
    "similarity_high": "band, high",
    "derivative": "change per year",
    "explained_variance": "variance explained",
    "pair_agreement": "pairs that agree",
    "estimators_agree": "cosine of two estimates",
}
_WORD_HEADINGS = {
    "low": "bias, low",
    "high": "bias, high",
    "bias_own_direction": "bias on period's own axis",
    "similarity": "cosine with its latest use",
    "relative_norm": "relative norm",
}
_CORPORA = {
    "un-debates": ("1970–2018", "250,000 to 450,000 a year"),
    "congressional-record": ("1875–2011", "13 to 52 million in two years"),
    "google-books": ("1800–2008", "about 100 million a year"),
}
"""The years and tokens that Li, Bamler and Mandt give."""


def bias_results(bias: BiasResult) -> Table:
    """Return each word's count, and its bias and nearest neighbours in the first period and the last."""
    first, last = (f"bias {terms.period_name(bias['years'][end])}" for end in (0, -1))
    rows = []
    for word, found in bias["words"].items():
        lists = [", ".join(own["words"][:2]) for own in terms.neighbours_in_use(bias, found)]
        at_first, at_last = bool(found["bias"]) and not terms.first_use(found), bool(found["bias"])
        row: Json = {"word": word, "count": found["count"]}
        row |= {first: found["bias"][0] if at_first else None, last: found["bias"][-1] if at_last else None}
        row |= {"neighbours then": lists[0] if lists else None, "neighbours now": lists[-1] if lists else None}
        if terms.band_name(bias):
            row |= _band(first, found, 0, shown=at_first) | _band(last, found, -1, shown=at_last)
        rows.append(row)
    title = f"Each word's {terms.axis_name(bias)} bias as the model estimates it; positive is {bias['poles'][1]}"
    headings = {column: column.replace(" ", " in ") for column in (first, last)}
    headings |= {"neighbours then": "first neighbours", "neighbours now": "last neighbours"}
    bands = f", each with its {terms.band_name(bias)}" if terms.band_name(bias) else ""
    legend = f"These are cosines with the latest axis{bands}. They describe each word, and are no test of its change."
    return Table(
        "bias-results", title, rows, {"count": ",", first: "+z.2f", last: "+z.2f"}, headings=headings, legend=legend
    )


def _what_was_read(corpus: Corpus) -> Table:
    rows = reading_rows(corpus["read"]) if "read" in corpus else {}
    return Table("read", "What was read", [{"what": label, "found": text} for label, text in rows.items()])


def _band(column: str, found: WordResult, period: int, *, shown: bool) -> Json:
    return interval_cells(column, (found["low"][period], found["high"][period]) if shown else None)


def word_changes(bias: BiasResult) -> Table:
    """Return each word's latest band, the period of its largest move, and the p-values of its change."""
    tested = terms.word_tests(bias)
    band = f"{terms.band_name(bias)} {terms.period_name(bias['years'][-1])}"
    p_columns = {test: f"p ({name})" for test, name in _NULL_TESTS.items()}
    rows = []
    for word, found in terms.followed(bias).items():
        if found["shift_year"] is not None:
            ends, tests = f"{found['low'][-1]:+.2f} to {found['high'][-1]:+.2f}", tested.get(word, {})
            p_values = {column: (tests.get(test) or {}).get("p_value") for test, column in p_columns.items()}
            rows.append({"word": word, band: ends, "shift year": terms.period_name(found["shift_year"]), **p_values})
    formats = {band: "", "shift year": ""} | dict.fromkeys(p_columns.values(), ".3f")
    headings = {column: f"uncorrected p, {TEST_NAMES[_NULL_TESTS[test]]}" for test, column in p_columns.items()}
    headings |= {band: f"bias in {terms.period_name(bias['years'][-1])}, {terms.band_name(bias)}"}
    headings |= {"shift year": "largest move in"}
    title = "When each word's bias moved most, and the older test of its change"
    return Table("word-changes", title, rows, formats, headings=headings)


def bias_tables(bias: BiasResult) -> Iterator[Table]:
    """Yield every table that was asked for of one corpus, as readers see it. One without rows has its header."""
    return (for_readers(table, bias) for table in _all_tables(bias) if table.columns)


def _all_tables(bias: BiasResult) -> Iterator[Table]:
    negative, positive = bias["poles"]
    yield from axis_tables(bias)
    yield from change_tables(bias)
    yield from group_tables(bias)
    yield from discovery_tables(bias)
    yield from quote_tables(bias)
    yield bias_results(bias)
    yield word_changes(bias)
    yield published_bias(bias)
    yield _what_was_read(bias["corpus"])
    for key, leaders, title in (
        ("most-female", bias["most_female"], f"The most {positive} words over all periods"),
        ("most-male", bias["most_male"], f"The most {negative} words over all periods"),
        ("most-shifted", bias["most_shifted"], "The words whose bias shifted most (untested)"),
    ):
        columns, headings = ("word", "count", "mean", "shift"), {"mean": "mean bias"}
        rows = [{column: word.get(column) for column in columns} for word in leaders]
        yield Table(
            key, title, rows, {"count": ",", "mean": "+z.2f", "shift": "+z.2f"}, columns, headings, legend=_SHIFT
        )
    rows = [
        {"word": word, "year": terms.period_name(period["year"]), "neighbours": ", ".join(period["words"])}
        for word, found in bias["words"].items()
        for period in terms.neighbours_in_use(bias, found)
    ]
    header = ("word", "year", "neighbours") if bias["words"] else ()
    yield Table("neighbours", "Each word's nearest neighbours over time", rows, header=header)
    yield _pairs(bias)
    yield from _by_period(bias)
    if bias["nulls"]:
        yield from _nulls(bias["nulls"])
    if bias["baselines"]:
        yield _held_out(bias["baselines"])
    yield from _word_lists(bias)


def _pairs(bias: BiasResult) -> Table:
    negative, positive = bias["poles"]
    names = {"male": negative, "female": positive}
    names |= {f"{column}_count": f"{pole}_count" for column, pole in names.items()}
    if len({*bias["pairs"][0], *names.values()} - set(names)) != len(bias["pairs"][0]):
        names = {}  # the poles are male and female, or their names would stand for another column
    rows = [{names.get(key, key): value for key, value in pair.items()} for pair in bias["pairs"]]
    formats = {names.get(key, key): "," for key in ("male_count", "female_count")} | {"cosine_without": ".2f"}
    headings = {"male": f"{negative} word", "female": f"{positive} word"}
    headings |= {"male_count": f"uses, {negative}", "female_count": f"uses, {positive}"}
    headings |= {"cosine_without": "lowest cosine without it"}
    headings = {names.get(key, key): heading for key, heading in headings.items()}
    return Table("pairs", f"The pairs that define the {terms.axis_name(bias)} axis", rows, formats, headings=headings)


def _by_period(bias: BiasResult) -> Iterator[Table]:
    direction, years = bias["direction"], list(enumerate(map(terms.period_name, bias["years"])))
    rows = [{"year": year, **{key: values[t] for key, values in direction.items()}} for t, year in years]
    title = f"The {terms.axis_name(bias)} axis in each period"
    shown = ("year", *_DIRECTION_HEADINGS)
    yield Table("direction", title, rows, dict.fromkeys(direction, "z.3f"), headings=_DIRECTION_HEADINGS, shown=shown)
    rows = []
    for word, found in terms.followed(bias).items():
        for t, year in years[terms.first_use(found) :]:
            row = {"word": word, "year": year, "count": found["frequencies"][t] if found["frequencies"] else None}
            rows.append(row | {key: found[key][t] for key in _WORD_CURVES if found[key]})
    formats = {"count": ","} | dict.fromkeys(_WORD_CURVES, "+z.3f")
    header = ("word", "year", "count", *_WORD_CURVES) if bias["words"] else ()
    shown = ("word", "year", "count", "bias", *_WORD_HEADINGS)
    legend = "Low and high are the ends of the band. The CSV file also has the bands of the other columns."
    yield Table(
        "trajectories", "Each word in each period", rows, formats, header, _WORD_HEADINGS, shown=shown, legend=legend
    )


def _nulls(nulls: Nulls) -> Iterator[Table]:
    def rows(tests: Tests) -> list[Json]:
        return [{"test": _NULL_TESTS[name]} | Json(test.items()) for name, test in tests.items() if test]

    formats = dict.fromkeys(("statistic", "null_median", "null_95"), ".3g") | {"p_value": ".3f"}
    header, labels = ("test", *formats), {"test": TEST_NAMES}
    title = "The turn of the axis in degrees, beside what chance gives"
    yield Table("nulls", title, rows(nulls["direction"]), formats, header, labels=labels)
    words = [{"word": word, **row} for word, tests in nulls["words"].items() for row in rows(tests)]
    title, headings = "The older test of each word's change, beside what chance gives", {"p_value": "uncorrected p"}
    yield Table("word-nulls", title, words, formats, ("word", *header) if nulls["words"] else (), headings, labels)


def _held_out(baselines: Baselines) -> Table:
    ranked = sorted(baselines["likelihood"].items(), key=lambda item: -item[1])
    rows = [
        {"method": terms.METHODS[method], "nats per count": value, "behind the best": ranked[0][1] - value}
        for method, value in ranked
    ]
    formats = dict.fromkeys(("nats per count", "behind the best"), ".4f")
    title = "How well each method predicts the held-out periods; higher is better"
    return Table("held-out", title, rows, formats, headings={"nats per count": "log-likelihood per pair of words"})


def _word_lists(bias: BiasResult) -> Iterator[Table]:
    first, last = (f"distance {terms.period_name(bias['years'][end])}" for end in (0, -1))
    rows: list[Json] = [
        {
            "word": word,
            first: None if terms.first_use(found) else found["relative_norm"][0],
            last: found["relative_norm"][-1],
        }
        for word, found in terms.followed(bias).items()
        if found["relative_norm"]
    ]
    title = f"Relative norm distance (Garg et al.); positive is {bias['poles'][1]}"
    headings = {column: column.replace(" ", " in ") for column in (first, last)}
    yield Table("relative-norm", title, rows, {first: "+z.3f", last: "+z.3f"}, headings=headings)
    if found := terms.census(bias):
        columns = found["census_years"], found["correlation"], found["p_value"], found["relative_norm_correlation"]
        rows = [
            {"year": terms.period_name(year), "census": census, "r": r, "p": p, "r (distance)": by_distance}
            for year, census, r, p, by_distance in zip(found["years"], *columns, strict=True)
        ]
        title = "Correlation of the occupations' bias with their female share in the nearest census"
        headings = {"r": "correlation", "r (distance)": "correlation by relative norm distance"}
        yield Table("census", title, rows, {"r": "+z.2f", "p": ".2g", "r (distance)": "+z.2f"}, headings=headings)
        rows = [dict(each) for each in sorted(found["latest"], key=lambda each: -each["bias"])]
        title, headings = "Each occupation's latest bias", {"word": "occupation", "share": "share of women"}
        yield Table("occupations", title, rows, {"bias": "+z.2f", "share": ".1%"}, headings=headings)
    rows = []
    for test in terms.associations(bias):
        about = {"test": test["name"], "set sizes": ", ".join(map(str, test["sizes"]))}
        for year, effect, p_value in zip(bias["years"], test["effect_size"], test["p_value"], strict=True):
            rows.append({**about, "year": terms.period_name(year), "effect size": effect, "p": p_value})
    title, header = "Word embedding association tests in each period", ("test", "set sizes", "year", "effect size", "p")
    formats, headings = {"effect size": "+z.2f", "p": ".2g"}, {"set sizes": "words in each list"}
    yield Table("weat", title, rows, formats, header if bias["weat"] else (), headings)


def published_bias(bias: BiasResult) -> Table:
    """Compare with the paper's text, for one of its three corpora. Its curves are published as figures alone."""
    rows = []
    if terms.axis_name(bias) == "gender" and (paper := _CORPORA.get(bias["corpus"]["name"])):
        years, turn = bias["years"], f"fastest in {terms.period_name(fastest_year(bias))}"
        if test := bias["nulls"] and bias["nulls"]["direction"]["faster_in_window"]:
            turn += f"; {terms.span_name(*bias['window'])} against constant drift: p = {test['p_value']:.2g}"
        rows = [
            ("years", terms.span_name(years[0], years[-1]), paper[0]),
            ("tokens", f"{bias['corpus']['tokens'] // len(years):,} a period on average", paper[1]),
            ("the direction's shift (Figure 2)", turn, "pronounced in 1963–1980, with no test"),
        ]
        if bias["corpus"]["name"] == "un-debates" and (race := terms.followed(bias).get("race")):
            then, now = (", ".join(race["neighbours"][end]["words"][:3]) for end in (0, -1))
            rows.append(("“race” (Figure 1)", f"from {then} to {now}", "from the arms race to ethnicity"))
    named = [dict(zip(("measure", "here", "published"), row, strict=True)) for row in rows]
    names = {"the direction's shift (Figure 2)": "turn of the axis", "“race” (Figure 1)": "neighbours of “race”"}
    labels = {"measure": names | {"tokens": "words of text"}}
    return Table("published", "These results beside those of Li, Bamler and Mandt", named, labels=labels)
