"""The answers of the bias study, from one real result that each test changes."""

import copy
import re

import pytest

import genderlens
from genderlens.report.exports import save_table
from genderlens.studies.bias.report.terminal import format_bias
from support.reports import report_of
from support.speeches import speeches

QUICK = {"bias.nulls.replicates": 19, "bias.trajectories.draws": 20, "bias.smoothing.tolerance": 0.001}
FAULT = {"reasons": ["only 70% of 20 words lie on their own side"], "cause": "text is scarce", "remedy": "Add text."}


@pytest.fixture(scope="module")
def measured(tmp_path_factory):
    """`clerk` becomes more female, and is more so for women. `rain` does neither."""
    frame = speeches(lambda row: 0.1 + 0.5 * (row["year"] - 2000) / 7 + 0.3 * (row["sex"] == "F"), speakers=60)
    frame.to_csv(path := tmp_path_factory.mktemp("answers") / "talks.csv", index=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(path.parent))
        patch.chdir(path.parent)
        return genderlens.bias(path, "clerk,rain", by="sex", unit="speaker", discover=True, settings=QUICK).details


@pytest.fixture
def bias(measured):
    return copy.deepcopy(measured) | {"discovery": None}


def report(main, *others):
    return report_of({"bias": main, "bias_others": {own["corpus"]["name"]: own for own in others}})


def another(bias, name, verdict="valid"):
    axis = bias["axis"] | {"verdict": verdict} | (FAULT if verdict != "valid" else {})
    return copy.deepcopy(bias) | {"name": name, "corpus": bias["corpus"] | {"name": name.lower()}, "axis": axis}


def without_findings(bias):
    for own in (bias["words"]["clerk"]["change"], *bias["groups"]["words"]["clerk"], *bias["groups"]["whole_text"]):
        own["p_adjusted"] = 0.06
    return bias


def test_each_question_gets_one_sentence_and_a_figure(bias):
    answers = axis, change, groups = report(bias).answers()
    assert axis.answer.startswith("Yes: the gender axis of “talks.csv” is valid")
    assert change.answer == "Yes: in “talks.csv”, “clerk” became more female."
    assert groups.answer == "Yes: in “talks.csv”, “clerk” is more female for F than for M."
    assert all(own.certainty.startswith("Fairly sure") and len(re.findall(r"\d+", own.answer)) <= 3 for own in answers)
    assert {own.figure for own in answers} == {name for name, _ in report(bias).figures() if "answer" in name}


def test_the_command_prints_the_answers_and_then_the_numbers(bias):
    printed = format_bias(bias)
    places = [printed.index(own.question) for own in report(bias).answers()]
    assert places == sorted(places) and places[-1] < printed.index(
        f"{bias['words']['clerk']['change']['estimate']:+.2f}"
    )
    assert max(map(len, printed.splitlines())) <= 100


def test_the_command_prints_only_the_clearest_of_many_differences(bias):
    bias["groups"]["words"] = (
        dict.fromkeys(map(str, range(30)), bias["groups"]["words"]["rain"]) | bias["groups"]["words"]
    )
    (table,) = (block for block in format_bias(bias).split("\n\n") if block.startswith("Difference"))
    assert "the 20 clearest of 33" in " ".join(table.split()) and "clerk" in table and table.count(" F ") == 20


def test_a_result_that_fails_its_corrected_test_is_not_claimed_nor_denied(bias):
    _, change, groups = report(without_findings(bias)).answers()
    assert change.answer == "In “talks.csv”, none of the 2 terms followed is shown to have changed."
    assert groups.answer == "In “talks.csv”, none of the 2 terms followed is shown to differ."
    assert f"could have missed a change as large as {bias['words']['clerk']['change']['high']:.2f}" in change.certainty


def test_what_only_the_search_found_is_told_apart(bias, measured):
    _, change, _ = report(without_findings(bias) | {"discovery": measured["discovery"]}).answers()
    assert "is shown to have changed, but a search of the vocabulary found that “clerk”" in change.answer
    assert "up to 5% of the words that a search finds" in change.certainty


def test_a_weak_axis_or_a_failed_refit_makes_the_answer_unsure(bias):
    axis, change, _ = report(another(bias, "Few", "weak")).answers()
    assert "is weak, most likely because text is scarce" in axis.answer and change.answer.startswith("Perhaps")
    assert change.certainty.startswith("Not sure") and change.certainty.endswith("The axis is weak.")
    bias["words"]["clerk"]["change"]["robust"] = False
    assert re.match("Not sure.*“clerk” did not survive", report(bias).answers()[1].certainty)


def test_an_invalid_axis_means_a_refusal(bias):
    axis, refusal = report(invalid := another(bias, "Few", "invalid")).answers()
    assert axis.answer.startswith("No: ") and refusal.answer.startswith("This cannot be answered")
    assert refusal.figure is None and "Add text." in refusal.certainty and "clerk" not in format_bias(invalid)


def test_what_could_not_be_tested_is_said_with_its_reason(bias):
    _, change = report(bias | {"words": {}, "groups": None}).answers()
    assert change[1:3] == ("This could not be tested in “talks.csv”.", "No test was made: no term was followed.")


def test_several_corpora_share_their_answers_and_not_their_titles(bias):
    found = report(another(bias, "Bad", "invalid"), without_findings(another(bias, "Still")), another(bias, "Moving"))
    axis, change, _ = found.answers()
    assert axis.answer == "“Still” and “Moving” have one, but “Bad” has none, so nothing is claimed about its words."
    assert change.answer == "Yes, in “Moving” (“clerk”), but no change is shown in “Still”."
    assert change.caption.startswith("Moving") and change.anchor == "bias-moving-change"
    titles = [table.title for table in found.tables().values()]
    assert len(set(titles)) == len(titles)


def test_tables_have_headings_for_readers_and_an_empty_one_keeps_its_header(bias, measured, tmp_path):
    full = report(measured).tables()
    bias["discovery"] = measured["discovery"] | {key: {"words": 9, "found": []} for key in ("changing", "differing")}
    tables = report(bias).tables()
    for name in ("changing", "differing", "changing-quotes"):
        assert not tables[name].rows and tables[name].columns == list(full[name].rows[0])
    assert all(list(own.header) in ([], own.columns) for own in full.values()) and "refits" not in tables
    assert not {"a", "b", "null 95", "p value"} & {own.heading(key) for own in full.values() for key in own.columns}
    save_table(tables["changing"], tmp_path)
    assert (tmp_path / "tables/changing.csv").read_text("utf-8-sig").startswith("word,change,change low")
