import pytest

from genderlens.errors import InputError
from genderlens.studies.registry import open_workspace
from genderlens.workspace.preparation import Request, prepare
from support.study import call, new_workspace


def test_edited_data_is_kept_and_versioned(tmp_path):
    workspace = new_workspace(tmp_path)
    prepare(workspace, Request(profile="embedded"))
    pointer = (tmp_path / "data.dvc").read_text()
    (tmp_path / "data" / "pairs.tsv").write_text("male\tfemale\nking\tqueen\n")
    prepare(workspace, Request())
    assert "queen" in (tmp_path / "data" / "pairs.tsv").read_text()
    assert (tmp_path / "data.dvc").read_text() != pointer
    assert call(tmp_path, "dvc", "status", "--json", "data.dvc").stdout.strip() == "{}"
    assert call(tmp_path, "dvc", "config", "core.analytics").stdout.strip() == "false"


def test_a_slip_in_a_small_table_is_refused_before_any_stage(tmp_path):
    workspace = new_workspace(tmp_path)
    (tmp_path / "data" / "pairs.tsv").write_text("male\tfemale\nhe\the\n")
    with pytest.raises(InputError, match=r"pairs\.tsv, line 2"):
        prepare(workspace, Request(profile="embedded"))


def test_a_slip_in_ones_own_occupations_is_refused_before_any_stage(tmp_path, write):
    write("data/catalogue.yaml", "datasets: {jobs: {title: Jobs, holds: [occupations], path: data/jobs.csv}}")
    write("data/jobs.csv", "census year,occupation,female\n1970,nurse,most\n")
    with pytest.raises(InputError, match=r"jobs\.csv, line 2"):
        prepare(new_workspace(tmp_path), Request("embedded", None, {"bias.occupations": "jobs"}))


def test_a_missing_folder_of_stanza_models_is_refused_before_any_stage(tmp_path):
    request = Request("embedded", None, {"gender.annotator": "stanza", "gender.stanza.models": "absent"})
    with pytest.raises(InputError, match=r"gender\.stanza\.models cannot be 'absent'"):
        prepare(open_workspace(tmp_path), request)


def test_another_projects_dvc_file_is_not_overwritten(write, tmp_path):
    theirs = write("dvc.yaml", "stages: {}\n")
    with pytest.raises(InputError, match="was not written by genderlens"):
        prepare(open_workspace(tmp_path), Request(profile="embedded"))
    assert list(tmp_path.iterdir()) == [theirs]
