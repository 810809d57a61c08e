"""The manual's commands, settings and links. `end_to_end/test_upgrade.py` runs its examples."""

import re
import shlex

import pytest
from ruamel.yaml import YAML

from genderlens.cli import build_parser
from genderlens.config.params_file import parse_assignments
from genderlens.datasets.catalogue import extend_catalogue, load_catalogue
from genderlens.report.latex.tables import PREAMBLE
from genderlens.workspace.preparation import Request, edited_params
from support.manual import CHECKOUT, blocks, pages
from support.study import new_workspace

PAGES = pages()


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
            anchors = [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
            assert anchor in anchors, file


def test_the_example_of_a_step_and_a_study_is_the_one_that_the_tests_run():
    toy = "".join(path.read_text("utf-8") for path in (CHECKOUT / "tests/support/lengths").glob("*.py"))
    assert [code in toy for code in blocks(CHECKOUT / "docs/contributing.md", "python")] == [True, True]


def test_every_page_is_linked_from_the_readme_or_the_overview_of_the_methods():
    indexes = CHECKOUT / "README.md", CHECKOUT / "docs" / "methods.md"
    links = {page.parent / file for page in indexes for file in re.findall(r"\]\(([^)#]+)", page.read_text("utf-8"))}
    assert set(PAGES) - links == {CHECKOUT / "README.md"}


def test_the_preamble_for_tables_is_the_one_that_the_tests_compile():
    (shown,) = blocks(CHECKOUT / "docs/latex.md", "latex")
    assert tuple(shown.splitlines()) == PREAMBLE
