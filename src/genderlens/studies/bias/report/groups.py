"""The comparison of groups: its sentences, its cautions and its tables."""

from collections.abc import Iterator, Mapping

from genderlens.diachronic.results import Comparison, Contrast, Corrected, Level
from genderlens.phrases import in_words, plural, some
from genderlens.report.table import Table
from genderlens.storage import Json
from genderlens.studies.bias.analysis import BiasResult
from genderlens.studies.bias.measuring.robustness import TermContrast, contrasts_of, sign_of
from genderlens.studies.bias.report.changes import SURVIVAL, estimate_cells, estimate_formats, estimate_text
from genderlens.studies.bias.report.terms import axis_name, interval_name, period_name, term_name, unit_name

WHOLE_TEXT = "(whole text)"
_MOST_LISTED = 4


def held_fixed(groups: Comparison) -> str:
    """Return a clause such as ", with party and time held fixed"."""
    held = [*groups["controls"], *(["time"] if groups["holds_time"] else [])]
    return f", with {in_words(held)} held fixed" if held else ""


def selection_sentences(bias: BiasResult) -> Iterator[str]:
    """Say which documents were tested, if not all."""
    if (selection := bias.get("selection")) and selection["where"]:
        conditions = [f"{column} {in_words(values, 'or')}" for column, values in selection["where"].items()]
        yield (
            f"The tests take the {selection['chosen']:,} of {selection['documents']:,} documents with the "
            f"{in_words(conditions)}; the axis and the model's own curves rest on them all."
        )


def group_findings(bias: BiasResult) -> Iterator[str]:
    """Yield which terms differ between the groups, whether that changed, and how the whole texts differ."""
    if not (groups := bias.get("groups")):
        return
    sizes = some(f"{name} ({plural(size['units'], 'unit')})" for name, size in groups["sizes"].items())
    yield f"Groups were compared by {groups['by']}{held_fixed(groups)}, and each {unit_name(bias)} was a unit: {sizes}."
    tested = [own for own in contrasts_of(bias) if own.contrast["p_value"] is not None]
    names = dict.fromkeys(map(_name, tested))
    tested.sort(key=lambda own: own.contrast["p_value"] or 0)
    if differing := [f"{_name(own)} was {_difference(bias, own.contrast)}" for own in tested if sign_of(own.contrast)]:
        yield f"Of the {plural(len(tested), 'difference')} tested, {some(differing, most=_MOST_LISTED)}."
    elif tested:
        widest = max(abs(end or 0) for own in tested for end in (own.contrast["low"], own.contrast["high"]))
        yield (
            f"There is no evidence that they use {some(names, 'or')} differently along the "
            f"{axis_name(bias)} direction, though differences of up to {widest:.2f} are within a {interval_name(bias)}."
        )
    elif reasons := dict.fromkeys(str(own.contrast["reason"]) for own in contrasts_of(bias)):
        yield f"No term's difference could be tested ({'; '.join(reasons)})."
    moved = [
        f"for {_name(own)}, {own.contrast['a']} moved toward {bias['poles'][sign > 0]} against {own.contrast['b']} "
        f"({estimate_text(bias, own.contrast['change'])})"
        for own in tested
        if (sign := sign_of(own.contrast["change"]))
    ]
    if moved:
        yield f"Over time, {some(moved, most=_MOST_LISTED)}."
    elif any(own.contrast["change"]["p_value"] is not None for own in tested):
        yield "There is no evidence that any difference changed over time."
    if whole := [_difference(bias, own) for own in groups["whole_text"] if sign_of(own)]:
        yield f"The whole text was {some(whole, most=2)}, which the terms' differences do not contain."


def _name(own: TermContrast) -> str:
    return f"the category “{own.key}”" if own.is_category else f"“{own.key}”"


def _difference(bias: BiasResult, contrast: Contrast) -> str:
    pole = bias["poles"][sign_of(contrast) > 0]
    return f"more {pole} for {contrast['a']} than for {contrast['b']} ({estimate_text(bias, contrast)})"


