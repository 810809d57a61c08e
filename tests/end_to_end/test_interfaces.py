"""The UIs of MLflow and Prefect in a browser."""

import pytest
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from genderlens.execution.servers import mlflow_server
from genderlens.studies.registry import open_workspace
from support.study import free_port, mlflow_client

# The cells to the right of a name. MLflow lays its metrics out as two grids, and not as a table.
BESIDE = """
const cells = [...document.querySelectorAll("th, td, [role=rowgroup] > div")];
const top = cell => cell?.getBoundingClientRect().top;
const name = cells.find(cell => cell.textContent.trim() === arguments[0]);
return cells.filter(cell => cell !== name && top(cell) === top(name)).map(cell => cell.textContent);
"""


def test_two_conditions_can_be_compared_in_mlflow(visit, copy):
    client = mlflow_client(copy)
    experiment = client.get_experiment_by_name("genderlens-classifier").experiment_id
    runs = client.search_runs([experiment], "tags.kind = 'classifier'")
    with mlflow_server(open_workspace(copy), port=free_port()) as url:
        page = visit(f"{url}/#/experiments/{experiment}/runs", width=1500)
        wait = WebDriverWait(page, 120, ignored_exceptions=[StaleElementReferenceException])

        def click(path):
            wait.until(lambda _: page.execute_script("arguments[0].click()", page.find_element(By.XPATH, path)) or True)

        for run in runs:
            click(f"//div[@role='row'][.//*[text()='{run.info.run_name}']]//input[@type='checkbox']")
        click("//button[.//*[text()='Compare']]")
        wait.until(lambda _: "Comparing 2 Runs" in page.find_element(By.TAG_NAME, "body").text)

        def row(name):
            return wait.until(lambda _: page.execute_script(BESIDE, name))

        accuracies = {run.data.params["condition"]: run.data.metrics["accuracy"] for run in runs}
        assert dict(zip(row("condition"), map(float, row("accuracy")), strict=True)) == pytest.approx(
            accuracies, abs=1e-3
        )
        assert accuracies["forms"] > accuracies["neutral"]
        page.get("about:blank")
