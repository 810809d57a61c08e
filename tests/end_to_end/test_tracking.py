import html
import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from mlflow.utils.file_utils import local_file_uri_to_path

from genderlens.embeddings.vectors import load_vectors
from genderlens.pipeline.dvc.files import dvc_hash
from genderlens.pipeline.records import Record
from genderlens.pipeline.stage import DETAILS_FORMAT
from genderlens.studies.gender.steps.experiments import PREDICTIONS_FORMAT
from genderlens.studies.registry import open_workspace
from genderlens.tracking.background import Tracker
from genderlens.tracking.store import tracking_uri
from support.study import call, mlflow_client, mlflow_runs, output_hashes, result_runs, summary, wait_until

PROBE = "probe-synthetic-forms-w2"


def publish(root, stage, *, label=None):
    workspace = open_workspace(root)
    stages = workspace.graph(workspace.params_file().validated()).stages
    with Tracker(workspace.publisher(label=label), stages) as tracker:
        tracker.publish(stage)


def run_of(root, stage):
    (run,) = (run for run in mlflow_runs(root) if run.data.tags.get("dvc.stage") == stage)
    return run


def figures_of(run):
    return {
        path.stem: path.read_bytes() for path in Path(local_file_uri_to_path(run.info.artifact_uri)).glob("figures/*")
    }


@pytest.fixture
def unpublished(finished, tmp_path):
    return shutil.copytree(finished.snapshot, tmp_path / "new", ignore=shutil.ignore_patterns("mlflow*"))


@pytest.fixture(scope="module")
def top_level(finished):
    return {
        (run.data.tags["kind"], run.info.run_name): run
        for run in mlflow_runs(finished.root)
        if "mlflow.parentRunId" not in run.data.tags and run.data.tags["kind"] not in ("verdict", "whorf")
    }


def test_every_result_is_a_named_run(top_level):
    kinds, names = ("embedding", "classifier", "gender-dimension"), ("synthetic/forms/w2", "synthetic/neutral/w2")
    assert set(top_level) == {(kind, name) for kind in kinds for name in names} | {("dynamic-bias", "sotu/1940-2010")}


def test_runs_hold_settings_curves_figures_the_commit_and_dvcs_hashes(finished, top_level):
    client, hashes = mlflow_client(finished.root), output_hashes(finished.root)
    commit = call(finished.root, "git", "rev-parse", "HEAD").stdout.strip()
    expected = {
        "embedding": ("gender.skipgram.dimensions", "24", "loss_by_epoch", 5),
        "classifier": ("gender.probe.epochs", "12", "accuracy_by_split", 10),
        "gender-dimension": ("gender.dimension.steps", "200", "objective_by_step", 50),
        "dynamic-bias": ("bias.smoothing.dimensions", "8", "elbo_by_step", 2),
    }
    for (kind, _), run in top_level.items():
        key, value, curve, points = expected[kind]
        assert run.info.status == "FINISHED"
        assert run.data.params[key] == value
        assert len(client.get_metric_history(run.info.run_id, curve)) == points
        assert client.list_artifacts(run.info.run_id, "figures")
        assert run.data.tags["mlflow.source.git.commit"] == commit
        assert ("synthetic" in run.data.tags) == (kind != "dynamic-bias")
        assert ("lemmatiser_lemma_accuracy" in run.data.metrics) == (kind != "dynamic-bias")
        assert "caution" not in run.data.tags
        inputs = {tag.removeprefix("dvc.input."): md5 for tag, md5 in run.data.tags.items() if "input.artifacts" in tag}
        assert inputs
        assert inputs.items() <= hashes.items()


def test_the_bias_run_holds_the_baselines_the_convergence_and_the_nulls(finished, top_level):
    run, bias = top_level["dynamic-bias", "sotu/1940-2010"].data, summary(finished.root)["bias"]
    for method in ("smoothing", "independent", "warm_start"):
        assert run.metrics[f"held_out_{method}"] == bias["baselines"]["likelihood"][method]
    for name, test in bias["nulls"]["direction"].items():
        assert run.metrics[f"p_{name}"] == test["p_value"]
    assert (run.metrics["converged"], run.metrics["steps"]) == (0, 20)
    assert (run.tags["verdict"], run.metrics["anchors"]) == ("invalid", bias["axis"]["anchors"])
    assert run.tags["mlflow.note.content"].startswith("The gender axis of “State of the Union” is invalid")
    assert run.metrics["word1_race_change"] == bias["words"]["race"]["change"]["estimate"]


