"""The gender study's answers, and the one answer that the paper's measure is shown with."""

import re
from copy import deepcopy

import pytest

from genderlens.report.drawing import BLUE, GREY
from genderlens.report.latex.tables import format_latex
from genderlens.report.terminal import format_warnings
from genderlens.studies.gender.report.answers.figures import context_figure
from genderlens.studies.gender.report.figures import accuracy_figure, overview_figure
from genderlens.studies.gender.report.names import why_measures_differ
from genderlens.studies.gender.report.whorf.figure import whorf_figure
from support.reports import report_of
from support.results import GeneratedStudy

JARGON = re.compile(r"_|neutral|lemmata|balanced|ultradense|Holm|probe|embedding|underived|\bp =")
KEYS = re.compile(r"[a-z]_[a-z]|/w\d|\bw\d+:|lemmata|neutral|Holm p")


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    codes, conditions = ("bg", "es", "fr", "it", "ro", "sk"), ["forms", "not_nouns", "neutral"]
    study = GeneratedStudy(tmp_path_factory.mktemp("study"), codes, conditions, [2], seeds=3)
    study.add_whorf()
    return study.report(saved=[])


@pytest.fixture
def summary(stored):
    return deepcopy(stored)


def only(summary, code):
    whorf = summary["whorf"] | {"pooled": None, "by_concept": None}
    whorf |= {key: {code: whorf[key][code]} for key in ("adjectives", "things", "translations", "nouns")}
    return summary | {"gender": {code: summary["gender"][code]}, "whorf": whorf}


def test_many_languages_share_one_answer_to_each_question(summary):
    adjectives, contexts = report_of(summary).answers()
    assert adjectives.answer == "Yes in Spanish; no in the other 5 languages."
    assert contexts.answer == "No in 5 of the 6 languages; the data cannot tell in Bulgarian."
    assert all("Bulgarian has too little data" in each.certainty for each in (adjectives, contexts))
    printed = report_of(summary).terminal()
    assert printed.index(adjectives.question) < printed.index(contexts.question) < printed.index("Warning:")
    assert len(printed.splitlines()) < 25


@pytest.mark.parametrize(
    ("code", "starts"), [("es", ["Yes: in Spanish", "No: in Spanish"]), ("bg", ["No: in", "The data cannot tell"])]
)
def test_one_language_is_answered_in_a_sentence_without_jargon(summary, code, starts):
    report = report_of(only(summary, code))
    for answer, start in zip(report.answers(), starts, strict=True):
        assert answer.answer.startswith(start) and answer.answer.count(". ") == 0
        assert not JARGON.search(" ".join([answer.question, answer.answer, answer.certainty, answer.caption]))


def test_an_effect_says_its_direction_its_size_and_what_the_papers_test_found(summary):
    summary = only(summary, "es")
    summary["whorf"]["adjectives"]["es"]["things"]["estimate"] *= -1
    summary["whorf"]["things"]["es"][1] |= {"verdict": "effect", "balanced_accuracy": 0.56, "corrected_p_value": 0.011}
    adjectives, contexts = report_of(summary).answers()
    assert adjectives.answer.startswith("No, the other way round") and "more masculine" in adjectives.answer
    assert contexts.answer.startswith("Yes, slightly") and "56%" in contexts.answer
    assert "about 1 time in 90" in contexts.certainty and contexts.certainty.endswith("finds no effect.")


def test_a_generated_language_is_never_taken_for_a_real_one(summary):
    summary["gender"]["es"]["synthetic"] = True
    assert all(each.certainty.startswith("This language is gen") for each in report_of(only(summary, "es")).answers())


def test_without_the_test_on_all_things_the_papers_verdict_answers(summary):
    (answer,) = report_of(only(summary, "sk") | {"whorf": None}).answers()
    assert answer.answer.startswith("The data cannot tell: in Slovak") and "could have missed one" in answer.certainty


def test_the_papers_measure_comes_with_the_verdict_the_reason_and_its_seed(summary):
    spanish, report = summary["gender"]["es"], report_of(summary)
    reason = why_measures_differ(spanish["verdicts"]["neutral"])
    assert "mean of 3 seeds" in reason and "15 tests" in reason and reason in report.findings()
    for table in (report.main_tables()["gender"], report.tables()["gender-results"]):
        row = next(row for row in table.rows if row["embedding"] == "es/neutral/w2")
        cells = {table.heading(column): table.cell(row, column) for column in table.shown_columns}
        assert (cells["language and text"], cells["verdict"]) == ("Spanish, agreement removed", "no effect")
        assert cells["its uncorrected p (first seed)"] == f"{spanish['headline']['neutral']['probe']['p_value']:.3f}"
        assert "go by the verdict" in " ".join(format_latex(table).split())
    figures = (accuracy_figure(spanish), overview_figure(summary["gender"]))
    assert all(" ".join(figure.get_supxlabel().split()) == reason for figure in figures)
    assert "verdict: no effect" in [text.get_text() for text in figures[0].axes[0].texts]


def test_a_language_with_only_the_papers_test_is_drawn_in_that_tests_colour(summary):
    summary["whorf"]["things"]["ro"][1]["tested"] = False
    axes = context_figure(summary["whorf"], summary["gender"]).axes[0]
    places = {code: place for place, code in enumerate(summary["gender"])}
    dots = [(round(line.get_xdata()[0]), line.get_color()) for line in axes.lines if line.get_marker() == "o"]
    assert [colour for x, colour in dots if x == places["ro"]] == [GREY]
    assert [colour for x, colour in dots if x == places["es"]] == [BLUE, GREY]


def test_the_ticks_of_a_score_stand_at_the_whole_numbers_that_label_them(summary):
    axes = whorf_figure(summary["whorf"], summary["gender"]).axes[-1]
    axes.set_xlim(0.49, 0.67)
    assert 100 * axes.get_xticks() == pytest.approx((100 * axes.get_xticks()).round())


def test_the_data_of_several_languages_follow_the_method_in_paragraphs_of_their_own(summary):
    several, one = (report_of(each).methods_paragraphs()[:-1] for each in (summary, only(summary, "es")))
    assert [text.split(" we used")[0] for text in several[-6:]] == [
        f"For {language['name']}" for language in summary["gender"].values()
    ]
    assert len(several) == 7 and "For " not in several[0].replace("For the adjective test", "")
    assert len(one) == 1 and one[0].startswith("For Spanish we used") and "Balanced test accuracy" in one[0]


def test_every_table_has_a_header_and_shows_no_key(summary):
    tables = report_of(summary).tables()
    tables = {name: tables[name] for name in tables.keys() - {"settings", "result-hashes", "input-hashes", "versions"}}
    assert not tables["window-selections"].rows
    for name, table in tables.items():
        columns = table.shown_columns
        texts = [*map(table.heading, columns), *(table.cell(row, column) for row in table.rows for column in columns)]
        assert columns and not list(filter(KEYS.search, texts)), name


def test_the_terminal_cuts_warnings_short_and_says_so():
    assert format_warnings(["The U.S. Senate is small."]) == "Warning: The U.S. Senate is small."
    *warnings, rest = format_warnings(["It is small. Add more."] * 10).splitlines()
    assert (warnings, rest) == (["Warning: It is small."] * 8, "The report has the warnings in full, and 2 more.")
