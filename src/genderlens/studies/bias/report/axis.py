"""The verdict on the axis: its sentences, its tables and its figure."""

from collections import Counter
from collections.abc import Iterator
from typing import cast

from genderlens.diachronic.measures.validity import ANCHORS, GRAMMAR_R2, HUMAN_R
from genderlens.diachronic.results import AxisCheck, Explained
from genderlens.phrases import in_words, some
from genderlens.report.table import Table
from genderlens.studies.bias.analysis import Analysis, BiasResult
from genderlens.studies.bias.report.terms import REFIT_NAMES, axis_name, period_name, span_name

_FAULTS = {
    "anchors": "only {value:.0%} of {words} known {kind} words that did not define it lie on their own side",
    "ratings": "the bias of {words:,} words correlates with people's ratings at only r = {value:.2f}",
    "grammar": "grammatical gender explains {value:.0%} of the variance in the bias of {words} nouns for things",
    "few_anchors": "only {words} known {kind} words are frequent enough to check it, and each side needs {needed}",
}
_CAUSES = {
    "grammar": "it follows grammatical gender, which agreement writes into every noun's contexts",
    "swapped": "the two sides of the pairs are swapped",
    "other_senses": "words of the pairs, such as {misplaced}, are not used here as {negative} and {positive} words",
    "scarce": "the corpus has few words of one side ({counts[0]:,} {negative} and {counts[1]:,} {positive} tokens)",
    "little_text": "the corpus says too little that sets {negative} apart from {positive}",
}
_REMEDIES = {
    "grammar": "Remove agreement with --language CODE (bias.counts.language), and for a new language --treebank.",
    "swapped": "Put the {negative} word of each pair in the column {negative}.",
    "other_senses": "The report quotes the pair words, and `genderlens passages CORPUS WORD` shows more.",
    "scarce": "Add text, or pairs that this corpus uses.",
    "little_text": "Add text, or pairs that this corpus uses.",
}
_STILL_GRAMMAR = "The repair left some agreement. Give a larger treebank, or list what leaks in data/merges/."
CHECKS = {
    "anchors": ("known words on their own side", ANCHORS, (0, 1.02)),
    "human_r": ("correlation with people's ratings", HUMAN_R, (-0.5, 1)),
    "grammar_r2": ("variance due to grammatical gender", GRAMMAR_R2, (0, 1)),
}


def worded_axis(result: Analysis) -> AxisCheck:
    """Return the check of the axis with its `reasons`, its likely `cause` and the `remedy` in words."""
    axis = result["axis"].copy()
    if "faults" not in axis:
        return axis
    negative, positive = result["poles"]
    names = {"kind": "gendered" if axis_name(result) == "gender" else axis_name(result)}
    names |= {"negative": negative, "positive": positive}
    axis["reasons"] = [_FAULTS[str(each["reason"])].format(**each["facts"], **names) for each in axis.pop("faults")]
    axis["remedy"] = None
    if cause := cast(Explained | None, axis["cause"]):
        code, facts = str(cause["reason"]), cause["facts"]
        facts = facts | names | {"misplaced": in_words([f"“{word}”" for word in facts["misplaced"][:3]])}
        remedy = _STILL_GRAMMAR if code == "grammar" and result["lemmatised"] else _REMEDIES[code]
        axis["cause"], axis["remedy"] = _CAUSES[code].format(**facts), remedy.format(**facts)
    return axis


def known_words(bias: BiasResult) -> str:
    """Return the name of the words that the axis was checked on."""
    return "known gendered words" if axis_name(bias) == "gender" else "pair words"


def verdict_sentences(bias: BiasResult) -> list[str]:
    """Say whether the axis can be relied on. A result of the first release has no verdict, and gets no sentence."""
    if not (axis := bias.get("axis")):
        return []
    subject = f"The {axis_name(bias)} axis of “{bias['name']}” is {axis['verdict']}"
    if axis["verdict"] == "valid":
        return [f"{subject}.", *_evidence(bias, axis), *_unrated(bias, axis), *_refits(bias)]
    reasons = [f"{reason[0].upper()}{reason[1:]}." for reason in axis["reasons"]]
    consequence = "Read what follows with care."
    if axis["verdict"] == "invalid":
        consequence = "So nothing is claimed about any word's bias, and the numbers are only kept for the record."
    opening = f"{subject}, most likely because {axis['cause']}."
    return [opening, *reasons, *_refits(bias), consequence, str(axis["remedy"])]


