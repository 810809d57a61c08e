"""A workspace in a folder that already has the user's files, and perhaps their git repository."""

import os
import re
import shutil
from pathlib import Path

import pytest

from genderlens.pipeline.dvc.files import dvc_hash, object_path
from genderlens.studies.registry import open_workspace
from genderlens.workspace.preparation import Request, prepare
from support.handmade import dated_table
from support.study import call, reproduce

ADD, OFFLINE = ("add", "corpus", "letters.csv"), "--profile=embedded"


@pytest.fixture
def folder(tmp_path, write, command, monkeypatch):
    """Makes the user's folder `project/study` by a shell script, in a home of their own."""
    write("project/study/letters.csv", dated_table(["1990", "1991"], shift_at=1))
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / ".config"))
    monkeypatch.chdir(root := tmp_path / "project/study")
    (tmp_path / ".config/git").mkdir(parents=True)

    def make(script):
        call(root, "sh", "-ec", script)
        return root

    return make


def contents(root):
    return {path: path.is_file() and path.read_bytes() for path in root.rglob("*")}


@pytest.mark.parametrize(
    ("script", "cause", "remedy"),
    [
        ("git init; mkdir data; touch data/a.csv; git add data", "git tracks data/a.csv", "`git rm -r --cached data`"),
        ("git init ..; mkdir data; touch data/é.csv; git add data", "git tracks data/é.csv", "git rm -r --cached"),
        ("git init; echo 'data*' >.gitignore", "data.dvc by `data*` (.gitignore, line 1)", "Add `!/data.dvc` at"),
        ("git init; printf 'a\\n*.lock' >.gitignore", "dvc.lock by `*.lock` (.gitignore, line 2)", "`!/dvc.lock`"),
        ("git init; echo '*.dvc' >.git/info/exclude", "`*.dvc` (.git/info/exclude, line 1)", "`!/data.dvc`"),
        ("git init ..; echo '*.yaml' >../.gitignore", "dvc.yaml by `*.yaml`", "`!/dvc.yaml`"),
        ("git init ..; echo study/ >../.gitignore", "ignores this folder by `study/`", "Run `git init` here"),
        ("echo '*.lock' >~/.config/git/ignore", ".config/git/ignore, line 1", "`!/dvc.lock`"),
        ("echo 'dvc.*' >.gitignore", "dvc.yaml by `dvc.*`", "`!/dvc.yaml` and `!/dvc.lock`"),
        ("touch data", "data: is a file", "Rename it"),
        ("ln -s .. data", "data: is a link", "Rename it"),
        ("mkdir data; ln -s gone data/a.csv", "a.csv: is a link to nothing", "name it in .dvcignore"),
        ("mkdir data; touch data/a.csv.dvc", "a.csv.dvc: is a file of DVC's own", "Move it out"),
        ("echo data >.dvcignore", "makes DVC ignore data/", "Name only the files"),
    ],
)
def test_a_conflict_is_named_before_anything_is_written(folder, command, tmp_path, script, cause, remedy):
    folder(script)
    before = contents(tmp_path)
    for arguments in (ADD, (*ADD, "--dry-run"), ("init",), ("run", OFFLINE), ("fetch", OFFLINE)):
        said = command(*arguments, status=2).err
        assert cause in said and remedy in said
        assert contents(tmp_path) == before


def test_the_remedies_work_and_the_users_index_and_other_files_are_respected(folder, command, capsys):
    root = folder(
        "git init ..; printf 'data*\\n.*\\n' >../.gitignore; echo '*.lock' >~/.config/git/ignore; mkdir -p data/raw;"
        "echo private >data/raw/interview.txt; echo large >data/video.mp4; git add --force data/raw"
    )
    said = command(*ADD, status=2).err
    call(root, *re.search("`(git rm .*?)`", said)[1].split())
    Path(".gitignore").write_text("\n".join(re.findall("`(!.*?)`", said)))
    before = contents(root.parent)
    said = command(*ADD, "--dry-run").err
    assert "2 files of 14 bytes that the study does not read: data/raw/interview.txt and data/video.mp4" in said
    assert contents(root.parent) == before

    Path(".dvcignore").write_text("data/raw/\n")
    assert "1 file of 6 bytes that the study does not read: data/video.mp4" in command(*ADD).err
    cached = [object_path(root / ".dvc/cache", dvc_hash(text)).exists() for text in ("private\n", "large\n")]
    assert cached == [False, True]
    assert (index := root.parent / ".git/index").read_bytes() == before[index]
    assert reproduce(open_workspace(root), "check") == ["computed"] and Path("dvc.lock").exists()
    assert "does not read" not in command(*ADD, "--dry-run", "--replace").err

    Path("data/new.txt").write_text("new")
    prepare(workspace := open_workspace(root), Request("embedded", ["bias"]))
    assert "1 file of 3 bytes that the study does not read: data/new.txt" in capsys.readouterr().err

    call(root, "git", "add", "--force", "data/new.txt")
    workspace.lay_out()  # a run goes on as long as DVC need not add data/ again
    before = contents(root.parent)
    assert "git tracks data/new.txt" in command(*ADD, "--replace", status=2).err
    assert contents(root.parent) == before


def test_a_result_that_git_tracks_is_refused_but_not_a_file_beside_it(folder, command):
    root = folder("git init")
    command("init")
    folder("mkdir results; touch results/notes.md results/report.html; git add --force results/notes.md")
    open_workspace(root).lay_out()
    folder("git add --force results/report.html")
    assert "`git rm -r --cached results/report.html`" in command("run", OFFLINE, status=2).err


def test_unread_files_that_the_disk_cannot_hold_twice_are_refused(folder, command):
    root = folder("mkdir data; touch data/huge.bin")
    os.truncate("data/huge.bin", 2 * shutil.disk_usage(root).free)  # it is sparse, and takes no room
    try:
        assert "data/huge.bin. DVC copies all of data/ into its cache, and the disk has no room" in (
            command(*ADD, "--dry-run", status=2).err
        )
    finally:
        Path("data/huge.bin").unlink()


def test_a_users_file_with_the_name_of_an_input_is_not_replaced(folder, command, tmp_path):
    folder(r"mkdir data; printf 'male\tfemale\nking\tqueen\n' >data/pairs.tsv; printf 'male,female\nhe,she\n' >new.csv")
    before = contents(tmp_path)
    assert "Give --replace" in command("add", "wordlist", "new.csv", status=2).err
    assert contents(tmp_path) == before


def test_a_slip_in_another_input_is_refused_before_the_addition_is_written(folder, command, tmp_path):
    root = folder("mkdir -p data/overrides; printf 'word\\tgender\\ncasa\\tx\\n' >data/overrides/es.tsv")
    before = contents(tmp_path)
    assert f"{root}/data/overrides/es.tsv, line 2" in command(*ADD, status=2).err
    assert contents(tmp_path) == before
