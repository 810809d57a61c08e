"""A study in a package of its own runs through DVC, Prefect, MLflow and the report, with no edit to the engine."""

import json
import re
import shutil
from pathlib import Path

import requests

from support.study import PACKAGE, call, computed, mlflow_client, mlflow_runs, output_hashes, summary

TOY = Path(__file__).parents[1] / "support" / "lengths"


def test_a_study_from_another_package_runs_through_every_tool(tmp_path, write, prefect_api):
    package = shutil.copytree(TOY, tmp_path / "site/lengths")
    write("site/lengths-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: lengths\nVersion: 1.0\n")
    write("site/lengths-1.0.dist-info/entry_points.txt", "[genderlens.studies]\nlengths = lengths.study:STUDY\n")
    write("study/data/mine.csv", "year,text\n1900,a be sea\n2000,a four letter\n")
    write("study/data/catalogue.yaml", "datasets: {mine: {title: Mine, holds: [dated], path: data/mine.csv}}")
    root, env = tmp_path / "study", {"PYTHONPATH": f"{package.parent}:{PACKAGE.parent}"}

    refused = call(root, "genderlens", "run", "--study=lengths", "--set=lengths.shortest=0", env=env, status=2)
    assert "lengths.shortest cannot be 0" in refused.stderr
    done = call(root, "genderlens", "run", "--study=lengths", "--set=lengths={corpus: mine, shortest: 2}", env=env)
    assert computed(done) == {"lengths-mine", "report"}
    assert "Checked: all 2 stages are up to date" in done.stderr
    assert "Words grew by 2.50 letters." in done.stdout
    assert "artifacts/lengths-mine/curve.csv" in output_hashes(root)

    (run,), client = mlflow_runs(root), mlflow_client(root)
    assert client.get_experiment(run.info.experiment_id).name == "genderlens-word-length"
    assert (run.data.params, run.data.metrics["change"]) == ({"lengths.shortest": "2"}, 2.5)
    curve = client.get_metric_history(run.info.run_id, "letters_by_year")
    assert [(point.step, point.value) for point in curve] == [(1900, 2.5), (2000, 5)]

    flow_run = {"any_": [run.data.tags["prefect.flow_run_id"]]}
    shown = requests.post(f"{prefect_api}/artifacts/filter", json={"artifacts": {"flow_run_id": flow_run}}).json()
    (table,) = [json.loads(each["data"]) for each in shown if each["key"] == "results-lengths"]
    assert table == [{"year": "1900", "letters": "2.50"}, {"year": "2000", "letters": "5.00"}]

    page = (root / "results/report.html").read_text("utf-8")
    assert summary(root)["lengths"]["change"] == 2.5
    assert all(part in page for part in ("<li>Words grew by 2.50 letters.", "The length of words</h2>", "<img", "5.00"))

    wording = package / "report/__init__.py"
    wording.write_text(wording.read_text().replace("Words grew", "Words lengthened"))
    assert re.findall("Running stage '(.+)'", call(root, "dvc", "repro", env=env).stdout) == ["check", "report"]
    assert "<li>Words lengthened by 2.50 letters." in (root / "results/report.html").read_text("utf-8")
