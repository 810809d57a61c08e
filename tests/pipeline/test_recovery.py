import json
import os

import pytest

from genderlens.execution.computation import forget_recorded
from genderlens.execution.stage_command import execute
from genderlens.pipeline.dvc.files import dvc_hash, release_dead_locks, restore_spare_lock
from genderlens.progress import silent
from support.study import small_workspace


@pytest.mark.parametrize("then", ["nothing", "damage", "recording"])
def test_a_result_waits_until_dvc_has_recorded_it_and_is_used_only_whole(tmp_path, capsys, then):
    workspace = small_workspace(tmp_path)
    params = workspace.params_file().validated()
    stage = workspace.graph(params).stages["fetch-sotu"]

    def computes():
        execute(workspace, stage, params, threads=1, progress=silent)
        return "of processor time" in capsys.readouterr().err

    assert computes()
    output = tmp_path / stage.path("files/sotu.csv")
    whole = output.read_bytes()
    if then == "damage":
        output.write_bytes(whole[:100])
    if then == "recording":
        (tmp_path / "dvc.lock").write_text(f"md5: {dvc_hash(tmp_path / stage.path('record.json'))}\n")
    output.unlink()  # as DVC does before a stage
    forget_recorded(workspace)
    assert computes() == (then != "nothing")
    assert output.read_bytes() == whole


@pytest.mark.parametrize(("left", "mended"), [("", "one\n"), ("one\ntw", "one\n"), ("one\ntwo\n", "one\ntwo\n")])
def test_a_lock_file_that_was_cut_short_under_the_first_release_is_restored(tmp_path, write, left, mended):
    spare, lock = write(".genderlens/dvc.lock.spare", "one\n"), write("dvc.lock", left)
    restore_spare_lock(tmp_path)
    assert lock.read_text() == mended and not spare.exists()


def test_dvcs_lock_is_freed_though_another_process_has_the_holders_id(tmp_path, write):
    path = write(".dvc/tmp/rwlock", json.dumps({"write": {"artifacts/x": {"pid": os.getpid(), "cmd": "dvc repro"}}}))
    release_dead_locks(tmp_path)
    assert not path.exists()
