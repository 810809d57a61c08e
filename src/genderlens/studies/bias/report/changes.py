"""The tested changes of terms and categories: their sentences and their tables."""

from collections.abc import Iterator, Sequence

from genderlens.diachronic.results import Change, Corrected
from genderlens.phrases import plural, some
from genderlens.report.table import Table, interval_cells, with_interval
from genderlens.storage import Json
from genderlens.studies.bias.analysis import BiasResult
from genderlens.studies.bias.measuring.robustness import SIGNIFICANT, changes_of, sign_of
from genderlens.studies.bias.report.answers.evidence import Tested, changes_in, widest_end
from genderlens.studies.bias.report.terms import (
    REFIT_NAMES,
    interval_name,
    p_text,
    period_name,
    quoted,
    term_name,
    word_tests,
)

SURVIVAL = {True: "survives", False: "does not survive", None: ""}
_LEGEND = (
    "A change is shown if its corrected p (Holm's, over this table) is 0.05 or less. The interval and the plain p do "
    "not allow for the number of terms, so an interval can miss zero although no change is shown."
)


def named_changes(bias: BiasResult) -> list[tuple[str, Change]]:
    """Return each term and category that has a curve, with its name."""
    words, categories = changes_of(bias).values()
    named = [*words.items(), *((term_name(name, is_category=True), change) for name, change in categories.items())]
    return [(name, change) for name, change in named if change["uses"]]


def change_findings(bias: BiasResult) -> Iterator[str]:
    """Yield which terms and categories changed, after correction for their number."""
    found = changes_in(bias)
    if shown := found.shown:
        among = f"Of the {plural(len(found.tested), 'term')} tested" if found.tested[1:] else "Over time"
        yield f"{among}, {moves_text(bias, shown)}."
        which = f"The clearest change, that of {shown[0].name}," if shown[1:] else "The change"
        yield f"{which} is {estimate_text(bias, shown[0].result)}."
        yield from survival_sentences(shown)
        if len(shown) < len(found.tested):
            yield "No change is shown for the rest."
    elif found.tested:
        yield f"No change in bias is shown for {some(found.terms, 'or')}."
        yield missed_sentence(bias, found.tested, "change")


def moves_text(bias: BiasResult, shown: Sequence[Tested], *, most: int = 6) -> str:
    """Return a clause such as "“clerk” became more female, and “judge” became more male"."""
    sides: dict[str, list[str]] = {}
    for own in shown:
        sides.setdefault(bias["poles"][sign_of(own.result) > 0], []).append(own.name)
    return ", and ".join(f"{some(names, most=most)} became more {pole}" for pole, names in sides.items())


def missed_sentence(bias: BiasResult, tested: Sequence[Tested], noun: str) -> str:
    """Say how large an effect the tests that showed none could have missed."""
    widest = widest_end(own.result for own in tested)
    return f"That does not prove that there is none: a {noun} of up to {widest:.2f} is within a {interval_name(bias)}."


def survival_sentences(shown: Sequence[Tested]) -> Iterator[str]:
    """Say whether the refits found the same, if any were made."""
    refitting = "when the model is fitted again with other settings"
    if lost := dict.fromkeys(own.name for own in shown if own.survives is False):
        yield f"The result for {some(lost)} does not always hold {refitting}."
    elif any(own.survives for own in shown):
        yield f"{'All of these hold' if shown[1:] else 'It holds'} {refitting}."


def older_test_sentences(bias: BiasResult) -> Iterator[str]:
    """Name the words on which the older test, against shuffled periods, disagrees with the one that counts."""
    counted = {own.key: bool(sign_of(own.result)) for own in changes_in(bias).tested if not own.is_category}
    tests = {word: own["changed"] for word, own in word_tests(bias).items() if word in counted}
    older = {word: test["p_value"] <= SIGNIFICANT for word, test in tests.items() if test}
    if only_older := [quoted(word) for word, passes in older.items() if passes and not counted[word]]:
        yield f"Only the older test finds a change in {some(only_older)}, so we do not count it as shown."
    if only_newer := [quoted(word) for word, passes in older.items() if counted[word] and not passes]:
        yield f"The older test misses the change in {some(only_newer)}."


def estimate_text(bias: BiasResult, found: Corrected) -> str:
    """Return an estimate, and in brackets its interval and its corrected p."""
    digits = 2 if min(abs(found["low"] or 0), abs(found["high"] or 0)) >= 0.01 else 3
    estimate, low, high = (f"{value:+.{digits}f}" for value in (found["estimate"], found["low"], found["high"]))
    p_value = f"{p_text(found['p_adjusted'])} after allowing for the number of tests"
    return f"{estimate} ({interval_name(bias)} {low} to {high}; {p_value})"


def estimate_cells(column: str, found: Corrected) -> Json:
    """Return an estimate with its interval and its p-values, as the cells of a row."""
    interval = None if found["low"] is None else (found["low"], found["high"] or 0)
    p_values = {"p": found["p_value"], "corrected p": found["p_adjusted"]}
    return with_interval(column, found["estimate"], interval) | p_values


def estimate_columns(column: str) -> list[str]:
    """Return the keys of the cells that `estimate_cells` gives."""
    return [column, *interval_cells(column, None), "p", "corrected p"]


def estimate_formats(column: str, digits: int = 3) -> dict[str, str]:
    """Return the formats of the cells that `estimate_cells` gives."""
    return {column: f"+z.{digits}f", "p": ".2g", "corrected p": ".2g"}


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
    title = f"Change in bias from first use to last, with its {interval_name(bias)}; positive is {bias['poles'][1]}"
    header = ["term", "uses", "units", *estimate_columns("change"), "refits", "not tested"]
    formats = {"uses": ",", "units": ","} | estimate_formats("change", 2)
    shown = ("term", "change", "corrected p", "p", "refits", "uses", "units", "not tested")
    return Table("changes", title, rows, formats, header if changes_in(bias).asked else (), shown=shown, legend=_LEGEND)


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
    formats = dict.fromkeys(("score", "line", "whole text"), "+z.3f") | {"weight": ".3f"}
    header = ("term", "year", "score", "line", "weight", "whole text") if changes_in(bias).asked else ()
    headings = {"score": "bias of contexts", "line": "fitted line", "weight": "weight of period"}
    yield Table("change-curves", "The bias of each term's contexts, by period", rows, formats, header, headings)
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
    formats = {"words": ",", "periods": ",", "known words": ".2f", "r with ratings": "z.2f"}
    headings = {"change of": "fitted with", "verdict": "axis", "known words": "known words on their own side"}
    headings |= {"r with ratings": "correlation with ratings"}
    title = "The same analysis after each refit"
    yield Table("refits", title, rows, formats, headings=headings, labels={"change of": REFIT_NAMES})
