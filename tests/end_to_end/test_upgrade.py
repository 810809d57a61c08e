"""The last release stores what its manual shows. Today's code opens that, and then follows both manuals in its folder.

The tests are the steps of one story.
"""

import csv
import json
import re
import shutil
import sys
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

import genderlens
from genderlens.config.yamlfile import plain, read_yaml
from genderlens.tracking.store import tracking_uri
from support.conllu import words_and_tags
from support.manual import CHECKOUT, examples
from support.own_files import write_own_files, write_wordnets
from support.study import SMALL, call, computed, mlflow_runs, new_workspace, result_runs, summary

SIZES = {"gender.conditions": ["forms"], "gender.verdict.cross_validation": False, "bias.baselines.methods": []}
SIZES |= {"bias.occupations": None, "bias.associations": None, "gender.skipgram.trainer": "gensim"}
LAY_OUT = f"""
from pathlib import Path
from support.own_files import write_own_files
from support.study import new_workspace
new_workspace(Path.cwd(), {SMALL}, {SIZES})
write_own_files(Path.cwd(), sentences=3000)
"""
TREEBANK = "UD_Catalan-AnCora/ca_ancora-ud-{}.conllu"
PAPERS_METHOD = "bias.trajectories={pairs: paper, direction: principal_component}"
ROUNDING = 1e-3
ANOTHER_FIT = 0.1
"""The optimiser takes other steps than the release's, and these fits stop early. A word's bias may differ so much."""
FITTED = ("words", "direction", "pairs", "most_female", "most_male", "most_shifted")
ANNOTATE = ("annotate", TREEBANK.format("test"), "--model", "mine.npz")

pytestmark = pytest.mark.filterwarnings("ignore:genderlens.* has moved")


@pytest.fixture(scope="module")
def stored(release, shared_prefect, tmp_path_factory):
    """A workspace with both studies, a folder of `bias -o` and a tagger, all written by the release's own code."""
    root, kept = tmp_path_factory.mktemp("workspace"), tmp_path_factory.mktemp("kept")
    env = shared_prefect | {"PYTHONPATH": f"{release / 'src'}:{release / 'tests'}"}
    where = call(root, sys.executable, "-c", f"{LAY_OUT}import genderlens; print(genderlens.__file__)", env=env)
    assert where.stdout.startswith(str(release))
    shutil.copytree(root, kept / "before")
    for command in examples(release)[0]:
        if command[1] in ("bias", "add") or command == ("genderlens", "run"):
            call(root, *command, env=env)
    call(root, "genderlens", "tagger", "train", TREEBANK.format("dev"), "--language=ca", "-o", "mine.npz", env=env)
    annotated = call(root, "genderlens", *ANNOTATE, env=env).stdout
    shutil.copytree(root, kept / "after")
    return SimpleNamespace(root=root, before=kept / "before", after=kept / "after", annotated=annotated)


@pytest.fixture(scope="module")
def followed(request, shared_prefect, tmp_path_factory):
    """The folder where today's code has run the examples: the stored one, or a new one if git has no history."""
    checkouts, root = [CHECKOUT], tmp_path_factory.mktemp("new")
    try:
        release, stored = map(request.getfixturevalue, ("release", "stored"))
    except pytest.skip.Exception:
        new_workspace(root, SMALL, SIZES)
        write_own_files(root, sentences=3000)
    else:
        checkouts, root = [release, CHECKOUT], stored.root
        shutil.rmtree(root / "data")  # the examples add the data again, and all that was computed from it stays
        shutil.copytree(stored.before, root, dirs_exist_ok=True)
        write_wordnets(root)
    commands, programs = examples(*checkouts)
    commands = [(*each, "--label=upgraded") if each == ("genderlens", "run") else each for each in commands]
    stages = {stage for command in commands for stage in computed(call(root, *command, env=shared_prefect))}
    for code in programs:
        call(root, sys.executable, "-c", code)
    return SimpleNamespace(root=root, computed=stages)


def test_the_tagger_annotates_as_it_did(stored, command, monkeypatch):
    monkeypatch.chdir(stored.root)
    assert words_and_tags(command(*ANNOTATE).out) == words_and_tags(stored.annotated)


