"""Every table and the gathered document compile and fit A4, whatever text they hold."""

import random
import re
import string
from dataclasses import replace

import pytest

from genderlens.datasets.catalogue import load_catalogue
from genderlens.report.citations import credited_works, key_of, known_works
from genderlens.report.drawing import curve_figure
from genderlens.report.exports import save_table
from genderlens.report.latex.document import DOCUMENT, REFERENCES
from genderlens.report.latex.layout import lay_out
from genderlens.report.latex.tables import PREAMBLE, format_latex
from genderlens.report.page import Report
from genderlens.report.section import Answer, Section
from genderlens.report.table import Table, with_interval
from support.latex import document, faults, printed, require
from support.reports import EMPTY, report_of
from support.results import GeneratedStudy

COMMANDS = r"""\input{/none} }{ $x^2_ & 100% #1 ~ [1em] *"a" <|> ^^41 !` -- \end{tabular} \\ @misc{"""
SCRIPTS = "Жизнь щу́ка ёж ъгъл שָׁלוֹם עולם zażółć gęślą țărișoară ľúbosť «été» „Größe“ ρ ≥ χ² λόγος 中文 😀 Việt"
HASH = "sha256:" + "0123456789abcdef" * 8
HOSTILE = f"{COMMANDS} {SCRIPTS} {HASH} \x00\n\ufffd\u202e{'W' * 90}"
BLOCKS = [(0x20, 0x700), (0x1E00, 0x2330), (0xFB00, 0xFB50), (0xFF00, 0xFF60), (0xFFF0, 0x10010), (0x1D400, 0x1D410)]
CHARACTERS = "".join(chr(code) for start, end in BLOCKS for code in range(start, end))
RELEASED_PREAMBLE = (r"\documentclass{article}", r"\usepackage{booktabs}")


def numbers(rows, columns):
    names = [f"a rather long heading {place}" for place in range(columns)]
    cells = [
        {key: value for name in names for key, value in with_interval(name, -1000.5 - row, (-2000, 10)).items()}
        for row in range(rows)
    ]
    return Table(
        "", "Numbers", [{"term": f"term{row}"} | own for row, own in enumerate(cells)], dict.fromkeys(names, ",.1f")
    )


def random_table(generator):
    """Its columns are numbers or words of one alphabet, so that some table comes close to each limit of the layout."""
    alphabets = [string.ascii_lowercase, string.ascii_uppercase, string.punctuation, "жшщюаб", "ЖШЩЮ", "ρΔ≤", "שמח中"]

    def text(letters, words):
        return " ".join("".join(generator.choices(letters, k=generator.randint(1, 14))) for _ in range(words))

    rows, formats = [{} for _ in range(generator.randint(1, 4))], {}
    for place in range(generator.randint(1, 12)):
        letters, words = generator.choice(alphabets), generator.choice([0, 0, 1, 2, 12])
        name = f"{text(letters, generator.randint(1, 3))}{place}"
        formats |= {} if words else {name: "+.2f"}
        for row in rows:
            value = generator.uniform(-300, 300)
            row |= (
                {name: text(letters, words)} if words else with_interval(name, value, [value, value][: place % 2 * 2])
            )
    return Table("", "Random", [row | {"note": text(letters, generator.choice([0, 3, 30]))} for row in rows], formats)


def awkward_tables():
    quote = "It was a long sentence, and it went on for a good while. " * 6
    tables = {
        "hostile": Table("", HOSTILE, [{HOSTILE: HOSTILE, "*": "[", "note": HOSTILE}] * 2, legend=HOSTILE),
        "scripts": Table("", "Scripts", [{"ρ": word} for word in SCRIPTS.split()]),
        "characters": Table("", "Characters", [{"text": CHARACTERS}]),
        "paths": Table("", "Paths", [{"path": "/a/long_name.d" * 12, "hash": HASH, "size": 1e300}], {"size": ",.0f"}),
        "quotes": Table("", "Quotes", [{"year": 1900 + row, "quote": quote, "note": quote} for row in range(30)]),
        "endless": Table("", "Endless", [{"quote": quote * 60 + "lastword", "note": quote * 60}]),
        "columns": numbers(3, 40),
        "tall": numbers(40, 7),
        "long": numbers(130, 7),
        "empty": Table("", "Empty", [], header=["first", "second"]),
        "empty-wide": Table("", "Empty", [], header=numbers(1, 30).columns),
    }
    generator = random.Random(0)
    tables |= {f"random-{number}": random_table(generator) for number in range(40)}
    return [replace(table, name=name) for name, table in tables.items()]


@pytest.fixture(scope="module")
def awkward(tmp_path_factory):
    folder, tables = tmp_path_factory.mktemp("awkward"), awkward_tables()
    for table in tables:
        save_table(table, folder)
    return folder, tables


def test_any_table_fits_the_page_and_loses_nothing(awkward):
    require()
    folder, tables = awkward
    path = document(folder, [table.name for table in tables])
    assert faults(path) == []
    text = printed(path)
    for shown in ("[U+4E2D][U+6587]", r"\input{/none}", "lastword", "term129", "first second", "heading 39", "ρ"):
        assert shown in text


def test_the_check_finds_a_table_that_overflows_or_does_not_compile(tmp_path, write):
    require()
    write("tables/wide.tex", rf"\begin{{tabular}}{{l}}{HASH}\end{{tabular}}"), write("tables/script.tex", "ж")
    found = faults(document(tmp_path, ["wide", "script"]), passes=1)
    assert [fault.split()[0] for fault in found] == ["Overfull", "!"]


