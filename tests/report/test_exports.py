import re

import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr

from genderlens.report.drawing import curve_figure, save_figure
from genderlens.report.latex.tables import format_latex
from genderlens.report.latex.text import escape
from genderlens.report.table import Table, with_interval
from genderlens.studies.gender.report.tables.embeddings import rho_interval

OWN_COMMANDS = re.compile(
    r"\\(?:[#$%&_{}]|text(?:backslash|asciicircum|asciitilde|less|greater|bar)\{\}|mbox\{`?\}|texttt\{\\char34\})"
)


@given(st.text("\\{}$&#^_~%[]*<>|\"`-'\n\r\x00 aש", max_size=30))
def test_text_gives_latex_no_command(text):
    rest = re.sub(r"\{[][*]?\}", "", OWN_COMMANDS.sub("", escape(text)))
    assert set(rest) <= set("-' aש")


def test_a_table_has_its_intervals_and_notes():
    rows = [
        {"word": r"\input{x}", **with_interval("rho", -0.25, (-0.5, 0.1)), "note": None},
        {"word": "[b]", **with_interval("rho", None, None), "note": "49% coverage"},
    ]
    assert format_latex(Table("t", "One\nline", rows, {"rho": ".2f"})).splitlines() == [
        "% One line",
        r"% Needs \usepackage{booktabs}.",
        r"\begin{tabular}{lr}",
        r"\toprule",
        r"word & rho \\",
        r"\midrule",
        r"\textbackslash{}input\{x\} & $-$0.25 ($-$0.50 to 0.10) \\",
        r"{[}b{]} &  \\",
        r"\multicolumn{2}{l}{\quad\emph{49\% coverage}} \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


def test_a_figure_has_the_same_bytes_each_time_and_no_type_3_font(tmp_path):
    saved = []
    for folder in (tmp_path / "one", tmp_path / "two"):
        names = save_figure(curve_figure("שלום", [{"x": 1, "y": 2}, {"x": 2, "y": 1}]), folder, "a")
        saved.append({name: (folder / name).read_bytes() for name in names})
    assert saved[0] == saved[1]
    assert [content[:4] for content in saved[0].values()] == [b"\x89PNG", b"%PDF", b"<?xm"]
    assert b"/Type3" not in saved[0]["figures/a.pdf"]


def test_the_interval_of_rho_covers_the_truth():
    generator = np.random.default_rng(0)

    def rho(size):
        feminine = generator.random(size) < 0.5
        return spearmanr(feminine + generator.normal(size=size), feminine)[0]

    truth = rho(100_000)
    intervals = [rho_interval(rho(100), 200, 0.05) for _ in range(300)]
    assert 0.93 < np.mean([low < truth < high for low, high in intervals]) < 0.995
