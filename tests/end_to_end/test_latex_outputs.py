from shutil import copytree

from genderlens.report.latex.document import DOCUMENT, REFERENCES
from support.latex import document, faults, printed, require
from support.study import summary


def test_every_table_of_a_run_and_its_document_compile(finished, tmp_path):
    require()
    folder = copytree(finished.root / "results", tmp_path / "results")
    names = sorted(path.stem for path in folder.glob("tables/*.tex"))
    assert {"verdicts", "changes", "input-hashes"} < {*names}
    assert faults(document(folder, names), passes=1) == []
    assert faults(folder / DOCUMENT, passes=3) == []
    text, references = printed(folder / DOCUMENT), (folder / REFERENCES).read_text("utf-8")
    assert "Figure 1:" in text and "Table 1:" in text
    assert all(f"{{{key}," in references for key in ("genderlens", "kann2019", "li-bamler-mandt"))
    (overrides,) = summary(finished.root)["sources"]["lexicon-synthetic"]["overrides"]
    assert overrides["title"] == "data/overrides/synthetic.tsv"
