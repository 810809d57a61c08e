"""All that the adapter assumes of DVC's commands, library and files, tried on the DVC that is installed."""

import json
import shutil
import sys
from contextlib import chdir
from types import SimpleNamespace

import pytest
from dvc.repo import Repo
from dvc.utils.serialize import parse_yaml

from genderlens.config.yamlfile import format_yaml, read_plain_yaml
from genderlens.pipeline.dvc import commands, files, in_process
from genderlens.pipeline.dvc.in_process import reproduce
from support.study import call

STAGES = {
    "first": {
        "cmd": "mkdir -p out/sub; cp data/año.txt out/sub/; cp .dvc/tmp/rwlock out/held",
        "deps": ["data/año.txt"],
        "params": ["group.size"],
        "outs": ["out"],
    },
    "second": {"cmd": "cp out/sub/año.txt copy.txt", "deps": ["out"], "outs": ["copy.txt"]},
    "broken": {"cmd": "exit 3", "deps": ["copy.txt", "out"]},
}


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    (root := tmp_path_factory.mktemp("dvc")).joinpath("data").mkdir()
    (root / "data/año.txt").write_bytes(b"one\r\n")
    (root / "params.yaml").write_text("group: {size: 3}\n")
    (root / "dvc.yaml").write_text(format_yaml({"stages": STAGES}), "utf-8")
    assert files.locked_stages(root) == {}
    commands.initialise(root)
    commands.track_data(root)
    with chdir(root):
        return SimpleNamespace(root=root, results=[reproduce(root, stage) for stage in STAGES])


@pytest.fixture
def copy(ran, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ran.root, tmp_path / "copy"))
    return tmp_path / "copy"


def test_what_became_of_a_stage_is_told(ran, copy):
    assert ran.results == ["computed", "computed", "failed"]
    assert reproduce(copy, "second") == "unchanged"
    (copy / "copy.txt").unlink()
    assert reproduce(copy, "second") == "restored"
    assert (copy / "copy.txt").read_bytes() == b"one\r\n"


def test_a_function_stands_in_for_the_command(copy):
    assert reproduce(copy, "broken", lambda: 2) == "failed"
    assert reproduce(copy, "broken", lambda: 0) == "computed"
    assert reproduce(copy, "broken", pytest.fail) == "unchanged"


@pytest.mark.parametrize(
    "layout", [str, str.rstrip, lambda text: text.replace("\n", "\r\n"), lambda text: json.dumps(parse_yaml(text, ""))]
)
def test_the_lock_file_is_the_one_that_dvcs_own_command_writes(copy, tmp_path, layout):
    odd = {name: {"cmd": f"echo {name} > {n}.txt", "outs": [f"{n}.txt"]} for n, name in enumerate(["true", "x" * 200])}
    (copy / "dvc.yaml").write_text(format_yaml({"stages": STAGES | odd, "plots": []}), "utf-8")
    (copy / "params.yaml").write_text("one: &same [1, 2]\ngroup: {size: [*same, *same]}\n")
    (copy / "dvc.lock").write_bytes(layout((copy / "dvc.lock").read_text("utf-8")).encode())
    names, theirs = [*odd, "first", "second"], shutil.copytree(copy, tmp_path / "theirs")
    for root in (copy, theirs):
        (root / ".dvc/tmp/rwlock").unlink()
    assert [reproduce(copy, name) for name in names * 2] == ["computed"] * 4 + ["unchanged"] * 4
    call(theirs, sys.executable, "-m", "dvc", "repro", "--single-item", *names)
    ours, theirs = (read_plain_yaml(root / "dvc.lock")["stages"] for root in (copy, theirs))
    for lock in (ours, theirs):
        del lock["first"]["outs"], lock["second"]["deps"]  # the folder holds a process id
    assert list(ours.items()) == list(theirs.items())
    assert commands.stale_stages(copy).keys() == {"broken"}


def test_the_survey_has_the_status_and_each_stages_parents_and_no_data_file(copy):
    (copy / "copy.txt").unlink()
    found = in_process.survey(copy)
    parents = {name: set(own) for name, own in found["parents"].items()}
    assert [*parents.items()] == [("first", set()), ("second", {"first"}), ("broken", {"first", "second"})]
    assert commands.changes_in(found["status"]) == commands.stale_stages(copy)
    (copy / "dvc.lock").write_text("<<<<<<< HEAD\n")
    assert "dvc.lock" in in_process.survey(copy)["error"]


def test_the_status_names_each_file_that_changed(copy):
    (copy / "data/año.txt").write_text("two\n")
    (copy / "params.yaml").write_text("group: {size: 4}\n")
    (copy / "copy.txt").unlink()
    stale = commands.stale_stages(copy)
    assert stale["first"] == [("input", "changed", "data/año.txt")]
    assert stale["second"] == [("output", "missing", "copy.txt")]


def test_the_lock_file_has_our_hashes_of_files_and_folders_and_ends_with_a_newline(ran):
    root = ran.root
    assert files.locked_stages(root) == {
        "first": ({"data/año.txt": files.dvc_hash(root / "data/año.txt")}, {"group.size": 3}),
        "second": ({"out": files.dvc_hash(root / "out")}, {}),
    }
    assert files.is_recorded(root, root / "copy.txt") and not files.is_recorded(root, root / "params.yaml")
    assert (root / "dvc.lock").read_bytes().endswith(b"\n")


def test_a_stage_takes_dvcs_hash_of_an_earlier_output_until_that_changes(copy, monkeypatch):
    (folder := copy / "artifacts/first").mkdir(parents=True)
    (folder / "words.txt").write_text("one")
    (copy / "dvc.yaml").write_text(format_yaml({"stages": {"reader": {"cmd": "true", "deps": ["artifacts/first"]}}}))
    expected, found = files.dvc_hash(folder), []

    def read():
        with monkeypatch.context() as patched:
            patched.setattr(files, "checksum", pytest.fail)
            found.append(files.dvc_hash(folder))
        (folder / "words.txt").write_text("two words")
        found.append(files.dvc_hash(folder))

    assert reproduce(copy, "reader", read) == "computed"
    assert found == [expected, files.locked_stages(copy)["reader"].inputs["artifacts/first"]]
    assert found[0] != found[1]


def test_data_that_dvc_has_cached_is_not_added_again(copy, monkeypatch):
    assert files.dvc_hash(copy / "data") in (copy / "data.dvc").read_text()
    monkeypatch.setattr(commands, "_DVC", ("false",))
    commands.track_data(copy)


def test_the_lock_that_a_killed_dvc_leaves_is_understood_and_freed(copy):
    held = json.loads((copy / "out/held").read_text())
    (writer,) = held["write"].values()
    assert {reader["pid"] for readers in held["read"].values() for reader in readers} == {writer["pid"]}
    lock = shutil.copy(copy / "out/held", copy / ".dvc/tmp/rwlock")
    files.release_dead_locks(copy)
    assert not lock.exists()


def test_telemetry_is_off_with_git_and_without(ran, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    commands.initialise(tmp_path)
    monkeypatch.undo()
    for root, no_scm in ((ran.root, False), (tmp_path, True)):
        with Repo(str(root)) as repo:
            assert [repo.config["core"][key] for key in ("analytics", "check_update", "no_scm")] == [
                False,
                False,
                no_scm,
            ]


def test_a_remote_is_seen(copy):
    assert not files.has_remote(copy)
    with Repo(str(copy)) as repo, repo.config.edit() as config:
        config["remote"]["team"] = {"url": str(copy / "elsewhere")}
    assert files.has_remote(copy)
