from pathlib import Path

import pytest

from genderlens.errors import InputError, UnavailableError
from genderlens.pipeline.catalogue import load_catalogue
from genderlens.pipeline.preparation import Request, edited_params, prepare
from genderlens.pipeline.profiles import PROFILES
from genderlens.pipeline.workspace import Workspace
from genderlens.pipeline.yamlfile import format_yaml
from support.study import call, new_workspace


@pytest.fixture
def offline(tmp_path, server):
    """A workspace whose public datasets all lie at a local server that does not have them."""
    workspace = new_workspace(tmp_path, {"bias.counts.vocabulary": 3000})
    datasets = {
        name: {"title": dataset.title, "holds": dataset.holds, "download": {"url": server.url(name)}}
        for name, dataset in load_catalogue().datasets.items()
        if dataset.is_public
    }
    (tmp_path / "data" / "catalogue.yaml").write_text(format_yaml({"datasets": datasets}))
    return workspace


def test_embedded_stands_in_says_why_and_does_not_stick(offline, server, capsys):
    params = prepare(offline, Request(overrides={"bias.smoothing.dimensions": 5}))
    assert (params.profile, params.bias.corpus, params.bias.smoothing.dimensions) == ("embedded", "sotu", 5)
    assert offline.params_file().validated() == params
    said = capsys.readouterr().err
    assert f"UN General Debates at {server.url('un-debates')}: the server answered 404" in said
    assert "Put the file at $GENDERLENS_MIRROR/un-debates" in said

    assert prepare(offline, Request()) == params
    assert "params.yaml" not in capsys.readouterr().err

    server.files = dict.fromkeys(load_catalogue().datasets, b"data")
    params = prepare(offline, Request())
    assert (params.profile, params.bias.corpus, params.fallback) == ("quick", "un-debates", None)
    assert (params.bias.counts.vocabulary, params.bias.occupations) == (3000, "garg-occupations")


def test_embedded_stands_in_without_a_word_list_that_is_out_of_reach(offline):
    assert prepare(offline, Request(overrides={"bias.associations": "weat"})).bias.word_lists == {}


def test_word_lists_alone_are_left_out_for_one_run_unless_they_were_asked_for(offline, server, capsys):
    datasets = load_catalogue().datasets
    server.files = dict.fromkeys(datasets.keys() - {"weat"}, b"data")
    for request in (Request("quick"), Request(overrides={"bias.associations": "weat"})):
        with pytest.raises(UnavailableError, match="weat"):
            prepare(offline, request)
    bias = prepare(offline, Request(overrides={"bias.corpus": "sotu"})).bias
    assert (bias.corpus, bias.word_lists) == ("sotu", {"occupations": "garg-occupations"})
    assert "Running without their measures" in capsys.readouterr().err
    assert edited_params(offline, Request()).validated().bias.associations == "weat"


def test_a_sharded_corpus_that_is_out_of_reach_is_refused_before_any_stage(tmp_path, write, server):
    shards = {"url": server.url(""), "mirror": "books", "fivegrams": ["5-{a,b}.gz"]}
    write(
        "data/catalogue.yaml",
        format_yaml({"datasets": {"books": {"title": "B", "holds": ["dated"], "shards": shards}}}),
    )
    with pytest.raises(UnavailableError, match=r"5-a\.gz.*404"):
        prepare(new_workspace(tmp_path), Request("embedded", None, {"bias.others.books": {}}))


def test_a_stand_in_of_the_first_release_is_undone_whole(tmp_path):
    then = {"bias.smoothing.steps": 80, "fallback": {"profile": "quick", "bias.smoothing.steps": 160}}
    workspace = new_workspace(tmp_path, PROFILES["embedded"], then)
    assert edited_params(workspace, Request()).validated().bias.smoothing.steps == 160


def test_embedded_stands_in_for_the_settings_of_the_first_release(offline, server):
    (offline.root / "params.yaml").write_bytes((Path(__file__).parent / "released_params.yaml").read_bytes())
    released = offline.params_file().validated()
    assert prepare(offline, Request()).bias.baselines.vocabulary == PROFILES["embedded"]["bias.baselines.vocabulary"]
    server.files = dict.fromkeys(load_catalogue().datasets, b"data")
    assert prepare(offline, Request()) == released


@pytest.mark.parametrize(
    "request_",
    [Request("quick"), Request(overrides={"bias.corpus": "sotu"}), Request(overrides={"bias.others": {"sotu": {}}})],
)
def test_data_that_was_asked_for_is_never_replaced(offline, request_):
    before = (offline.root / "params.yaml").read_bytes()
    with pytest.raises(UnavailableError, match="ELTeC"):
        prepare(offline, request_)
    assert (offline.root / "params.yaml").read_bytes() == before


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
        prepare(Workspace(tmp_path), request)


def test_another_projects_dvc_file_is_not_overwritten(write, tmp_path):
    theirs = write("dvc.yaml", "stages: {}\n")
    with pytest.raises(InputError, match="was not written by genderlens"):
        prepare(Workspace(tmp_path), Request(profile="embedded"))
    assert list(tmp_path.iterdir()) == [theirs]
