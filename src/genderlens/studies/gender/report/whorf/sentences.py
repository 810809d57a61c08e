"""The adjective test and the probe on all things, in words."""

from collections.abc import Iterator, Mapping
from typing import Any, cast

from genderlens.morphology.gender import FEMININE, MASCULINE
from genderlens.morphology.leaks.settings import NEUTRAL
from genderlens.phrases import in_words, plural
from genderlens.probing.verdict import EFFECT, INCONCLUSIVE, NO_EFFECT, Verdict
from genderlens.semantics.settings import GENDER_SCALE
from genderlens.storage import Json
from genderlens.studies.gender.report.names import VERDICTS
from genderlens.studies.gender.report.sentences import TOO_LITTLE_DATA, in_language, with_reason

Result = Mapping[str, Any]

RATERS = "The ratings are those of modern English speakers, carried over through the wordnets."
ACROSS = {"pooled": "All languages", "by_concept": "Same concept"}
"""The tests across languages, by their keys in the summary."""
PART_NAMES = {"all": "things", "underived": "underived things", "derived": "derived things"}
DOUBTS = {
    "few_things": "too few nouns for things have adjectives that people have rated",
    "few_persons": "too few nouns for people have rated adjectives to show that the test works",
    "control_failed": "the test finds no gap even among nouns for people, where there should be one",
    "not_ruled_out": "the nouns are too few to show a gap or to rule one out",
}
"""The adjective test is inconclusive for one of these reasons."""

_REASONS = DOUBTS | {"not_ruled_out": "a gap of {margin:.3f} is not ruled out"}
_UNTESTED = {
    "too_little_data": f"there is {TOO_LITTLE_DATA}",
    "few_things": "too few of one gender are frequent enough",
}
_UNEVEN_COVERAGE = 0.05


def level(alpha: float) -> str:
    """Return a confidence level, as in "95%"."""
    return f"{100 * (1 - alpha):g}%"


def adjective_sentence(result: Result, place: str) -> str:
    """Say the adjective test's verdict in one sentence, which `place` opens, as in "In Spanish"."""
    things, persons, scale = result["things"], result["persons"], result["scale"]
    kinds = ("more feminine adjectives", "more masculine adjectives")
    if scale != GENDER_SCALE:
        kinds = (f"adjectives rated higher for {scale}", f"adjectives rated lower for {scale}")
    reason = _REASONS.get(result["reason"], "").format(**result)
    unknown = f"{place}, the data cannot tell whether feminine nouns for things attract {kinds[0]}"
    if things["estimate"] is None:
        return f"{unknown}: {reason}."
    gap = f"the gap is {things['estimate']:+z.3f} points over {things['nouns']:,} nouns"
    gap += f" ({level(result['alpha'])} interval {things['low']:+z.3f} to {things['high']:+z.3f})"
    if persons["estimate"] is not None:
        gap += f", against {persons['estimate']:+z.3f} for people"
    if result["verdict"] == EFFECT:
        p_value = f"{'corrected p' if result['tests'] > 1 else 'p'} = {result['corrected_p_value']:.2g}"
        small = ", though it is too small to matter" if things["bound"] < (result["margin"] or 0) else ""
        found = kinds[things["estimate"] < 0]
        return f"{place}, feminine nouns for things attract {found} than masculine ones do ({p_value}){small}: {gap}."
    if result["verdict"] == NO_EFFECT:
        return (
            f"{place}, feminine nouns for things do not attract {kinds[0]} than masculine ones do: {gap}, and a gap as "
            f"large as {result['margin']:.3f} is ruled out."
        )
    return f"{unknown}: {gap}, and {reason}."


def across_sentence(key: str, result: Result) -> str:
    """Say the verdict of the pooled test, or of the one within concepts."""
    place = f"Over {len(result['languages'])} languages"
    if key == "by_concept":
        place = "Among the translations of one concept whose genders differ"
    return adjective_sentence(result, place)


def lead_test(tests: list[Json], part: str = "underived") -> Json:
    """Return one of a language's probes in `neutral`. That of the underived things leads."""
    return next(test for test in tests if (test["condition"], test["part"]) == (NEUTRAL, part))


