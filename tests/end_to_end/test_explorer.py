"""The explorers of words and of nouns in a browser, and the commands that they give."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

from genderlens.config.params_file import parse_assignments
from genderlens.diachronic.measures.explorer_index import build_explorer_index
from genderlens.diachronic.measures.trajectories import measure_bias
from genderlens.diachronic.settings import TrajectorySettings
from genderlens.report.page import Report
from genderlens.report.section import Section
from genderlens.studies.bias.report.section import BiasSection
from genderlens.studies.bias.report.sentences import worded
from genderlens.studies.gender.report.section import GenderSection
from support.handmade import PAIRS, gendered, model_of
from support.reports import EMPTY
from support.speeches import speeches
from support.study import call, summary, wait_until


@pytest.fixture(autouse=True)
def no_figures(monkeypatch):
    """The reports that are written in this process need none."""
    for name in ("genderlens.studies.bias.direct.shared_parts.CachingSection", f"{Section.__module__}.Section"):
        monkeypatch.setattr(f"{name}.save_figures", lambda *_: ())


def texts(page, selector):
    script = "return [...document.querySelectorAll(arguments[0])].map(each => each.textContent.trim())"
    return page.execute_script(script, selector)


def cells(page, table):
    rows = "[...document.querySelector(arguments[0]).tBodies[0].rows]"
    return page.execute_script(f"return {rows}.map(row => [...row.cells].map(cell => cell.textContent))", table)


def numbers(page, column):
    """A column of the chart's table, as (values and ends of the band, periods)."""
    rows = [row[column].translate(str.maketrans("−", "-", "()to")).split() for row in cells(page, ".numbers")]
    return np.array(rows, float).T


def shows(page, *names):
    """Wait until the chart has just these curves."""

    def legend():
        return [name for name in texts(page, ".legend li") if name != "median of all words"]

    wait_until(lambda: legend() == list(names), f"the curves {names}", 20, 0.05)
    assert len(texts(page, ".plot .line")) == len(names)


def enter(page, text, box="word"):
    page.find_element(By.ID, box).send_keys(text, Keys.ENTER)


def click(page, selector):
    page.find_element(By.CSS_SELECTOR, selector).click()


def top(page, anchor):
    return page.execute_script("return document.getElementById(arguments[0]).getBoundingClientRect().top", anchor)


def errors(page):
    """A report that lies alone looks once for its figures' files."""
    return [entry for entry in page.get_log("browser") if "/figures/" not in entry["message"]]


def pasted(page, selector):
    """The arguments that a shell makes of a command on the page."""
    script = f"""genderlens() {{ printf '%s\\0' "$@"; }}; {texts(page, selector)[0]}"""
    return subprocess.run(["sh", "-c", script], capture_output=True, text=True, check=True).stdout.split("\0")[:-1]


def test_words_are_compared_and_kept_in_the_address_of_a_report_alone_on_a_phone(visit, finished, tmp_path):
    page = visit(shutil.copy(finished.root / "results" / "report.html", tmp_path / "alone.html").as_uri(), width=375)
    bias = summary(finished.root)["bias"]
    shows(page, "race", "education")
    for column, word in enumerate(("race", "education"), 1):
        expected = bias["words"][word]
        assert np.allclose(numbers(page, column), [expected[key] for key in ("bias", "low", "high")], atol=0.0051)
    assert "is invalid" in texts(page, "#chart .warning")[0] and "measure no gender bias" in texts(page, "#chart")[0]

    click(page, "[aria-label='Remove race']")
    lists = [each["words"] for each in expected["neighbours"]]
    assert [row[1].split() for row in cells(page, "#terms .neighbours")] == lists
    other = next(word for word in lists[0] if word not in bias["words"])
    enter(page, f" {other.upper()}")
    shows(page, "education", other)
    page.refresh()
    shows(page, "education", other)
    assert [each.lower() for each in texts(page, "#terms details:nth-child(2) blockquote mark:first-of-type")] == [
        other
    ] * 3

    click(page, "nav a[href='#methods']")
    wait_until(lambda: "#methods?" in page.current_url, "the choice to follow the link", 20, 0.05)
    address = page.current_url
    assert abs(top(page, "methods")) < 2
    for names in (("education", other), ("education",), ("race", "education")):
        page.back()
        shows(page, *names)
    shows(page := visit(address, width=375), "education", other)
    wait_until(lambda: abs(top(page, "methods")) < 2, "the page to scroll to its anchor", 20, 0.05)

    enter(page, "<img src=x>, edukation, educatin")
    markup, absent, misspelt = texts(page, ".lacking")
    assert markup.startswith("“<img src=x>” is no word") and "genderlens" not in markup
    assert "was followed, but has no curve" in absent and "Near matches: education" in misspelt
    page.execute_script("document.querySelectorAll('details').forEach(each => each.open = true)")
    assert page.execute_script("return document.documentElement.scrollWidth") <= 375
    assert page.execute_script("return [...document.images].every(image => image.naturalWidth > 0)")
    assert errors(page) == []


