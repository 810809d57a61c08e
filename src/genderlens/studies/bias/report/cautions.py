"""The warnings about a corpus's fit, its axis and its words."""

import math
from collections.abc import Iterator
from statistics import fmean

from genderlens.phrases import some
from genderlens.studies.bias.analysis import BiasResult
from genderlens.studies.bias.report.axis import period_caution
from genderlens.studies.bias.report.groups import group_cautions
from genderlens.studies.bias.report.terms import is_invalid, period_name, span_name

_FEW_PAIRS = 4
_LITTLE_VARIANCE = 0.5
_LOW_COSINE = 0.7  # 45 degrees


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
            yield f"{word!r} {found['reason'] or 'does not occur'}, and has no trajectory (near matches: {near})."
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
