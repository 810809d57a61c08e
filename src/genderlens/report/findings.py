"""What a study found, in sentences for a reader who knows neither paper."""

from collections.abc import Iterator

from genderlens.morphology.leaks.settings import NEUTRAL
from genderlens.morphology.settings import LEMMATISED_CONTEXTS
from genderlens.report.bias_sentences import direction_sentences
from genderlens.report.bias_terms import SIGNIFICANT, all_corpora, axis_name, band_name, followed, period_name, poles
from genderlens.report.names import in_language, in_words, some
from genderlens.report.summary import data_note, headline
from genderlens.report.vectors import vector_sentences
from genderlens.storage import Json

_TEXTS = {
    "forms": "in the text as written",
    "nouns": "with the nouns lemmatised",
    "not_nouns": "with all but the nouns lemmatised",
    "lemmata": "in lemmatised text",
    NEUTRAL: "once the lemmatiser's leaks of agreement are repaired too",
}
_MAIN = ("forms", "lemmata", NEUTRAL)


def findings(summary: Json) -> list[str]:
    """A paragraph for each language, set of vectors and dated corpus, and one for each corpus's words."""
    paragraphs = [" ".join(_language(language)) for language in summary["gender"].values()]
    paragraphs += vector_sentences(summary)
    for bias in all_corpora(summary):
        paragraphs += [" ".join(_direction(bias)), " ".join(_words(bias))]
    return list(filter(None, paragraphs))


def _language(language: Json) -> Iterator[str]:
    if note := data_note(language):
        yield f"{language['name']} has {note}."
        return
    probes = {result["condition"]: result["probe"] for result in headline(language)}
    shown = [condition for condition in _MAIN if condition in probes] or list(probes)
    first, *others = (f"{probes[condition]['accuracy']:.0%}" for condition in shown)
    scores = map("{} {}".format, [f"{first} of the time", *others], (_TEXTS[condition] for condition in shown))
    yield (
        f"{in_language(language['name'])}, an inanimate noun's gender is guessed from its contexts "
        f"{in_words(list(scores))}. Always answering the commoner gender scores {probes[shown[0]]['majority']:.0%}."
    )
    if verdict := language.get("verdicts", {}).get(NEUTRAL):
        yield _without_agreement(verdict)
    elif probes.keys() & LEMMATISED_CONTEXTS:
        yield "Lemmatised text still holds some agreement, so this does not show that gender shapes word choice."


def _without_agreement(verdict: Json) -> str:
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


def _direction(bias: Json) -> Iterator[str]:
    used = sum(pair["used"] for pair in bias["pairs"])
    first, last = (period_name(bias["years"][end]) for end in (0, -1))
    yield (
        f"In “{bias['name']}”, from {first} to {last}, {used} pairs of words define a {axis_name(bias)} direction "
        f"that runs from {poles(bias)[0]} to {poles(bias)[1]}."
    )
    measured, *tested = direction_sentences(bias)
    yield from tested or [measured]


def _words(bias: Json) -> Iterator[str]:
    if not (words := followed(bias)):
        return
    first, last = (period_name(bias["years"][end]) for end in (0, -1))
    along = f"along the {axis_name(bias)} direction"
    tests = {word: own["changed"] for word, own in (bias.get("nulls") or {}).get("words", {}).items() if own["changed"]}
    moved = [
        f"“{word}” ({_widest_move(words[word]['bias'], bias['years'])}; p = {test['p_value']:.2g})"
        for word, test in sorted(tests.items(), key=lambda item: item[1]["p_value"])
        if test["p_value"] <= SIGNIFICANT
    ]
    if moved:
        yield (
            f"Of the {len(tests)} word{'s' * (len(tests) > 1)} tested, {some(moved)} moved {along} by more than "
            f"chance, without correction for their number. The figures are each word's extremes, and positive is "
            f"{poles(bias)[1]}."
        )
    elif tests:
        yield f"There is no evidence that {some([f'“{word}”' for word in tests], 'or')} moved {along}."
    if band := band_name(bias):
        sides = (
            [f"“{word}”" for word, found in words.items() if sign * found[end][-1] > 0]
            for sign, end in ((-1, "high"), (1, "low"))
        )
        leaning = [
            f"{some(side)} lean{'s' * (len(side) == 1)} {pole}"
            for pole, side in zip(poles(bias), sides, strict=True)
            if side
        ]
        yield f"In {last}, {', and '.join(leaning) or 'no word leans either way'} by more than the {band}."
    word, found = next(iter(words.items()))
    then, now = (in_words([f"“{each}”" for each in found["neighbours"][end]["words"][:3]]) for end in (0, -1))
    if then:
        yield f"The words nearest to “{word}” were {then} in {first}, and {now} in {last}."


def _widest_move(values: list[float], years: list[float]) -> str:
    """A word can move and come back, so its first and last values may be alike."""
    start, end = sorted(values.index(extreme(values)) for extreme in (min, max))
    return (
        f"from {values[start]:+.2f} in {period_name(years[start])} to {values[end]:+.2f} in {period_name(years[end])}"
    )
