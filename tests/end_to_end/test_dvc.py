"""DVC's own commands, without Prefect."""

import json

from support.study import call, mlflow_runs, output_hashes, small_workspace


def test_plain_dvc_repro_gives_the_same_outputs_and_runs(request, tmp_path):
    def runs(root):
        return sorted(
            (
                run.info.run_name,
                run.data.tags.get("kind", ""),
                run.data.tags["genderlens.result"],
                run.data.metrics,
                run.data.params,
            )
            for run in mlflow_runs(root)
        )

    root = small_workspace(tmp_path).root
    call(root, "genderlens", "fetch")
    assert {path.name for path in (root / "artifacts").iterdir()} == {"check", "fetch-sotu", "generate-synthetic"}
    call(root, "dvc", "repro")
    finished = request.getfixturevalue("finished")  # only now, as another worker has been running it meanwhile
    assert output_hashes(root) == output_hashes(finished.root)
    assert runs(root) == runs(finished.root)
    assert call(root, "dvc", "repro").stdout.count("Running stage") == 1  # only `check`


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
