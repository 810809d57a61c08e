"""The report and the MLflow UI in headless Chromium, which can reach nothing but loopback."""

import shutil

import numpy as np
import pytest
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from genderlens.diachronic.measures.explorer_index import build_explorer_index
from genderlens.diachronic.measures.trajectories import measure_bias
from genderlens.diachronic.settings import TrajectorySettings
from genderlens.execution.servers import mlflow_server
from genderlens.report.page import Report
from genderlens.studies.bias.report.section import BiasSection
from genderlens.studies.bias.report.sentences import worded
from genderlens.studies.registry import open_workspace
from support.handmade import PAIRS, gendered, model_of
from support.reports import EMPTY
from support.study import free_port, mlflow_client, summary

OFFLINE = (
    *("--headless", "--no-sandbox", "--disable-gpu", "--disable-dev-shm-usage", "--no-first-run", "--no-proxy-server"),
    *("--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
)
# The cells to the right of a name. MLflow lays its metrics out as two grids, and not as a table.
BESIDE = """
const cells = [...document.querySelectorAll("th, td, [role=rowgroup] > div")];
const top = cell => cell?.getBoundingClientRect().top;
const name = cells.find(cell => cell.textContent.trim() === arguments[0]);
return cells.filter(cell => cell !== name && top(cell) === top(name)).map(cell => cell.textContent);
"""


@pytest.fixture(scope="module")
def chromium():
    if not (shutil.which("chromium") and shutil.which("chromedriver")):
        pytest.skip("needs Debian's chromium and chromium-driver")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    for argument in OFFLINE:
        options.add_argument(argument)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "localhost,127.0.0.1")
        with webdriver.Chrome(options, Service(shutil.which("chromedriver"))) as driver:
            yield driver


@pytest.fixture
def visit(chromium):
    def visit(url, *, width):
        screen = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": width < 600}
        chromium.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        chromium.get("about:blank")
        chromium.get_log("browser")
        chromium.get(url)
        return chromium

    return visit


def search(page, word):
    box = page.find_element(By.ID, "word")
    box.clear()
    box.send_keys(word)
    return page.find_element(By.ID, "found")


def cells(page, table):
    script = (
        "return [...document.querySelectorAll(arguments[0])].map(row => [...row.cells].map(cell => cell.textContent))"
    )
    return page.execute_script(script, f"#{table} tbody tr")


def test_any_word_can_be_searched_in_the_report_alone_on_a_phone(visit, finished, tmp_path):
    page = visit(shutil.copy(finished.root / "results" / "report.html", tmp_path / "alone.html").as_uri(), width=375)
    bias = summary(finished.root)["bias"]
    sections = [heading.get_attribute("id") for heading in page.find_elements(By.TAG_NAME, "h2")]
    assert sections == ["findings", "whorf", "gender", "bias", "leaks", "explorer", "methods", "credits", "hashes"]

    found = search(page, " Education")
    expected = bias["words"]["education"]
    numbers = [[float(cell.replace("−", "-")) for cell in row[1:]] for row in cells(page, "numbers")]
    assert np.allclose(np.transpose(numbers), [expected[key] for key in ("bias", "low", "high")], atol=0.0051)
    assert [row[1].split() for row in cells(page, "neighbours")] == [each["words"] for each in expected["neighbours"]]
    assert all(found.find_element(By.CLASS_NAME, part).size["width"] > 250 for part in ("mean", "band"))

    neighbour = expected["neighbours"][0]["words"][0]
    assert neighbour not in bias["words"]
    found.find_element(By.TAG_NAME, "button").click()
    caution, said = found.text.splitlines()[:2]
    assert caution in bias["warnings"] and "is invalid" in caution and said.startswith(f"“{neighbour}” occurs")
    assert "Near matches: education" in search(page, "edukation").text
    assert "“<img src=x>” is not among" in search(page, "<img src=x>").text

    page.execute_script("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.execute_script("return document.documentElement.scrollWidth") <= 375
    assert page.execute_script("return [...document.images].every(image => image.naturalWidth > 0)")
    assert page.get_log("browser") == []


def test_hebrew_keeps_its_order_and_markup_stays_text(visit, tmp_path):
    words, title = ["אחות", "מהנדס", "</script><b>"], "</script><script>broken("
    generator = np.random.default_rng(0)
    model = model_of(gendered() | {word: generator.normal(size=(2, 3)) for word in words}, [1990, 2000])
    settings = TrajectorySettings(draws=20, top=1)
    bias = measure_bias(model, settings, pairs=PAIRS, words=words, poles=("זכר", "נקבה"))
    bias |= {"name": title, "metrics": {}, "corpus": {"name": "c", "tokens": 9, "periods": 2, "vocabulary": 9}}
    summary, index = EMPTY | {"bias": worded(bias)}, build_explorer_index(model, settings, pairs=PAIRS)
    Report(summary, [BiasSection(summary, index=index)]).save(tmp_path)
    page = visit((tmp_path / "report.html").as_uri(), width=2000)

    finding = page.find_element(By.CSS_SELECTOR, ".findings li")
    assert title in finding.text
    negative, positive = (each.rect for each in finding.find_elements(By.TAG_NAME, "bdi")[:2])
    assert negative["y"] == positive["y"] and negative["x"] < positive["x"]
    assert all(search(page, word).text.startswith(f"“{word}” occurs") for word in words)
    assert page.find_elements(By.TAG_NAME, "b") == page.get_log("browser") == []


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