def test_both_tests_of_the_whorf_question_are_runs_with_their_sentences(finished):
    runs = {run.info.run_name: run.data for run in mlflow_runs(finished.root) if run.data.tags.get("kind") == "whorf"}
    things = {f"synthetic/neutral/{part}-things" for part in ("all", "underived", "derived")}
    assert runs.keys() == {"synthetic/adjectives", "synthetic/forms/all-things", *things}
    run, result = runs["synthetic/adjectives"], summary(finished.root)["whorf"]["adjectives"]["synthetic"]
    assert run.metrics["persons_estimate"] == result["persons"]["estimate"]
    assert (run.tags["verdict_sentence"], run.tags["synthetic"]) == (result["sentence"], "true")
    assert run.params["gender.adjectives.margin"] == "0.25"


def test_each_verdict_and_the_audit_is_a_run_with_its_sentence(finished):
    runs = {run.info.run_name: run.data for run in mlflow_runs(finished.root) if run.data.tags.get("kind") == "verdict"}
    language = summary(finished.root)["gender"]["synthetic"]
    for key, name in (("verdicts", "verdict"), ("cross_validation", "cross-validation")):
        for condition, verdict in language[key].items():
            run = runs.pop(f"synthetic/{condition}/{name}")
            assert (run.tags["verdict"], run.tags["mlflow.note.content"]) == (verdict["verdict"], verdict["sentence"])
            assert run.metrics["balanced_accuracy"] == verdict["balanced_accuracy"]
    assert list(runs) == ["synthetic/audit"]
    page = html.unescape((finished.root / "results/report.html").read_text("utf-8"))
    assert runs["synthetic/audit"].tags["mlflow.note.content"] in page


def test_each_configuration_is_a_child_run(finished, top_level):
    parent = top_level["classifier", "synthetic/forms/w2"].info.run_id
    children = [run for run in mlflow_runs(finished.root) if run.data.tags.get("mlflow.parentRunId") == parent]
    found = {tuple(run.data.params[key] for key in ("depth", "width", "nonlinearity")) for run in children}
    assert found == {(depth, "16", nonlinearity) for depth in "12" for nonlinearity in ("tanh", "relu")}
    assert sum(run.data.metrics["times_selected"] for run in children) == 10
    assert len(mlflow_client(finished.root).get_metric_history(children[0].info.run_id, "training_loss_by_epoch")) == 12


def test_the_papers_measures_stand_beside_the_verdict_and_the_selected_network(finished, top_level):
    language = summary(finished.root)["gender"]["synthetic"]
    for result in language["results"]:
        verdict, name = language["verdicts"][result["condition"]], f"synthetic/{result['condition']}/w2"
        for kind in ("gender-dimension", "classifier"):
            tags = top_level[kind, name].data.tags
            assert tags["verdict"] == verdict["verdict"]
            assert all(part in tags["mlflow.note.content"] for part in (verdict["sentence"], tags["verdict_reason"]))
        best = max(result["configurations"], key=lambda each: each["metrics"]["times_selected"])
        params = top_level["classifier", name].data.params
        assert {key: params[f"selected_{key}"] for key in best["params"]} == {
            k: str(v) for k, v in best["params"].items()
        }
        assert tags["selected"].endswith(
            f"{best['params']['nonlinearity']} ({best['metrics']['times_selected']} of 10 splits)"
        )


def test_a_new_verdict_reaches_earlier_runs_and_spares_the_users_notes(unpublished):
    root, other = unpublished, "probe-synthetic-neutral-w2"
    held = (folder := root / "artifacts/verdict").rename(root / "held")
    for stage in (PROBE, other):
        publish(root, stage)
    assert run_of(root, PROBE).data.tags["verdict"] == "pending"
    held.rename(folder)
    publish(root, "verdict")
    assert run_of(root, PROBE).data.tags["verdict"] == "effect"

    mlflow_client(root).set_tag(run_of(root, other).info.run_id, "mlflow.note.content", "Mine.")
    details, record = DETAILS_FORMAT.read(folder / "details.json"), Record.load(folder / "record.json")
    for verdict in details["verdicts"]:
        verdict |= {"verdict": "inconclusive", "reason": "not_ruled_out", "by_seed": [0.5, 0.6, 0.7], "seed_sd": 0.1}
    DETAILS_FORMAT.write(folder / "details.json", details)
    replace(record, outputs={"artifacts/verdict/details.json": dvc_hash(folder / "details.json")}).save(
        folder / "record.json"
    )
    publish(root, "verdict")
    publish(root, late := "dimension-synthetic-forms-w2")
    for stage in (PROBE, other, late):
        tags = run_of(root, stage).data.tags
        assert (tags["verdict"], tags["p_value_of"]) == ("inconclusive", "seed 1 of 3 alone, uncorrected")
        assert tags["mlflow.note.content"].startswith("Mine." if stage == other else "**Verdict: inconclusive.**")

    record = Record.load(path := root / "artifacts" / PROBE / "record.json")
    replace(record, outputs=dict.fromkeys(record.outputs, "other predictions")).save(path)
    publish(root, PROBE)
    verdicts = [run.data.tags["verdict"] for run in mlflow_runs(root) if run.data.tags.get("dvc.stage") == PROBE]
    assert verdicts == ["pending", "inconclusive"]