def test_a_workspaces_commands_find_a_phrase_and_follow_it(visit, copy, prefect_api, command, monkeypatch):
    address = f"{(copy / 'results' / 'report.html').as_uri()}#explorer?term=race&term=Nation's+Economy"
    shows(page := visit(address, width=1280), "race")
    monkeypatch.chdir(copy)
    assert "nation's economy" in command(*pasted(page, ".lacking .passages")).out.lower()
    call(copy, "sh", "-c", texts(page, ".lacking .follow")[0])
    shows(page := visit(address, width=1280), "race", "Nation's Economy")
    assert summary(copy)["gender"] and list(summary(copy)["bias"]["words"])[:3] == ["race", "education", "edukation"]


def test_nouns_are_looked_up_without_the_bias_study(visit, finished, command, tmp_path, monkeypatch):
    found = summary(finished.root) | {"bias": None}
    Report(found, [GenderSection(found, finished.root / "artifacts")]).write_page(tmp_path)
    page = visit((tmp_path / "report.html").as_uri(), width=375)
    word = found["gender"]["synthetic"]["evaluation_nouns"][0]["word"]
    wait_until(lambda: texts(page, "#noun-found h3"), "the first noun", 20, 0.05)
    enter(page, word.upper(), "noun")
    page.refresh()
    heading = wait_until(lambda: texts(page, "#noun-found h3"), "the noun", 20, 0.05)

    monkeypatch.chdir(finished.root)
    noun = json.loads(command(*pasted(page, "code.noun"), "--json").out)[word]
    assert heading == [f"{word} is {'feminine' if noun['gender'] == 'f' else 'masculine'}"]
    held_out, score = noun["predictions"]["forms/w2"]["held_out"], noun["dimension"]["forms/w2"]
    assert cells(page, ".predictions")[0] == [
        "as written",
        f"right in {held_out} of {held_out}",
        f"{score:+.2f}".replace("-", "−"),
    ]
    assert [row[1].split() for row in cells(page, ".neighbours")] == list(noun["neighbours"].values())
    assert [row[0] for row in cells(page, ".adjectives")] == [each["word"] for each in noun["adjectives"][:10]]
    assert page.execute_script("return document.documentElement.scrollWidth") <= 375

    enter(page, f"{word}s", "noun")
    assert word in texts(page, ".lacking p button")
    assert command(*pasted(page, "code.noun")).out.startswith(f"{word}\n") and errors(page) == []


