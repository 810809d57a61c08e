from support.reports import report_of, svg_only
from support.study import mlflow_runs, summary


@svg_only()
def test_corpus_text_stays_text(finished, tmp_path):
    results = summary(finished.root)
    language = results["gender"]["synthetic"]
    language["name"] = results["bias"]["name"] = r"<b>$\broken{$</b>"
    language["evaluation_nouns"][0]["word"] = "=<script>"
    report_of(results).save(tmp_path)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "=&lt;script&gt;" in page
    assert "<script>" not in page
    assert "<b>" not in page
    assert r"\textless{}b\textgreater{}\$\textbackslash{}broken\{\$" in (tmp_path / "tables" / "rho.tex").read_text()
    assert ",'=<script>," in (tmp_path / "tables" / "evaluation-nouns.csv").read_text("utf-8")


def test_the_methods_and_hashes_are_those_of_the_run(finished):
    results = summary(finished.root)
    methods = report_of(results).methods()
    for phrase in ("24 dimensions", "depth 1 or 2, width 16", "199 permutations", "over 2 tests", "39 replicates"):
        assert phrase in methods
    assert "<" not in methods
    provenance, locked = results["provenance"], (finished.root / "dvc.lock").read_text("utf-8")
    assert {"data/pairs.tsv", "artifacts/fetch-sotu/files"} <= provenance["inputs"].keys()
    assert all(f"md5: {digest.removeprefix('md5:')}" in locked for digest in provenance["inputs"].values())
    tags = [run.data.tags for run in mlflow_runs(finished.root) if "dvc.stage" in run.data.tags]
    assert {(each["dvc.stage"], each["genderlens.result"]) for each in tags} <= provenance["stages"].items()
    page = (finished.root / "results" / "report.html").read_text("utf-8")
    assert all(digest in page for digest in (provenance["code"], *provenance["inputs"].values()))


def test_the_answers_of_both_studies_lie_within_the_first_screen(visit, finished):
    page = visit((finished.root / "results" / "report.html").as_uri(), width=1280)
    script = "return [...document.querySelectorAll('.answer')].map(each => each.getBoundingClientRect().bottom)"
    bottoms, answers = page.execute_script(script), report_of(summary(finished.root)).answers()
    assert len(bottoms) == len(answers) > 2 and max(bottoms) <= 900
