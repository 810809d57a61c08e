"""Runs the manual's examples as a reader would, page by page in one folder.

A block after `<!-- not run: WHY -->` needs something that a test has not. Its commands and settings are still checked.
"""

import re
import shlex
import sys
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from genderlens.cli import build_parser
from genderlens.config.params_file import parse_assignments
from genderlens.datasets.catalogue import extend_catalogue, load_catalogue
from genderlens.workspace.preparation import Request, edited_params
from support.own_files import write_own_files
from support.study import SMALL, call, mlflow_runs, new_workspace, summary

CHECKOUT = Path(__file__).parents[2]
FIRST = [CHECKOUT / "README.md", CHECKOUT / "docs" / "own-data.md"]
PAGES = list(dict.fromkeys([*FIRST, *sorted(CHECKOUT.glob("docs/*.md"))]))
BLOCK = re.compile(r"^(<!-- not run: [^\n]+ -->\n)?```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def blocks(page, language, *, run_only=False):
    found = BLOCK.findall(page.read_text("utf-8"))
    return [code for skipped, own, code in found if own == language and not (run_only and skipped)]


def test_the_examples_run(tmp_path):
    sizes = {"gender.conditions": ["forms"], "gender.verdict.cross_validation": False, "bias.baselines.methods": []}
    new_workspace(tmp_path, SMALL, sizes, {"bias.occupations": None, "bias.associations": None})
    write_own_files(tmp_path, sentences=3000)
    commands = [line for page in PAGES for block in blocks(page, "sh", run_only=True) for line in block.splitlines()]
    for command in filter(None, dict.fromkeys(tuple(shlex.split(line, comments=True)) for line in commands)):
        call(tmp_path, *command)
    for page in PAGES:
        if code := "".join(blocks(page, "python", run_only=True)):
            call(tmp_path, sys.executable, "-c", code)

    assert (tmp_path / "out" / "figures" / "bias.pdf").is_file()
    assert (tmp_path / "2003.vec").read_text().count("\nnurse ") == 1
    results = summary(tmp_path)
    assert list(results["gender"]) == ["ca"]
    assert results["gender"]["ca"]["verdicts"]["forms"]["p_value"] < 0.05
    assert results["bias"]["words"]["nurse"]["low"][-1] > 0 > results["bias"]["words"]["engineer"]["high"][-1]
    assert results["vectors"]["cc-ca-300"]["probe"]["verdict"] == "effect"
    assert {"data/own/speeches.xlsx", "data/own/ca-noticies.txt"} <= results["provenance"]["inputs"].keys()
    published = {(run.info.run_name, run.data.tags.get("kind")) for run in mlflow_runs(tmp_path)}
    assert {("vectors/cc-ca-300", "classifier"), ("vectors/cc-ca-300", "gender-dimension")} <= published


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_and_setting_is_valid(page, tmp_path):
    workspace, catalogue = new_workspace(tmp_path), load_catalogue()
    for block in blocks(page, "yaml"):
        if "datasets" in (document := YAML(typ="safe").load(block)):
            catalogue = extend_catalogue(catalogue, page, document)
        else:
            assert edited_params(workspace, Request(overrides=document), catalogue).validated()
    for line in "".join(blocks(page, "sh")).splitlines():
        program, *words = shlex.split(line, comments=True) or [""]
        if program == "make":
            assert re.search(rf"^[a-z ]*\b{words[0]}\b[a-z ]*:", (CHECKOUT / "Makefile").read_text(), re.MULTILINE)
        elif program == "genderlens" and "profile" in (given := build_parser().parse_args(words)):
            request = Request(given.profile, None, parse_assignments(given.set))
            assert edited_params(workspace, request, catalogue).validated()
    for code in blocks(page, "python"):
        compile(code, page.name, "exec")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]+))?\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall("^#+ (.+)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], (
                file,
                anchor,
            )