@pytest.mark.parametrize(
    "around", [r"\begin{table}\centering%s\caption{A}\end{table}\clearpage", r"\noindent\mbox{%s}\clearpage"]
)
def test_a_table_of_up_to_40_rows_still_compiles_in_a_float_or_a_box_with_booktabs_alone(awkward, around):
    require()
    folder, tables = awkward
    names = [table.name for table in tables[:15] if len(table.rows) <= 40]
    found = faults(document(folder, names, preamble=RELEASED_PREAMBLE, around=around), passes=1)
    assert [fault for fault in found if not fault.startswith("Overfull") and "Float too large" not in fault] == []


def test_a_page_with_the_default_margins_holds_the_tables_too(awkward):
    require()
    folder, tables = awkward
    preamble = (r"\documentclass[a4paper]{article}", PREAMBLE[-1])
    names = [table.name for table in tables if table.name in ("quotes", "paths", "columns", "long", "tall")]
    assert faults(document(folder, names, preamble=preamble), passes=1) == []


def test_a_split_table_repeats_the_names_of_its_rows_and_has_every_column_once():
    table = numbers(3, 40)
    parts = [[each.column.heading for each in part.columns] for part in lay_out(table)]
    assert len(parts) > 1 and {part[0] for part in parts} == {"term"}
    assert [heading for part in parts for heading in part[1:]] == table.shown_columns[1:]


def test_an_empty_table_keeps_its_header(tmp_path):
    save_table(table := Table("t", "Empty", [], header=["word", "p_holm"], headings={"p_holm": "p"}), tmp_path)
    assert (tmp_path / "tables" / "t.csv").read_text() == "word,p_holm\n"
    assert "word & p \\\\" in format_latex(table)


def test_the_tables_and_the_document_of_several_languages_compile(tmp_path):
    require()
    study = GeneratedStudy(tmp_path, ["es", "he", "ru", "pl"], ["not_nouns", "neutral"], [2])
    study.add_whorf()
    report, folder = report_of(study.report(saved=["figure-verdicts"])), tmp_path / "results"
    path = document(folder, report.tables())
    assert faults(path, passes=1) == []
    assert re.findall(r"\S*not.nouns/w\d\S*|\w\w/\w+/w\d", printed(path)) == []
    assert faults(folder / DOCUMENT, passes=3) == []
    text = printed(folder / DOCUMENT)
    assert "Cotterell" in text and "Holm" in text and "Dynamic Word" not in text


class HostileSection(Section):
    def answers(self):
        yield Answer(HOSTILE, HOSTILE, HOSTILE, "a", "a_curve", HOSTILE * 40)
        yield Answer("Is it drawn?", "No.", "Sure.", "b", "absent")

    def methods(self):
        yield f"Following Kann (2019), we used {HOSTILE} and UD Spanish AnCora (dev) with Adam (Kingma and Ba 2015)."

    def citations(self):
        return known_works().values()

    def main_tables(self):
        return {table.name: table for table in awkward_tables()[:9] if table.name != "characters"}

    def figures(self):
        yield "a_curve", curve_figure("A", [{"x": 1, "y": 2}, {"x": 2, "y": 1}])


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    credits = [each.credits for each in load_catalogue().datasets.values()]
    credits += [dict.fromkeys(("title", "credit", "licence"), text) for text in (HOSTILE, "中", "文", "\\")]
    provenance = {"inputs": {}, "stages": {}, "code": "0", "versions": {"genderlens": "0.1.0"}}
    summary = EMPTY | {"credits": credits, "warnings": [HOSTILE], "provenance": provenance}
    Report(summary, [HostileSection(summary)]).write_page(folder := tmp_path_factory.mktemp("hostile"))
    return folder


def test_the_document_compiles_with_hostile_text_and_every_work_and_dataset(hostile):
    require()
    assert faults(hostile / DOCUMENT, passes=3) == []
    source, text = (hostile / DOCUMENT).read_text("utf-8"), printed(hostile / DOCUMENT)
    for cited in (r"\citet{kann2019}", r"Adam \citep{kingma2015}", r"AnCora~\citep{data-ud-spanish-ancora,nivre2020}"):
        assert cited in source
    assert r"genderlens 0.1.0~\citep{genderlens}" in source
    assert re.findall(r"Table (\d+):", text) == list("12345678")
    assert re.findall(r"Figure (\d+):", text) == ["1"]
    keys = re.findall(r"^@\w+\{([\w-]+),", (hostile / REFERENCES).read_text("utf-8"), re.MULTILINE)
    assert len(keys) == len(set(keys)) == (hostile / DOCUMENT).with_suffix(".bbl").read_text("utf-8").count(r"\bibitem")


def test_lualatex_sets_the_real_letters_and_a_substitute_for_those_that_its_font_lacks(awkward):
    require("luaotfload.sty", programs=("lualatex", "pdftotext"))
    folder, _ = awkward
    preamble = (*PREAMBLE, r"\usepackage{fontspec}", r"\setmainfont{DejaVu Sans}")
    path = document(folder, ["scripts"], preamble=preamble)
    assert faults(path, engine="lualatex", passes=1) == []
    text = printed(path)
    assert "Жизнь" in text and "gęślą" in text and "[U+4E2D]" in text


def test_the_catalogue_credits_each_known_work_of_its_datasets():
    credited = {key_of(entry) for each in load_catalogue().datasets.values() for entry in credited_works(each.credit)}
    assert len(credited) == 11 and {"nivre2020", "bond2013", "baturo2017"} < credited
