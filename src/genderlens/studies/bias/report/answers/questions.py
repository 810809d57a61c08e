"""The bias study's questions, each with one answer however many corpora there are."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from genderlens.diachronic.results import Search
from genderlens.phrases import in_words, plural, some
from genderlens.report.section import Answer
from genderlens.studies.bias.analysis import BiasResult
from genderlens.studies.bias.measuring.robustness import SIGNIFICANT, sign_of
from genderlens.studies.bias.report.answers.evidence import (
    Evidence,
    change_evidence,
    group_evidence,
    leading,
    widest_end,
)
from genderlens.studies.bias.report.axis import known_words
from genderlens.studies.bias.report.changes import moves_text
from genderlens.studies.bias.report.groups import difference_text, grouping_name
from genderlens.studies.bias.report.terms import axis_name, interval_name, is_invalid, p_text, quoted, word_tests

_MOST_NAMED = 3
_HAS_AXIS = {
    "valid": ("{} has one", "{} have one"),
    "weak": ("{} has only a weak one", "{} have only a weak one"),
    None: ("{} was not checked", "{} were not checked"),
    "invalid": (
        "{} has none, so nothing is claimed about its words",
        "{} have none, so nothing is claimed about their words",
    ),
}


class _Topic(NamedTuple):
    """The questions on change and on groups are answered alike, in these words."""

    key: str
    noun: str
    verb: str
    finding: Callable[[Evidence], str]
    """This gives the clause that says what was shown."""


def bias_answers(corpora: Sequence[BiasResult], figure_prefix: str = "") -> Iterator[Answer]:
    """Yield the answers on the axis, on change, and on groups if any were compared. The valid corpora come first."""
    if not corpora:
        return
    if not any("axis" in bias for bias in corpora):
        yield from _first_releases_answers(corpora, figure_prefix)
        return
    said = _one_axis(corpora[0]) if len(corpora) == 1 else _several_axes(corpora)
    caption = "The checks of the axis."
    yield Answer(_axis_question(corpora), *said, "bias", f"{figure_prefix}answer-axis", caption)
    if not (changes := change_evidence(corpora)):
        yield _refusal(corpora)
        return
    yield _answer(_change_question(corpora), changes, _Topic("change", "change", "changed", _moves), figure_prefix)
    if groups := group_evidence(corpora):
        columns = in_words(list(dict.fromkeys(grouping_name(own.bias) for own in groups)), "or")
        question = f"Does the bias of words differ between texts, by {columns}?"
        yield _answer(question, groups, _Topic("groups", "difference", "differ", _differences), figure_prefix)


def _axis_question(corpora: Sequence[BiasResult]) -> str:
    if len({tuple(bias["poles"]) for bias in corpora}) > 1:
        return "Does each corpus have an axis, from one side of its pairs to the other?"
    (negative, positive), which = corpora[0]["poles"], "each" if corpora[1:] else "the"
    return f"Does {which} corpus have a {axis_name(corpora[0])} axis, from {negative} to {positive} words?"


def _change_question(corpora: Sequence[BiasResult]) -> str:
    sides = {" or ".join(bias["poles"]) for bias in corpora}
    toward = sides.pop() if len(sides) == 1 else "one end of the axis"
    return f"Did words' bias, their lean to {toward}, change over time?"


def _one_axis(bias: BiasResult) -> tuple[str, str]:
    axis = bias["axis"]
    verdict = f"the {axis_name(bias)} axis of {quoted(bias['name'])} is {axis['verdict']}"
    if axis["verdict"] == "valid":
        share = f"{axis['anchors']:.0%} of {axis['anchor_words']} {known_words(bias)}"
        certainty = (
            f"{_grade([bias])}: no word was checked on an axis that it defined, and chance would give about 50%."
        )
        if axis["human_r"] is not None:
            certainty += f" It also agrees with people's ratings of words (a correlation of {axis['human_r']:.2f})."
        elif axis_name(bias) == "gender":
            certainty += " It was not compared with people's ratings of words."
        return f"Yes: {verdict}, and puts {share} on their own side.", certainty + _other_verdicts([bias])
    opening, grade = ("No", _grade([bias])) if is_invalid(bias) else ("Only just", "Not sure")
    certainty = f"{grade}: {axis['reasons'][0]}. The cause is our best guess.{_other_verdicts([bias])}"
    return f"{opening}: {verdict}, most likely because {axis['cause']}.", certainty


def _several_axes(corpora: Sequence[BiasResult]) -> tuple[str, str]:
    clauses = []
    for verdict, (one, several) in _HAS_AXIS.items():
        if names := [quoted(bias["name"]) for bias in corpora if _verdict(bias) == verdict]:
            clauses.append((several if names[1:] else one).format(some(names, most=_MOST_NAMED)))
    checked, reasons = [bias for bias in corpora if "axis" in bias], []
    if shares := [bias["axis"]["anchors"] for bias in checked if _verdict(bias) == "valid"]:
        share = (
            f"A valid axis here puts at least {min(shares):.0%}"
            if shares[1:]
            else f"The valid axis puts {shares[0]:.0%}"
        )
        reasons.append(f"{share} of {known_words(checked[0])} on their own side, and chance would put 50%.")
    if _verdict(worst := checked[-1]) != "valid":
        reasons.append(f"In {quoted(worst['name'])}, {worst['axis']['reasons'][0]}.")
    answer = ", but ".join(filter(None, [clauses[0], in_words(clauses[1:])]))
    return f"{answer}.", " ".join([f"{_grade(checked)}.", *reasons]) + _other_verdicts(checked)


def _verdict(bias: BiasResult) -> str | None:
    return bias["axis"]["verdict"] if "axis" in bias else None


def _grade(corpora: Sequence[BiasResult]) -> str:
    return "Not sure" if _other_verdicts(corpora) else "Fairly sure"


def _other_verdicts(corpora: Sequence[BiasResult]) -> str:
    if any((refits := bias.get("robustness")) and not refits["verdict"] for bias in corpora):
        return " Fitting the model again with other settings gave another verdict."
    return ""


def _refusal(corpora: Sequence[BiasResult]) -> Answer:
    bias = next(bias for bias in corpora if is_invalid(bias))
    also = ", or about the groups" if any(own.get("groups") for own in corpora) else ""
    answer = f"This cannot be answered: without a valid axis, nothing is claimed about any word's bias{also}."
    certainty = f"The numbers that were computed are no evidence either way. {bias['axis']['remedy']}"
    return Answer(_change_question(corpora), answer, certainty, "bias")


def _answer(question: str, found: Sequence[Evidence], topic: _Topic, figure_prefix: str) -> Answer:
    lead, tested = leading(found), [own for own in found if own.tested or own.searched]
    anchor = f"bias-{lead.bias['corpus']['name']}-{topic.key}"
    if not tested:
        names = some((quoted(own.bias["name"]) for own in found), "or", most=_MOST_NAMED)
        return Answer(question, f"This could not be tested in {names}.", f"No test was made: {lead.obstacle}.", anchor)
    answer = _one_corpus(lead, topic) if len(tested) == 1 else _several_corpora(tested, topic)
    if not (lead.tested or lead.discovered):
        return Answer(question, answer, _certainty(tested, topic), anchor)
    caption = f"{lead.bias['name']}: the clearest {topic.noun}s, each with its {interval_name(lead.bias)}."
    return Answer(question, answer, _certainty(tested, topic), anchor, f"{figure_prefix}answer-{topic.key}", caption)


def _one_corpus(found: Evidence, topic: _Topic) -> str:
    is_part = (selection := found.bias.get("selection")) and selection["where"]
    place = f"{'the chosen texts of ' if is_part else ''}{quoted(found.bias['name'])}"
    opening = "Perhaps" if _verdict(found.bias) == "weak" else "Yes"
    if found.shown:
        return f"{opening}: in {place}, {topic.finding(found)}."
    is_change = topic.key == "change"
    infinitive = "to have changed" if is_change else "to differ"
    discovered = some(map(quoted, found.discovered), most=_MOST_NAMED)
    verb = topic.verb if is_change or found.discovered[1:] else "differs"
    search = f"a search of the vocabulary found that {discovered} {verb}"
    if not (terms := found.terms) and discovered:
        return f"{opening}: in {place}, {search}."
    if not terms:
        nothing = f"none of the {plural(found.searched, 'word')} searched is shown"
    else:
        nothing = f"none of the {len(terms):,} terms followed is shown" if terms[1:] else f"{terms[0]} is not shown"
    if discovered:
        return f"In {place}, {nothing} {infinitive}, but {search}."
    if not is_change and (whole := _whole_text(found.bias)):
        return f"In {place}, {nothing} {infinitive}, although the text as a whole is {whole}."
    return f"In {place}, {nothing} {infinitive}."


def _several_corpora(found: Sequence[Evidence], topic: _Topic) -> str:
    places, others = [], []
    for own in found:
        if names := list(dict.fromkeys([*(each.name for each in own.shown), *map(quoted, own.discovered)])):
            places.append(f"{quoted(own.bias['name'])} ({'such as ' if names[2:] else ''}{in_words(names[:2])})")
        else:
            others.append(quoted(own.bias["name"]))
    nothing = f"{topic.noun} is shown in {some(others, 'or', most=_MOST_NAMED)}"
    if not places:
        return f"No {nothing}."
    opening = "Perhaps" if _verdict(leading(found).bias) == "weak" else "Yes"
    return f"{opening}, in {some(places, most=_MOST_NAMED)}{f', but no {nothing}' if others else ''}."


def _moves(found: Evidence) -> str:
    return moves_text(found.bias, found.shown, most=_MOST_NAMED)


def _differences(found: Evidence) -> str:
    first, *others = found.shown
    more = f", and the tests show {plural(len(others), 'more difference')}" if others else ""
    return f"{first.name} is {difference_text(found.bias, first.result)}{more}"


def _whole_text(bias: BiasResult) -> str | None:
    contrasts = groups["whole_text"] if (groups := bias.get("groups")) else []
    return next((difference_text(bias, own) for own in contrasts if sign_of(own)), None)


def _certainty(found: Sequence[Evidence], topic: _Topic) -> str:
    """Say how far chance is ruled out where something is shown, and else how much the tests could have missed."""
    shown = [each for own in found for each in own.shown]
    searches: list[Search] = [own.search for own in found if own.search and own.discovered]
    doubts = _doubts(found)
    grade = "Not sure" if doubts else "Fairly sure"
    rate = max((own.false_discovery_rate for own in found), default=0)
    by_chance = f"on average, up to {100 * rate:g}% of the words that a search finds are there by chance"
    if shown:
        weakest = p_text(max(each.result["p_adjusted"] or 0 for each in shown))
        tests = "the number of tests in each corpus" if found[1:] else f"{len(found[0].tested):,} tests"
        allowing = f", even after allowing for {tests}" if found[1:] or found[0].tested[1:] else ""
        which = " for the weakest" if shown[1:] else ""
        sentences = [f"{grade}: chance alone would seldom give this{allowing} ({weakest}{which})."]
    elif tested := [each.result for own in found for each in own.tested]:
        size = f"{widest_end(tested):.2f}, on a scale from −1 to +1"
        sentences = [f"Not sure: the tests could have missed a {topic.noun} as large as {size}."]
        sentences += [f"{by_chance.capitalize()}."] if searches else []
    elif searches:
        sentences = [f"{grade}: {by_chance}."]
    else:
        sentences = [f"Not sure: a search of so many words finds only a large {topic.noun}."]
    return " ".join([*sentences, *doubts])


def _doubts(found: Sequence[Evidence]) -> list[str]:
    doubts = []
    if weak := [quoted(own.bias["name"]) for own in found if _verdict(own.bias) == "weak"]:
        doubts.append(f"The axis is weak{f' in {some(weak, most=_MOST_NAMED)}' if found[1:] else ''}.")
    if lost := dict.fromkeys(each.name for own in found for each in own.shown if each.survives is False):
        doubts.append(f"The result for {some(lost, most=_MOST_NAMED)} did not survive refitting the model.")
    return doubts


def _first_releases_answers(corpora: Sequence[BiasResult], figure_prefix: str) -> Iterator[Answer]:
    """A result of the first release has no check of its axis, and only tests against shuffled periods."""
    names = some((quoted(bias["name"]) for bias in corpora), most=_MOST_NAMED)
    yield Answer(
        _axis_question(corpora),
        f"This was not checked, as the results for {names} come from an earlier release.",
        "Not known: run the analysis again to have the axis checked.",
        "bias",
        f"{figure_prefix}pairs",
        f"{corpora[0]['name']}: how far the pairs of words that define the axis agree.",
    )
    tests = [(word, own["changed"]) for bias in corpora for word, own in word_tests(bias).items()]
    p_values = [(quoted(word), test["p_value"]) for word, test in tests if test]
    answer, certainty = "This was not tested.", "Not known: the curves may move by chance."
    if p_values:
        moved = some(dict.fromkeys(word for word, p_value in p_values if p_value <= SIGNIFICANT), most=_MOST_NAMED)
        answer = f"Perhaps: {moved} moved more than chance would explain." if moved else "No change is shown."
        certainty = "Not sure: the axis was not checked, and this older test does not allow for the number of words."
    caption = f"{corpora[0]['name']}: each word's bias over time."
    yield Answer(_change_question(corpora), answer, certainty, "bias", f"{figure_prefix}bias", caption)
