"""The check that ends a run, and damage in DVC's cache. The toy study of word lengths runs through the real DVC."""

import json
import shutil
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pytest

from genderlens.errors import InputError
from genderlens.pipeline.dvc.cache import Cache
from genderlens.pipeline.dvc.commands import cache_folder
from genderlens.pipeline.dvc.files import dvc_hash, object_path
from genderlens.studies.registry import BUILT_IN
from genderlens.workspace.final_check import require_current
from genderlens.workspace.layout import Workspace
from genderlens.workspace.preparation import Request, prepare, version_data
from genderlens.workspace.status import study_status
from support.study import PACKAGE, call, reproduce

STAGE, CORPUS = "lengths-mine", "year,text\n1900,a be sea\n2000,a four letter\n"
METRICS = f"artifacts/{STAGE}/metrics.json"


@pytest.fixture(scope="module")
def ran(tmp_path_factory):
    site, root = tmp_path_factory.mktemp("site"), tmp_path_factory.mktemp("study")
    shutil.copytree(Path(__file__).parents[1] / "support/lengths", site / "lengths")
    (about := site / "lengths-1.0.dist-info").mkdir()
    (about / "METADATA").write_text("Metadata-Version: 2.1\nName: lengths\nVersion: 1.0\n")
    (about / "entry_points.txt").write_text("[genderlens.studies]\nlengths = lengths.study:STUDY\n")
    (root / "data").mkdir()
    (root / "data/mine.csv").write_text(CORPUS)
    (root / "data/catalogue.yaml").write_text("datasets: {mine: {title: Mine, holds: [dated], path: data/mine.csv}}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", f"{site}:{PACKAGE.parent}")
        patch.syspath_prepend(site)
        workspace = Workspace(root, {**BUILT_IN, "lengths": import_module("lengths.study").STUDY})
        prepare(workspace, Request("embedded", ["lengths"], {"lengths.corpus": "mine"}))
        assert reproduce(workspace, "check", STAGE, "report") == ["computed"] * 3
        yield workspace


@pytest.fixture
def workspace(ran, tmp_path, monkeypatch):
    monkeypatch.chdir(root := shutil.copytree(ran.root, tmp_path / "study"))
    return Workspace(root, ran.studies)


def edit(workspace, settings):
    file = workspace.params_file()
    file.update(settings)
    file.save()


def test_edits_that_no_stage_reads_leave_the_run_current(workspace, capsys):
    edit(workspace, {"cores": 1, "bias.words": ["nurse"]})
    Path("data/notes.txt").write_text("Ask about 1900.")
    require_current(workspace)
    assert "Checked: all 2 stages are up to date" in capsys.readouterr().err


def test_each_edit_behind_a_finished_stage_is_named(workspace):
    edit(workspace, {"lengths.shortest": 3})
    Path("data/mine.csv").write_text(CORPUS + "2010,more\n")
    Path("data/catalogue.yaml").write_text("datasets: {mine: {title: Ours, holds: [dated], path: data/mine.csv}}")
    with pytest.raises(InputError, match="the report is out of date") as raised:
        require_current(workspace)
    assert str(raised.value).splitlines()[1:] == [
        f"  {STAGE}: lengths.shortest: 1 -> 3",
        f"  {STAGE}: input changed: data/mine.csv",
        "  report: its definition changed: credits, sources and titles",
        "Run again. Only these stages and those after them are computed.",
    ]
    assert Path(f"artifacts/{STAGE}/record.json").exists()


def test_an_edit_that_leaves_a_bad_setting_is_named_with_its_line(workspace):
    Path("params.yaml").write_text(Path("params.yaml").read_text().replace("shortest: 1", "shortest: 0"))
    with pytest.raises(InputError, match=r"may be out of date.*params.yaml, line \d+: lengths.shortest cannot be 0"):
        require_current(workspace)


