"""What `genderlens bias` and `passages` can be asked: terms, categories, groups and refits."""

import json
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest

import genderlens
from genderlens.diachronic.settings import REFITS
from genderlens.studies.bias.direct.output import output_names
from support.manual import CHECKOUT, blocks
from support.reports import svg_only
from support.speeches import speeches

QUICK = {"bias.nulls.replicates": 19, "bias.trajectories.draws": 20, "bias.smoothing.tolerance": 0.001}
GROUPS = ("--by", "Sex", "--unit", "speaker")
SIDES = "sex,side\nF,<b>=red</b>\nM,blue\n"


def lean(row):
    return 0.1 + 0.5 * (row["year"] - 2000) / 7 + 0.3 * (row["sex"] == "F")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The corpus, and the cache that spares all but the first test its fit."""
    speeches(lean, speakers=60).to_csv((folder := tmp_path_factory.mktemp("questions")) / "speeches.csv", index=False)
    return folder


@pytest.fixture
def bias(command, folder, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder))

    def bias(*arguments, corpus=folder / "speeches.csv", status=0):
        out, err = command(
            "bias", corpus, *(f"--set={key}={own}" for key, own in QUICK.items()), *arguments, status=status
        )
        return json.loads(out, parse_constant=pytest.fail) if "--json" in arguments else out, err

    return bias


def test_phrases_merged_forms_and_categories_each_get_a_curve_and_a_corrected_test(bias, write):
    write("jobs.txt", "Clerk\njudge\nastronaut\n")
    result, err = bias(
        "--words", "clerk,She Clerk,nurse|linen,nurse|nurses,nurse", "--category", "jobs=jobs.txt", "--json"
    )
    words, jobs = result["words"], result["categories"]["jobs"]
    assert result["axis"]["verdict"] == "valid" and list(words)[:3] == ["clerk", "She Clerk", "nurse|linen"]
    assert words["clerk"]["change"]["low"] > 0 and words["clerk"]["change"]["p_adjusted"] < 0.001
    assert all(own["change"]["p_value"] <= own["change"]["p_adjusted"] for own in [*words.values(), jobs])
    assert min(words["nurse|linen"]["low"]) > 0 and words["nurse|linen"]["count"] > 1.5 * words["nurse"]["count"]
    assert words["nurse|nurses"]["change"]["estimate"] == words["nurse"]["change"]["estimate"]
    assert words["nurse|nurses"]["bias"] == pytest.approx(words["nurse"]["bias"], abs=0.1), "folding in is like fitting"
    assert 0 < jobs["change"]["estimate"] < words["clerk"]["change"]["estimate"] and "do not occur: astronaut" in err
    assert all("she clerk" in own["text"].lower() for own in result["quotes"]["words"]["She Clerk"])
    assert list(result["quotes"]["pairs"])[:2] == ["he", "she"]


def test_groups_share_the_fit_and_change_nothing_else(bias):
    alone, _ = bias("--words=clerk,rain", "--unit=speaker", "--json")
    result, err = bias("--words=clerk,rain", *GROUPS, "--control=party", "--json")
    (clerk,), (rain,) = result["groups"]["words"].values()
    assert "Reusing the fit" in err and (result["words"], result["axis"]) == (alone["words"], alone["axis"])
    assert (clerk["a"], clerk["b"]) == ("F", "M") and 0 < clerk["low"] < clerk["estimate"] < clerk["high"]
    assert clerk["p_adjusted"] == pytest.approx(2 * clerk["p_value"]) and rain["p_adjusted"] > 0.05
    assert result["metrics"]["contrast1_clerk_f_less_m_difference"] == clerk["estimate"] and not alone["groups"]


def test_where_chooses_the_documents_that_are_tested_and_quoted(bias):
    result, _ = bias("--words=clerk", *GROUPS, "--where", "party=left", "--json")
    assert sum(size["documents"] for size in result["groups"]["sizes"].values()) == result["selection"]["chosen"] == 120
    assert result["resampling"]["units"] == result["words"]["clerk"]["change"]["units"] == 30
    assert {own["metadata"]["party"] for own in result["quotes"]["words"]["clerk"]} == {"Left"}
    assert any("there are few units by speaker: M has 7" in warning for warning in result["warnings"])


def test_groups_without_terms_are_searched(bias):
    said = " ".join(bias(*GROUPS)[0].split())
    search = "a search of the vocabulary found that “clerk”[^.]*"
    assert re.search(f"{search} changed\\..*{search} differs?\\..*Words found to differ between groups", said)


def test_the_report_has_the_comparison_and_users_text_stays_text(bias, write):
    write("sides.csv", SIDES)
    options = ("--words=clerk", "--by=side", "--unit=speaker", "--metadata=sides.csv", "--discover", "--robust")
    with svg_only():
        result, _ = bias(*options, "--json", "-o", "out")
    page, files = Path("out/report.html").read_text("utf-8"), json.loads(Path("out/bias.json").read_text())["files"]
    assert (
        {"figures/groups.svg", "figures/group-curves.svg", "tables/changing-quotes.csv"}
        <= {*files}
        <= {*output_names()}
    )
    assert "Do the groups differ?" in page and "<b>=red" not in page and "&lt;b&gt;=red" in page
    assert "compared by weighted regression" in page and "sides.csv" in result["provenance"]["inputs"]
    assert list(result["robustness"]["refits"]) == list(REFITS) and result["words"]["clerk"]["change"]["robust"]
    assert [own["periods"] for own in result["robustness"]["refits"].values()] == [8, 8, 4]
    assert result["groups"]["words"]["clerk"][0]["robust"] and "It holds when the model is fitted again" in page


def test_the_api_gives_frames_and_figures(bias, folder):
    sides = pd.DataFrame({"name": ["f", "m"], "side": ["red", "blue"]})
    asked = {
        "by": "side",
        "unit": "speaker",
        "metadata": sides,
        "on": "sex=name",
        "where": {"year": range(2000, 2006)},
    }
    result = genderlens.bias(folder / "speeches.csv", categories={"jobs": ["clerk", "judge"]}, settings=QUICK, **asked)
    row = result.tables["groups"].iloc[0]
    assert (result.verdict, row.term, row.a, row.b) == ("valid", "jobs (category)", "blue", "red")
    assert row["difference low"] < row.difference < row["difference high"] < 0
    assert result.tables["group-curves"].year.max() == "2005" and {"groups", "group-curves"} <= {*result.figures}
    with svg_only():
        assert genderlens.load_results(result.save("saved").parent).findings == result.findings


def test_an_invalid_axis_is_said_first_and_nothing_is_claimed_of_any_word(bias, write, folder):
    write("pairs.csv", "male,female\nhe,man\nshe,woman\nking,sir\nqueen,madam\nfather,son\n")
    out, err = bias("--words=clerk", "--pairs=pairs.csv", *GROUPS)
    result = genderlens.bias(folder / "speeches.csv", "clerk", pairs="pairs.csv", by="sex", settings=QUICK)
    said, (finding,) = " ".join(out.split()), result.findings
    assert "No: the gender axis of “speeches.csv” is invalid, most likely because" in said and "clerk" not in out
    assert finding.startswith(result.warnings[0]) and result.warnings[0] in err and "clerk" not in finding
    assert result.details["words"]["clerk"]["change"]["estimate"] and result.details["groups"]["words"]["clerk"]
    marked = {name for name, own in result.figures.items() if own.get_suptitle().startswith("The axis is invalid")}
    assert result.figures.keys() - marked == {"answer-axis"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("--by=gender",), "has no column 'gender' for --by. Its columns are birth, party, sex, speaker and year."),
        (("--unit=speakers",), "Did you mean speaker?"),
        (("--control=party",), "name those with by (--by)"),
        (("--by=sex", "--control=sex"), "cannot be both compared and held fixed"),
        (("--where=party=Centre",), "no document has the party 'Centre'"),
        (("--by=sex", "--on=party"), "Give that table with --metadata FILE"),
        (("--metadata=none.csv",), "none.csv: no such file"),
        (("--category=jobs",), "is not NAME=FILE"),
        (("--treebank=.",), "--treebank needs the code of its language"),
    ],
)
def test_a_bad_question_gets_one_message_before_any_fit(bias, arguments, message):
    _, err = bias("--words=clerk", "--set=bias.smoothing.seed=9", *arguments, status=2)
    assert err.startswith("Error: ") and err.count("\n") == 1 and message in err


def test_passages_prints_sentences_with_their_dates_and_metadata(bias, command, folder, write):
    corpus, table = folder / "speeches.csv", write("sides.csv", SIDES)
    options = ("--years=2001-2002", "--near=queen", "--where=party=right", "--where=side=blue", "--metadata", table)
    found = json.loads(command("passages", corpus, "Clerk", *options, "--json").out)
    frame = genderlens.passages(
        corpus, "clerk", years=(2001, 2002), near="queen", where={"party": "Right", "side": "blue"}, metadata=table
    )
    assert found["count"] == len(frame) > 0 and [own["text"] for own in found["passages"]] == list(frame.text)
    assert (
        frame.text.str.contains("(?i)queen").all()
        and {*frame.year} <= {2001, 2002}
        and {*frame.party} == {"Right"}
        and {*frame.sex} == {"M"}
    )
    out, err = command("passages", corpus, "clerk", *options, "--limit=1")
    assert re.fullmatch(r"200[12]  speaker: s\d+; .*party: Right.*\n  .* clerk .*\.\n", out) and "1 of" in err
    assert "near matches: clerk" in command("passages", corpus, "clerks").err
    assert "run backwards" in command("passages", corpus, "clerk", "--years=2005-2001", status=2).err


def test_the_manuals_worked_study_goes_from_its_tables_to_a_figure_and_a_sentence(command, capsys):
    frame, page = speeches(lean, speakers=60).rename(columns={"speaker": "author"}), CHECKOUT / "docs" / "groups.md"
    frame[["year", "author", "text"]].to_csv("novels.csv", index=False)
    frame[["author", "sex"]].drop_duplicates().to_csv("authors.csv", index=False)
    compared, quoted = (command(*shlex.split(block)[1:]).out for block in blocks(page, "sh"))
    exec("".join(blocks(page, "python")))
    sentences, methods = capsys.readouterr().out.splitlines()
    assert "Yes: the gender axis of “novels.csv” is valid" in compared and quoted.count("nurse") >= 5
    assert sentences.startswith("Groups were compared by sex, with time held fixed. Each author counts as one")
    assert "“clerk” is more female for F than for M" in sentences and "jackknife by author" in methods
    assert all(
        Path(name).stat().st_size for name in ("figure-1.pdf", *re.findall("`(study/[^`]+)`", page.read_text("utf-8")))
    )