@pytest.mark.parametrize("folder", ["out", "results"])
def test_results_open_whole_and_give_answers_and_the_numbers_that_were_stored(stored, tmp_path, folder):
    found, old = genderlens.load_results(stored.after / folder), stored.after / folder
    page = found.save(tmp_path).read_text("utf-8")
    assert {path.name for path in (tmp_path / "figures").iterdir()} >= {path.name for path in old.glob("figures/*")}
    assert {path.name for path in (tmp_path / "tables").iterdir()} >= {path.name for path in old.glob("tables/*")}
    tables = list(old.glob("tables/*.csv"))
    assert len(tables) > 5
    for table in tables:
        before, now = (
            list(csv.DictReader(path.read_text("utf-8").splitlines(keepends=True)))
            for path in (table, tmp_path / "tables" / table.name)
        )
        assert all(row.items() <= new.items() for row, new in zip(before, now, strict=True)), table.name
    assert found.findings and 'class="answer"' in page
    assert 'id="explorer"' in page


def test_its_mlflow_models_load_and_predict(stored):
    import mlflow

    runs = {(run.data.tags.get("kind"), run.info.run_name): run.info.run_id for run in mlflow_runs(stored.root)}
    names = ("classifier", "ca/forms/w2"), ("dynamic-bias", "speeches/2000-2005")
    mlflow.set_tracking_uri(tracking_uri(stored.root))
    try:
        probe, model = (mlflow.pyfunc.load_model(f"runs:/{runs[name]}/model") for name in names)
    finally:
        mlflow.set_tracking_uri(None)
    assert probe.metadata.flavors["python_function"]["loader_module"] == "genderlens.pipeline.models"
    assert set(probe.predict(np.random.default_rng(0).normal(size=(200, 24)))["gender"]) == {"f", "m"}
    table, reported = model.predict(pd.DataFrame({"word": ["nurse"]})), summary(stored.root)["bias"]["words"]["nurse"]
    assert list(table["mean"]) == pytest.approx(reported["bias"], abs=1e-4)


def test_sync_finds_its_runs_published_and_gives_a_new_store_the_same_ones(stored, command, monkeypatch, tmp_path):
    monkeypatch.chdir(stored.root)
    assert "MLflow: 0 runs published" in command("sync").out
    clone = shutil.copytree(stored.after, tmp_path / "clone", ignore=shutil.ignore_patterns(".genderlens"))
    monkeypatch.chdir(clone)
    assert "left out" not in command("sync").err
    of_stages = [run for run in result_runs(stored.root) if not run[0].startswith("speeches.xlsx")]
    assert len(of_stages) > 10
    for old, new in zip(of_stages, result_runs(clone), strict=True):
        assert_kept(dict(enumerate(old)), dict(enumerate(new)), old[0])


def test_status_knows_every_stage_and_finds_only_the_code_changed(stored, command, monkeypatch):
    monkeypatch.chdir(stored.root)
    stale = json.loads(command("status", "--json").out)["stale"]
    reasons = {reason.split(":")[0] for own in stale.values() for reason in own}
    new_keys = re.compile(
        r"gender.(lexicon.confidence|probe.pruner)|bias.(categories|ratings|change|groups|counts|trajectories.pairs)"
    )
    assert stale.pop("index-speeches") == stale.pop("lookup-ca") == ["it has never run"]
    assert {reason for reason in reasons if not new_keys.match(reason)} - {"it has never run"} <= {
        f"its {part} changed" for part in ("code", "libraries", "definition")
    }
    assert not any("it has never run" in own for own in stale.values())


def test_the_examples_run(followed):
    root, results = followed.root, summary(followed.root)
    assert (root / "out" / "figures" / "bias.pdf").is_file()
    assert (root / "2003.vec").read_text().count("\nnurse ") == 1
    assert list(results["gender"]) == ["ca"]
    assert results["gender"]["ca"]["verdicts"]["forms"]["p_value"] < 0.05
    assert results["bias"]["words"]["nurse"]["low"][-1] > 0 > results["bias"]["words"]["engineer"]["high"][-1]
    assert results["vectors"]["cc-ca-300"]["probe"]["verdict"] == "effect"
    assert {"data/own/speeches.xlsx", "data/own/ca-noticies.txt"} <= results["provenance"]["inputs"].keys()
    published = {(run.info.run_name, run.data.tags.get("kind")) for run in mlflow_runs(root)}
    assert {("vectors/cc-ca-300", "classifier"), ("vectors/cc-ca-300", "gender-dimension")} <= published


