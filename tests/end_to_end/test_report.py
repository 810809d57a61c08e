from genderlens.report.page import write_report
from support.study import summary


def test_corpus_text_stays_text(finished, tmp_path):
    results = summary(finished.root)
    language = results["gender"]["synthetic"]
    language["name"] = results["bias"]["name"] = r"<b>$\broken{$</b>"
    language["evaluation_nouns"][0]["word"] = "=<script>"
    write_report(tmp_path, results)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "=&lt;script&gt;" in page
    assert "<script>" not in page
    assert "<b>" not in page
    assert ",'=<script>," in (tmp_path / "tables" / "evaluation-nouns.csv").read_text("utf-8")
