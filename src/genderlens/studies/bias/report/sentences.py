"""The findings of the bias study in plain sentences, and the cautions that they need."""

import math
from collections.abc import Iterator, Mapping
from statistics import fmean
from typing import Any, TypeVar, cast

from genderlens.diachronic.change.nulls import MIN_PERIODS, MIN_SIDE
from genderlens.diachronic.results import Explained, Measures, Nulls
from genderlens.phrases import in_words, plural, some
from genderlens.storage import Json
from genderlens.studies.bias.analysis import Analysis, BiasResult
from genderlens.studies.bias.measuring.metrics import fastest_year
from genderlens.studies.bias.measuring.robustness import SIGNIFICANT, leanings
from genderlens.studies.bias.report.axis import period_caution, verdict_sentences, worded_axis
from genderlens.studies.bias.report.changes import change_findings
from genderlens.studies.bias.report.discovery import discovery_findings
from genderlens.studies.bias.report.groups import group_cautions, group_findings, selection_sentences
from genderlens.studies.bias.report.terms import (
    METHODS,
    axis_name,
    band_name,
    followed,
    is_invalid,
    neighbours_in_use,
    period_name,
    span_name,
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
_NO_WINDOW = (
    "{inside} of the {periods} periods start in {start}-{end}, and the test needs {side} inside the window and {side} "
    "outside. Change bias.nulls.window_start and window_end, or use shorter periods."
)
_FEW_PAIRS = 4
_LITTLE_VARIANCE = 0.5
_LOW_COSINE = 0.7  # 45 degrees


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
    if not nulls["direction"]["changed"]:
        yield f"Change was not tested, as shuffling needs {MIN_PERIODS} periods. Use shorter ones."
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
    """Say how far the direction turned and when it was fastest, and then what each test of it found."""
    first, last = (period_name(bias["years"][end]) for end in (0, -1))
    direction = bias["direction"]
    measured = (
        f"The {axis_name(bias)} directions of {first} and {last} have a cosine of {direction['similarity'][0]:.2f}; "
        f"it changes fastest in {period_name(fastest_year(bias))}."
    )
    return [measured, *(_test_sentences(bias["nulls"], axis_name(bias)) if bias["nulls"] else ())]


def baseline_sentences(bias: BiasResult) -> list[str]:
    """Rank the methods of fitting by their held-out likelihood, or say why that was not measured."""
    if not (baselines := bias["baselines"]):
        return []
    if baselines["reason"]:
        return [_not_measured("Held-out likelihood", baselines["reason"])]
    ranked = sorted(baselines["likelihood"].items(), key=lambda item: -item[1])
    listed = "; ".join(f"{METHODS[method]} {value:.4f}" for method, value in ranked)
    return [f"Held-out log-likelihood per count, best first: {listed}."]


def occupation_sentences(bias: BiasResult) -> list[str]:
    """Say how the occupations' bias correlates with the census, or why that was not measured."""
    if not (found := bias["occupations"]):
        return []
    if found["reason"]:
        return [_not_measured("The correlation with the census", found["reason"])]
    significant = sum(p < SIGNIFICANT for p in found["p_value"])
    return [
        f"In {period_name(found['years'][-1])}, the bias of {len(found['latest'])} occupations correlates with their "
        f"female share in the census of {found['census_years'][-1]} at r = {found['correlation'][-1]:+.2f} "
        f"(p = {found['p_value'][-1]:.2g}); p is below {SIGNIFICANT} in {significant} of {len(found['years'])} periods."
    ]


def association_sentences(bias: BiasResult) -> list[str]:
    """Give each association test's first and last effect size, or say why it was not made."""
    first, last = (period_name(bias["years"][end]) for end in (0, -1))
    return [
        _not_measured(f"WEAT {test['name']}", test["reason"])
        if test["reason"]
        else f"WEAT {test['name']}: an effect size of {test['effect_size'][0]:+.2f} (p = {test['p_value'][0]:.2g}) in "
        f"{first}, and {test['effect_size'][-1]:+.2f} (p = {test['p_value'][-1]:.2g}) in {last}."
        for test in bias["weat"]
    ]


def _not_measured(what: str, reason: str) -> str:
    return f"{what} was not measured: {reason.removesuffix('.')}."


def bias_warnings(bias: BiasResult) -> Iterator[str]:
    """Yield the cautions about the fit, the direction and each word, under the corpus's name."""
    if bias["converged"] is False:
        yield (
            f"{bias['name']}: the fit reached its limit of steps before it converged, so trajectories and bands may "
            "still move. Raise bias.smoothing.steps."
        )
    for caution in (*period_caution(bias), *_direction_cautions(bias), *group_cautions(bias), *_word_cautions(bias)):
        yield f"{bias['name']}: {caution}"


def _direction_cautions(bias: BiasResult) -> Iterator[str]:
    used = [pair for pair in bias["pairs"] if pair["used"]]
    male, female = sum(pair["male_count"] for pair in used), sum(pair["female_count"] for pair in used)
    variance = fmean(bias["direction"]["explained_variance"])
    basis = (
        f"rests on {len(used)} of {len(bias['pairs'])} pairs ({male:,} {bias['poles'][0]} and {female:,} "
        f"{bias['poles'][1]} tokens) and explains {variance:.0%} of their variance"
    )
    faults = ""
    without = [(cosine, pair) for pair in used if (cosine := pair["cosine_without"]) is not None]
    cosine, pivot = min(without, key=lambda each: each[0], default=(1.0, used[0]))
    if cosine < _LOW_COSINE:
        degrees = math.degrees(math.acos(max(-1, cosine)))
        faults += f" Leaving out {pivot['male']}/{pivot['female']} turns it by up to {degrees:.0f} degrees."
    if unsteady := bias["unsteady_years"]:
        when = span_name(unsteady[0], unsteady[-1]) if unsteady[1:] else period_name(unsteady[0])
        periods = f"{len(unsteady)} of {len(bias['years'])} periods ({when})"
        faults += f" In {periods}, the first component is far from the pairs' mean difference."
    if not (bias["nulls"] and bias["nulls"]["direction"]["changed"]):
        yield f"the trajectories have no test against chance. The direction {basis}, so its turns may be noise.{faults}"
    elif "axis" in bias:  # its verdict says whether it is weak
        if cosine < _LOW_COSINE and not is_invalid(bias):
            yield f"other pairs could give other trajectories. The direction {basis}.{faults}"
    elif faults or len(used) < _FEW_PAIRS or variance < _LITTLE_VARIANCE:
        yield f"the direction is weak, so other pairs could give other trajectories. It {basis}.{faults}"


def _word_cautions(bias: BiasResult) -> Iterator[str]:
    for word, found in bias["words"].items():
        if not found["bias"]:
            near = ", ".join(found["near_matches"]) or "none"
            yield f"{word!r} {found['reason'] or _REASONS['absent']}, and has no trajectory (near matches: {near})."
        elif found["rare"]:
            yield f"{word!r} occurs only {found['count']} times, too few to rely on."
        elif found["patchy"]:
            periods = f"{found['frequencies'].count(0)} of {len(bias['years'])} periods"
            yield f"{word!r} is absent from {periods}, where its trajectory only follows from the others."
        if lemma := found.get("form_of"):
            yield f"{word!r} is a form of {lemma!r}, and only that form was followed. {lemma!r} follows them all."
    for name, category in bias.get("categories", {}).items():
        if left_out := category["left_out"]:
            size = len(left_out) + len(category["terms"])
            yield f"{len(left_out)} of the {size} terms of the category {name!r} do not occur: {some(left_out)}."


def findings(bias: BiasResult) -> list[str]:
    """Return the paragraphs on one corpus. The verdict opens them, and if the axis is invalid it is all there is."""
    parts = [verdict_sentences(bias)]
    if not is_invalid(bias):
        parts += [list(direction_findings(bias)), list(word_findings(bias))]
        parts += [list(group_findings(bias)), list(discovery_findings(bias))]
    return [" ".join(sentences) for sentences in parts if sentences]


def direction_findings(bias: BiasResult) -> Iterator[str]:
    """Yield what defines the direction, and whether it changed."""
    used = sum(pair["used"] for pair in bias["pairs"])
    first, last = (period_name(bias["years"][end]) for end in (0, -1))
    yield (
        f"In “{bias['name']}”, from {first} to {last}, {used} pairs of words define a {axis_name(bias)} direction "
        f"that runs from {bias['poles'][0]} to {bias['poles'][1]}."
    )
    measured, *tested = direction_sentences(bias)
    yield from tested or [measured]
    if (refits := bias.get("robustness")) and refits["direction_changed"] is not None:
        yield f"Its change {'survives' if refits['direction_changed'] else 'does not survive'} the refits."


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
        against = ", against the median word" if "baseline" in bias else ""
        yield f"In {last}, {', and '.join(leaning) or 'no word leans either way'} by more than the {band}{against}."
    word, found = next(iter(words.items()))
    lists = neighbours_in_use(bias, found)
    then, now = (in_words([f"“{each}”" for each in lists[end]["words"][:3]]) for end in (0, -1))
    if then and lists[1:]:
        yield f"The words nearest to “{word}” were {then} in {period_name(lists[0]['year'])}, and {now} in {last}."


def _first_releases_moves(bias: BiasResult) -> Iterator[str]:
    """A result that the first release stored has no changes, only tests against shuffled periods."""
    words = followed(bias)
    along = f"along the {axis_name(bias)} direction"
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
