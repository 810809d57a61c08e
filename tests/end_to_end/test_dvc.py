"""DVC's own commands, without Prefect."""

import json

from genderlens.config.yamlfile import plain, read_yaml
from support.study import call, commit, forget, mlflow_runs, output_hashes, result_runs, small_workspace


def test_fetch_readies_a_new_workspace_for_plain_dvc(tmp_path, prefect_api):
    root = small_workspace(tmp_path).root
    call(root, "genderlens", "fetch")
    assert {path.name for path in (root / "artifacts").iterdir()} == {"check", "fetch-sotu", "generate-synthetic"}
    assert call(root, "dvc", "repro", "extract-synthetic").stdout.count("Running stage") == 2


def test_plain_dvc_repro_gives_the_same_outputs_and_runs(finished, copy):
    forget(copy, "smooth-sotu", "bias-sotu", "probe-synthetic-forms-w2", "verdict")
    (copy / ".genderlens/mlflow.db").unlink()
    assert call(copy, "dvc", "repro").stdout.count("Running stage") == 5  # with `check`
    assert output_hashes(copy) == output_hashes(finished.root)
    assert plain(read_yaml(copy / "dvc.lock")) == plain(read_yaml(finished.root / "dvc.lock"))
    runs, expected = result_runs(copy), result_runs(finished.root)
    assert len(runs) == len(mlflow_runs(copy)) == 1 + (1 + 4) + 4
    assert all(run in expected for run in runs)


def test_plain_dvc_repro_stops_at_a_bad_setting_or_a_drifted_graph(copy):
    settings = (copy / "params.yaml").read_text()
    for old, new, message in (
        ("epochs: 12", "epochs: 0", "gender.probe.epochs cannot be 0"),
        ("[forms, neutral]", "[forms]", "Run `genderlens fetch`"),
    ):
        (copy / "params.yaml").write_text(settings.replace(old, new))
        assert message in call(copy, "dvc", "repro", status=255).stderr
    assert (copy / "results" / "report.html").exists()


def test_dvc_shows_metrics_and_plots(finished, tmp_path):
    metrics = json.loads(call(finished.root, "dvc", "metrics", "show", "--json").stdout)[""]["data"]
    assert metrics["artifacts/probe-synthetic-forms-w2/metrics.json"]["data"]["accuracy"] > 0.8
    plots = json.loads(call(finished.root, "dvc", "plots", "show", "--json", "--out", str(tmp_path)).stdout)
    assert "errors" not in plots
    assert len(plots["data"]["smooth-sotu"][0]["content"]["data"]["values"]) == 2


def test_an_experiment_changes_a_setting_and_dvc_compares_it(copy, tmp_path):
    commit(copy)
    call(copy, "git", "config", "user.name", "test")
    call(copy, "git", "config", "user.email", "test@example.invalid")
    stage = "dimension-synthetic-forms-w2"
    call(copy, "dvc", "exp", "run", "--name", "short", "-S", "gender.dimension.steps=50", stage)
    assert "50" in {run.data.params.get("gender.dimension.steps") for run in mlflow_runs(copy)}
    assert "short" in call(copy, "dvc", "exp", "list").stdout
    changes = json.loads(call(copy, "dvc", "metrics", "diff", "--json").stdout)
    assert list(changes) == [f"artifacts/{stage}/metrics.json"]
    assert any(change["diff"] for change in changes[f"artifacts/{stage}/metrics.json"].values())
    plots = json.loads(call(copy, "dvc", "plots", "diff", "--json", "--out", str(tmp_path / "plots")).stdout)
    assert {point["rev"] for point in plots["data"][stage][0]["content"]["data"]["values"]} == {"HEAD", "workspace"}
