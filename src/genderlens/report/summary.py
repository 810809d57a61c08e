"""The format of results/summary.json, and the cautions that its numbers need."""

import math
from collections.abc import Iterator
from typing import Any

from genderlens.morphology.leaks.settings import NEUTRAL
from genderlens.morphology.settings import LEMMATISED_CONTEXTS
from genderlens.report.rules import QUALIFYING_UNSEEN_ACCURACY, qualification, shortfall_note
from genderlens.storage import Format, Json

SUMMARY_FORMAT = Format("summary", 1)

_SMALLEST_SHARE = 0.2


def new_summary(**parts: Any) -> Json:
    """One that is empty but for these keys."""
    return {"warnings": [], "gender": {}, "bias": None, "credits": [], "settings": {}, "dropped": {}} | parts


def headline(language: Json) -> list[Json]:
    """Each condition's result with the window chosen on dev. An older summary has only each embedding's."""
    return list(language["headline"].values() if "headline" in language else language["results"])


def data_note(language: Json) -> str | None:
    """What is shown in place of the results of a language with too little data."""
    return shortfall_note(language.get("too_little_data", ()))


def gender_warnings(*languages: Json) -> Iterator[str]:
    """The cautions of these languages, with those that several share said once."""
    for language in languages:
        if language["synthetic"]:
            yield _synthetic_warning(language["planted_preference"], leak=language.get("planted_leak"))
        if note := data_note(language):
            yield f"{language['name']} has {note}. Its results are not shown, and summary.json has the raw numbers."
    shown = [language for language in languages if not data_note(language)]
    yield from filter(None, map(_imbalance_warning, shown))
    conditions = dict.fromkeys(result["condition"] for language in shown for result in language["results"])
    if lemmatised := [condition for condition in conditions if condition in LEMMATISED_CONTEXTS]:
        inflate = "could inflate" if all(language["synthetic"] for language in shown) else "inflate"
        yield (
            f"{shown[0]['name'] if len(shown) == 1 else 'All languages'}: leaks {inflate} the scores of "
            f"{' and '.join(lemmatised)}. Where a lemmatiser gives the masculine and feminine forms of a word two "
            "lemmas, agreement survives. So a score above the majority class there is no evidence that gender shapes "
            f"word choice. {'Compare' if NEUTRAL in conditions else 'To repair them, add to gender.conditions'} "
            f"{NEUTRAL}, which merges such lemmas."
        )
    repaired = ((language, language.get("verdicts", {}).get(NEUTRAL, {})) for language in shown)
    if names := [each["name"] for each, verdict in repaired if verdict.get("verdict") == "effect"]:
        yield (
            f"{', '.join(names)}: an effect in {NEUTRAL} may be meaning that goes with gender, or agreement that the "
            "repair missed. Read the report's list of tokens that still lean to one gender before drawing a conclusion."
        )
    rules = ((language["name"], qualification(language["tagger"])) for language in languages)
    if failed := [f"{name} ({rule})" for name, rule in rules if rule and not rule.passed]:
        yield (
            f"The paper admits a language only if {QUALIFYING_UNSEEN_ACCURACY:.0%} of unseen words are lemmatised "
            f"correctly. Below that: {', '.join(failed)}. Wrong lemmas can leak gender."
        )


def _imbalance_warning(language: Json) -> str | None:
    nouns, feminine = (language["lexicon"][key] for key in ("evaluation_nouns", "evaluation_feminine"))
    count, gender = min((feminine, "feminine"), (nouns - feminine, "masculine"))
    if (share := count / nouns) >= _SMALLEST_SHARE:
        return None
    return (
        f"{language['name']}: only {count} of the {nouns} evaluation nouns are {gender}. Accuracy has little room "
        f"above the majority class, and rho cannot exceed {math.sqrt(3 * share * (1 - share)):.2f}."
    )


def _synthetic_warning(planted: float | None, *, leak: float | None) -> str:
    truth = (
        f"adjectives are chosen for their noun's gender {planted:.0%} of the time"
        if planted
        else "lemmas carry no gender"
    )
    truth += f"{', and there is' if planted else ' but for'} a planted leak" if leak else ""
    return f"The gender results are synthetic, and say nothing of any real language. In the generated one, {truth}."
