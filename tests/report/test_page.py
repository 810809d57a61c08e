"""The page in Chromium: its first screen, its width on a phone, and its downloads."""

import shutil
from itertools import islice
from urllib.request import url2pathname

import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from genderlens.report.page import Report
from genderlens.report.section import Answer, Section
from genderlens.studies.gender.report.section import GenderSection
from support.results import GeneratedStudy

OPEN_ALL = "document.querySelectorAll('details').forEach(each => each.open = true)"
EDGES = "return [...document.querySelectorAll(arguments[0])].map(each => each.getBoundingClientRect()[arguments[1]])"


class OnlyAnswerFigures(GenderSection):
    def figures(self):
        return islice(super().figures(), 2)


class WordyStudy(Section):
    def answers(self):
        return [Answer("Does it <i>change</i>?", "It may. " * 20, "Not sure. " * 20, "methods", "answer-contexts")] * 3


class StudyWithoutAnswers(Section):
    def findings(self):
        yield "Words grew."


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    study = GeneratedStudy(tmp_path_factory.mktemp("study"), ("bg", "es", "he"), ["forms", "neutral"], [2])
    study.add_whorf()
    summary, folder = study.report(saved=[]), tmp_path_factory.mktemp("report")
    summary["gender"]["es"]["audit"]["leaks"][0]["lemmas"][0]["examples"] = ["una frase muy larga " * 20]
    Report(summary, [kind(summary) for kind in (OnlyAnswerFigures, WordyStudy, StudyWithoutAnswers)]).save(folder)
    return folder


def test_five_answers_and_their_figures_lie_within_the_first_screen(visit, folder):
    page = visit((folder / "report.html").as_uri(), width=1280)
    bottoms = page.execute_script(EDGES, ".answer:has(img)", "bottom")
    assert len(bottoms) == 5 and max(bottoms) <= 900
    assert "Does it <i>change</i>?" in (text := page.find_element(By.TAG_NAME, "body").text) and "Words grew." in text
    terms = [term.text for term in page.find_elements(By.CSS_SELECTOR, ".terms dt")]
    assert terms.count("Verdict") == 1 and len(terms) == len(set(terms))
    for link in page.execute_script("return [...document.links].map(link => link.getAttribute('href'))"):
        assert page.find_elements(By.ID, link[1:]) if link[0] == "#" else (folder / url2pathname(link)).is_file(), link
    assert page.get_log("browser") == []


@pytest.mark.parametrize("width", [390, 1280])
def test_neither_the_page_nor_an_example_of_a_leak_needs_sideways_scrolling(visit, folder, width):
    page = visit((folder / "report.html").as_uri(), width=width)
    page.execute_script(OPEN_ALL)
    assert page.execute_script("return document.documentElement.scrollWidth") <= width
    assert 0 < max(page.execute_script(EDGES, ".example", "right")) <= width


def test_a_page_that_was_mailed_alone_offers_what_it_can_make(visit, folder, tmp_path):
    page = visit(shutil.copy(folder / "report.html", tmp_path / "alone.html").as_uri(), width=1280)
    WebDriverWait(page, 10).until(lambda _: page.find_element(By.CLASS_NAME, "if-alone").is_displayed())
    shown = page.execute_script("return [...document.querySelectorAll('a[download]:not([hidden])')].map(a => a.text)")
    assert set(shown) == {"PNG", "SVG", "CSV"}
    page.execute_cdp_cmd("Browser.setDownloadBehavior", {"behavior": "allow", "downloadPath": str(tmp_path)})
    for name in ("answer-adjectives.svg", "answer-adjectives.png", "adjectives.csv"):
        page.find_element(By.CSS_SELECTOR, f"a[download='{name}']").click()
        WebDriverWait(page, 10, 0.05).until(lambda _, path=tmp_path / name: path.exists() and path.stat().st_size)
    assert (tmp_path / "answer-adjectives.svg").read_bytes() == (folder / "figures/answer-adjectives.svg").read_bytes()
    assert (tmp_path / "answer-adjectives.png").read_bytes().startswith(b"\x89PNG")
    assert '"Spanish","effect","+0.' in (tmp_path / "adjectives.csv").read_text("utf-8-sig")
