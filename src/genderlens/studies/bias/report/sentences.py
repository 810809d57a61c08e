"""The findings of the bias study in plain sentences."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeVar, cast

from genderlens.diachronic.change.nulls import MIN_PERIODS, MIN_SIDE
from genderlens.diachronic.results import Explained, Measures, Nulls
from genderlens.phrases import in_words, plural, some
from genderlens.storage import Json
from genderlens.studies.bias.analysis import Analysis, BiasResult
from genderlens.studies.bias.measuring.metrics import fastest_year
from genderlens.studies.bias.measuring.robustness import SIGNIFICANT, leanings
from genderlens.studies.bias.report.axis import verdict_sentences, worded_axis
from genderlens.studies.bias.report.changes import change_findings
from genderlens.studies.bias.report.discovery import discovery_findings
from genderlens.studies.bias.report.groups import group_findings, selection_sentences
from genderlens.studies.bias.report.terms import (
    METHODS,
    axis_name,
    band_name,
    followed,
    is_invalid,
    neighbours_in_use,
    p_text,
    period_name,
    quoted,
    word_tests,
)

AnyMeasure = TypeVar("AnyMeasure", bound=Explained)

_REASONS = {
    "absent": "does not occur",
    "not_in_model": "is not in the model's vocabulary",
    "isolated": "never stands beside another word of the vocabulary",
    "gaps": "has no vector in {gaps} of the {periods} periods, as no text there informs it",
    "no_text": "is a phrase, which n-grams are too short to follow",
    "no_contexts": "has no contexts in the vocabulary",
    "one_period": "occurs in one period alone",
    "few_in_group": "each group needs {needed} units that use it",
    "confounded": "it cannot be told from time, from what is held fixed, or from a single unit",
    "few_units": "needs {needed} units that use it, and several in different periods",
    "small_set": "{found} of the {listed} words of the set with {first!r} occur {count} times, and a set "
    "needs {needed}",
    "same_association": "all of its target words have the same association",
    "few_occupations": "{found} of the {listed} occupations occur {count} times, and a correlation needs {needed} with "
    "a share in the same census",
    "no_census": "no period starts within {reach} years of a census ({first} to {last})",
    "same_occupations": "the occupations all have the same share, or the same bias",
    "no_methods": "no method is listed in bias.baselines.methods",
    "few_periods": "a held-out period needs one on each side, so the comparison takes three periods with text",
}
_SMALLER_MODEL = (
    "The tests use a smaller model of {words} words in {dimensions} dimensions: the context vectors are held at their "
    "mean over time, and each word takes one Newton step from its pooled vector under the full model's prior."
)
_CLEARLY_SIGNIFICANT = 0.03
"""In simulations the tests of the axis pass up to 9% of the time at a level of 5%."""
_TOO_FEW_PERIODS = f"Change was not tested, as shuffling needs {MIN_PERIODS} periods. Use shorter ones."
_TURNS = {
    "changed": "turned over time, by comparison with the same periods shuffled into random order",
    "changed_in_window": "turned from {years}, by the same comparison",
    "faster_in_window": "turned faster from {years} than at other times, by comparison with a drift at constant speed",
}
_NO_WINDOW = (
    "{inside} of the {periods} periods start in {start}-{end}, and the test needs {side} inside the window and {side} "
    "outside. Change bias.nulls.window_start and window_end, or use shorter periods."
)


def worded(result: Mapping[str, Any]) -> Json:
    """Return the measures with every reason in words, and the tests with their sentences."""
    changed: Json = {key: explained(result[key]) for key in ("occupations", "baselines") if result.get(key)}
    changed["words"] = {word: _with_worded_change(explained(found)) for word, found in result["words"].items()}
    if "axis" in result:
        changed["axis"] = worded_axis(cast(Analysis, result))
        changed["categories"] = {name: _with_worded_change(own) for name, own in result["categories"].items()}
    if groups := result.get("groups"):
        kinds = {kind: groups[kind].items() for kind in ("words", "categories")}
        contrasts = {kind: {key: list(map(explained, own)) for key, own in terms} for kind, terms in kinds.items()}
        changed["groups"] = groups | contrasts | {"whole_text": list(map(explained, groups["whole_text"]))}
    changed["weat"] = list(map(explained, result["weat"]))
    if nulls := result.get("nulls"):
        changed["nulls"] = worded_nulls(nulls, axis_name(cast(Measures, result)))
    return {**result, **changed}


def _with_worded_change(measure: Mapping[str, Any]) -> Json:
    return {**measure, "change": explained(measure["change"])} if measure.get("change") else dict(measure)


def explained(measure: AnyMeasure) -> AnyMeasure:
    """Return a measure with its reason in words. One that an earlier release stored has them already."""
    code, facts = measure["reason"], cast(Explained, measure).get("facts", {})
    reason = _REASONS[code].format(**facts) if code in _REASONS else code
    return cast(AnyMeasure, {key: value for key, value in measure.items() if key != "facts"} | {"reason": reason})


def worded_nulls(stored: Nulls, axis: str = "gender") -> Nulls:
    """Return the tests against chance, with the sentences that say what they found."""
    if facts := (nulls := stored.copy()).pop("facts", None):
        nulls["model"] = _SMALLER_MODEL.format(**facts)
        is_untested = facts["inside"] and not nulls["window"]  # a window outside the corpus's years is not mentioned
        nulls["window_reason"] = _NO_WINDOW.format(**facts, side=MIN_SIDE) if is_untested else None
    return nulls | {"sentences": list(_test_sentences(nulls, axis))}


def _test_sentences(nulls: Nulls, axis: str) -> Iterator[str]:
    """These short sentences are stored with the result. The report has those of `direction_sentences`."""
    if not nulls["direction"]["changed"]:
        yield _TOO_FEW_PERIODS
        return
    years = " to ".join(str(int(year)) for year in nulls["window"] or ())
    claims = {
        "changed": ("changed over time", "shuffled periods"),
        "changed_in_window": (f"changed from {years}", "shuffled periods"),
        "faster_in_window": (f"turned faster from {years} than at other times", "constant drift"),
    }
    for name, test in nulls["direction"].items():
        if test:
            opening = "The" if test["p_value"] <= SIGNIFICANT else "There is no evidence that the"
            yield f"{opening} {axis} direction {claims[name][0]} (p = {test['p_value']:.2g} against {claims[name][1]})."
    if not years and nulls["window_reason"]:
        yield f"The window was not tested: {nulls['window_reason']}"


def direction_sentences(bias: BiasResult) -> list[str]:
    """Say how far the axis turned and when it was fastest, and then what each test of that found."""
    first, last = (period_name(bias["years"][end]) for end in (0, -1))
    sentences = [
        f"The {axis_name(bias)} axes of {first} and {last} have a cosine of {bias['direction']['similarity'][0]:.2f}, "
        "where 1 would mean that they are the same.",
        f"The estimate turns fastest in {period_name(fastest_year(bias))}.",
    ]
    return [*sentences, *_turn_sentences(bias["nulls"])] if bias["nulls"] else sentences


def _turn_sentences(nulls: Nulls) -> Iterator[str]:
    if not nulls["direction"]["changed"]:
        yield _TOO_FEW_PERIODS
        return
    years = " to ".join(str(int(year)) for year in nulls["window"] or ())
    for name, test in nulls["direction"].items():
        if test:
            shown = "is shown" if test["p_value"] <= SIGNIFICANT else "is not shown"
            yield f"The axis {shown} to have {_TURNS[name].format(years=years)} ({p_text(test['p_value'])})."
            if _CLEARLY_SIGNIFICANT < test["p_value"] <= SIGNIFICANT:
                yield "That test passes slightly too often, so treat so narrow a result as undecided."
    if not years and nulls["window_reason"]:
        yield f"The window was not tested: {nulls['window_reason']}"


def baseline_sentences(bias: BiasResult) -> list[str]:
    """Say how far the methods of fitting differ in held-out likelihood, or say why that was not measured."""
    if not (baselines := bias["baselines"]):
        return []
    if baselines["reason"]:
        return [_not_measured("Held-out likelihood", baselines["reason"])]
    best, *_ = ranked = sorted(baselines["likelihood"].items(), key=lambda item: -item[1])
    sentences = [f"The highest held-out likelihood is that of the method {quoted(METHODS[best[0]])}."]
    if ranked[1:]:
        lead = f"{gap:.4f}" if (gap := best[1] - ranked[1][1]) >= 0.0001 else "less than 0.0001"
        sentences.append(f"It leads the next by {lead}, and the differences were not tested.")
    return sentences


def occupation_sentences(bias: BiasResult) -> list[str]:
    """Say how the occupations' bias correlates with the census, or why that was not measured."""
    if not (found := bias["occupations"]):
        return []
    if found["reason"]:
        return [_not_measured("The correlation with the census", found["reason"])]
    significant = sum(p < SIGNIFICANT for p in found["p_value"])
    return [
        f"The bias of {len(found['latest'])} occupations was compared with the share of women in each, by the census.",
        f"In {period_name(found['years'][-1])}, their correlation is {found['correlation'][-1]:+.2f} "
        f"({p_text(found['p_value'][-1])}).",
        f"It is beyond chance in {significant} of {plural(len(found['years']), 'period')}, each tested on its own.",
    ]


