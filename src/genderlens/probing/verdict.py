"""Turns evidence into `effect`, `no_effect` or `inconclusive`, and says it in a sentence."""

from collections.abc import Sequence
from dataclasses import asdict
from statistics import NormalDist, stdev

from genderlens.probing.evidence import Evidence
from genderlens.probing.holm import holm, holm_levels
from genderlens.probing.verdict_settings import VerdictSettings
from genderlens.storage import Json

EFFECT, NO_EFFECT, INCONCLUSIVE = "effect", "no_effect", "inconclusive"

_POWER = 0.8
_LEAST_FOUND = 0.5


def judge(family: Sequence[Evidence], settings: VerdictSettings) -> list[Json]:
    """Each test's evidence with its verdict, after Holm's correction across them all."""
    p_values = [evidence.p_value for evidence in family]
    normal = NormalDist()
    verdicts = []
    for evidence, corrected, level in zip(family, holm(p_values), holm_levels(p_values, settings.alpha), strict=True):
        reason = None if corrected <= settings.alpha else _doubt(evidence, settings)
        verdicts.append(
            {
                "verdict": EFFECT if corrected <= settings.alpha else INCONCLUSIVE if reason else NO_EFFECT,
                "reason": reason,
                **asdict(evidence),
                "seed_sd": stdev(evidence.by_seed) if len(evidence.by_seed) > 1 else None,
                "corrected_p_value": float(corrected),
                "tests": len(family),
                "smallest_effect": (normal.inv_cdf(1 - level) + normal.inv_cdf(_POWER)) * evidence.chance_error,
                "margin": settings.margin,
                "alpha": settings.alpha,
            }
        )
    return verdicts


def _doubt(evidence: Evidence, settings: VerdictSettings) -> str | None:
    """Why an effect of the margin's size cannot be ruled out, if it cannot."""
    if evidence.collapsed:
        return "the probe gave nearly every noun one gender"
    if evidence.upper_bound >= 0.5 + settings.margin:
        return f"an effect of {_points(settings.margin)} is not ruled out"
    if evidence.planted_found < _LEAST_FOUND:
        return f"a planted effect of {_points(settings.margin)} was mostly missed"
    if evidence.planted_p_value > settings.alpha:
        return f"a planted effect of {_points(settings.margin)} can look the same"
    return None


def doubted(verdict: Json, reason: str) -> Json:
    """The verdict, unless it is `no_effect`: that becomes `inconclusive`."""
    return verdict | {"verdict": INCONCLUSIVE, "reason": reason} if verdict["verdict"] == NO_EFFECT else verdict


def sentence(verdict: Json, place: str) -> str:
    """`place` opens the sentence, as in "In Spanish lemmata"."""
    low, high = verdict["interval"]
    level = f"{100 * (1 - verdict['alpha']):g}%"
    score = f"balanced accuracy {verdict['balanced_accuracy']:.1%}, {level} interval {low:.1%} to {high:.1%}"
    if verdict["verdict"] == EFFECT:
        p_value = f"{'corrected ' * (verdict['tests'] > 1)}p = {verdict['corrected_p_value']:.2g}"
        return f"{place}, gender can be predicted better than chance ({score}, {p_value})."
    if verdict["verdict"] == NO_EFFECT:
        return f"{place}, gender has no effect as large as {_points(verdict['margin'])} ({score})."
    return (
        f"{place}, the data cannot tell whether gender has an effect ({score}): {verdict['reason']}, and the smallest "
        f"that would reliably have shown is {_points(round(verdict['smallest_effect'], 3))}."
    )


def _points(share: float) -> str:
    number = f"{100 * share:g}"
    return f"{number} point{'s' * (number != '1')}"
