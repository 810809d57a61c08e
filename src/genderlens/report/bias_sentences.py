"""The findings of the bias study in plain sentences, and the cautions that they need."""

import math
from collections.abc import Iterator
from statistics import fmean

from genderlens.report.bias_terms import (
    METHODS,
    SIGNIFICANT,
    axis_name,
    fastest_year,
    period_name,
    poles,
    span_name,
)
from genderlens.storage import Json

_FEW_PAIRS = 4
_LITTLE_VARIANCE = 0.5
_LOW_COSINE = 0.7  # 45 degrees


def direction_sentences(bias: Json) -> list[str]:
    first, last = (period_name(bias["years"][end]) for end in (0, -1))
    direction = bias["direction"]
    sentences = [
        f"The {axis_name(bias)} directions of {first} and {last} have a cosine of {direction['similarity'][0]:.2f}; "
        f"it changes fastest in {period_name(fastest_year(bias))}."
    ]
    tested = (bias.get("nulls") or {}).get("sentences", ())
    return sentences + [each.replace("gender direction", f"{axis_name(bias)} direction") for each in tested]


def baseline_sentences(bias: Json) -> list[str]:
    if not (baselines := bias.get("baselines")):
        return []
    if baselines["reason"]:
        return [_not_measured("Held-out likelihood", baselines["reason"])]
    ranked = sorted(baselines["likelihood"].items(), key=lambda item: -item[1])
    listed = "; ".join(f"{METHODS[method]} {value:.4f}" for method, value in ranked)
    return [f"Held-out log-likelihood per count, best first: {listed}."]


def occupation_sentences(bias: Json) -> list[str]:
    if not (found := bias.get("occupations")):
        return []
    if found["reason"]:
        return [_not_measured("The correlation with the census", found["reason"])]
    significant = sum(p < SIGNIFICANT for p in found["p_value"])
    return [
        f"In {period_name(found['years'][-1])}, the bias of {len(found['latest'])} occupations correlates with their "
        f"female share in the census of {found['census_years'][-1]} at r = {found['correlation'][-1]:+.2f} "
        f"(p = {found['p_value'][-1]:.2g}); p is below {SIGNIFICANT} in {significant} of {len(found['years'])} periods."
    ]


def association_sentences(bias: Json) -> list[str]:
    first, last = (period_name(bias["years"][end]) for end in (0, -1))
    return [
        _not_measured(f"WEAT {test['name']}", test["reason"])
        if test["reason"]
        else f"WEAT {test['name']}: an effect size of {test['effect_size'][0]:+.2f} (p = {test['p_value'][0]:.2g}) in "
        f"{first}, and {test['effect_size'][-1]:+.2f} (p = {test['p_value'][-1]:.2g}) in {last}."
        for test in bias.get("weat", ())
    ]


def _not_measured(what: str, reason: str) -> str:
    return f"{what} was not measured: {reason.removesuffix('.')}."


def bias_warnings(bias: Json) -> Iterator[str]:
    for caution in (*_fit_cautions(bias), *_direction_cautions(bias), *_word_cautions(bias)):
        yield f"{bias['name']}: {caution}"


def _fit_cautions(bias: Json) -> Iterator[str]:
    if bias.get("converged") is False:
        yield (
            "the fit reached its limit of steps before it converged, so trajectories and bands may still move. "
            "Raise bias.smoothing.steps."
        )


def _direction_cautions(bias: Json) -> Iterator[str]:
    used = [pair for pair in bias["pairs"] if pair["used"]]
    male, female = (sum(pair[f"{side}_count"] for pair in used) for side in ("male", "female"))
    explained = fmean(bias["direction"]["explained_variance"])
    basis = (
        f"rests on {len(used)} of {len(bias['pairs'])} pairs ({male:,} {poles(bias)[0]} and {female:,} "
        f"{poles(bias)[1]} tokens) and explains {explained:.0%} of their variance"
    )
    faults = []
    pivot = min(used, key=lambda pair: pair.get("cosine_without", 1))
    if pivot.get("cosine_without", 1) < _LOW_COSINE:
        degrees = math.degrees(math.acos(max(-1, pivot["cosine_without"])))
        faults.append(f" Leaving out {pivot['male']}/{pivot['female']} turns it by up to {degrees:.0f} degrees.")
    if unsteady := bias.get("unsteady_years"):
        when = span_name(unsteady[0], unsteady[-1]) if unsteady[1:] else period_name(unsteady[0])
        faults.append(
            f" In {len(unsteady)} of {len(bias['years'])} periods ({when}), the first component is far from the pairs' "
            "mean difference."
        )
    if not (bias.get("nulls") and bias["nulls"]["direction"]["changed"]):
        yield (
            f"the trajectories have no test against chance. The direction {basis}, so its turns may be noise."
            + "".join(faults)
        )
    elif faults or len(used) < _FEW_PAIRS or explained < _LITTLE_VARIANCE:
        yield f"the direction is weak, so other pairs could give other trajectories. It {basis}." + "".join(faults)


def _word_cautions(bias: Json) -> Iterator[str]:
    for word, found in bias["words"].items():
        if not found["bias"]:
            near = ", ".join(found["near_matches"]) or "none"
            yield f"{word!r} {found.get('reason') or 'does not occur'}, and has no trajectory (near matches: {near})."
        elif found["rare"]:
            yield f"{word!r} occurs only {found['count']} times, too few to rely on."
        elif found.get("patchy"):
            yield (
                f"{word!r} is absent from {found['frequencies'].count(0)} of {len(bias['years'])} periods, where its "
                "trajectory only follows from the others."
            )
