"""A report replaces only the files that genderlens wrote, and that nobody has changed since."""

import os
import shutil
from itertools import count
from pathlib import Path

import pytest

from genderlens.errors import InputError
from genderlens.report.folder import HIDDEN, OutputFolder
from genderlens.storage import Format

RESULT = Format("result", 1)
TABLES = ["tables/a.csv", "tables/b.csv"]
NAMES = ["model", *TABLES, "report.html", "result.json"]


def fill(folder, text, tables=TABLES, result="result.json"):
    (folder / "tables").mkdir(exist_ok=True)
    for name in ("model", *tables, "report.html"):
        (folder / name).write_text(text)
    RESULT.write(folder / result, {"text": text, "files": tables})


def output(folder, result="result.json"):
    return OutputFolder(folder, result, RESULT, first="model")


def save(folder, text, tables=TABLES, result="result.json"):
    with output(folder, result).writing() as new:
        fill(new, text, tables, result)


def content(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and HIDDEN not in path.relative_to(folder).parts)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def released(folder):
    """The first release wrote straight into the folder, here an hour ago, and noted only names."""
    fill(folder, "first")
    start = (folder / "model").stat().st_mtime - 3600
    for seconds, name in enumerate(NAMES):
        os.utime(folder / name, (start + seconds, start + seconds))
    return start


def test_a_second_call_replaces_its_files_and_removes_only_stale_ones_that_are_unchanged(tmp_path, write):
    save(tmp_path, "first", [*TABLES, "tables/stale.csv", "tables/edited.csv"])
    write("tables/edited.csv", "mine"), write("tables/notes.csv", "first")
    save(tmp_path, "second")
    found = content(tmp_path)
    assert "second" in found.pop("result.json")
    assert found == dict.fromkeys(NAMES[:-1], "second") | {"tables/edited.csv": "mine", "tables/notes.csv": "first"}


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("earlier", [lambda folder: None, lambda folder: save(folder, "first"), released])
def test_a_users_file_is_refused_beforehand_and_when_writing(tmp_path, write, name, earlier):
    earlier(tmp_path)
    write(name, "mine")
    before = content(tmp_path)
    for call in (lambda: output(tmp_path).check(NAMES), lambda: save(tmp_path, "second")):
        with pytest.raises(InputError, match=f"{name}.* which genderlens did not write"):
            call()
    assert content(tmp_path) == before


def test_links_folders_and_results_of_another_kind_are_the_users(tmp_path, write):
    save(tmp_path, "first")
    with pytest.raises(InputError, match=r"report\.html"):
        save(tmp_path, "second", result="other.json")
    (tmp_path / "model").unlink(), (tmp_path / "model").symlink_to(write("elsewhere", "first"))
    (tmp_path / TABLES[0]).unlink(), (tmp_path / TABLES[0]).mkdir()
    with pytest.raises(InputError, match=r"holds model, tables/a\.csv, which"):
        output(tmp_path).check(NAMES)
    write("figures", "a file")
    with pytest.raises(InputError, match="figures: cannot be written to as a folder"):
        output(tmp_path).check([])


def test_a_folder_of_the_first_release_is_taken_over_and_its_files_are_kept(tmp_path, write):
    start = released(tmp_path)
    os.utime(write(TABLES[1], "mine, and older"), (start - 1, start - 1))
    before = content(tmp_path)
    save(tmp_path, "second", TABLES[:1])
    assert (content(tmp_path)[TABLES[0]], content(tmp_path)[TABLES[1]]) == ("second", before.pop(TABLES[1]))
    (copies,) = (tmp_path / HIDDEN).glob("earlier-*")
    assert content(copies) == before


@pytest.mark.parametrize("earlier", [lambda folder: None, lambda folder: save(folder, "first"), released])
def test_a_call_that_is_killed_at_any_write_leaves_the_folder_usable(tmp_path, monkeypatch, earlier):
    replace, states = Path.replace, count()
    (folder := tmp_path / "folder").mkdir()
    earlier(folder)

    def copy_and_replace(scratch, target):
        shutil.copytree(folder, tmp_path / f"killed-{next(states)}")
        return replace(scratch, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", copy_and_replace)
        save(folder, "second")
    assert next(states) > len(NAMES)
    for killed in tmp_path.glob("killed-*"):
        output(killed).check(NAMES)
        save(killed, "third")
        assert all("third" in content(killed)[name] for name in NAMES)