def association_sentences(bias: BiasResult) -> list[str]:
    """Give each association test's latest effect size, or say why it was not made."""
    last = period_name(bias["years"][-1])
    return [
        _not_measured(f"The association test {quoted(test['name'])}", test["reason"])
        if test["reason"]
        else f"The association test {quoted(test['name'])} has an effect size of {test['effect_size'][-1]:+.2f} in "
        f"{last} ({p_text(test['p_value'][-1])})."
        for test in bias["weat"]
    ]


def _not_measured(what: str, reason: str) -> str:
    return f"{what} was not measured: {reason.removesuffix('.')}."


def findings(bias: BiasResult, *, explain: bool = True) -> list[str]:
    """Return the paragraphs on one corpus. The verdict opens them, and if the axis is invalid it is all there is.

    With `explain`, they say what the axis and a word's bias are.
    """
    verdict, meaning = verdict_sentences(bias), list(_meaning_sentences(bias)) if explain else []
    parts = [[*verdict[:1], *meaning, *verdict[1:]]] if verdict else []
    if not is_invalid(bias):
        parts += [[*(() if verdict else meaning), *direction_findings(bias)], list(word_findings(bias))]
        parts += [list(group_findings(bias)), list(discovery_findings(bias))]
    return [" ".join(sentences) for sentences in parts if sentences]


