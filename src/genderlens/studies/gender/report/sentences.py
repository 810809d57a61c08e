"""The gender study's verdicts, findings and cautions in words. Stages store only the numbers behind them."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar, cast

from genderlens.morphology.leaks.settings import NEUTRAL
from genderlens.morphology.settings import LEMMATISED_CONTEXTS
from genderlens.phrases import plural
from genderlens.probing.verdict import EFFECT, NO_EFFECT, Verdict
from genderlens.storage import Json
from genderlens.studies.gender.report.names import CONDITIONS, VERDICTS, seeds_of
from genderlens.studies.gender.results import (
    TRANSFER_TESTS,
    Audit,
    Language,
    LanguageVerdict,
    OwnVectorResults,
    ProbeMetrics,
    TransferPair,
)
from genderlens.studies.gender.rules import QUALIFYING_UNSEEN_ACCURACY, Qualification, Shortfall, qualification

AnyVerdict = TypeVar("AnyVerdict", bound=Verdict)

TOO_LITTLE_DATA = "too little data"
_CONDITIONS = {
    "forms": "as written",
    "lemmata": "lemmatised, leaks and all",
    "nouns": "with only the nouns lemmatised",
    "not_nouns": "with all but the nouns lemmatised",
    "neutral": "lemmatised and with its leaks repaired",
}
_TEXTS = {
    "forms": "in the text as written",
    "nouns": "with only the nouns lemmatised",
    "not_nouns": "with all but the nouns lemmatised",
    "lemmata": "in lemmatised text",
    NEUTRAL: "with agreement removed",
}
_MAIN = ("forms", "lemmata", NEUTRAL)
_REASONS = {
    "collapsed": "the probe gave nearly every noun one gender",
    "not_ruled_out": "an effect of {} is not ruled out",
    "planted_missed": "a planted effect of {} was mostly missed",
    "planted_alike": "a planted effect of {} can look the same",
    "forms_failed": "the probe failed even on the text as written",
}
_SMALLEST_SHARE = 0.2
_CLEAR_LEAD = 0.03


def with_reason(verdict: AnyVerdict) -> AnyVerdict:
    """Return the verdict with its reason in words. One that an earlier release stored has them already."""
    reason = _REASONS.get(verdict["reason"] or "")
    return cast(AnyVerdict, {**verdict, "reason": reason.format(_points(verdict["margin"]))}) if reason else verdict


def verdict_sentence(verdict: Verdict, place: str) -> str:
    """Say the verdict in one sentence, which `place` opens, as in "In Spanish lemmata"."""
    low, high = verdict["interval"]
    level = f"{100 * (1 - verdict['alpha']):g}%"
    score = f"balanced accuracy {verdict['balanced_accuracy']:.1%}, {level} interval {low:.1%} to {high:.1%}"
    if verdict["verdict"] == EFFECT:
        p_value = f"{'corrected p' if verdict['tests'] > 1 else 'p'} = {verdict['corrected_p_value']:.2g}"
        return f"{place}, gender can be predicted better than chance ({score}, {p_value})."
    if verdict["verdict"] == NO_EFFECT:
        return f"{place}, gender has no effect as large as {_points(verdict['margin'])} ({score})."
    return (
        f"{place}, the data cannot tell whether gender has an effect ({score}): {with_reason(verdict)['reason']}, and "
        f"the smallest that would reliably have shown is {_points(round(verdict['smallest_effect'], 3))}."
    )


def worded_verdict(stored: Json, languages: Mapping[str, str]) -> LanguageVerdict:
    """Return one of the stage's verdicts with its reason and its sentence. `languages` has their names by code."""
    verdict = with_reason(cast(LanguageVerdict, {key: value for key, value in stored.items() if key != "shortfalls"}))
    code, condition = verdict["language"], verdict["condition"]
    nouns = ", over all nouns including animates" if verdict["includes_animates"] else ""
    place = f"{in_language(languages.get(code, code))} {_CONDITIONS[condition]} ({condition}){nouns}"
    if verdict["tested"]:
        return verdict | {"sentence": verdict_sentence(verdict, place)}
    note = verdict["reason"] or shortfall_note(map(shortfall_text, stored["shortfalls"]))
    return verdict | {"reason": note, "sentence": f"{place}, no effect can be shown or ruled out, as there is {note}."}


def worded_vectors(result: Mapping[str, Any], vectors: str = "these vectors") -> Any:
    """Return the probe or the dimension of a user's vectors, with its sentences."""
    if "rho" in result:
        found = f"the gender dimension correlates with the gender of held-out nouns at rho = {result['rho']:.2f}"
        return {**result, "sentence": f"In {vectors}, {found} (p = {result['p_value']:.2g})."}
    verdict = with_reason(cast(Verdict, result))
    text = verdict_sentence(verdict | {"interval": result["balanced_interval"], "tests": 1}, f"In {vectors}")
    worded: Json = {**verdict, "sentence": text}
    if wider := result.get("cross_validation"):
        place = f"In {vectors}, across both lexicons and any animates in them"
        worded["cross_validation"] = with_reason(wider) | {"sentence": verdict_sentence(wider, place)}
    return worded


