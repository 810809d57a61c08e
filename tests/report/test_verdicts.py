"""The verdicts of several languages, from the stage to the page and MLflow's runs."""

import html

import pytest

from genderlens.studies.gender.report.leaks import leak_tables
from support.results import GeneratedStudy


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return GeneratedStudy(tmp_path_factory.mktemp("study"), ["bg", "es", "sk"], ["forms", "neutral"], [2])


@pytest.fixture(scope="module")
def summary(study):
    return study.report(saved=["figure-verdicts"])


def test_holm_spans_the_languages_with_enough_data(summary):
    spanish, bulgarian = (summary["gender"][code]["verdicts"] for code in ("es", "bg"))
    assert (spanish["forms"]["tests"], spanish["forms"]["corrected_p_value"]) == (4, pytest.approx(0.0008))
    assert (spanish["forms"]["verdict"], spanish["neutral"]["verdict"]) == ("effect", "no_effect")
    assert bulgarian["forms"]["verdict"] == "inconclusive"
    assert "too little data" in bulgarian["forms"]["sentence"]


def test_no_effect_needs_a_probe_that_finds_agreement(summary):
    slovak = summary["gender"]["sk"]["verdicts"]["neutral"]
    assert (slovak["verdict"], slovak["reason"]) == ("inconclusive", "the probe failed even on the text as written")


def test_each_verdict_is_the_same_sentence_everywhere(study, summary):
    page = html.unescape((study.root / "results" / "report.html").read_text("utf-8"))
    runs = {run.name: run for run in study.runs("verdict")}
    assert len(runs) == 3 * 2 * 2
    for code, language in summary["gender"].items():
        for key, name in (("verdicts", "verdict"), ("cross_validation", "cross-validation")):
            for condition, verdict in language[key].items():
                text, tags = verdict["sentence"], runs[f"{code}/{condition}/{name}"].tags
                assert page.count(text) == 1
                assert (tags["verdict"], tags["verdict_sentence"]) == (verdict["verdict"], text)
                assert ("including animates" in text) == (key == "cross_validation")


def test_the_repair_table_gives_the_share_of_the_margin_removed(summary):
    bulgarian, spanish, _ = next(leak_tables(summary["gender"])).rows
    lead = spanish["forms"] - spanish["majority"]
    assert spanish["margin removed"] == pytest.approx((spanish["forms"] - spanish["neutral"]) / lead)
    assert (bulgarian["margin removed"], bulgarian["neutral"], bulgarian["tokens leaking"]) == (None, None, 0.0125)