def group_cautions(bias: BiasResult) -> Iterator[str]:
    """Yield what is doubtful about the documents' metadata and about the comparison."""
    if (selection := bias.get("selection")) and (keys := selection["unmatched"]):
        lacking = plural(sum(keys.values()), "document")
        yield f"the table of metadata has no row for {some(map(repr, keys))} ({lacking})."
    if not (groups := bias.get("groups")):
        return
    by, unit, dominated = groups["by"], unit_name(bias), []
    for caution in groups["cautions"]:
        reason, facts = caution["reason"], caution["facts"]
        if reason == "without_value":
            yield f"the comparison leaves out {plural(facts['documents'], 'document')} with no {by}."
        elif reason == "few_units":
            listed = some(f"{name} has {count}" for name, count in facts["groups"].items())
            yield f"there are few units by {unit}: {listed}. Below {facts['enough']}, intervals are wide and rough."
        elif reason == "no_unit":
            column = facts["column"]
            yield f"documents are taken as independent, although several share a {column}. Give --unit {column}."
        elif reason == "confounded":
            listed = some(f"{name} ({share:.0%})" for name, share in facts["groups"].items())
            held = "Only a straight trend is held fixed" if groups["holds_time"] else "Time is not held fixed"
            yield (
                f"groups and periods are confounded: little of the text of {listed} lies in the same periods as the "
                f"other groups'. {held}, so a difference may be one between periods."
            )
        else:
            who = facts["unit"] or f"a document of {facts['year']}"
            dominated.append(f"{facts['term']!r} in {facts['group']} ({who}, {facts['share']:.0%})")
    if dominated:
        yield f"one {unit} dominates the uses of {some(dominated)}. Its weight is limited, but read the passages."


def named_levels(bias: BiasResult) -> dict[str, Mapping[str, Level]]:
    """Return the groups' levels of each term and category that occurs, and then those of the whole text."""
    if not (groups := bias.get("groups")):
        return {}
    named: dict[str, Mapping[str, Level]] = {
        term_name(key, is_category=kind == "categories"): levels
        for kind, terms in groups["levels"].items()
        for key, levels in terms.items()
        if levels
    }
    return named | {WHOLE_TEXT: groups["whole_text_levels"]}


def named_contrasts(bias: BiasResult) -> list[tuple[str, Contrast]]:
    """Return each contrast with its term's name, and then those of the whole text."""
    named = [(term_name(key, is_category=is_category), own) for is_category, key, own in contrasts_of(bias)]
    whole_text = groups["whole_text"] if (groups := bias.get("groups")) else []
    return named + [(WHOLE_TEXT, own) for own in whole_text]


def contrast_table(bias: BiasResult) -> Table:
    """Return each difference between two groups, with its interval and its p-values."""
    rows = [
        {**_sides(name, own), **estimate_cells("difference", own)}
        | {
            "unadjusted": own["unadjusted"]["estimate"],
            "refits": SURVIVAL[own.get("robust")],
            "not tested": own["reason"],
        }
        for name, own in named_contrasts(bias)
    ]
    title = ""
    if groups := bias.get("groups"):
        interval = f"its {interval_name(bias)} from leaving out each {unit_name(bias)}"
        title = f"Difference by {groups['by']}, a less b, with {interval}; positive is {bias['poles'][1]}"
    return Table("groups", title, rows, estimate_formats("difference") | {"unadjusted": "+.3f"})


def group_tables(bias: BiasResult) -> Iterator[Table]:
    """Yield the differences and their changes, each group's levels and curves, and the groups' sizes."""
    if not (groups := bias.get("groups")):
        return
    yield contrast_table(bias)
    changes: list[tuple[Json, Corrected]] = [(_sides(name, own), own["change"]) for name, own in named_contrasts(bias)]
    rows = [sides | estimate_cells("change", change) for sides, change in changes if change["estimate"] is not None]
    title = "How far each difference rose, over the time in which both groups use the term"
    yield Table("group-changes", title, rows, estimate_formats("change"))
    levels = [(name, group, own) for name, found in named_levels(bias).items() for group, own in found.items()]
    rows = [
        {"term": name, "group": group, "level": own["level"], "uses": own["uses"], "units": own["units"]}
        for name, group, own in levels
    ]
    formats = {"level": "+.3f", "uses": ",", "units": ","}
    yield Table("group-levels", f"Each group's level{held_fixed(groups)}", rows, formats)
    rows = [
        {"term": name, "group": group, "year": period_name(year), "score": score, "weight": weight}
        for name, group, own in levels
        for year, score, weight in zip(bias["years"], own["curve"], own["weights"], strict=True)
        if score is not None
    ]
    yield Table("group-curves", "Each group's scores by period", rows, {"score": "+.3f", "weight": ".3f"})
    rows = [{"group": name, **size} for name, size in groups["sizes"].items()]
    yield Table(
        "group-sizes", f"The groups by {groups['by']}", rows, dict.fromkeys(("documents", "units", "tokens"), ",")
    )


def _sides(name: str, contrast: Contrast) -> Json:
    return {"term": name, "a": contrast["a"], "b": contrast["b"]}
