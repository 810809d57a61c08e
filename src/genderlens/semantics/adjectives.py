"""Boroditsky's test: do feminine nouns for things attract the adjectives that people rate as feminine?"""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NotRequired, TypedDict, cast

import numpy as np

from genderlens.morphology.gender import FEMININE, MASCULINE, NEUTER
from genderlens.probing.resampling import holm
from genderlens.probing.verdict import EFFECT, INCONCLUSIVE, NO_EFFECT
from genderlens.semantics.regression import estimate_gap, numbered
from genderlens.semantics.scoring import ScoredNoun
from genderlens.semantics.settings import GENDER_SCALE, AdjectiveSettings
from genderlens.semantics.wordnet import PERSON, THING

FEWEST_OF_A_GENDER = 10


class Contrast(TypedDict):
    """A contrast is one gender's mean score less the masculines'. With too few nouns it has only their numbers."""

    estimate: float | None
    low: float | None
    high: float | None
    error: float | None
    p_value: float | None
    bound: float | None
    nouns: int
    masculine: int


class AdjectiveTest(TypedDict):
    persons: Contrast
    things: Contrast
    neuters: NotRequired[Contrast]
    """Neuter things less masculine ones."""


class AdjectiveVerdict(AdjectiveTest):
    verdict: str
    reason: str | None
    control_passed: bool
    margin: float | None
    """In points of the scale."""
    corrected_p_value: float | None
    tests: int
    alpha: float
    scale: str


def contrast(
    nouns: Sequence[ScoredNoun], *, alpha: float, gender: str = FEMININE, by_concept: bool = False
) -> Contrast:
    """Compare `gender` with the masculine, among nouns of one language and class or else of one concept.

    Frequency is held fixed too. Errors are clustered by family, and across languages also by concept.
    """
    nouns = [noun for noun in nouns if noun.gender in (gender, MASCULINE)]
    rows = _rows_by_concept(nouns) if by_concept else _rows_by_noun(nouns)
    genders = Counter({(noun.language, noun.word): noun.gender for noun, _, _ in rows}.values())
    sizes = {"nouns": genders.total(), "masculine": genders[MASCULINE]}
    gap = None
    if min(genders[gender], genders[MASCULINE]) >= FEWEST_OF_A_GENDER:
        own, concepts, weights = zip(*rows, strict=True)
        languages = numbered([noun.language for noun in own])
        dummies = languages[:, None] == np.arange(languages.max() + 1)
        clusters = [numbered([(noun.language, noun.family) for noun in own])]
        gap = estimate_gap(
            np.array([noun.score for noun in own]),
            np.array([noun.gender == gender for noun in own]),
            weights=np.array(weights, float),
            groups=numbered(concepts if by_concept else [(noun.language, noun.category) for noun in own]),
            covariates=np.c_[dummies, dummies * np.log([noun.tokens for noun in own])[:, None]],
            clusters=[*clusters, numbered(concepts)] if languages.any() else clusters,
            alpha=alpha,
        )
    found = gap or dict.fromkeys(("estimate", "low", "high", "error", "p_value", "bound"))
    return cast(Contrast, {**found, **sizes})


def _rows_by_noun(nouns: Sequence[ScoredNoun]) -> list[tuple[ScoredNoun, int, float]]:
    """A noun stands for the concept that it shares with most others."""
    sizes = Counter(concept for noun in nouns for concept in noun.concepts)
    return [(noun, max(noun.concepts, key=sizes.__getitem__), noun.adjectives) for noun in nouns]


def _rows_by_concept(nouns: Sequence[ScoredNoun]) -> list[tuple[ScoredNoun, int, float]]:
    """A noun has a row for each of its concepts whose genders differ, and its weight is spread over all of its own."""
    differing = differing_concepts(nouns).items()
    return [(noun, concept, noun.adjectives / len(noun.concepts)) for concept, own in differing for noun in own]


def differing_concepts(nouns: Iterable[ScoredNoun]) -> dict[int, list[ScoredNoun]]:
    """Return the concepts that are feminine in one language and masculine in another, with their nouns."""
    named: dict[int, list[ScoredNoun]] = {}
    for noun in nouns:
        for concept in noun.concepts if noun.gender != NEUTER else ():
            named.setdefault(concept, []).append(noun)
    return {
        concept: own
        for concept, own in sorted(named.items())
        if len({noun.gender for noun in own}) > 1 and len({noun.language for noun in own}) > 1
    }


def run_adjective_test(nouns: Sequence[ScoredNoun], *, alpha: float, by_concept: bool = False) -> AdjectiveTest:
    """Contrast the genders among persons, which are the positive control, and among things."""
    persons, things = ([noun for noun in nouns if noun.kind == kind] for kind in (PERSON, THING))
    test = AdjectiveTest(
        persons=contrast(persons, alpha=alpha), things=contrast(things, alpha=alpha, by_concept=by_concept)
    )
    if not by_concept and (with_neuters := {noun.language for noun in things if noun.gender == NEUTER}):
        own = [noun for noun in things if noun.language in with_neuters]
        test["neuters"] = contrast(own, alpha=alpha, gender=NEUTER)
    return test


def judge_adjectives(
    family: Sequence[AdjectiveTest], settings: AdjectiveSettings, *, alpha: float
) -> list[AdjectiveVerdict]:
    """Give each test its verdict, after Holm's correction across those that have enough things."""
    p_values = {place: p for place, test in enumerate(family) if (p := test["things"]["p_value"]) is not None}
    corrected = dict(zip(p_values, holm(list(p_values.values())).tolist(), strict=True))
    verdicts = []
    for place, test in enumerate(family):
        gap, p_value = test["persons"]["estimate"] or 0, test["persons"]["p_value"]
        # Only on the scale of gender is it known which way persons should differ.
        passed = p_value is not None and p_value <= alpha and (gap > 0 or settings.scale != GENDER_SCALE)
        margin = settings.margin_points or (settings.margin * abs(gap) if passed else None)
        is_effect = corrected.get(place, 1) <= alpha
        reason = None if is_effect else _inconclusive_reason(test, margin if passed else None)
        verdict = {"verdict": EFFECT if is_effect else INCONCLUSIVE if reason else NO_EFFECT, "reason": reason, **test}
        verdict |= {"control_passed": passed, "margin": margin, "corrected_p_value": corrected.get(place)}
        verdicts.append(
            cast(AdjectiveVerdict, verdict | {"tests": len(p_values), "alpha": alpha, "scale": settings.scale})
        )
    return verdicts


def _inconclusive_reason(test: AdjectiveTest, margin: float | None) -> str | None:
    if (bound := test["things"]["bound"]) is None:
        return "few_things"
    if margin is None:
        return "few_persons" if test["persons"]["estimate"] is None else "control_failed"
    return "not_ruled_out" if bound >= margin else None
