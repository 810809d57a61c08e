"""The Whorf question across languages, and the cautions on the paper's own measures."""

import pytest

from genderlens.studies.gender.report.sentences import linear_warning
from support.reports import report_of
from support.results import GeneratedStudy


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    study = GeneratedStudy(tmp_path_factory.mktemp("study"), ("bg", "es", "fr"), ["forms", "neutral"], [2])
    study.add_whorf()
    return study


@pytest.fixture(scope="module")
def summary(study):
    return study.report(saved=["figure-whorf"])


def test_the_findings_follow_the_order_of_the_answers(summary):
    _, adjectives, _, pooled, by_concept, overview, bulgarian, _, things, paper, *_ = report_of(summary).findings()
    assert adjectives.startswith("In Spanish, feminine nouns for things attract more feminine")
    assert pooled.startswith("Over 3 languages, feminine nouns for things attract more feminine adjectives")
    assert by_concept.startswith("Among the translations of one concept")
    assert overview.endswith("They do not in Spanish and French; the data cannot tell in Bulgarian.")
    assert "gives no verdict, as there is too little data" in bulgarian
    assert "all 900 things score 56.0% (effect)" in things
    assert paper.startswith("By the paper's method") and "are right (verdict: no effect)" in paper


def test_tables_runs_and_the_page_have_the_same_verdicts(study, summary):
    tables, page = report_of(summary).tables(), (study.root / "results/report.html").read_text("utf-8")
    verdicts = [row["verdict"] for row in tables["adjectives"].rows]
    assert verdicts == ["no_effect", "effect", "no_effect", "effect", "effect"]
    runs = [run for run in study.runs("whorf") if run.params["test"] == "adjectives"]
    assert [run.tags["verdict"] for run in runs] == verdicts
    assert all(run.tags["verdict_sentence"] in page for run in runs)
    assert [row["within classes"] for row in tables["things"].rows[:4]] == [None, None, None, 0.56]
    assert [row["concept"] for row in tables["translations"].rows[:4]] == ["<0>", "<0>", "<0>", "<1>"]
    assert "&lt;0&gt;" in page and "modern English speakers" in page and "translations that differ in gender" in page
    assert len(tables["doubtful-nouns"].rows) == 3
    assert "two one-sided tests" in report_of(summary).methods()


def test_a_dimension_that_is_noise_lists_no_nouns(summary):
    for result in summary["gender"]["fr"]["headline"].values():
        result["dimension"]["p_value"] = 0.001 if result["condition"] == "forms" else 0.4
    forms, neutral = (row for row in report_of(summary).tables()["most-gendered"].rows if row["language"] == "French")
    assert (bool(forms["most feminine"]), forms["note"], neutral["most feminine"]) == (True, None, None)
    assert "may be noise" in neutral["note"]


@pytest.mark.parametrize(("linear", "high", "warned"), [(0.8, 0.7, True), (0.68, 0.7, False), (0.62, 0.61, False)])
def test_a_linear_control_that_clearly_beats_the_mlp_is_warned_of(linear, high, warned):
    verdict = {"linear_accuracy": linear, "balanced_accuracy": 0.6, "interval": (0.5, high)}
    assert bool(linear_warning(verdict, "Here")) == warned