def vector_sentences(sets: Iterable[OwnVectorResults]) -> Iterator[str]:
    """Yield each result on a user's vectors in a sentence that names them."""
    for own in sets:
        for result in filter(None, (own.get("probe"), own.get("dimension"))):
            worded = worded_vectors(result, f"the vectors “{own['name']}”")
            yield from (each["sentence"] for each in (worded, worded.get("cross_validation")) if each)


def shortfall_text(shortfall: Shortfall) -> str:
    """Say by which measure a language has too little data."""
    measure, size, least = shortfall
    if measure == "coverage":
        return f"{min(size, least - 0.01):.0%} coverage, under {least:.0%}"
    return f"{size:,.0f} {measure.replace('_', ' ')}, under {least:,}"


def shortfall_note(texts: Iterable[str]) -> str | None:
    """Return the note that lists a language's shortfalls, or None if it has none."""
    return f"{TOO_LITTLE_DATA}: {listed}" if (listed := "; ".join(texts)) else None


def data_note(language: Language) -> str | None:
    """Return what is shown in place of the results of a language with too little data."""
    return shortfall_note(language["too_little_data"])


def qualifying(rule: Qualification) -> str:
    """Say what a lemmatiser scored under the paper's rule. A failing score is never rounded up to a passing one."""
    shown = rule.accuracy if rule.passed else min(rule.accuracy, QUALIFYING_UNSEEN_ACCURACY - 0.001)
    return f"{shown:.1%} of unseen {rule.measured_on} words"


def probes_of(language: Language) -> dict[str, ProbeMetrics]:
    """Return each condition's headline accuracy."""
    return {condition: result["probe"] for condition, result in language["headline"].items()}


def language_findings(language: Language) -> Iterator[str]:
    """Yield what the paper's probe found in one language, with the verdict beside each accuracy."""
    if note := data_note(language):
        yield f"{language['name']} has {note}."
        return
    probes, verdicts = probes_of(language), language["verdicts"]
    shown = [condition for condition in _MAIN if condition in probes] or list(probes)
    seed = " and the first seed" if seeds_of([language]) > 1 else ""
    yield (
        f"By the paper's method{seed}, the gender of {language['lexicon']['evaluation_nouns']:,} {language['name']} "
        f"nouns for things is guessed from their contexts. Always answering the commoner gender would be right "
        f"{probes[shown[0]]['majority']:.0%} of the time."
    )
    for condition in shown:
        verdict = f" (verdict: {VERDICTS[verdicts[condition]['verdict']]})" if condition in verdicts else ""
        yield f"{_TEXTS[condition].capitalize()}, {probes[condition]['accuracy']:.0%} are right{verdict}."
    if NEUTRAL in verdicts:
        yield _without_agreement(verdicts[NEUTRAL])
    elif probes.keys() & LEMMATISED_CONTEXTS:
        yield "Lemmatised text still holds some agreement, so this does not show that gender shapes word choice."


def _without_agreement(verdict: Verdict) -> str:
    if verdict["verdict"] == "effect":
        return (
            f"So without agreement, contexts still tell gender better than chance (corrected p = "
            f"{verdict['corrected_p_value']:.2g}). That may be meaning, or a leak that the repair missed."
        )
    if verdict["verdict"] == "no_effect":
        return f"So without agreement, gender has no effect as large as {100 * verdict['margin']:g} points."
    return (
        f"Without agreement, these {verdict['nouns']:,} nouns neither show an effect of gender nor rule one out: only "
        f"a gain of {100 * verdict['smallest_effect']:.0f} points or more would reliably have shown."
    )


def audit_sentence(name: str, audit: Audit) -> str:
    """Say how many lemmas of a language still carry agreement."""
    count, share = audit["metrics"]["leaking_paradigms"], audit["metrics"]["leaking_share"]
    if not count:
        return f"{in_language(name)}, the audit finds no lemma that still carries agreement."
    worst = ", ".join("/".join(each["lemma"] for each in leak["lemmas"][:2]) for leak in audit["leaks"][:3])
    return (
        f"{in_language(name)}, the lemmas of {plural(count, 'paradigm')} still carry agreement, "
        f"in {share:.2%} of the tokens (worst: {worst})."
    )


def transfer_sentence(condition: str, pairs: Sequence[TransferPair]) -> str:
    """Sum up all the pairs of languages in one condition."""
    shared, meaning, grammar = ([found for pair in pairs if (found := pair[test])] for test in TRANSFER_TESTS)
    if not shared:
        return f"{_TEXTS[condition].capitalize()}, no pair of languages has enough data to tell meaning from grammar."
    better, worse = (sum(test["significant"] and sign * test["difference"] > 0 for test in shared) for sign in (1, -1))
    start = (
        f"{_TEXTS[condition].capitalize()}, gender is predicted significantly better from a language's own vectors "
        f"than from another's in {better} of {len(shared)} ordered pairs{f' and worse in {worse}' if worse else ''}"
    )
    if better + worse < len(shared):
        start += " (the rest are undecided, not equal)"
    if not meaning:
        return f"{start}, and no pair has enough concepts of differing gender to tell meaning from grammar."
    to_meaning, to_grammar = (sum(test["significant"] for test in tests) for tests in (meaning, grammar))
    return (
        f"{start}, and the concepts whose genders differ point to grammar in {to_grammar} of {len(meaning)} pairs "
        f"and to meaning in {to_meaning}."
    )