def test_groups_are_compared_and_the_commands_repeat_the_options_of_a_call(visit, command, write, tmp_path):
    table = speeches(lambda row: 0.2 + 0.5 * (row["sex"] == "F"), speakers=60).rename(columns={"text": "said it"})
    table.loc[::3, "said it"] += " The nurse's linen."
    corpus, jobs = (
        write("""my "own" texts/Ann's $HOME.csv""", table.to_csv(index=False)),
        write("jobs.txt", "clerk\njudge"),
    )
    options = ["--text-column", "said it", "--by", "sex", "--unit", "speaker", f"--category=my jobs={jobs}"]
    options += [
        f"--set=bias.{each}" for each in ("nulls.replicates=19", "trajectories.draws=20", "smoothing.tolerance=0.001")
    ]
    command("bias", corpus, "--words", "clerk,nurse|linen", *options, "-o", out := tmp_path / "the report")
    before = json.loads((out / "bias.json").read_text("utf-8"))
    shows(page := visit((out / "report.html").as_uri(), width=1280), "clerk", "nurse|linen")

    click(page, "[aria-label='Remove nurse|linen']")
    enter(page, "my jobs")
    for group in ("F", "M"):
        click(page, f".groups [value={group}]")
    page.refresh()
    shows(page, "clerk, F", "clerk, M", "my jobs (category), F", "my jobs (category), M")
    levels = before["groups"]["levels"]
    for column, curve in ((2, levels["words"]["clerk"]["M"]), (3, levels["categories"]["my jobs"]["F"])):
        assert np.allclose(numbers(page, column), curve["curve"], atol=0.0051)
    click(page, ".groups [value=M]")
    printed = command(*pasted(page, "#terms .passages")).out
    assert "sex: F" in printed and "sex: M" not in printed

    enter(page, "nurse's linen")
    assert "nurse's linen" in command(*pasted(page, ".lacking .passages")).out
    assert not any(str(tmp_path) in text for text in (*texts(page, "code"), (out / "report.html").read_text("utf-8")))
    assert "Reusing the fit" in command(*pasted(page, ".lacking .follow")).err
    after = json.loads((out / "bias.json").read_text("utf-8"))
    assert (after["settings"], list(after["categories"])) == (before["settings"], ["my jobs"])
    page.refresh()
    shows(page, "clerk, F", "my jobs (category), F", "nurse's linen, F")

    command("bias", out / "model.npz", "--words", "clerk", "-o", "again")
    shows(page := visit(Path("again/report.html").resolve().as_uri(), width=1280), "clerk")
    assert "stored model, which has no sentences" in texts(page, "#terms")[0]
    assert pasted(page, "#terms .passages")[:3] == ["passages", "CORPUS", "clerk"] and errors(page) == []


def test_hebrew_keeps_its_order_and_markup_stays_text(visit, tmp_path):
    words, title = ["אחות", "מהנדס", "</script><b>"], "</script><script>broken("
    generator = np.random.default_rng(0)
    model = model_of(gendered() | {word: generator.normal(size=(2, 3)) for word in words}, [1990, 2000])
    settings = TrajectorySettings(draws=20, top=1)
    bias = worded(measure_bias(model, settings, pairs=PAIRS, words=words, poles=("זכר", "נקבה")))
    bias |= {"name": title, "metrics": {}, "corpus": {"name": "c", "tokens": 9, "periods": 2, "vocabulary": 9}}
    other = bias | {"name": "<i>other", "corpus": bias["corpus"] | {"name": "d"}}
    other |= {"selection": None, "resampling": {"level": 0.9, "unit": "period", "units": 2}}  # as n-grams have
    summary = EMPTY | {"bias": bias, "bias_others": {"d": other}}
    Report(summary, [BiasSection(summary, index=build_explorer_index(model, settings, pairs=PAIRS))]).save(tmp_path)
    shows(page := visit((tmp_path / "report.html").as_uri(), width=2000), *words[:2])

    enter(page, words[2])
    Select(page.find_element(By.ID, "corpus")).select_by_visible_text("<i>other")
    page.refresh()
    shows(page, *words)
    assert texts(page, "#corpus option") == [title, "<i>other"] and texts(page, "#corpus :checked") == ["<i>other"]
    for selector in (".legend bdi", ".chosen bdi"):
        first, second = (each.rect for each in page.find_elements(By.CSS_SELECTOR, selector)[:2])
        assert first["y"] == second["y"] and first["x"] < second["x"]
    assert "It has no sentences" in texts(page, "#terms")[0] and texts(page, ".passages") == []
    enter(page, lawyer := 'עו"ד')
    *start, change = pasted(page, ".lacking .follow")
    assert start == ["run", "--study", "bias", "--set"]
    assert parse_assignments([change]) == {"bias.others.d.words": [*words, lawyer]}
    assert texts(page, "i, b:not(.explorer *), .explorer bdi *") == errors(page) == []
