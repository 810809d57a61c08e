"""The comparison of groups: its sentences, its cautions and its tables."""

from collections.abc import Iterator, Mapping
from typing import cast

from genderlens.diachronic.results import Comparison, Contrast, Corrected, Level
from genderlens.phrases import in_words, plural, some
from genderlens.report.table import Table
from genderlens.storage import Json
from genderlens.studies.bias.analysis import BiasResult
from genderlens.studies.bias.measuring.robustness import contrasts_of, sign_of
from genderlens.studies.bias.report.answers.evidence import differences_in
from genderlens.studies.bias.report.changes import (
    SURVIVAL,
    estimate_cells,
    estimate_columns,
    estimate_formats,
    estimate_text,
    missed_sentence,
    survival_sentences,
)
from genderlens.studies.bias.report.terms import interval_name, period_name, term_name, unit_name

WHOLE_TEXT = "(whole text)"
_MOST_LISTED = 4
_LEGEND = (
    "A difference is shown if its corrected p (Holm's, over the terms and the pairs of groups) is 0.05 or less. The "
    "column “before adjusting” still contains the difference between the whole texts, so it mixes that with the term's "
    "own use, and does not count."
)


def grouping_name(bias: BiasResult) -> str:
    """Return the column whose groups were compared, with spaces for its underscores."""
    return groups["by"].replace("_", " ") if (groups := bias.get("groups")) else ""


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
    sizes = some(f"{name} has {size['units']:,}" for name, size in groups["sizes"].items())
    yield f"Groups were compared by {grouping_name(bias)}{held_fixed(groups)}."
    yield f"Each {unit_name(bias)} counts as one independent unit: {sizes}."
    found = differences_in(bias)
    if shown := found.shown:
        listed = some((f"{own.name} is {difference_text(bias, own.result)}" for own in shown), most=_MOST_LISTED)
        among = f"Of the {len(found.tested):,} differences tested" if found.tested[1:] else "In these texts"
        yield f"{among}, {listed}."
        yield f"The {'first ' if shown[1:] else ''}difference is {estimate_text(bias, shown[0].result)}."
        yield from survival_sentences(shown)
    elif found.tested:
        yield f"No difference in bias is shown for {some(found.terms, 'or')}."
        yield missed_sentence(bias, found.tested, "difference")
    elif found.asked:
        yield f"No term's difference could be tested: {found.obstacle}."
    contrasts = [(own.name, cast(Contrast, own.result)) for own in found.tested]
    moved = [
        f"{name} moved toward {bias['poles'][sign > 0]} for {own['a']} relative to {own['b']}"
        for name, own in contrasts
        if (sign := sign_of(own["change"]))
    ]
    if moved:
        yield f"Over time, {some(moved, most=_MOST_LISTED)}."
    elif any(own["change"]["p_value"] is not None for _, own in contrasts):
        yield "No difference is shown to have grown or shrunk over time."
    if whole := [own for own in groups["whole_text"] if sign_of(own)]:
        yield f"The text as a whole is {difference_text(bias, whole[0])}, by {estimate_text(bias, whole[0])}."
        if whole[1:]:
            yield f"It also differs in {plural(len(whole) - 1, 'other pair')} of groups."
        yield "Each term's difference is what remains once that of the whole text is taken out."


def difference_text(bias: BiasResult, found: Corrected) -> str:
    """Return a phrase such as "more female for F than for M", of a difference between two groups."""
    contrast = cast(Contrast, found)
    return f"more {bias['poles'][sign_of(contrast) > 0]} for {contrast['a']} than for {contrast['b']}"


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
    what = f"Difference in bias by {grouping_name(bias)}, with its {interval_name(bias)}"
    title = f"{what}; positive is {bias['poles'][1]}"
    formats = estimate_formats("difference") | {"unadjusted": "+z.3f"}
    shown = ("term", "a", "b", "difference", "corrected p", "p", "unadjusted", "refits", "not tested")
    return Table(
        "groups", title, rows, formats, headings={"unadjusted": "before adjusting"}, shown=shown, legend=_LEGEND
    )


def group_tables(bias: BiasResult) -> Iterator[Table]:
    """Yield the differences and their changes, each group's levels and curves, and the groups' sizes."""
    if not (groups := bias.get("groups")):
        return
    yield contrast_table(bias)
    changes: list[tuple[Json, Corrected]] = [(_sides(name, own), own["change"]) for name, own in named_contrasts(bias)]
    rows = [sides | estimate_cells("change", change) for sides, change in changes if change["estimate"] is not None]
    title = "How far each difference rose, over the time in which both groups use the term"
    yield Table(
        "group-changes", title, rows, estimate_formats("change"), ["term", "a", "b", *estimate_columns("change")]
    )
    levels = [(name, group, own) for name, found in named_levels(bias).items() for group, own in found.items()]
    rows = [
        {"term": name, "group": group, "level": own["level"], "uses": own["uses"], "units": own["units"]}
        for name, group, own in levels
    ]
    formats = {"level": "+z.3f", "uses": ",", "units": ","}
    title = f"The bias of each term's contexts in each group{held_fixed(groups)}"
    yield Table("group-levels", title, rows, formats, headings={"level": "bias of contexts"})
    rows = [
        {"term": name, "group": group, "year": period_name(year), "score": score, "weight": weight}
        for name, group, own in levels
        for year, score, weight in zip(bias["years"], own["curve"], own["weights"], strict=True)
        if score is not None
    ]
    title, formats = "The bias of each term's contexts by group and period", {"score": "+z.3f", "weight": ".3f"}
    headings = {"score": "bias of contexts", "weight": "weight of period"}
    yield Table("group-curves", title, rows, formats, headings=headings)
    rows = [{"group": name, **size} for name, size in groups["sizes"].items()]
    formats = dict.fromkeys(("documents", "units", "tokens"), ",")
    yield Table("group-sizes", f"The sizes of the groups by {grouping_name(bias)}", rows, formats)


def _sides(name: str, contrast: Contrast) -> Json:
    return {"term": name, "a": contrast["a"], "b": contrast["b"]}
