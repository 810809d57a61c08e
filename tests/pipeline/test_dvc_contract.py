"""All that the adapter assumes of DVC's commands, messages and files, tried on the DVC that is installed."""

import json
import shutil
from types import SimpleNamespace

import pytest
from dvc.repo import Repo
from dvc.utils.serialize import _yaml, modify_yaml

from genderlens.config.yamlfile import format_yaml
from genderlens.pipeline.dvc import commands, files

STAGES = {
    "first": {
        "cmd": "mkdir -p out/sub; cp data/año.txt out/sub/; cp .dvc/tmp/rwlock out/held; echo $GENDERLENS_THREADS",
        "deps": ["data/año.txt"],
        "params": ["group.size"],
        "outs": ["out"],
    },
    "second": {"cmd": "cp out/sub/año.txt copy.txt", "deps": ["out"], "outs": ["copy.txt"]},
    "broken": {"cmd": "exit 3", "deps": ["copy.txt", "out"]},
}


def reproduce(root, stage):
    lines = []
    return commands.reproduce(root, stage, lines.append, threads=7), lines


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    (root := tmp_path_factory.mktemp("dvc")).joinpath("data").mkdir()
    (root / "data/año.txt").write_bytes(b"one\r\n")
    (root / "params.yaml").write_text("group: {size: 3}\n")
    (root / "dvc.yaml").write_text(format_yaml({"stages": STAGES}), "utf-8")
    assert files.locked_stages(root) == {}
    commands.initialise(root)
    commands.track_data(root)
    return SimpleNamespace(root=root, results={stage: reproduce(root, stage) for stage in STAGES})


@pytest.fixture
def copy(ran, tmp_path):
    return shutil.copytree(ran.root, tmp_path / "copy")


def test_dvcs_messages_tell_what_became_of_a_stage(ran, copy):
    assert [result for result, _ in ran.results.values()] == ["computed", "computed", "failed"]
    assert "7\n" in ran.results["first"][1]
    assert reproduce(copy, "second")[0] == "unchanged"
    (copy / "copy.txt").unlink()
    assert reproduce(copy, "second")[0] == "restored"
    assert (copy / "copy.txt").read_bytes() == b"one\r\n"


def test_the_graph_has_each_stages_parents_and_no_data_file(ran):
    assert commands.read_graph(ran.root) == {"first": set(), "second": {"first"}, "broken": {"first", "second"}}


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


def test_the_parser_that_we_replace_is_the_one_that_dvc_rewrites_its_lock_file_with(copy, monkeypatch):
    calls, before = [], (copy / "dvc.lock").read_bytes()
    monkeypatch.setattr(_yaml, "parse_yaml_for_update", lambda *given: calls.append(given) or _yaml.parse_yaml(*given))
    with modify_yaml(str(copy / "dvc.lock")):
        pass
    assert len(calls) == 1
    assert (copy / "dvc.lock").read_bytes() == before
