"""Team mode: the compose file's services on PostgreSQL, and an S3 remote. The tests are the steps of one story."""

import json
import os
import re
import shutil
import signal
from types import SimpleNamespace

import boto3
import optuna
import pytest
import requests

from genderlens.studies.registry import open_workspace
from support.compose import PASSWORD, Compose
from support.study import (
    call,
    commit,
    computed,
    free_port,
    in_background,
    mlflow_client,
    mlflow_runs,
    result_runs,
    summary,
    wait_until,
)


@pytest.fixture(scope="module")
def team(finished, tmp_path_factory):
    with Compose(tmp_path_factory.mktemp("team")) as compose:
        root = shutil.copytree(finished.snapshot, compose.folder / "workspace")
        for names in (["postgres"], ["mlflow", "prefect"], ["worker"]):
            for step in (compose.start, compose.wait_for):
                for name in names:
                    step(name)
        env = compose.environment("worker")
        yield SimpleNamespace(
            compose=compose, root=root, env=env, mlflow=env["MLFLOW_TRACKING_URI"], api=env["PREFECT_API_URL"]
        )


def test_a_deployment_runs_in_the_pool_and_leads_to_its_results(finished, team, monkeypatch):
    start = ("prefect", "deployment", "run", "study/team", "--watch", "--watch-interval=2")
    done = call(team.compose.folder, *start, "-p", 'overrides={"gender.dimension.top": 3}', env=team.env)
    flow_run = re.search(r"UUID: (\S+)", done.stdout)[1]
    assert summary(team.root)["settings"]["gender.dimension.top"] == 3
    assert [run[0] for run in result_runs(team.mlflow)] == [run[0] for run in result_runs(finished.root)]

    query = {"artifacts": {"flow_run_id": {"any_": [flow_run]}}}
    shown = {each["key"]: each["data"] for each in requests.post(f"{team.api}/artifacts/filter", json=query).json()}
    tops = [run for run in mlflow_runs(team.mlflow) if "kind" in run.data.tags]
    for run in tops:
        assert f"({team.mlflow}/#/experiments/{run.info.experiment_id}/runs/{run.info.run_id}?" in shown["mlflow-runs"]
        assert run.data.tags["prefect.flow_run_id"] == flow_run
    for name, table in open_workspace(team.root).report().main_tables().items():
        first = {table.heading(column): table.cell(table.rows[0], column) for column in table.shown_columns}
        assert json.loads(shown[f"results-{name}"])[0] == first
    assert shown.keys() >= {"answers", "mlflow", "results-gender", "results-bias-sotu", "results-axis-sotu"}

    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    studies = optuna.get_all_study_summaries(team.env["GENDERLENS_OPTUNA_STORAGE"])
    assert [study.n_trials for study in studies] == [4] * 20
    behind_compose = requests.get(
        f"{team.mlflow}/api/2.0/mlflow/experiments/get?experiment_id=0", headers={"Host": "mlflow:5000"}
    )
    assert behind_compose.ok


def test_a_run_outlasts_mlflow_and_sync_then_publishes_each_run_once(team, tmp_path):
    before, log = len(result_runs(team.mlflow)), tmp_path / "run.log"
    command = ("genderlens", "run", "--set=bias.smoothing.seed=1")
    with in_background(team.root, *command, log=log, ready="stages to bring up to date", env=team.env) as process:
        wait_until(lambda: ": done in " in log.read_text(), "a first stage")
        os.killpg(team.compose.processes["mlflow"].pid, signal.SIGKILL)
        assert process.wait(300) == 0, log.read_text()
    assert "run `genderlens sync`" in log.read_text() and "Traceback" not in log.read_text()
    assert "Nothing is lost" in call(team.root, "genderlens", "sync", status=1, env=team.env).stderr

    team.compose.start("mlflow")
    team.compose.wait_for("mlflow")
    call(team.root, "genderlens", "sync", env=team.env)
    assert "MLflow: 0 runs published" in call(team.root, "genderlens", "sync", env=team.env).stdout
    runs = result_runs(team.mlflow)
    assert len({run[:2] for run in runs}) == len(runs)
    assert len(runs) == before + 1
    assert [run.info.status for run in mlflow_runs(team.mlflow)] == ["FINISHED"] * len(runs)


def test_a_clone_pulls_from_s3_and_syncs_with_no_computation(finished, copy, tmp_path, prefect_api):
    port = free_port()
    address, log = f"http://127.0.0.1:{port}", tmp_path / "s3.log"
    env = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test", "AWS_DEFAULT_REGION": "us-east-1"}
    env["AWS_EC2_METADATA_DISABLED"] = "true"
    with in_background(tmp_path, "moto_server", "--host=127.0.0.1", f"--port={port}", log=log, ready="Running on"):
        keys = {"aws_access_key_id": "test", "aws_secret_access_key": "test", "region_name": "us-east-1"}
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
            boto3.client("s3", endpoint_url=address, **keys).create_bucket(Bucket="study")
        call(copy, "dvc", "remote", "add", "--default", "team", "s3://study/cache")
        call(copy, "dvc", "remote", "modify", "team", "endpointurl", address)
        commit(copy)
        call(copy, "dvc", "push", env=env)
        call(tmp_path, "git", "clone", "--quiet", str(copy), "clone")
        call(clone := tmp_path / "clone", "dvc", "pull", env=env)
    assert f"Report: {clone / 'results/report.html'}" in call(clone, "genderlens", "sync").stdout
    assert (clone / "results/report.html").read_bytes() == (finished.root / "results/report.html").read_bytes()
    assert result_runs(clone) == result_runs(finished.root)
    experiments = [each.experiment_id for each in mlflow_client(clone).search_experiments()]
    assert [model.status.value for model in mlflow_client(clone).search_logged_models(experiments)] == ["READY"] * 3
    assert "all 27 stages up to date" in call(clone, "genderlens", "status").stdout
    assert computed(call(clone, "genderlens", "run")) == set()
    assert result_runs(clone) == result_runs(finished.root)