def test_the_corpus_treebanks_and_overrides_are_given_in_words_even_after_an_outage(unpublished, server, monkeypatch):
    (table := unpublished / "data/overrides/synthetic.tsv").write_text("word\tgender\nmar\tf\nagua\texclude\n")
    record = Record.load(path := unpublished / "artifacts/lexicon-synthetic/record.json")
    replace(record, inputs=record.inputs | {"data/overrides/synthetic.tsv": dvc_hash(table)}).save(path)
    with monkeypatch.context() as patch:
        patch.setenv("MLFLOW_TRACKING_URI", server.url(""))
        for label in ("first", "second"):
            publish(unpublished, PROBE, label=label)
    table.write_text("word\tgender\n")
    publish(unpublished, PROBE)
    run, language = run_of(unpublished, PROBE).data, summary(unpublished)["gender"]["synthetic"]
    assert (run.params["overrides_count"], run.params["overrides"]) == ("2", "agua exclude, mar f")
    title = open_workspace(unpublished).catalogue().datasets["synthetic"].title
    assert run.params["corpus_title"] == run.params["treebanks"] == title
    assert int(run.params["corpus_tokens"]) == language["corpus"]["tokens"]
    assert (run.tags["label"], run.tags["label.second"]) == ("first", "true")


def test_runs_take_the_reports_figures_and_draw_the_same_ones_after_a_kill(finished, top_level, unpublished):
    taken, drawn = figures_of(top_level["dynamic-bias", "sotu/1940-2010"]), finished.root / "results/figures"
    assert all(image == (drawn / f"bias-{name}.png").read_bytes() for name, image in taken.items() if name != "elbo")
    sweep = figures_of(top_level["classifier", "synthetic/forms/w2"])["sweep"]
    assert sweep == (drawn / "synthetic-sweep-forms-w2.png").read_bytes()

    (unpublished / "results/figures/bias-bias.png").write_bytes(b"edited")
    with pytest.raises(KeyboardInterrupt):
        workspace = open_workspace(unpublished)
        stages = workspace.graph(workspace.params_file().validated()).stages
        with Tracker(workspace.publisher(), stages, before_report=True) as tracker:
            tracker.publish("bias-sotu")
            wait_until(lambda: list(tracker.publisher.outbox), "the result to be kept")
            raise KeyboardInterrupt
    assert list(figures_of(run_of(unpublished, "bias-sotu"))) == ["elbo"]
    shutil.rmtree(unpublished / "artifacts")
    workspace.publisher().sync()
    own = figures_of(run := run_of(unpublished, "bias-sotu"))
    assert own.keys() == taken.keys() and own["bias"] != b"edited"
    assert "genderlens.awaited_figures" not in run.data.tags and not list(tracker.publisher.outbox)


def test_a_publication_that_was_cut_short_is_replaced_once(copy, top_level):
    before = Counter(run.info.run_name for run in mlflow_runs(copy))
    cut = top_level["classifier", "synthetic/forms/w2"].info.run_id
    mlflow_client(copy).update_run(cut, status="RUNNING")
    for _ in range(2):
        publish(copy, PROBE)
    runs = mlflow_runs(copy)
    assert Counter(run.info.run_name for run in runs) == before
    assert cut not in {run.info.run_id for run in runs}


