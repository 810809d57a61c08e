"""The gender study's questions, each with one answer however many languages there are. No term of art is used."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from genderlens.morphology.leaks.settings import NEUTRAL
from genderlens.phrases import in_words, some
from genderlens.probing.settings import VerdictSettings
from genderlens.probing.verdict import EFFECT, INCONCLUSIVE, NO_EFFECT
from genderlens.report.section import Answer
from genderlens.semantics.settings import GENDER_SCALE
from genderlens.storage import Json
from genderlens.studies.gender.report.sentences import data_note, in_language, noise_note
from genderlens.studies.gender.report.whorf.sentences import DOUBTS, coverage_warning, lead_test, level
from genderlens.studies.gender.results import Language, OwnVectorResults
from genderlens.studies.gender.rules import qualification

Test = Mapping[str, Any]

ADJECTIVE_FIGURE, CONTEXT_FIGURE = "answer-adjectives", "answer-contexts"
_CONTEXT_QUESTION = "Without agreement, does a noun's context give away its gender?"
_YES, _NO, _UNKNOWN = "yes", "no", "the data cannot tell"
_TINY, _REVERSED = "yes but too slightly to matter", "the other way round"
_OUTCOMES = {EFFECT: _YES, NO_EFFECT: _NO, INCONCLUSIVE: _UNKNOWN}
_FINDS = {EFFECT: "finds an effect", NO_EFFECT: "finds no effect", INCONCLUSIVE: "cannot tell"}
_OTHER_CAUSES = "The cause may be meaning or leftover agreement, and need not be femininity."
_MOST_NAMED = 3
_SLIGHT = 0.6
"""Below this share of right guesses, a yes is called slight."""


def adjective_answer(whorf: Json, languages: Mapping[str, Language]) -> Answer:
    """Say whether feminine nouns for things attract feminine adjectives."""
    tests, names = whorf["adjectives"], _names(languages)
    (code, first), *others = tests.items()
    if others:
        answer = _by_language({names[code]: _adjective_outcome(test) for code, test in tests.items()})
        certainty = [_sureness([test["verdict"] for test in tests.values()]), *_across(whorf)]
    else:
        answer, certainty = _adjective_sentence(first, names[code]), [_adjective_certainty(first)]
    if uneven := [names[code] for code, test in tests.items() if coverage_warning(test, code)]:
        certainty.append(f"In {_listed(uneven)}, one gender's adjectives are rated less often, which can bias this.")
    question, scale = "Are things of feminine gender described in more feminine terms?", "the rated femininity of"
    if first["scale"] != GENDER_SCALE:
        question = f"Do things of feminine gender get adjectives rated higher for {first['scale']}?"
        scale = f"the {first['scale']} rating of"
    return Answer(
        question,
        answer,
        " ".join(_with_cautions(certainty, [languages[code] for code in tests])),
        "whorf",
        ADJECTIVE_FIGURE,
        f"The gap between feminine and masculine nouns in {scale} their adjectives. Each line is a "
        f"{level(first['alpha'])} interval, and a gap within the grey band is too small to matter.",
    )


def _adjective_outcome(test: Test) -> str:
    if test["verdict"] != EFFECT:
        return _OUTCOMES[test["verdict"]]
    return _REVERSED if test["things"]["estimate"] < 0 else _TINY if _is_tiny(test) else _YES


def _is_tiny(test: Test) -> bool:
    return bool(test["things"]["bound"] < (test["margin"] or 0))


def _adjective_sentence(test: Test, name: str) -> str:
    place, ends = _within(name), ("more feminine", "more masculine")
    if test["scale"] != GENDER_SCALE:
        ends = (f"higher for {test['scale']}", f"lower for {test['scale']}")
    if test["verdict"] == INCONCLUSIVE:
        return f"The data cannot tell, {place}."
    if test["verdict"] == NO_EFFECT:
        return (
            f"No: {place}, the adjectives of feminine things are not rated {ends[0]} than those of masculine things, "
            "although nouns for people show a clear gap."
        )
    start, end = ("No, the other way round", ends[1]) if test["things"]["estimate"] < 0 else ("Yes", ends[0])
    small = ", though too slightly to matter" if _is_tiny(test) else ""
    return f"{start}: {place}, the adjectives of feminine things are rated {end} than those of masculine things{small}."


def _adjective_certainty(test: Test) -> str:
    nouns, people = test["things"]["nouns"], test["persons"]["estimate"]
    if test["verdict"] == INCONCLUSIVE:
        return f"Not sure: {DOUBTS[test['reason']]}."
    if test["verdict"] == EFFECT:
        sure = f"over {nouns:,} nouns, chance alone would give such a gap {_how_often(test)}"
    else:
        sure = f"{nouns:,} nouns rule out a gap even {test['margin'] / abs(people):.0%} as large as that among people"
    return f"Fairly sure: {sure}. This is about written usage, not what speakers would say if asked."


def _across(whorf: Json) -> Iterator[str]:
    """Yield the outcomes of the tests across languages, together if they are the same."""
    names = {"pooled": "all languages together", "by_concept": "translations of one concept"}
    outcomes = {name: _adjective_outcome(whorf[key]) for key, name in names.items() if whorf.get(key)}
    for outcome in dict.fromkeys(outcomes.values()):
        yield f"Over {', and over '.join(name for name, own in outcomes.items() if own == outcome)}: {outcome}."


def context_tests(whorf: Json, languages: Mapping[str, Language]) -> dict[str, Test]:
    """Return the test that answers for each language: that on all things, or without one the paper's."""
    things, tests = whorf.get("things", {}), dict[str, Test]()
    for code, language in languages.items():
        both = (lead_test(things[code]) if code in things else None, language["verdicts"].get(NEUTRAL))
        if own := [test for test in both if test]:
            tests[code] = next((test for test in own if test["tested"]), own[0])
    return tests


