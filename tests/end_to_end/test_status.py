import json
import shutil

from genderlens.studies.registry import open_workspace
from support.study import call


def test_status_tells_what_is_stale_and_why_and_changes_nothing(copy):
    assert call(copy, "genderlens", "status").stdout == "Profile embedded: all 27 stages up to date.\n"
    file = open_workspace(copy).params_file()
    file.update({"gender.probe.epochs": 13, "gender.conditions": ["forms", "neutral", "nouns"]})
    file.save()
    with (copy / "data/pairs.tsv").open("a") as stream:
        stream.write("lord\tlady\n")
    shutil.rmtree(copy / "results/figures")
    before = {name: (copy / name).read_bytes() for name in ("dvc.lock", "dvc.yaml", "data.dvc", "params.yaml")}

    found = json.loads(call(copy, "genderlens", "status", "--json").stdout)
    assert found["stale"]["probe-synthetic-forms-w2"] == ["gender.probe.epochs: 12 -> 13"]
    assert found["stale"]["count-sotu"] == ["input changed: data/pairs.tsv"]
    assert found["stale"]["embed-synthetic-nouns-w2"] == ["it has never run"]
    assert found["stale"]["evidence-synthetic"][0] == "its definition changed: conditions"
    assert found["stale"]["report"] == [
        "its list of inputs changed: files and records",
        "input changed: data/pairs.tsv",
        "output missing: results/figures",
    ]
    assert found["waiting"]["smooth-sotu"] == ["count-sotu"]
    assert "embed-synthetic-forms-w2" not in found["stale"] | found["waiting"]
    assert before == {name: (copy / name).read_bytes() for name in before}
