"""The tables of the bias study, for one corpus. One whose measure is missing has no rows."""

from collections.abc import Iterator
from dataclasses import replace
from typing import get_args

from genderlens.diachronic.measures.axis import CURVES
from genderlens.diachronic.results import Baselines, Nulls, NullTest, Tests, WordResult
from genderlens.report.reading import reading_rows
from genderlens.report.table import Table, interval_cells
from genderlens.report.terminal import format_table
from genderlens.storage import Json
from genderlens.studies.bias.analysis import BiasResult, Corpus
from genderlens.studies.bias.measuring.metrics import fastest_year
from genderlens.studies.bias.measuring.robustness import searches_of
from genderlens.studies.bias.report import sentences, terms
from genderlens.studies.bias.report.axis import axis_tables, verdict_sentences
from genderlens.studies.bias.report.changes import change_findings, change_table, change_tables
from genderlens.studies.bias.report.discovery import discovery_findings, discovery_table, discovery_tables
from genderlens.studies.bias.report.groups import contrast_table, group_findings, group_tables, selection_sentences
from genderlens.studies.bias.report.quotes import quote_tables

_MOST_DISCOVERED = 10
"""The terminal shows so many of the words that a search found."""

_NULL_TESTS = {test: test.replace("_", " ") for test in get_args(NullTest)}
_WORD_CURVES = [curve for curve in CURVES if curve != "frequencies"]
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
    title = f"Cosine with the latest {terms.axis_name(bias)} direction; positive is {bias['poles'][1]}"
    return Table("bias-results", title, rows, {"count": ",", first: "+.2f", last: "+.2f"})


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
    return Table("word-changes", "When each word's bias moved most, and whether it moved beyond chance", rows, formats)


def bias_tables(bias: BiasResult) -> Iterator[Table]:
    """Yield every table of one corpus. Some may have no rows."""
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
        ("most-shifted", bias["most_shifted"], "The most shifted words, from the first period to the last"),
    ):
        rows = [{column: word.get(column) for column in ("word", "count", "mean", "shift")} for word in leaders]
        yield Table(key, title, rows, {"count": ",", "mean": "+.2f", "shift": "+.2f"})
    rows = [
        {"word": word, "year": terms.period_name(period["year"]), "neighbours": ", ".join(period["words"])}
        for word, found in bias["words"].items()
        for period in terms.neighbours_in_use(bias, found)
    ]
    yield Table("neighbours", "Nearest neighbours over time", rows)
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
    return Table("pairs", f"The {terms.axis_name(bias)} pairs and their counts", rows, formats)


def _by_period(bias: BiasResult) -> Iterator[Table]:
    direction, years = bias["direction"], list(enumerate(map(terms.period_name, bias["years"])))
    rows = [{"year": year, **{key: values[t] for key, values in direction.items()}} for t, year in years]
    title = f"The {terms.axis_name(bias)} direction in each period"
    yield Table("direction", title, rows, dict.fromkeys(direction, ".3f"))
    rows = []
    for word, found in terms.followed(bias).items():
        for t, year in years[terms.first_use(found) :]:
            row = {"word": word, "year": year, "count": found["frequencies"][t] if found["frequencies"] else None}
            rows.append(row | {key: found[key][t] for key in _WORD_CURVES if found[key]})
    yield Table("trajectories", "Each word in each period", rows, {"count": ","} | dict.fromkeys(_WORD_CURVES, "+.3f"))


def _nulls(nulls: Nulls) -> Iterator[Table]:
    def rows(tests: Tests) -> list[Json]:
        return [{"test": _NULL_TESTS[name]} | Json(test.items()) for name, test in tests.items() if test]

    formats = dict.fromkeys(("statistic", "null_median", "null_95"), ".3g") | {"p_value": ".3f"}
    yield Table("nulls", "The direction's change against chance", rows(nulls["direction"]), formats)
    words = [{"word": word, **row} for word, tests in nulls["words"].items() for row in rows(tests)]
    yield Table("word-nulls", "Each word's change against chance", words, formats)


def _held_out(baselines: Baselines) -> Table:
    ranked = sorted(baselines["likelihood"].items(), key=lambda item: -item[1])
    rows = [
        {"method": terms.METHODS[method], "nats per count": value, "behind the best": ranked[0][1] - value}
        for method, value in ranked
    ]
    formats = dict.fromkeys(("nats per count", "behind the best"), ".4f")
    return Table("held-out", "Log-likelihood of the held-out periods; higher is better", rows, formats)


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
    yield Table("relative-norm", title, rows, {first: "+.3f", last: "+.3f"})
    if found := terms.census(bias):
        columns = found["census_years"], found["correlation"], found["p_value"], found["relative_norm_correlation"]
        rows = [
            {"year": terms.period_name(year), "census": census, "r": r, "p": p, "r (distance)": by_distance}
            for year, census, r, p, by_distance in zip(found["years"], *columns, strict=True)
        ]
        title = "Correlation of the occupations' bias with their female share in the nearest census"
        yield Table("census", title, rows, {"r": "+.2f", "p": ".2g", "r (distance)": "+.2f"})
        rows = [dict(each) for each in sorted(found["latest"], key=lambda each: -each["bias"])]
        yield Table("occupations", "Each occupation's latest bias and share", rows, {"bias": "+.2f", "share": ".1%"})
    rows = []
    for test in terms.associations(bias):
        about = {"test": test["name"], "set sizes": ", ".join(map(str, test["sizes"]))}
        for year, effect, p_value in zip(bias["years"], test["effect_size"], test["p_value"], strict=True):
            rows.append({**about, "year": terms.period_name(year), "effect size": effect, "p": p_value})
    yield Table("weat", "Word embedding association tests in each period", rows, {"effect size": "+.2f", "p": ".2g"})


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
    return Table("published", "Beside Li, Bamler and Mandt", named)


def format_bias(bias: BiasResult) -> str:
    """Return what a run and `genderlens bias` print of one corpus, but its warnings. Sentences are not wrapped."""
    verdict = " ".join(verdict_sentences(bias))
    if terms.is_invalid(bias):
        return verdict
    title = f"Bias over time: {bias['name']} ({bias['corpus']['tokens']:,} tokens); positive is {bias['poles'][1]}"
    tables = [format_table(table) for table in [bias_results(bias)] if table.rows]
    found = (discovery_table(bias, kind) for kind in searches_of(bias))
    largest = (replace(table, rows=table.rows[:_MOST_DISCOVERED]) for table in found)
    for table in (changes := change_table(bias), contrast_table(bias), *largest):
        tables += [f"  {table.title}:", format_table(table, intervals=True)] if table.rows else []
    if not changes.rows and (shifts := word_changes(bias)).rows:
        tables.append(format_table(shifts))
    lines = [*selection_sentences(bias), *change_findings(bias), *group_findings(bias), *discovery_findings(bias)]
    lines += [*sentences.direction_sentences(bias), *sentences.occupation_sentences(bias)]
    lines += sentences.association_sentences(bias) + sentences.baseline_sentences(bias)
    return "\n".join(filter(None, [verdict, title, *tables, *(f"  {line}" for line in lines)]))
