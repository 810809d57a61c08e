"""`genderlens run`, with the real Prefect, DVC, Optuna and MLflow."""

import os
import re
import shutil
import signal
from collections import Counter
from types import SimpleNamespace

import optuna
import psutil
import pytest
from optuna.storages.journal import JournalFileBackend, JournalStorage

import genderlens
from genderlens.execution.up_to_date import finish_if_up_to_date
from genderlens.pipeline.dvc.files import dvc_hash
from genderlens.studies.registry import open_workspace
from genderlens.workspace.preparation import Request
from support.reports import report_of
from support.study import (
    alive,
    call,
    computed,
    in_background,
    mlflow_client,
    mlflow_runs,
    result_runs,
    summary,
    wait_until,
)


def test_a_run_prints_its_answers_and_writes_the_results(finished):
    printed, page = " ".join(finished.printed.split()), (finished.root / "results" / "report.html").read_text("utf-8")
    answers = report_of(summary(finished.root)).answers()
    assert printed.startswith(" ".join(f"{each.question} {each.answer} How sure? {each.certainty}" for each in answers))
    assert f"Report: {finished.root / 'results' / 'report.html'}" in finished.printed
    for warning in ("are synthetic", "'edukation' does not occur"):
        assert warning in printed
    assert "a planted leak" in page and "paradigms still carry agreement" in page
    results = summary(finished.root)
    forms, neutral = results["gender"]["synthetic"]["results"]
    assert forms["probe"]["margin"] > 0.3 > 0.1 > neutral["probe"]["margin"]
    verdicts = results["gender"]["synthetic"]["verdicts"]
    assert [verdict["verdict"] for verdict in verdicts.values()] == ["effect", "inconclusive"]
    assert all(verdict["sentence"] in page for verdict in verdicts.values())
    assert len(forms["splits"]) == 10
    assert results["bias"]["years"] == list(range(1940, 2020, 10))
    assert len(results["bias"]["words"]["race"]["bias"]) == 8
    figures = Counter(path.suffix for path in (finished.root / "results" / "figures").iterdir())
    assert figures == dict.fromkeys((".png", ".pdf", ".svg"), len(set(re.findall('src="data:image/svg[^"]+', page))))
    assert figures[".png"] > 14


def test_a_run_answers_the_whorf_question_in_a_sentence_and_a_noun_can_be_looked_into(finished, command, monkeypatch):
    found = genderlens.load_results(finished.root)
    whorf = found.details["whorf"]
    adjectives, (_, underived, _, forms) = whorf["adjectives"]["synthetic"], whorf["things"]["synthetic"]
    assert (adjectives["verdict"], forms["verdict"]) == ("no_effect", "effect")
    assert underived["verdict"] != "effect"
    assert found.findings[0] == adjectives["sentence"] and found.findings[1].startswith(underived["sentence"])
    assert found.findings[2].startswith("By the paper's method")
    assert {"adjectives", "things", "labels", "synthetic-merges", "synthetic-nouns"} <= found.tables.keys()

    word, gender = found.tables["evaluation-nouns"].loc[0, ["word", "gender"]]
    noun = genderlens.noun(f"{word}s".upper(), "synthetic", workspace=finished.root)
    row = found.tables["synthetic-nouns"].set_index("word").loc[word]
    assert (noun["word"], noun["gender"], noun["tokens"]) == (word, gender, row["tokens"])
    assert noun["score"] == pytest.approx(row["score"], abs=0.001)
    guesses = noun["predictions"]["forms/w2"]
    assert guesses["feminine"] == guesses["held_out"] * (gender == "f")
    assert len(noun["neighbours"]["neutral"]) == 10
    assert [f"[{word}" in sentence for sentence in noun["sentences"]] == [True] * 5
    monkeypatch.chdir(finished.root)
    assert noun["sentences"][0] in command("noun", word, "--language=synthetic").out
    assert f"near matches: {word}" in command("noun", f"{word}x", "--language=synthetic", status=2).err
    assert "the study has synthetic" in command("noun", word, "--language=es", status=2).err


def test_each_studys_first_finding_is_said_once_before_the_report_is_begun(finished):
    lines = finished.said.splitlines()
    early = [line for line in lines[: [each.startswith("report:") for each in lines].index(True)] if "is done." in line]
    assert sorted(line.split()[1] for line in early) == ["bias", "gender"]
    answers = {f"{each.question} {each.answer}" for each in report_of(summary(finished.root)).answers()}
    assert {line.partition(" study is done. ")[2] for line in early} <= answers


