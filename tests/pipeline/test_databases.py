"""Damaged databases, and MLflow's after its workspace has moved."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from genderlens.pipeline.databases import set_aside_if_damaged
from genderlens.studies.registry import open_workspace
from genderlens.tracking.runs import Run
from genderlens.tracking.store import Store, open_client
from support.study import mlflow_runs

PAGE = 4096
DAMAGE = {
    "garbage": lambda whole: b"not a database" * 100,
    "emptied": lambda whole: b"",
    "one byte left": lambda whole: whole[:1],
    "cut at a page": lambda whole: whole[: 9 * PAGE],
    "cut in the last page": lambda whole: whole[:-1],
    "zeros at the end": lambda whole: whole[: -2 * PAGE] + bytes(2 * PAGE),
    "zeros in the middle": lambda whole: whole[: 3 * PAGE] + bytes(PAGE) + whole[4 * PAGE :],
    "a garbled schema": lambda whole: whole.replace(b"CREATE TABLE", b"CREATE \xff\xfe\xff\xfe\xff"),
}


def publish(root, name):
    (figure := root / "figure.txt").write_text(name)
    run = Run(name, {}, {}, {}, files=[figure], model=lambda folder: shutil.copytree(root / "model", folder))
    assert open_workspace(root).publisher().publish_runs("embedding", name, lambda: [run]) is None


def files(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    (root := tmp_path_factory.mktemp("mi año 100%")).joinpath("model").mkdir()
    (root / "model/weights.txt").write_text("1 2 3")
    publish(root, "first")
    return root


@pytest.fixture
def copy(original, tmp_path):
    return shutil.copytree(original, tmp_path / "otro año")


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_database_is_set_aside_whole_and_replaces_no_earlier_one(copy, capsys, damage):
    path = copy / ".genderlens/mlflow.db"
    path.write_bytes(damaged := DAMAGE[damage](path.read_bytes()))
    (earlier := path.with_name("mlflow-damaged-1.db")).write_text("notes")
    set_aside_if_damaged(path, "Sync.")
    assert "It is kept as mlflow-damaged-2.db" in capsys.readouterr().err
    assert (earlier.read_text(), path.with_name("mlflow-damaged-2.db").read_bytes()) == ("notes", damaged)
    assert not path.exists()


def test_a_database_in_use_is_left_alone_and_a_damaged_one_takes_its_journal_along(tmp_path):
    (live := tmp_path / "live").mkdir()
    with closing(sqlite3.connect(live / "a.db")) as database:
        database.executescript("CREATE TABLE a (b); PRAGMA journal_mode = WAL; CREATE TABLE c (d); BEGIN IMMEDIATE")
        killed = shutil.copytree(live, tmp_path / "killed")
        for folder in (live, killed):
            set_aside_if_damaged(folder / "a.db", "")
            assert sorted(path.name for path in folder.iterdir()) == ["a.db", "a.db-shm", "a.db-wal"]
    journal = (killed / "a.db-wal").read_bytes()
    (killed / "a.db").write_bytes(bytes(2 * PAGE))
    set_aside_if_damaged(killed / "a.db", "")
    assert not any(killed.glob("a.db*")) and (killed / "a-damaged-1.db-wal").read_bytes() == journal


def test_mlflow_goes_on_in_a_new_database(copy, capsys):
    (copy / ".genderlens/mlflow.db").write_bytes(DAMAGE["garbage"](b""))
    publish(copy, "second")
    assert "`genderlens sync` fills it" in capsys.readouterr().err
    assert [run.info.run_name for run in mlflow_runs(copy)] == ["second"]


def test_a_database_that_only_mlflow_refuses_gets_a_command_that_sets_it_aside(copy, command, monkeypatch):
    with closing(sqlite3.connect(path := copy / ".genderlens/mlflow.db")) as database:
        database.executescript("UPDATE alembic_version SET version_num = 'unknown'")
    monkeypatch.chdir(copy)
    command("init")
    for arguments in (["sync"], ["ui", "--mlflow-port=0", "--prefect-port=0"]):
        said = command(*arguments, status=1).err
        assert f"`mv '{path}' '{path.with_name('mlflow-damaged-1.db')}'` and then `genderlens sync`" in said


@pytest.mark.parametrize("left_behind", [False, True])
def test_a_copy_reads_and_writes_its_own_files(original, copy, capsys, left_behind):
    if left_behind:  # as the last release left the runs that it published after a move
        shutil.rmtree(copy / ".genderlens/mlflow-artifacts")
    before = files(original)
    publish(copy, "second")
    assert capsys.readouterr().err.count(f"this workspace was at {original}.") == 1
    assert files(original) == before
    client, runs = open_client(copy), mlflow_runs(copy)
    models = client.search_logged_models([runs[0].info.experiment_id])
    locations = [run.info.artifact_uri for run in runs] + [model.artifact_location for model in models]
    assert [location.startswith(copy.as_uri()) for location in locations] == [True] * 4
    for run in runs:
        assert Path(client.download_artifacts(run.info.run_id, "figure.txt")).read_text() == run.info.run_name
    assert len(list(copy.glob(".genderlens/mlflow-artifacts/*/models/*/artifacts/weights.txt"))) == 2
    assert "was at" not in capsys.readouterr().err


def test_a_copy_does_not_end_the_originals_runs_in_a_shared_store(original, copy, tmp_path, monkeypatch):
    shared = shutil.copy(original / ".genderlens/mlflow.db", tmp_path / "team.db")
    monkeypatch.setenv("MLFLOW_TRACKING_URI", f"sqlite:///{shared}")
    run = (store := Store(original)).start(store.experiment("embedding"), "running", {})
    for root, status in ((copy, "RUNNING"), (original, "KILLED")):
        Store(root).end_abandoned()
        assert store.client.get_run(run.id).info.status == status
