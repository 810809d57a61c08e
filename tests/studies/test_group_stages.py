"""A workspace in which groups are compared, from `add` to the stages' results and their MLflow run."""

import json
from pathlib import Path

import pytest

import genderlens
from genderlens.config.schema import flatten
from genderlens.execution.stage_command import execute
from genderlens.pipeline.records import Record
from genderlens.pipeline.stage import RECORD
from genderlens.progress import silent
from genderlens.workspace.preparation import Request, edited_params
from support.reports import svg_only
from support.speeches import speeches
from support.study import new_workspace, summary

SETTINGS = {
    "studies": ["bias"],
    "bias": {"occupations": None, "associations": None, "ratings": None, "baselines": {"methods": []}},
    "bias.smoothing.tolerance": 0.001,
    "bias.nulls.replicates": 19,
    "bias.change": {"unit": "speaker", "robustness": True},
    "bias.groups": {"controls": "party", "discover": True, "by": "birth", "where": {"year": [2000, 2001, 2005, 2007]}},
}


@pytest.fixture
def added(command):
    frame, workspace = (
        speeches(lambda row: 0.8 if row["sex"] == "F" else 0.2, speakers=60),
        new_workspace(Path.cwd(), SETTINGS),
    )
    frame.drop(columns="sex").to_csv("speeches.csv", index=False)
    members = frame[["speaker", "sex"]].drop_duplicates()[1:].rename(columns={"speaker": "Member"})
    members.to_csv("members.csv", sep=";", index=False)
    command("add", "corpus", "speeches.csv", "--words=clerk,she nurse")
    return workspace


def test_added_metadata_reaches_the_report_and_mlflow_as_the_command_would_give_it(added, command, write):
    preview = " ".join(command("add", "metadata", "members.csv", "--on=speaker=member", "--by=sex").out.split())
    command("add", "wordlist", write("jobs.txt", "clerk\njudge\n"), "--as=category")
    assert "Documents with a row 236 of 240 Keys without a row 's0'" in preview and "Groups F and M" in preview
    params = added.params_file().validated()
    with svg_only():
        for stage in added.graph(params).stages.values():
            execute(added, stage, params, threads=1, progress=silent)
    result, record = summary(added.root)["bias"], Record.load(added.root / "artifacts/bias-speeches" / RECORD)
    (clerk,), (run,) = result["groups"]["words"]["clerk"], added.describe_runs(added.root, record)
    assert clerk["p_adjusted"] < 0.001 and clerk["robust"] and result["groups"]["categories"]["jobs"][0]["low"] > 0
    assert any("has no row for 's0' (4 documents)" in warning for warning in result["warnings"])
    assert (run.metrics["contrast1_clerk_f_less_m_difference"], run.tags["verdict"]) == (clerk["estimate"], "valid")
    assert run.params["bias.groups.by"] == "sex" and run.metrics["words_differing"] >= 1 and "groups" in run.figures()
    assert (added.root / "results/figures/bias-groups.svg").is_file()
    assert (
        "sex: " not in (found := command("passages", "speeches", "clerk", "--limit=1")).out and "last run" in found.err
    )

    groups = ("counts", "smoothing", "trajectories", "change", "nulls", "groups")
    settings = flatten({f"bias.{key}": getattr(params.bias, key) for key in groups})
    asked = {"categories": params.bias.categories, "settings": settings, "cache": False}
    direct = json.loads(json.dumps(genderlens.bias("speeches", params.bias.words, **asked).details))
    for key in ("groups", "discovery", "categories", "robustness", "selection"):
        assert direct[key] == result[key], key


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "--on COLUMN=ITS_COLUMN"),
        (("--on=speaker=member", "--by=gender"), "has no column 'gender' for --by"),
        (("--corpus=novels",), "has no dated corpus 'novels'. Give --corpus speeches"),
    ],
)
def test_metadata_that_does_not_fit_is_refused_and_nothing_is_added(added, command, arguments, message):
    before = Path("params.yaml").read_text()
    assert message in command("add", "metadata", "members.csv", *arguments, status=2).err
    assert Path("params.yaml").read_text() == before and not Path("data/own/members.csv").exists()


def test_columns_are_each_corpuss_own_and_a_change_of_groups_repeats_no_fit(tmp_path):
    workspace = new_workspace(tmp_path)
    regions = {"bias.groups": {"by": "region", "metadata": "un-regions", "join_on": "country=alpha-3"}}
    before, after = (edited_params(workspace, Request(overrides=own)).validated() for own in ({}, regions))
    novels = after.bias.of("eltec-en")
    assert (novels.groups.by, novels.groups.metadata, novels.change.unit) == ("author_gender", None, "author")
    old, new = (workspace.graph(params).stages for params in (before, after))
    changed = [name for name, stage in new.items() if name not in old or stage.fingerprint() != old[name].fingerprint()]
    assert {*changed} - {"report"} == {"fetch-un-regions", "bias-un-debates"}
    assert [name for name, stage in new.items() if {"bias.groups", "bias.groups.by"} & {*stage.params}] == [
        "bias-un-debates"
    ]