def context_answer(whorf: Json, languages: Mapping[str, Language]) -> Answer:
    """Say whether contexts without agreement tell a thing's gender."""
    if not (tests := context_tests(whorf, languages)):
        certainty = [f"Not tested: add {NEUTRAL} to the setting gender.conditions."]
        answer = "This run cannot tell, as all its versions of the text keep some agreement."
        return Answer(_CONTEXT_QUESTION, answer, " ".join(_with_cautions(certainty, [*languages.values()])), "gender")
    names, verdicts = _names(languages), [test["verdict"] for test in tests.values()]
    (code, first), *others = tests.items()
    if others:
        answer = _by_language({names[code]: _OUTCOMES[test["verdict"]] for code, test in tests.items()})
        if scores := [test["balanced_accuracy"] for test in tests.values() if test["verdict"] == EFFECT]:
            span = " to ".join(dict.fromkeys(f"{score:.0%}" for score in (min(scores), max(scores))))
            yes, joint, rest = answer[:-1].partition(";")
            answer = f"{yes} ({span} of guesses are right, where chance gives 50%){joint}{rest}."
        certainty = [_sureness(verdicts)]
    else:
        answer, certainty = _context_sentence(first, names[code]), [_context_certainty(first)]
    certainty += [_OTHER_CAUSES] if EFFECT in verdicts else []
    if any("part" in test for test in tests.values()):
        certainty += _papers_test([languages[code] for code in tests])
    found = [languages[code] for code, test in tests.items() if test["verdict"] == EFFECT]
    if poor := [each["name"] for each in found if (rule := qualification(each["tagger"])) and not rule.passed]:
        certainty.append(f"The lemmas of {_listed(poor)} are often wrong.")
    certainty = _with_cautions(certainty, [languages[code] for code in tests])
    if not (tested := [test for test in tests.values() if test["tested"]]):
        return Answer(_CONTEXT_QUESTION, answer, " ".join(certainty), "gender")
    caption = (
        "How often the gender of a noun for a thing is guessed from the words around it, with both genders counted "
        f"alike. Each line is a {level(tested[0]['alpha'])} interval, and a score within the grey band is too close to "
        "chance to matter."
    )
    return Answer(_CONTEXT_QUESTION, answer, " ".join(certainty), "gender", CONTEXT_FIGURE, caption)


def _context_sentence(test: Test, name: str) -> str:
    if not test["tested"]:
        return f"The data cannot tell, {_within(name)}."
    slight = test["verdict"] == EFFECT and test["balanced_accuracy"] < _SLIGHT
    start = "Yes, slightly" if slight else _OUTCOMES[test["verdict"]].capitalize()
    score = f"a thing's gender is guessed right {test['balanced_accuracy']:.0%} of the time from the words around it"
    return f"{start}: {_within(name)}, {score}, where chance gives 50%."


def _context_certainty(test: Test) -> str:
    if not test["tested"]:
        return "Not tested: there are too few nouns, or too little text."
    nouns, (low, high) = f"{test['nouns']:,} nouns", test["interval"]
    if test["verdict"] == EFFECT:
        return f"Fairly sure: over {nouns}, chance alone would do so well {_how_often(test)}."
    if test["verdict"] == NO_EFFECT:
        return f"Fairly sure: {nouns} rule out a true score of {100 * (0.5 + test['margin']):g}% or more."
    if test["upper_bound"] >= 0.5 + test["margin"]:
        return f"Not sure: with {nouns}, the true score could be anything from {low:.0%} to {high:.0%}."
    return f"Not sure: {nouns} show no effect, but the checks on the method say that it could have missed one."