def _meaning_sentences(bias: BiasResult) -> Iterator[str]:
    (negative, positive), pair = bias["poles"], next(pair for pair in bias["pairs"] if pair["used"])
    yield (
        f"The axis is the direction from {negative} to {positive} words in a model of the corpus, found from pairs "
        f"such as {pair['male']}/{pair['female']}."
    )
    yield f"A word's bias is its place along the axis, from −1 ({negative}) to +1 ({positive})."


def direction_findings(bias: BiasResult) -> Iterator[str]:
    """Yield what defines the axis, and whether it changed."""
    used = sum(pair["used"] for pair in bias["pairs"])
    yield f"In {quoted(bias['name'])}, {used} pairs of words define an axis for each period."
    cosine, fastest, *tested = direction_sentences(bias)
    yield from [cosine, *(tested or [fastest])]
    if (refits := bias.get("robustness")) and refits["direction_changed"] is not None:
        holds = "holds" if refits["direction_changed"] else "does not always hold"
        yield f"Its turn {holds} when the model is fitted again with other settings."


def word_findings(bias: BiasResult) -> Iterator[str]:
    """Yield which terms moved, which lean to a side, and how the first one's neighbours changed."""
    yield from selection_sentences(bias)
    yield from change_findings(bias) if "axis" in bias else _first_releases_moves(bias)
    if not (words := followed(bias)):
        return
    last = period_name(bias["years"][-1])
    if band := band_name(bias):
        signs, survives = leanings(bias), refits["leaning"] if (refits := bias.get("robustness")) else {}
        marks = {word: " (not in every refit)" if survives.get(word) is False else "" for word in signs}
        sides = ([f"“{word}”{marks[word]}" for word, sign in signs.items() if sign == side] for side in (-1, 1))
        leaning = [
            f"{some(side)} {'leans' if len(side) == 1 else 'lean'} {pole}"
            for pole, side in zip(bias["poles"], sides, strict=True)
            if side
        ]
        against = "the typical word" if "baseline" in bias else "zero"
        yield f"In {last}, {', and '.join(leaning) or 'no word leans either way'}."
        yield f"A word leans if it lies further from {against} than the model's uncertainty (the {band}) reaches."
    word, found = next(iter(words.items()))
    lists = neighbours_in_use(bias, found)
    then, now = (in_words([f"“{each}”" for each in lists[end]["words"][:3]]) for end in (0, -1))
    if then and lists[1:]:
        yield f"The words used most like “{word}” were {then} in {period_name(lists[0]['year'])}, and {now} in {last}."


def _first_releases_moves(bias: BiasResult) -> Iterator[str]:
    """A result that the first release stored has no changes, only tests against shuffled periods."""
    words = followed(bias)
    along = f"along the {axis_name(bias)} axis"
    tests = {word: own["changed"] for word, own in word_tests(bias).items() if own["changed"]}
    moved = [
        f"“{word}” ({_widest_move(words[word]['bias'], bias['years'])}; p = {test['p_value']:.2g})"
        for word, test in sorted(tests.items(), key=lambda item: item[1]["p_value"])
        if test["p_value"] <= SIGNIFICANT
    ]
    if moved:
        yield (
            f"Of the {plural(len(tests), 'word')} tested, {some(moved)} moved {along} by more than "
            f"chance, without correction for their number. The figures are each word's extremes, and positive is "
            f"{bias['poles'][1]}."
        )
    elif tests:
        yield f"There is no evidence that {some([f'“{word}”' for word in tests], 'or')} moved {along}."


def _widest_move(values: list[float], years: list[float]) -> str:
    """A word can move and come back, so its first and last values may be alike."""
    extremes = sorted(values.index(extreme(values)) for extreme in (min, max))
    start, end = (f"{values[period]:+.2f} in {period_name(years[period])}" for period in extremes)
    return f"from {start} to {end}"
