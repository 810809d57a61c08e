import re

import psutil
import requests

from support.study import alive, call, free_port, in_background, mlflow_runs, summary, wait_until


def test_a_deployment_runs_on_a_real_server_and_worker_and_both_uis_show_it(copy, tmp_path):
    port, mlflow_port = str(free_port()), str(free_port())
    api = f"http://127.0.0.1:{port}/api"

    def ask(path, **query):
        return requests.post(f"{api}/{path}/filter", json=query, timeout=30).json()

    with in_background(
        copy, "genderlens", "serve", "--prefect-port", port, log=tmp_path / "serve.log", ready="Serving"
    ) as serve:
        flows = {flow["id"]: flow["name"] for flow in ask("flows")}
        schemas = {
            flows[each["flow_id"]]: each["parameter_openapi_schema"]["properties"] for each in ask("deployments")
        }
        assert set(schemas) == {"data", "gender", "bias", "study"}
        assert {"items": {"type": "integer"}, "type": "array"} in schemas["gender"]["windows"]["anyOf"]

        start = ("prefect", "deployment", "run", "gender/local", "--watch", "--watch-interval", "1")
        overrides = 'overrides={"gender.verdict.margin": 0.1}'
        parameters = ("-p", 'conditions=["forms"]', "-p", overrides, "-p", "label=wide")
        done = call(tmp_path, *start, *parameters, env={"PREFECT_API_URL": api})
        flow_run = re.search(r"UUID: (\S+)", done.stdout)[1]
        assert requests.get(f"{api}/flow_runs/{flow_run}", timeout=30).json()["state_type"] == "COMPLETED"

        def completed_tasks():
            tasks = ask("task_runs", flow_runs={"id": {"any_": [flow_run]}})
            return {task["name"] for task in tasks if task["state_type"] == "COMPLETED"}

        stages = {"check", "evidence-synthetic", "lookup-synthetic", "verdict", "whorf", "report"}
        wait_until(lambda: completed_tasks() == stages, "a task per stage", 60)

        assert summary(copy)["settings"]["gender.verdict.margin"] == 0.1
        comparison = ("-p", "by=party", "-p", "unit=president", "-p", 'where={"party": ["Democratic", "Republican"]}')
        call(tmp_path, *start[:3], "bias/local", *start[4:], *comparison, env={"PREFECT_API_URL": api})

        command = ("genderlens", "ui", "--prefect-port", port, "--mlflow-port", mlflow_port)
        with in_background(copy, *command, log=tmp_path / "ui.log", ready="Prefect: ") as ui:
            for each in (port, mlflow_port):
                assert "<html" in requests.get(f"http://127.0.0.1:{each}/", timeout=30).text
            search = f"http://127.0.0.1:{mlflow_port}/api/2.0/mlflow/experiments/search?max_results=9"
            assert "genderlens-classifier" in requests.get(search, timeout=30).text
            children = [child for each in (serve, ui) for child in psutil.Process(each.pid).children(recursive=True)]

    assert (serve.returncode, ui.returncode) == (0, 0)
    assert alive(children) == []
    (race,) = summary(copy)["bias"]["groups"]["words"]["race"]
    assert (race["a"], race["b"]) == ("Democratic", "Republican") and race["low"] < race["high"]
    assert race["estimate"] in [
        run.data.metrics.get("contrast1_race_democratic_less_republican_difference") for run in mlflow_runs(copy)
    ]
    rerun = [run.info.run_name for run in mlflow_runs(copy) if run.data.params.get("gender.verdict.margin") == "0.1"]
    assert sorted(rerun) == [f"synthetic/{name}" for name in ("adjectives", "forms/cross-validation", "forms/verdict")]
    wide = {run.info.run_name for run in mlflow_runs(copy) if run.data.tags.get("label") == "wide"}
    assert wide >= {*rerun, "synthetic/forms/w2"} and "synthetic/neutral/w2" not in wide
