"""The UIs of MLflow and Prefect in a browser."""

import re
import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest
import requests
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from genderlens.studies.registry import open_workspace
from genderlens.tracking.addresses import ui_address
from genderlens.tracking.runs import Run
from support.study import free_port, in_background, mlflow_client, mlflow_runs

# The cells to the right of a name. MLflow lays its metrics out as two grids, and not as a table.
BESIDE = """
const cells = [...document.querySelectorAll("th, td, [role=rowgroup] > div")];
const top = cell => cell?.getBoundingClientRect().top;
const name = cells.find(cell => cell.textContent.trim() === arguments[0]);
return cells.filter(cell => cell !== name && top(cell) === top(name)).map(cell => cell.textContent);
"""
FURTHER = [f"synthetic/{condition}/w2" for condition in ("lemmata", "nouns", "not_nouns")]


@pytest.fixture(scope="module")
def ui(chromium, finished, tmp_path_factory):
    """Both UIs, on other ports than the run's links have. The classifier has five conditions and over 100 children."""
    root = shutil.copytree(finished.snapshot, tmp_path_factory.mktemp("ui") / "workspace")
    with closing(sqlite3.connect(root / ".genderlens/mlflow.db")) as database, database:
        database.execute("DELETE FROM experiment_tags")  # the first release set none
    children = [Run(f"network {number}", {}, {}, {}) for number in range(60)]
    runs = [Run(name, {}, {}, {}, children=children) for name in FURTHER]
    assert open_workspace(root).publisher().publish_runs("classifier", "further", lambda: runs) is None
    mlflow, prefect, log = free_port(), free_port(), root.with_name("ui.log")
    command = ("genderlens", "ui", f"--mlflow-port={mlflow}", f"--prefect-port={prefect}")
    with in_background(root, *command, log=log, ready="Prefect: "):
        addresses = {"mlflow": f"http://127.0.0.1:{mlflow}", "prefect": f"http://127.0.0.1:{prefect}"}
        yield SimpleNamespace(root=root, printed=re.search(r"MLflow: +(\S+)", log.read_text())[1], **addresses)
        chromium.get("about:blank")


@pytest.fixture
def fresh(visit, chromium, ui):
    """Open an address in a browser that remembers nothing of MLflow."""

    def fresh(url):
        chromium.get("about:blank")
        chromium.execute_cdp_cmd("Storage.clearDataForOrigin", {"origin": ui.mlflow, "storageTypes": "all"})
        return visit(url, width=1280)

    return fresh


def until(page, condition):
    return WebDriverWait(page, 120, ignored_exceptions=[StaleElementReferenceException]).until(lambda _: condition())


def click(page, path):
    until(page, lambda: page.execute_script("arguments[0].click()", page.find_element(By.XPATH, path)) or True)


def wait_for_text(page, *parts):
    until(page, lambda: all(part in page.find_element(By.TAG_NAME, "body").text for part in parts))


def test_a_link_in_prefect_leads_to_its_run_under_another_port(fresh, ui):
    artifacts = requests.post(f"{ui.prefect}/api/artifacts/filter", json={}, timeout=60).json()
    pages = {each["key"]: f"{ui.prefect}/v2/artifacts/artifact/{each['id']}" for each in artifacts}

    def follow(key, path):
        page = fresh(pages[key])
        return fresh(until(page, lambda: page.find_element(By.XPATH, path).get_attribute("href")))

    page = follow("mlflow-runs", "//tr[contains(., 'classifier')]//a[text()='synthetic/forms/w2']")
    (run,) = (run for run in mlflow_runs(ui.root) if run.data.tags.get("dvc.stage") == "probe-synthetic-forms-w2")
    wait_for_text(page, run.info.run_id, "Verdict: effect.", "selected_depth")
    wait_for_text(follow("mlflow", "//a[text()='The classifier runs']"), *FURTHER, "5 matching runs")
    wait_for_text(fresh(pages["answers"]), open_workspace(ui.root).report().answers()[0].answer)
    assert page.current_url.startswith(ui.prefect) and ui_address(ui.root) == ui.mlflow


def test_mlflows_own_list_of_experiments_leads_a_fresh_browser_to_all_conditions(fresh, ui):
    click(page := fresh(f"{ui.mlflow}/#/experiments"), "//a[contains(., 'genderlens-classifier')]")
    wait_for_text(page, "synthetic/forms/w2", "synthetic/neutral/w2", *FURTHER)


def test_the_printed_address_shows_all_conditions_with_their_verdicts_and_two_compare(fresh, ui):
    client = mlflow_client(ui.root)
    experiment = client.get_experiment_by_name("genderlens-classifier").experiment_id
    runs = client.search_runs([experiment], "tags.`dvc.stage` LIKE 'probe-%'")
    page = fresh(ui.printed)
    wait_for_text(page, *FURTHER, "5 matching runs", "accuracy", *(run.data.tags["verdict"] for run in runs))
    for run in runs:
        click(page, f"//div[@role='row'][.//*[text()='{run.info.run_name}']]//input[@type='checkbox']")
    click(page, "//button[.//*[text()='Compare']]")
    wait_for_text(page, "Comparing 2 Runs")

    def row(name):
        return until(page, lambda: page.execute_script(BESIDE, name))

    accuracies = {run.data.params["condition"]: run.data.metrics["accuracy"] for run in runs}
    assert dict(zip(row("condition"), map(float, row("accuracy")), strict=True)) == pytest.approx(accuracies, abs=1e-3)
    assert accuracies["forms"] > accuracies["neutral"]