@pytest.mark.parametrize("edited", ["lengths.shortest: 1 -> 3", "input changed: data/mine.csv"])
def test_a_result_that_dvc_recorded_under_a_later_edit_is_computed_again(workspace, edited):
    if "shortest" in edited:
        edit(workspace, {"lengths.shortest": 3})
    else:
        Path("data/mine.csv").write_text(CORPUS.replace("a be ", "").replace("a four", "four"))
    call(workspace.root, "dvc", "commit", "--force", STAGE)  # as DVC does, a moment after the stage's command has ended
    with pytest.raises(InputError, match=edited):
        require_current(workspace)
    assert reproduce(workspace, STAGE) == ["computed"]
    assert json.loads(Path(METRICS).read_text()) == {"change": 2}


def test_dropping_one_of_a_stages_inputs_changes_its_fingerprint(workspace):
    stage = workspace.graph(workspace.params_file().validated()).stages[STAGE]
    assert replace(stage, inputs={"corpus": ["data/mine.csv", "data/more.csv"]}).fingerprint() != stage.fingerprint()


def damage(workspace, path, spoil=lambda whole: whole[: len(whole) // 2]):
    """Spoils the cached copy of a file or folder, and leaves it read-only, so that DVC trusts it."""
    stored = object_path(cache_folder(workspace.root), dvc_hash(Path(path)))
    whole = stored.read_bytes()
    stored.chmod(0o644)
    stored.write_bytes(spoil(whole))
    stored.chmod(0o444)
    return stored, whole


@pytest.mark.parametrize("spoil", [lambda whole: whole[:10], lambda whole: bytes(len(whole))], ids=["cut", "zeros"])
def test_damaged_objects_are_replaced_from_the_workspace(workspace, capsys, spoil):
    paths = [METRICS, "data", "data/mine.csv", "results/figures", "results/figures/lengths.png"]
    Cache(workspace.root).repair()  # it notes them all as whole
    objects = dict(damage(workspace, path, spoil) for path in paths)
    assert Cache(workspace.root).damaged_files() == [METRICS, "data", "results/figures"]
    version_data(workspace)
    assert {stored: stored.read_bytes() for stored in objects} == objects
    assert capsys.readouterr().err.count("is replaced from the workspace") == len(paths)
    assert Cache(workspace.root).damaged_files() == []


def test_plain_dvc_computes_what_it_would_have_restored_from_a_damaged_object(workspace, tmp_path):
    shutil.move(".dvc/cache", tmp_path / "shared cache")
    Path(".dvc/config.local").write_text(f"[cache]\n    dir = {tmp_path / 'shared cache'}\n")
    stored, whole = damage(workspace, METRICS)
    Path(METRICS).unlink()
    assert reproduce(workspace, "check", STAGE) == ["computed"] * 2
    assert Path(METRICS).read_bytes() == stored.read_bytes() == whole


def test_a_result_of_earlier_settings_is_checked_too(workspace, capsys):
    stored, _ = damage(workspace, METRICS)
    Path("dvc.lock").write_text("schema: '2.0'\nstages: {}\n")
    Cache(workspace.root).repair()
    assert "an earlier result in DVC's cache was damaged, and is dropped" in capsys.readouterr().err
    assert not stored.exists()


def test_what_dvc_has_already_restored_from_damaged_objects_is_found(workspace):
    for path in (METRICS, "data/mine.csv"):
        damage(workspace, path)
        Path(path).unlink()
    call(workspace.root, "dvc", "checkout")
    for _ in range(2):
        with pytest.raises(InputError, match=r"data/mine.csv: is damaged.*Put the original in its place"):
            version_data(workspace)
    assert Path("data/mine.csv").read_text() == CORPUS[: len(CORPUS) // 2]
    Path("data/mine.csv").write_text(CORPUS)
    version_data(workspace)
    assert not Path(METRICS).exists()
    assert study_status(workspace)["stale"][STAGE] == [f"output not in cache: {METRICS}"]
