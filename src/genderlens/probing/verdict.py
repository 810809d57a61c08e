"""Turns evidence into `effect`, `no_effect` or `inconclusive`. A `reason` is a code, which the report puts in words."""

from collections.abc import Sequence
from dataclasses import asdict
from statistics import NormalDist, stdev
from typing import NotRequired, TypedDict, cast

from genderlens.probing.evidence import Evidence
from genderlens.probing.resampling import holm, holm_levels
from genderlens.probing.settings import VerdictSettings

EFFECT, NO_EFFECT, INCONCLUSIVE = "effect", "no_effect", "inconclusive"

_POWER = 0.8
_LEAST_FOUND = 0.5


class Verdict(TypedDict):
    """A verdict has these keys besides the other fields of its `Evidence`."""

    verdict: str
    reason: str | None
    nouns: int
    balanced_accuracy: float
    by_seed: list[float]
    interval: Sequence[float]
    p_value: float
    seed_sd: float | None
    corrected_p_value: float
    tests: int
    smallest_effect: float
    margin: float
    alpha: float
    sentence: NotRequired[str]


def judge_evidence(family: Sequence[Evidence], settings: VerdictSettings) -> list[Verdict]:
    """Return each test's evidence with its verdict, after Holm's correction across them all."""
    p_values = [evidence.p_value for evidence in family]
    normal = NormalDist()
    verdicts = []
    for evidence, corrected, level in zip(family, holm(p_values), holm_levels(p_values, settings.alpha), strict=True):
        reason = None if corrected <= settings.alpha else _inconclusive_reason(evidence, settings)
        verdict = {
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
        verdicts.append(cast(Verdict, verdict))
    return verdicts


def _inconclusive_reason(evidence: Evidence, settings: VerdictSettings) -> str | None:
    """Return why an effect of the margin's size cannot be ruled out, if it cannot."""
    if evidence.collapsed:
        return "collapsed"
    if evidence.upper_bound >= 0.5 + settings.margin:
        return "not_ruled_out"
    if evidence.planted_found < _LEAST_FOUND:
        return "planted_missed"
    if evidence.planted_p_value > settings.alpha:
        return "planted_alike"
    return None


def doubted(verdict: Verdict, reason: str) -> Verdict:
    """Return the verdict as it is, unless it is `no_effect`: that becomes `inconclusive`, for this reason."""
    return verdict | {"verdict": INCONCLUSIVE, "reason": reason} if verdict["verdict"] == NO_EFFECT else verdict
