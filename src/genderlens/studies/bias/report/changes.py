"""The tested changes of terms and categories: their sentences, their tables and their figure."""

from collections.abc import Iterator
from typing import cast

from genderlens.diachronic.results import Change, Corrected
from genderlens.phrases import plural, some
from genderlens.report.table import Table, with_interval
from genderlens.storage import Json
from genderlens.studies.bias.analysis import BiasResult
from genderlens.studies.bias.measuring.robustness import changes_of, sign_of
from genderlens.studies.bias.report.terms import axis_name, interval_name, p_text, period_name, term_name

SURVIVAL = {True: "survives", False: "does not survive", None: ""}


def named_changes(bias: BiasResult) -> list[tuple[str, Change]]:
    """Return each term and category that has a curve, with its name."""
    words, categories = changes_of(bias).values()
    named = [*words.items(), *((term_name(name, is_category=True), change) for name, change in categories.items())]
    return [(name, change) for name, change in named if change["uses"]]


def change_findings(bias: BiasResult) -> Iterator[str]:
    """Yield which terms and categories changed, after correction for their number."""
    words, categories = changes_of(bias).values()
    named = [(f"“{key}”", own) for key, own in words.items()]
    named += [(f"the category “{name}”", own) for name, own in categories.items()]
    tested = [(name, own) for name, own in named if own["p_value"] is not None]
    moved = sorted((each for each in tested if sign_of(each[1])), key=lambda each: each[1]["p_value"] or 0)
    along = f"along the {axis_name(bias)} direction"
    if moved:
        listed = some(
            f"{name} became more {bias['poles'][sign_of(own) > 0]} ({estimate_text(bias, own)})" for name, own in moved
        )
        yield f"Of the {plural(len(tested), 'term')} tested, {listed}."
        if len(moved) < len(tested):
            yield f"There is no evidence that the others moved {along}."
    elif tested:
        ends = [abs(end) for _, own in tested for end in (own["low"], own["high"]) if end is not None]
        yield (
            f"There is no evidence that {some([name for name, _ in tested], 'or')} moved {along}, though changes of up "
            f"to {max(ends):.2f} on the scale of the cosine are within a {interval_name(bias)}."
        )


def estimate_text(bias: BiasResult, found: Corrected) -> str:
    """Return an estimate with its interval and its corrected p, as a sentence has them in brackets."""
    robust = cast(bool | None, found.get("robust"))
    survival = "" if robust is None else f"; it {SURVIVAL[robust]} the refits"
    digits = 2 if min(abs(found["low"] or 0), abs(found["high"] or 0)) >= 0.01 else 3
    estimate, low, high = (f"{value:+.{digits}f}" for value in (found["estimate"], found["low"], found["high"]))
    return f"{estimate}, {interval_name(bias)} {low} to {high}, corrected {p_text(found['p_adjusted'])}{survival}"


def estimate_cells(column: str, found: Corrected) -> Json:
    """Return an estimate with its interval and its p-values, as the cells of a row."""
    interval = None if found["low"] is None else (found["low"], found["high"] or 0)
    p_values = {"p": found["p_value"], "corrected p": found["p_adjusted"]}
    return with_interval(column, found["estimate"], interval) | p_values


def estimate_formats(column: str, digits: int = 3) -> dict[str, str]:
    """Return the formats of the cells that `estimate_cells` gives."""
    return {column: f"+.{digits}f", "p": ".2g", "corrected p": ".2g"}


def change_table(bias: BiasResult) -> Table:
    """Return each change with its interval and its p-values."""
    rows = [
        {
            "term": name,
            "uses": own["uses"],
            "units": own["units"],
            **estimate_cells("change", own),
            "refits": SURVIVAL[own.get("robust")],
            "not tested": own["reason"],
        }
        for name, own in named_changes(bias)
    ]
    title = ""
    if resampling := bias.get("resampling"):
        interval = f"its {interval_name(bias)} from leaving out each {resampling['unit']}"
        title = f"Change from a term's first period to its last, with {interval}; positive is {bias['poles'][1]}"
    return Table("changes", title, rows, {"uses": ",", "units": ","} | estimate_formats("change", 2))


def change_tables(bias: BiasResult) -> Iterator[Table]:
    """Yield the changes, the curves that were tested, and what each refit found."""
    yield change_table(bias)
    rows = [
        {"term": name, "year": period_name(year), "score": score, "line": line, "weight": weight, "whole text": whole}
        for name, own in named_changes(bias)
        for year, score, line, weight, whole in zip(
            bias["years"], own["curve"], own["line"], own["weights"], bias["baseline"]["score"], strict=True
        )
        if score is not None
    ]
    formats = dict.fromkeys(("score", "line", "whole text"), "+.3f") | {"weight": ".3f"}
    yield Table("change-curves", "The scores that were tested, by period", rows, formats)
    robustness = bias.get("robustness")
    rows = [
        {
            "change of": name,
            "words": own["vocabulary"],
            "periods": own["periods"],
            "verdict": own["verdict"],
            "known words": own["anchors"],
            "r with ratings": own["human_r"],
            "terms that changed": ", ".join(key for key, sign in (own["words"] | own["categories"]).items() if sign),
        }
        for name, own in (robustness["refits"] if robustness else {}).items()
    ]
    formats = {"words": ",", "periods": ",", "known words": ".2f", "r with ratings": ".2f"}
    yield Table("refits", "The same analysis after each refit", rows, formats)