def test_a_failing_mlflow_server_costs_only_a_warning(copy, server, monkeypatch, capsys):
    monkeypatch.setenv("MLFLOW_TRACKING_URI", server.url(""))
    publish(copy, PROBE)
    assert "MLflow takes no runs" in capsys.readouterr().err
    assert [result.record.stage for result in open_workspace(copy).publisher().outbox] == [PROBE]


def test_a_classifier_leads_back_to_its_embedding_corpus_and_tagger(finished, top_level):
    client, hashes = mlflow_client(finished.root), output_hashes(finished.root)
    for run in mlflow_runs(finished.root):
        assert bool(client.get_run(run.info.run_id).inputs.dataset_inputs) == ("kind" in run.data.tags)
    run = client.get_run(top_level["classifier", "synthetic/forms/w2"].info.run_id)
    found = {each.tags[0].value: each.dataset for each in run.inputs.dataset_inputs}
    for role, name in {
        "embedding": "embed-synthetic-forms-w2/vectors.bin",
        "corpus": "extract-synthetic/paragraphs.txt",
        "tagger": "tagger-synthetic/tagger.npz",
    }.items():
        assert (found[role].name, found[role].digest) == (name, hashes[f"artifacts/{name}"])
    embedding = top_level["embedding", "synthetic/forms/w2"].info.run_id
    assert run.data.tags["lineage.embed-synthetic-forms-w2"] == embedding


@pytest.fixture
def load(finished, top_level):
    import mlflow

    mlflow.set_tracking_uri(tracking_uri(finished.root))
    yield lambda *key: mlflow.pyfunc.load_model(f"runs:/{top_level[key].info.run_id}/model")
    mlflow.set_tracking_uri(None)


def test_the_selected_probe_loads_and_predicts_as_it_did_in_the_sweep(finished, load):
    model, folder = load("classifier", "synthetic/neutral/w2"), finished.root / "artifacts"
    axes, arrays = PREDICTIONS_FORMAT.read_arrays(folder / "probe-synthetic-neutral-w2/predictions.npz")
    vectors = load_vectors(folder / "embed-synthetic-neutral-w2/vectors.bin")[axes["words"]]
    probe = model.get_raw_model()
    swept = arrays["feminine"][axes["configurations"].index(probe.configuration.name), probe.epoch - 1]
    assert list(model.predict(vectors)["gender"] == "f") == list(swept)
    splits = summary(finished.root)["gender"]["synthetic"]["results"][1]["splits"]
    votes = Counter((split["depth"], split["nonlinearity"], split["epoch"]) for split in splits)
    assert votes[probe.configuration.depth, probe.configuration.nonlinearity, probe.epoch] == max(votes.values())


def test_the_dynamic_model_loads_and_gives_the_reports_trajectory(finished, load):
    model, reported = load("dynamic-bias", "sotu/1940-2010"), summary(finished.root)["bias"]
    table = model.predict(pd.DataFrame({"word": ["race"]}))
    assert list(table["year"]) == reported["years"]
    assert list(table["mean"]) == pytest.approx(reported["words"]["race"]["bias"], abs=1e-4)
    assert len(model.get_raw_model().neighbours("race", 1980, top=3, min_count=1)) == 3


def test_results_of_an_outage_outlive_their_files(copy, server, monkeypatch):
    expected = [run for run in result_runs(copy) if run[0].startswith(("sotu", "synthetic/forms/w2"))]
    copy = shutil.copytree(copy, copy.with_name("new"), ignore=shutil.ignore_patterns("mlflow*"))
    with monkeypatch.context() as patch:
        patch.setenv("MLFLOW_TRACKING_URI", server.url(""))
        for stage in (PROBE, "bias-sotu", "embed-synthetic-forms-w2", "dimension-synthetic-forms-w2"):
            publish(copy, stage)
    shutil.rmtree(copy / "artifacts")
    assert "4 runs published" in call(copy, "genderlens", "sync").stdout
    assert result_runs(copy) == expected
    assert list((copy / ".genderlens/outbox").iterdir()) == []


def test_a_result_that_mlflow_refuses_holds_no_other_up(unpublished):
    root = unpublished
    (root / "artifacts/smooth-sotu/model.npz").unlink()
    publisher = open_workspace(root).publisher()
    refused = publisher.send_all(map(publisher.result, ["bias-sotu", "embed-synthetic-forms-w2"]))
    assert list(refused) == ["bias-sotu"] and "model.npz" in refused["bias-sotu"]
    assert [run.data.tags["kind"] for run in mlflow_runs(root) if run.info.status == "FINISHED"] == ["embedding"]