def test_a_run_with_nothing_to_do_needs_no_prefect_and_still_publishes_and_versions(finished, copy):
    shutil.rmtree(copy / ".genderlens/prefect")
    client, (lost, *_) = (
        mlflow_client(copy),
        (run for run in mlflow_runs(copy) if run.data.tags.get("kind") == "embedding"),
    )
    client.delete_tag(lost.info.run_id, "genderlens.result")
    (copy / "data/notes.txt").write_text("No stage reads this.")
    done = call(copy, "genderlens", "run", "--label=again")
    assert {run.data.tags.get("label") for run in mlflow_runs(copy) if "kind" in run.data.tags} == {"again", None}
    assert "0 of 27 stages" in done.stderr and "Checked: all 27 stages" in done.stderr
    assert done.stdout.replace(str(copy), str(finished.root)) == finished.printed
    assert not (copy / ".genderlens/prefect").exists()
    assert result_runs(copy) == result_runs(finished.root)
    assert dvc_hash(copy / "data") in (copy / "data.dvc").read_text()


@pytest.mark.parametrize("change", ["a setting", "the studies", "an input", "an output", "the cache", "the flow"])
def test_any_change_leaves_the_run_to_the_flow(copy, monkeypatch, change):
    monkeypatch.chdir(copy)
    edits = {"an input": ("data/pairs.tsv", "lord\tlady\n"), "the flow": ("flows/studies.py", "print('mine')\n")}
    edits["an output"] = ("artifacts/verdict/details.json", " ")
    if change in edits:
        with (copy / edits[change][0]).open("a") as stream:
            stream.write(edits[change][1])
    if change == "the cache":
        shutil.rmtree(copy / ".dvc/cache")
    studies = ["bias"] if change == "the studies" else ["gender", "bias"]
    request = Request(None, studies, {"gender.probe.epochs": 13 if change == "a setting" else 12})
    assert not finish_if_up_to_date(open_workspace(copy), request)


def test_optuna_holds_a_study_for_each_split(finished):
    storage = JournalStorage(JournalFileBackend(str(finished.root / ".genderlens/optuna/synthetic-forms-w2.log")))
    assert [study.n_trials for study in optuna.get_all_study_summaries(storage)] == [4] * 10


def test_a_probe_setting_reruns_only_what_follows_and_an_edit_meanwhile_fails_the_run(copy, prefect_api, tmp_path):
    def written():
        return {path: path.stat().st_mtime_ns for path in copy.glob("artifacts/*/record.json")}

    runs, before = len(mlflow_runs(copy)), written()
    command, log = ("genderlens", "run", "--set", "gender.probe.epochs=13"), tmp_path / "run.log"
    with in_background(copy, *command, log=log, ready="stages to bring up to date") as process:
        with (copy / "data/pairs.tsv").open("a") as stream:
            stream.write("lord\tlady\n")
        assert process.wait(900) == 2, log.read_text()
    changed = SimpleNamespace(stderr=log.read_text())
    assert "the report is out of date" in changed.stderr and ": input changed: data/pairs.tsv" in changed.stderr
    assert "Report: " not in changed.stderr and "Traceback" not in changed.stderr
    probes = {"probe-synthetic-forms-w2", "probe-synthetic-neutral-w2", "evidence-synthetic", "lookup-synthetic"}
    assert "params.yaml: gender.probe.epochs: 12 -> 13" in changed.stderr
    assert computed(changed) == probes | {"verdict", "report"}
    assert {path.parent.name for path, time in written().items() if time != before[path]} == probes | {"verdict"}
    assert len(mlflow_runs(copy)) == runs + 2 * (1 + 4 + 2)


def test_a_second_run_in_the_workspace_is_refused(copy):
    settings = (copy / "params.yaml").read_bytes()
    with open_workspace(copy).lock():
        refused = call(copy, "genderlens", "run", "--set", "cores=1", status=2)
        assert f"another run (process {os.getpid()}) is using this workspace" in refused.stderr
        assert "another run" in call(copy, "dvc", "repro", status=255).stderr
    assert (copy / "params.yaml").read_bytes() == settings


def test_ctrl_c_leaves_no_process_and_keeps_the_checkpoint(copy, tmp_path):
    log = tmp_path / "run.log"
    endless = "bias.smoothing={steps: 1000000, tolerance: 0, checkpoint_seconds: 0}"
    command = ("genderlens", "run", "--study", "bias", "--set", endless)
    (database := copy / ".genderlens/prefect/prefect.db").write_bytes(b"not a database" * 100)  # it starts a new one

    def checkpoints():
        return list(copy.glob(".genderlens/checkpoints/smooth-sotu/*/fit-*.npz"))

    with in_background(copy, *command, log=log, ready="stages to bring up to date") as process:
        wait_until(lambda: any(run.info.status == "RUNNING" for run in mlflow_runs(copy)), "the fit's curve")
        children = psutil.Process(process.pid).children(recursive=True)
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(120) == 1
    assert alive(children) == []
    assert "Traceback" not in log.read_text()
    assert checkpoints()
    assert "prefect.db is damaged" in log.read_text()
    assert database.with_stem("prefect-damaged-1").read_bytes() == b"not a database" * 100
    assert "RUNNING" not in {run.info.status for run in mlflow_runs(copy)}
