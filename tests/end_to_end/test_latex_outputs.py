from shutil import copytree

from genderlens.report.latex.document import DOCUMENT, REFERENCES
from support.latex import document, faults, printed, require
from support.reports import svg_only
from support.speeches import speeches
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


@svg_only()
def test_the_folder_of_the_bias_command_compiles_and_an_edited_document_is_kept(command, tmp_path):
    require()
    texts = speeches(lambda row: 0.1 + 0.07 * (row["year"] - 2000) + 0.3 * (row["sex"] == "F"), speakers=30)
    texts.replace({"F": r"Жени & 100% \bye", "M": "גברים_$"}).to_csv("speeches.csv", index=False)
    quick = ("bias.nulls.replicates=19", "bias.trajectories.draws=20", "bias.smoothing.tolerance=0.001")
    arguments = ("bias", "speeches.csv", "--words=clerk", "--by=sex", "--unit=speaker", "--discover", "--no-cache")
    command(*arguments, *(f"--set={each}" for each in quick), "-o", folder := tmp_path / "out")
    names = sorted(path.stem for path in folder.glob("tables/*.tex"))
    assert {"groups", "group-curves", "quotes"} < {*names}
    assert faults(document(folder, names), passes=1) == []
    assert faults(folder / DOCUMENT, passes=3) == []
    assert "Bamler" in printed(folder / DOCUMENT) and "kann2019" not in (folder / REFERENCES).read_text("utf-8")
    (folder / DOCUMENT).write_text("mine")
    assert DOCUMENT in command(*arguments, "-o", folder, status=2)[1]
    assert (folder / DOCUMENT).read_text() == "mine"