def _evidence(bias: BiasResult, axis: AxisCheck) -> Iterator[str]:
    checked = f"{axis['anchor_words']} {known_words(bias)}"
    yield f"Of {checked} that did not define the axis, {axis['anchors']:.0%} lie on their own side."
    if axis["human_r"] is not None:
        rated = f"people's ratings of {axis['rated_words']:,} words"
        yield f"The axis agrees with {rated} as masculine or feminine (a correlation of {axis['human_r']:.2f})."
    if axis["grammar_r2"] is not None:
        things = f"{axis['things']} nouns for things"
        yield f"Grammatical gender explains only {axis['grammar_r2']:.0%} of the variance in the bias of {things}."


def _unrated(bias: BiasResult, axis: AxisCheck) -> Iterator[str]:
    if axis["human_r"] is None and axis_name(bias) == "gender":
        why = "too few of its words have one" if axis["rated_words"] else "none were at hand (--ratings gets them)"
        yield f"It was not compared with people's ratings, as {why}."


def _refits(bias: BiasResult) -> Iterator[str]:
    if found := bias.get("robustness"):
        differing = [
            f"{own['verdict']} with {REFIT_NAMES.get(name, name)}"
            for name, own in found["refits"].items()
            if own["verdict"] != bias["axis"]["verdict"]
        ]
        outcome = in_words(differing) if differing else f"{bias['axis']['verdict']} every time"
        yield f"When the model is fitted again with other settings, the axis is {outcome}."


def period_caution(bias: BiasResult) -> Iterator[str]:
    """Name the periods whose own direction is invalid, unless that of the whole corpus is."""
    if (axis := bias.get("axis")) and axis["verdict"] != "invalid":
        verdicts = axis["by_period"]["verdict"]
        if years := [year for year, verdict in zip(bias["years"], verdicts, strict=True) if verdict == "invalid"]:
            when = span_name(years[0], years[-1]) if len(years) > 3 else some(map(period_name, years))
            latest = (
                " The posterior curves use the latest, so do not rely on them." if verdicts[-1] == "invalid" else ""
            )
            yield f"the direction is invalid in {len(years)} of {len(verdicts)} periods ({when}).{latest}"


def axis_table(bias: BiasResult) -> Table:
    """Return each check beside what a valid axis needs."""
    if not (axis := bias.get("axis")):
        return Table("axis", "", [])
    periods = Counter(axis["by_period"]["verdict"])
    rows = [("verdict", axis["verdict"], ""), *([("likely cause", str(axis["cause"]), "")] if axis["cause"] else [])]
    for key, words in (("anchors", "anchor_words"), ("human_r", "rated_words"), ("grammar_r2", "things")):
        (label, (enough, _), _), value = CHECKS[key], axis.get(key)
        found = "not measured" if value is None else f"{value:.2f} of {axis.get(words):,} words"
        rows.append((label, found, f"{enough} or {'less' if key == 'grammar_r2' else 'more'}"))
    rows.append(("on the wrong side", some(axis["misplaced"], most=12) or "none", ""))
    rows.append(("periods", in_words([f"{count} {verdict}" for verdict, count in periods.most_common()]), ""))
    named = [dict(zip(("check", "found", "needed"), row, strict=True)) for row in rows]
    headings = {"needed": "a valid axis needs"}
    labels = {"check": {"on the wrong side": "words on the wrong side", "periods": "verdicts of the single periods"}}
    legend = (
        "The first number is the share of known words that lie on their own side of the median word, for which chance "
        "gives 0.5. Nothing was fitted to these words or to the ratings."
    )
    return Table("axis", f"The axis is {axis['verdict']}", named, headings=headings, labels=labels, legend=legend)


def axis_tables(bias: BiasResult) -> Iterator[Table]:
    """Yield the checks of the whole corpus, and those of each period."""
    if axis := bias.get("axis"):
        yield axis_table(bias)
        curves = dict(axis["by_period"])
        rows = [
            {"year": period_name(year), **dict(zip(curves, values, strict=True))}
            for year, *values in zip(bias["years"], *cast(list[list[object]], curves.values()), strict=True)
        ]
        title, headings = "The checks of each period's own axis", {key: own[0] for key, own in CHECKS.items()}
        yield Table("axis-periods", title, rows, dict.fromkeys(CHECKS, "z.2f"), headings=headings)