def test_the_released_flows_computed_every_stage_again_with_the_same_results(release, stored, followed):
    old, new = stored.after, followed.root
    assert (new / "flows/studies.py").read_bytes() == (release / "flows/studies.py").read_bytes()
    assert "ca/forms/w2" in {run.info.run_name for run in mlflow_runs(new) if run.data.tags.get("label") == "upgraded"}
    assert_kept(*(plain(read_yaml(root / "params.yaml")) for root in (old, new)))
    assert followed.computed == {
        "report",
        "index-speeches",
        "lookup-ca",
        *(path.parent.name for path in old.glob("artifacts/*/record.json")),
    }
    for path in old.glob("artifacts/*/record.json"):
        before, after = (json.loads(each.read_bytes()) for each in (path, new / path.relative_to(old)))
        if before["step"] == "embed":  # its loss is taken on other pairs
            assert after["outputs"] == before["outputs"]
        elif before["step"] == "smooth":
            assert after["metrics"]["elbo"] >= before["metrics"]["elbo"] - ROUNDING
        elif before["step"] != "bias":
            assert_kept({key: before[key] for key in ("metrics", "curve")}, after, str(path), within=ROUNDING)
    call(new, "genderlens", "bias", "speeches.xlsx", "--words=nurse,engineer", "-o", "out", f"--set={PAPERS_METHOD}")
    for name in ("results/summary.json", "out/bias.json"):
        before, after = (json.loads((root / name).read_text("utf-8")) for root in (old, new))
        assert before.pop("provenance")["inputs"].items() <= after["provenance"]["inputs"].items()
        assert all(credit in after["credits"] for credit in before.pop("credits"))
        nulls = before.get("bias", before)["nulls"]  # a window outside the corpus is no longer mentioned
        nulls |= {"window_reason": None, "sentences": nulls["sentences"][:-1]}
        for part in (before, before.get("bias", {})):  # the verdict on the axis has taken this warning's place
            if "warnings" in part:
                part["warnings"] = [text for text in part["warnings"] if "the direction is weak" not in text]
        assert {*before.pop("files", ())} <= {*after.get("files", ())}
        was, now = before.get("bias", before), after.get("bias", after)
        for word, own in was["words"].items():
            assert now["words"][word]["bias"] == pytest.approx(own["bias"], abs=ANOTHER_FIT)
        for key in (*FITTED, "metrics", "nulls"):
            assert_keys_kept(was.pop(key), now[key], f"{name}/{key}")
        assert_kept(before, after, name, within=ROUNDING)


def test_a_stored_model_gives_the_measures_that_it_gave(stored, command):
    before = json.loads((stored.after / "out" / "bias.json").read_text("utf-8"))
    options = ("--words=nurse,engineer", f"--set={PAPERS_METHOD}", "--json")
    after = json.loads(command("bias", stored.after / "out", *options).out)
    assert_kept({key: before[key] for key in FITTED}, after, within=ROUNDING)


def assert_keys_kept(old, new, place):
    if isinstance(old, dict):
        for key, value in old.items():
            assert_keys_kept(value, new[key], f"{place}/{key}")
    elif isinstance(old, list):
        for before, after in zip(old, new, strict=True):
            assert_keys_kept(before, after, place)
    else:
        assert (old is None) == (new is None), place


def assert_kept(old, new, place="", *, within=0):
    """Keys may have been added, but every value that was there is the same, or a number so near."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert_kept(value, new[key], f"{place}/{key}", within=within)
    elif within and isinstance(old, list):
        assert len(new) == len(old), place
        assert_kept(dict(enumerate(old)), new, place, within=within)
    elif within and isinstance(old, float):
        assert new == pytest.approx(old, rel=within, abs=within), place
    else:
        assert new == old, place
