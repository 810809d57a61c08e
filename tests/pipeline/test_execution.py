import shutil

import pytest

from genderlens.errors import InputError
from genderlens.execution.stage_command import execute
from genderlens.execution.stage_server import StageServer
from genderlens.pipeline.dvc.files import format_dvcfile
from genderlens.pipeline.records import Record
from genderlens.pipeline.stage import RECORD
from genderlens.workspace.preparation import Request, prepare
from support.study import PACKAGE, PROFILES, SMALL, call, new_workspace, small_workspace


@pytest.mark.parametrize("changed", ["gender.tagger.epochs", "train.conllu"])
def test_a_stage_fails_if_what_it_uses_changes_while_it_runs(tmp_path, changed):
    workspace = new_workspace(tmp_path, PROFILES["embedded"], SMALL, {"gender.synthetic.sentences": 100})
    params = workspace.params_file().validated()
    stages = workspace.graph(params).stages
    execute(workspace, stages["generate-synthetic"], params, threads=1, progress=print)
    treebank = tmp_path / stages["generate-synthetic"].path("train.conllu")
    treebank.write_text("\n\n".join(treebank.read_text("utf-8").split("\n\n")[:50]) + "\n\n", "utf-8")

    def meddle(done, total):
        if changed == "train.conllu":
            treebank.write_text("")
        else:
            file = workspace.params_file()
            file.update({changed: 2})
            file.save()

    with pytest.raises(InputError, match=f"{changed} changed while tagger-synthetic ran"):
        execute(workspace, stages["tagger-synthetic"], params, threads=1, progress=meddle)
    assert not (tmp_path / stages["tagger-synthetic"].folder).exists()


def test_what_check_parsed_serves_a_stage_only_while_the_code_is_the_same(tmp_path):
    workspace = small_workspace(tmp_path / "study")
    stages = workspace.graph(workspace.params_file().validated()).stages
    (workspace.root / "dvc.yaml").write_text(format_dvcfile(stages.values()), "utf-8")
    package = shutil.copytree(PACKAGE, tmp_path / "genderlens", ignore=shutil.ignore_patterns("__pycache__"))
    env = {"PYTHONPATH": str(tmp_path)}
    call(workspace.root, "genderlens", "stage", "check", env=env)
    with (package / "corpus/dated/sotu.py").open("a") as stream:
        stream.write("X = 1\n")
    refused = call(workspace.root, "genderlens", "stage", "fetch-sotu", env=env, status=2)
    assert "are not those that the stage `check` saw" in refused.stderr


def test_the_fork_server_never_computes_with_code_that_has_been_edited_since_it_started(tmp_path, monkeypatch):
    workspace = small_workspace(tmp_path / "study")
    params = prepare(workspace, Request(overrides={"studies": ["bias"]}))
    package = shutil.copytree(PACKAGE, tmp_path / "genderlens")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    lines = []
    with StageServer(workspace) as server:
        assert server.reproduce("check", lines.append, threads=1) == "computed"
        step = package / "pipeline/graph.py"
        step.write_text(step.read_text().replace('{"bytes":', '{"size":'))
        assert server.reproduce("fetch-sotu", lines.append, threads=1) == "failed"
        assert "are not those that the stage `check` saw" in "".join(lines)
        assert [server.reproduce(name, print, threads=1) for name in ("check", "fetch-sotu")] == ["computed"] * 2
        assert "fetch-sotu" not in server.survey()[1]
    assert list(Record.load(workspace.root / workspace.graph(params).stages["fetch-sotu"].path(RECORD)).metrics) == [
        "size"
    ]


@pytest.mark.parametrize(
    ("shards", "threads", "jobs"), [(2000, 0, 64), (2000, 1, 64), (2000, 100, 400), (20, 1, 20), (20, 100, 20)]
)
def test_a_cluster_that_has_yet_to_grow_gets_enough_jobs_to_grow_for(shards, threads, jobs):
    from genderlens.execution.cluster import job_count  # here, as it takes seconds to import Prefect

    assert job_count(shards, threads=threads) == jobs