def gender_warnings(*languages: Language) -> Iterator[str]:
    """Yield the cautions of these languages, with those that several share said once."""
    for language in languages:
        if language["synthetic"]:
            yield _synthetic_warning(language["planted_preference"], leak=language["planted_leak"])
        if note := data_note(language):
            yield f"{language['name']} has {note}. Its results are not shown, and summary.json has the raw numbers."
    shown = [language for language in languages if not data_note(language)]
    yield from filter(None, map(_imbalance_warning, shown))
    conditions = dict.fromkeys(result["condition"] for language in shown for result in language["results"])
    if conditions.keys() & LEMMATISED_CONTEXTS:
        inflate = "could inflate" if all(language["synthetic"] for language in shown) else "inflate"
        remedy = "Go by the text with agreement removed, in which such lemmas are merged."
        yield (
            f"{shown[0]['name'] if len(shown) == 1 else 'All languages'}: leaks of agreement {inflate} the scores of "
            "lemmatised text. They arise where a lemmatiser gives the masculine and feminine forms of a word two "
            "lemmas. So a high score there is no evidence that gender shapes word choice. "
            f"{remedy if NEUTRAL in conditions else f'To repair them, add {NEUTRAL} to gender.conditions.'}"
        )
    repaired = ((language, language["verdicts"].get(NEUTRAL)) for language in shown)
    if names := [each["name"] for each, verdict in repaired if verdict and verdict["verdict"] == "effect"]:
        yield (
            f"{', '.join(names)}: the effect with agreement removed may be meaning that goes with gender, or agreement "
            "that was missed. Before drawing a conclusion, read the leak audit's words that still lean to one gender."
        )
    judged = ((language["name"], own) for language in shown for own in language["verdicts"].values())
    yield from filter(None, (linear_warning(own, f"{name}, {CONDITIONS[own['condition']]}") for name, own in judged))
    rules = ((language["name"], qualification(language["tagger"])) for language in languages)
    if failed := [f"{name} ({qualifying(rule)})" for name, rule in rules if rule and not rule.passed]:
        yield (
            f"Too few new words get the right lemma in {', '.join(failed)}. Kann (2019) admits a language only at "
            f"{QUALIFYING_UNSEEN_ACCURACY:.0%} or more, as wrong lemmas can leak gender."
        )


def linear_warning(result: Mapping[str, Any], place: str) -> str | None:
    """Warn if the linear control lies above the MLP's whole interval, and by several points."""
    linear, mlp = result.get("linear_accuracy", 0), result["balanced_accuracy"]
    if linear <= max(result.get("balanced_interval", result["interval"])[1], mlp + _CLEAR_LEAD):
        return None
    return (
        f"{place}: a simple linear classifier scores {linear:.1%} and the paper's neural network only {mlp:.1%}, so "
        "the network's score is too low. Try --set 'gender.probe.other_learning_rates=[0.01, 0.001]'."
    )


def noise_note(dimension: Mapping[Any, Any], alpha: float, *, seeds: int = 1) -> str | None:
    """Return what is shown in place of the most gendered nouns, if the dimension does not tell the genders apart."""
    if dimension["rho"] > 0 and dimension["p_value"] <= alpha:
        return None
    return (
        f"no nouns are listed: rho is {dimension['rho']:.2f} (p = {dimension['p_value']:.2g}"
        f"{', first seed' if seeds > 1 else ''}), so their order on this dimension may be noise"
    )


def _imbalance_warning(language: Language) -> str | None:
    nouns, feminine = language["lexicon"]["evaluation_nouns"], language["lexicon"]["evaluation_feminine"]
    count, gender = min((feminine, "feminine"), (nouns - feminine, "masculine"))
    if (share := count / nouns) >= _SMALLEST_SHARE:
        return None
    return (
        f"{language['name']}: only {count} of the {nouns} evaluation nouns are {gender}. Accuracy has little room "
        f"above the majority class, and rho cannot exceed {math.sqrt(3 * share * (1 - share)):.2f}."
    )


def _synthetic_warning(planted: float | None, *, leak: float | None) -> str:
    truth = "lemmas carry no gender"
    if planted:
        truth = f"adjectives are chosen for their noun's gender {planted:.0%} of the time"
    truth += f"{', and there is' if planted else ' but for'} a planted leak" if leak else ""
    return f"The gender results are synthetic, and say nothing of any real language. In the generated one, {truth}."


def in_language(name: str) -> str:
    """Open a sentence about a language."""
    return f"In the {name}" if name.endswith(" language") else f"In {name}"


def _points(share: float) -> str:
    return plural(float(f"{100 * share:g}"), "point")
