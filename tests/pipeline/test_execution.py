import shutil

import pytest

from genderlens.errors import InputError
from genderlens.pipeline.catalogue import load_catalogue
from genderlens.pipeline.cluster import job_count
from genderlens.pipeline.dvcfile import format_dvcfile
from genderlens.pipeline.execution import execute
from genderlens.pipeline.fingerprints import PACKAGE, fingerprint
from genderlens.pipeline.graph import Graph
from genderlens.pipeline.settings import Params
from support.study import call, small_workspace


@pytest.mark.parametrize("changed", ["gender.tagger.epochs", "train.conllu"])
def test_a_stage_fails_if_what_it_uses_changes_while_it_runs(tmp_path, changed):
    workspace = small_workspace(tmp_path)
    params = workspace.params_file().validated()
    stages = Graph(params, workspace.catalogue()).stages
    execute(workspace, stages["generate-synthetic"], params, threads=1, progress=print)

    def meddle(done, total):
        if changed == "train.conllu":
            (tmp_path / stages["generate-synthetic"].path(changed)).write_text("")
        else:
            file = workspace.params_file()
            file.update({changed: 2})
            file.save()

    with pytest.raises(InputError, match=f"{changed} changed while tagger-synthetic ran"):
        execute(workspace, stages["tagger-synthetic"], params, threads=1, progress=meddle)
    assert not (tmp_path / stages["tagger-synthetic"].folder).exists()


@pytest.mark.parametrize(
    ("file", "addition", "stale"),
    [
        ("probing/mlp.py", "X = 1", {"probe", "evidence"}),
        ("probing/mlp.py", "# a comment", set()),
        ("diachronic/inference/cpu.py", "X = 1", {"smooth", "baselines"}),
        ("diachronic/baselines.py", "X = 1", {"baselines"}),
        ("diachronic/nulls.py", "X = 1", {"bias"}),
        ("diachronic/ngram_counts.py", "X = 1", {"count"}),
        ("report/bias_page.jinja", "<hr>", {"report"}),
        ("morphology/tagger/scoring.py", "X = 1", {"tagger", "annotate"}),
        ("morphology/tagger/crf.py", "X = 1", {"tagger"}),
        ("report/page.jinja", "<hr>", {"report"}),
        ("pipeline/tracking.py", "X = 1", set()),
    ],
)
def test_a_change_of_code_makes_just_its_stages_stale(tmp_path, file, addition, stale):
    package = shutil.copytree(PACKAGE, tmp_path / "genderlens", ignore=shutil.ignore_patterns("__pycache__"))
    with (package / file).open("a") as stream:
        stream.write(addition + "\n")
    stages = Graph(Params(), load_catalogue()).stages.values()
    assert {stage.step for stage in stages if fingerprint(stage, package=package) != fingerprint(stage)} == stale


def test_what_check_parsed_serves_a_stage_only_while_the_code_is_the_same(tmp_path):
    workspace = small_workspace(tmp_path / "study")
    stages = Graph(workspace.params_file().validated(), workspace.catalogue()).stages
    (workspace.root / "dvc.yaml").write_text(format_dvcfile(stages.values()), "utf-8")
    package = shutil.copytree(PACKAGE, tmp_path / "genderlens", ignore=shutil.ignore_patterns("__pycache__"))
    env = {"PYTHONPATH": str(tmp_path)}
    call(workspace.root, "genderlens", "stage", "check", env=env)
    with (package / "pipeline/stages/fetch.py").open("a") as stream:
        stream.write("X = 1\n")
    refused = call(workspace.root, "genderlens", "stage", "fetch-sotu", env=env, status=2)
    assert "are not those that the stage `check` saw" in refused.stderr


@pytest.mark.parametrize(
    ("shards", "threads", "jobs"), [(2000, 0, 64), (2000, 1, 64), (2000, 100, 400), (20, 1, 20), (20, 100, 20)]
)
def test_a_cluster_that_has_yet_to_grow_gets_enough_jobs_to_grow_for(shards, threads, jobs):
    assert job_count(shards, threads=threads) == jobs
