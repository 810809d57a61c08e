"""The explorer in a browser."""

import shutil

import numpy as np
from selenium.webdriver.common.by import By

from genderlens.diachronic.measures.explorer_index import build_explorer_index
from genderlens.diachronic.measures.trajectories import measure_bias
from genderlens.diachronic.settings import TrajectorySettings
from genderlens.report.page import Report
from genderlens.studies.bias.report.section import BiasSection
from genderlens.studies.bias.report.sentences import worded
from support.handmade import PAIRS, gendered, model_of
from support.reports import EMPTY
from support.study import summary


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