def _papers_test(languages: Sequence[Language]) -> Iterator[str]:
    """Yield what the paper's test, on fewer nouns, makes of the same question."""
    tested = [own for language in languages if (own := language["verdicts"].get(NEUTRAL)) and own["tested"]]
    if len(tested) == 1:
        yield f"Kann's (2019) smaller test, on {tested[0]['nouns']:,} nouns, {_FINDS[tested[0]['verdict']]}."
    elif tested:
        count = sum(own["verdict"] == EFFECT for own in tested)
        yield f"Kann's (2019) smaller test finds an effect in {count or 'none'} of {len(tested)}."


def vector_answer(sets: Sequence[OwnVectorResults]) -> Answer:
    """Say whether a user's vectors encode gender. The probe answers, or without one the gender dimension."""
    verdicts = {f"“{own['name']}”": _vector_verdict(own) for own in sets}
    (name, verdict), own = next(iter(verdicts.items())), sets[0]
    start = _OUTCOMES[verdict].capitalize()
    if len(sets) > 1:
        answer = _by_language({name: _OUTCOMES[each] for name, each in verdicts.items()}, "sets of vectors")
        certainty = "Each set is judged on its own, so among many a yes may come by chance."
    elif probe := own.get("probe"):
        score = f"a noun's gender is guessed right {probe['balanced_accuracy']:.0%} of the time"
        answer = f"{start}: from {name}, {score}, where chance gives 50%."
        wider = {"tested": True, "interval": probe["balanced_interval"], "corrected_p_value": probe["p_value"]}
        certainty = _context_certainty({**probe, **wider})
    else:
        found = own["dimension"]
        answer = f"{start}: one direction in {name} correlates with gender at {found['rho']:.2f}, where 1 is perfect."
        chance = f"chance alone would do so well {_how_often({'corrected_p_value': found['p_value']})}"
        certainty = f"Fairly sure: {chance}." if verdict == EFFECT else "Not sure: that could be chance."
    figure, caption = "vectors-dimension", "Where nouns of each gender lie on the direction that best parts them."
    if any("probe" in own for own in sets):
        figure, caption = "vectors-probe", "How often gender is guessed from a noun's vector, and two checks."
    certainty += " Vectors of ordinary text carry agreement, so a yes says nothing of meaning."
    return Answer("Do your word vectors encode grammatical gender?", answer, certainty, "vectors", figure, caption)


def _vector_verdict(own: OwnVectorResults) -> str:
    if "probe" in own:
        return own["probe"]["verdict"]
    return INCONCLUSIVE if noise_note(own["dimension"], VerdictSettings().alpha) else EFFECT


def _by_language(outcomes: Mapping[str, str], kind: str = "languages") -> str:
    """Sum up several answers, as in "Yes in Spanish; no in the other 8 languages."."""
    clauses, left = list[str](), len(outcomes)
    for outcome in (_YES, _TINY, _REVERSED, _NO, _UNKNOWN):
        if names := [name for name, own in outcomes.items() if own == outcome]:
            if len(names) <= _MOST_NAMED:
                where = in_words(names)
            elif len(names) < left:
                where = f"{len(names)} of the {len(outcomes)} {kind}"
            else:
                where = f"{'the other' if clauses else 'all'} {left} {kind}"
            clauses.append(f"{outcome} in {where}")
            left -= len(names)
    return _sentence("; ".join(clauses))


def _sureness(verdicts: Sequence[str]) -> str:
    if set(verdicts) == {INCONCLUSIVE}:
        return "Not sure: no language's data show an effect, or rule one out."
    reasons = {EFFECT: "each yes is unlikely to be chance", NO_EFFECT: "each no rules out a sizeable effect"}
    start = "Fairly sure, where the data can tell" if INCONCLUSIVE in verdicts else "Fairly sure"
    return f"{start}: {', and '.join(reason for verdict, reason in reasons.items() if verdict in verdicts)}."


def _with_cautions(certainty: Sequence[str], languages: Sequence[Language]) -> list[str]:
    """Add what changes the reading of any answer: a generated language, and too little data."""
    before, after = [], []
    if generated := [each["name"] for each in languages if each["synthetic"]]:
        subject = "This language is" if len(languages) == 1 else f"“{generated[0]}” is"
        before.append(f"{subject} generated, and says nothing of any real one.")
    if small := [each["name"] for each in languages if data_note(each)]:
        after.append(f"{_listed(small)} {'has' if len(small) == 1 else 'have'} too little data to rely on.")
    return [*before, *certainty, *after]


def _how_often(test: Test) -> str:
    """Put a p-value in words, rounded so that it never looks rarer than it is."""
    times = int(1 / max(test["corrected_p_value"], 1e-4))
    if times >= 1000:
        return "at most 1 time in 1,000"
    step = 10 ** (len(str(times)) - 1)
    return f"about 1 time in {times // step * step}"


def _names(languages: Mapping[str, Language]) -> dict[str, str]:
    return {code: language["name"] for code, language in languages.items()}


def _listed(names: Sequence[str]) -> str:
    return some(names, most=_MOST_NAMED)


def _within(name: str) -> str:
    return f"i{in_language(name)[1:]}"


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:]}."