def things_sentence(test: Result, name: str) -> str:
    """Say in one sentence whether contexts add anything to what class and frequency tell of gender."""
    text = "without agreement" if test["condition"] == NEUTRAL else "as written"
    place, nouns = in_language(name), f"{test['nouns']:,} {PART_NAMES[test['part']]}"
    if not test["tested"]:
        return f"{place}, the probe on {nouns} gives no verdict, as {_UNTESTED[test['reason']]}."
    low, high = test["interval"]
    score = (
        f"{test['balanced_accuracy']:.1%} where chance is 50%, {level(test['alpha'])} interval {low:.1%} to {high:.1%}"
    )
    beyond = f"the gender of {nouns} better than their class and frequency do"
    if test["verdict"] == EFFECT:
        return f"{place}, contexts {text} tell {beyond} ({score})."
    if test["verdict"] == NO_EFFECT:
        points = plural(float(f"{100 * test['margin']:g}"), "point")
        return f"{place}, contexts {text} do not tell {beyond} ({score}): a gain of {points} is ruled out."
    reason = with_reason(cast(Verdict, test))["reason"]
    return f"{place}, the data cannot tell whether contexts {text} tell {beyond} ({score}): {reason}."


def things_findings(tests: list[Json], name: str) -> Iterator[str]:
    """Yield the leading verdict, and what the derived nouns change."""
    yield things_sentence(lead_test(tests), name)
    if (whole := lead_test(tests, "all"))["tested"]:
        yield (
            f"With derived nouns, whose endings tie gender to meaning, all {whole['nouns']:,} things score "
            f"{whole['balanced_accuracy']:.1%} ({VERDICTS[whole['verdict']]})."
        )


def things_overview(things: Mapping[str, list[Json]], names: Mapping[str, str]) -> str:
    """Sum up the leading probes of several languages."""
    outcomes = {EFFECT: "they do in {}", NO_EFFECT: "they do not in {}", INCONCLUSIVE: "the data cannot tell in {}"}
    clauses = [
        clause.format(in_words(own))
        for verdict, clause in outcomes.items()
        if (own := [names[code] for code, tests in things.items() if lead_test(tests)["verdict"] == verdict])
    ]
    return (
        "Without agreement, do contexts tell an underived thing's gender better than its class and frequency do? "
        f"{(answer := '; '.join(clauses))[0].upper()}{answer[1:]}."
    )


def translations_sentence(found: Result, alpha: float) -> str:
    """Say what the table of translations shows as a whole."""
    if found["estimate"] is None:
        return (
            f"Only {plural(found['nouns'], 'translation')} of differing gender have rated adjectives: too few to test."
        )
    return (
        f"Over the {found['nouns']} translations that differ in gender and have rated adjectives, the gap is "
        f"{found['estimate']:+z.2f} points ({level(alpha)} interval {found['low']:+z.2f} to {found['high']:+z.2f})."
    )


def coverage_warning(result: Result, name: str) -> str | None:
    """Warn if the ratings reach one gender's adjectives much less than the other's."""
    feminine, masculine = (result["rated_shares"].get(gender, 0) for gender in (FEMININE, MASCULINE))
    if result["things"]["estimate"] is None or abs(feminine - masculine) < _UNEVEN_COVERAGE:
        return None
    return (
        f"{name}: {feminine:.0%} of the feminine things' adjectives are rated, and {masculine:.0%} of the masculines'. "
        "The forms of one gender may have lemmas of their own, which can bias the adjective test. Look at the leak "
        "audit, and add such forms to data/merges/."
    )


def whorf_warnings(whorf: Result, names: Mapping[str, str]) -> Iterator[str]:
    """Yield the cautions of both tests."""
    yield from filter(None, (coverage_warning(own, names[code]) for code, own in whorf["adjectives"].items()))
    if found := [names[code] for code, tests in whorf["things"].items() if lead_test(tests)["verdict"] == EFFECT]:
        yield (
            f"{', '.join(found)}: contexts may give gender away through fine shades of meaning, or through agreement "
            "that was missed. The test holds only 22 broad classes of meaning fixed, and only the adjective test asks "
            "whether femininity and masculinity are the cause."
        )
