"""The report and the MLflow runs of nine languages, from generated numbers."""

import csv
import re
from collections import Counter

import pytest

from genderlens.studies.gender.report.figures import accuracy_figure, overview_figure
from genderlens.studies.gender.steps.experiments import choose_window
from support.reports import report_of
from support.results import NAMES, GeneratedStudy

TOO_LITTLE = "too little data: 550,000 tokens, under 1,000,000; 310 training nouns, under 500; 49% coverage, under 50%"


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return GeneratedStudy(tmp_path_factory.mktemp("study"), conditions=["lemmata"], windows=[2, 5])


@pytest.fixture(scope="module")
def summary(study):
    return study.report(saved=["figure-2"])


@pytest.fixture(scope="module")
def page(study, summary):
    return (study.root / "results" / "report.html").read_text("utf-8")


@pytest.fixture
def table(study, summary):
    def table(name):
        with (study.root / "results" / "tables" / f"{name}.csv").open(encoding="utf-8") as stream:
            return {next(iter(row.values())): row for row in csv.DictReader(stream)}

    return table


def test_the_headline_is_made_of_each_splits_best_window(summary):
    for language in summary["gender"].values():
        by_window = {result["window"]: result["splits"] for result in language["results"]}
        splits = language["headline"]["lemmata"]["splits"]
        assert (list(by_window), len(splits)) == ([2, 5], 10)
        for number, split in enumerate(splits):
            assert by_window[split["window"]][number].items() <= split.items()
            assert split["dev_accuracy"] == max(each[number]["dev_accuracy"] for each in by_window.values())


def test_every_language_stands_beside_the_published_figures(summary, table, page):
    rho, lemmatiser = table("rho"), table("lemmatiser")
    assert list(rho) == list(lemmatiser) == list(table("coverage")) == list(NAMES.values())
    assert all(row["published lemmata"] for row in rho.values())
    assert all(row["published all"] and row["published unseen"] for row in lemmatiser.values())
    assert float(rho["Slovak"]["lemmata"]) == summary["gender"]["sk"]["headline"]["lemmata"]["dimension"]["rho"]
    assert (rho["Slovak"]["published lemmata"], lemmatiser["Hebrew"]["published unseen"]) == ("0.1514", "0.796")
    headline = table("headline-results")["sk/lemmata/chosen"]
    assert (headline["accuracy low"], headline["accuracy high"]) == ("0.4", "0.99")
    assert float(rho["Slovak"]["lemmata low"]) < float(headline["rho"]) < float(rho["Slovak"]["lemmata high"])
    assert "hoguera (f), aldea (f)" in page


def test_table_1_names_the_annotator_and_needs_no_tagger(table):
    rows = table("lemmatiser")
    assert [rows["French"][column] for column in ("annotator", "all", "note")] == ["Stanza", "0.97", ""]
    assert [rows["Polish"][column] for column in ("annotator", "all", "note")] == ["ready CoNLL-U", "", "not scored"]


def test_each_warning_is_given_once(summary, table, page):
    for text in (" ".join(report_of(summary).terminal().split()), page):
        assert text.count("agreement inflate") == text.count("lemma in Hebrew (70.0% of unseen dev words).") == 1
    assert [name for name, row in table("lemmatiser").items() if "80%" in row["note"]] == ["Hebrew"]


def test_too_little_data_takes_the_place_of_the_numbers(summary, table):
    bulgarian = summary["gender"]["bg"]
    assert [code for code, language in summary["gender"].items() if language["too_little_data"]] == ["bg"]
    assert bulgarian["headline"]["lemmata"]["probe"]["accuracy"] > 0
    assert f"Bulgarian has {TOO_LITTLE}" in " ".join(report_of(summary).terminal().split())
    for name, key, column in (
        ("headline-results", "bg", "accuracy"),
        ("gender-results", "bg/lemmata/w2", "rho"),
        ("rho", "Bulgarian", "lemmata"),
        ("most-gendered", "Bulgarian", "most feminine"),
        ("gendered-nouns", "bg/lemmata/w5", "most masculine"),
        ("selections", "bg/lemmata/w2", "accuracy"),
        ("window-selections", "bg/lemmata/chosen", "accuracy"),
    ):
        assert (table(name)[key][column], table(name)[key]["note"]) == ("", TOO_LITTLE)
    (axes,) = overview_figure(summary["gender"]).axes
    assert [round(bar.get_center()[0]) for bar in axes.patches] == list(range(1, 9))
    assert axes.texts[0].get_text().split() == ["too", "little", "data"]
    assert not accuracy_figure(bulgarian).axes


def test_each_hebrew_word_is_isolated(page):
    assert re.search(r"<bdi>[א-ת]+</bdi> \([mf]\)", page)
    assert not re.search("[א-ת]", re.sub('(<bdi>|dir="auto">)[א-ת]+<', "", page))


def test_mlflow_runs_carry_the_choice_table_1_and_both_rules(study):
    def run(stage):
        return study.runs(stage)[0]

    chosen = run("window-he-lemmata")
    assert (choose_window.kind, chosen.name) == ("classifier", "he/lemmata/chosen")
    assert (chosen.params["window"], chosen.params["windows"]) == ("chosen", [2, 5])
    windows = Counter(window for _, window in chosen.curves["window_by_split"])
    assert [chosen.metrics[f"times_selected_w{window}"] for window in (2, 5)] == [windows[2], windows[5]]
    assert chosen.metrics["lemmatiser_unseen_lemma_accuracy"] == 0.86
    assert chosen.tags["lemmatiser_80_percent_rule"] == "failed: 70.0% of unseen dev words"
    assert "caution" not in chosen.tags
    assert run("embed-fr-lemmata-w2").tags["lemmatiser_80_percent_rule"] == "passed: 86.0% of unseen test words"
    unscored = run("embed-pl-lemmata-w2")
    assert not any(key.startswith("lemmatiser") for key in [*unscored.tags, *unscored.metrics])
    small = run("probe-bg-lemmata-w2")
    assert {each.tags["caution"] for each in (small, *small.children)} == {TOO_LITTLE}
    assert list(small.figures()) == ["too-little-data"]


def test_with_one_window_its_result_is_the_headline_and_older_summaries_still_show(tmp_path):
    summary = GeneratedStudy(tmp_path, ["es"], ["forms"], [5]).report()
    spanish = summary["gender"]["es"]
    assert spanish["headline"]["forms"].items() <= spanish["results"][0].items()
    figures = {path.name for path in (tmp_path / "results" / "figures").iterdir()}
    names = ("es-accuracy", "es-dimension", "es-sweep-forms-w5", "figure-verdicts")
    assert figures == {f"{name}.{suffix}" for name in names for suffix in ("png", "pdf", "svg")}
    tables = list((tmp_path / "results" / "tables").iterdir())
    assert {path.with_suffix(".tex") for path in tables} | {path.with_suffix(".csv") for path in tables} == {*tables}

    for key in ("audit", "verdicts", "cross_validation", "planted_leak"):
        del spanish[key]
    del summary["transfer"]
    report_of(summary).save(tmp_path / "results")
    assert "This run cannot tell" in (printed := report_of(summary).terminal())

    for key in ("headline", "too_little_data", "annotator"):
        del spanish[key]
    report_of(summary).save(tmp_path / "older")
    assert report_of(summary).terminal() == printed
    assert (tmp_path / "older" / "report.html").read_bytes() == (tmp_path / "results" / "report.html").read_bytes()
