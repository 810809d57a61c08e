"""What a run does when some of its data is out of reach."""

from pathlib import Path

import pytest

from genderlens.config.yamlfile import format_yaml
from genderlens.datasets.catalogue import load_catalogue
from genderlens.errors import InputWarning, UnavailableError
from genderlens.workspace.preparation import Request, edited_params, prepare
from support.downloads import settle
from support.study import PROFILES, new_workspace

GUESTBOOK = (400, {}, b'{"status": "ERROR", "message": "A guestbook entry is required."}')


def serve_all_but(server, *absent):
    server.files = dict.fromkeys(load_catalogue().datasets.keys() - set(absent), b"data")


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
    assert (
        f"UN General Debates could not be downloaded from {server.url('un-debates')} (the server answered 404)" in said
    )
    assert f"put the file at {offline.downloads / 'un-debates'}" in said

    assert prepare(offline, Request()) == params
    assert "params.yaml" not in capsys.readouterr().err

    serve_all_but(server)
    params = prepare(offline, Request())
    assert (params.profile, params.bias.corpus, params.fallback) == ("quick", "un-debates", None)
    assert (params.bias.counts.vocabulary, params.bias.occupations) == (3000, "garg-occupations")


def test_embedded_stands_in_without_a_word_list_that_is_out_of_reach(offline):
    assert settle(offline, Request(overrides={"bias.associations": "weat"})).bias.word_lists == {}


def test_word_lists_alone_are_left_out_for_one_run_unless_they_were_asked_for(offline, server, capsys):
    serve_all_but(server, "weat")
    for request in (Request("quick"), Request(overrides={"bias.associations": "weat"})):
        with pytest.raises(UnavailableError, match="weat"):
            settle(offline, request)
    bias = settle(offline, Request(overrides={"bias.corpus": "sotu"})).bias
    assert (bias.corpus, bias.word_lists) == ("sotu", {"occupations": "garg-occupations"})
    assert "Running without their measures" in capsys.readouterr().err
    assert edited_params(offline, Request()).validated().bias.associations == "weat"


@pytest.mark.parametrize(
    ("absent", "left"), [("glasgow-norms", {"things-es"}), ("wiktionary-en", {"things-es"}), ("wordnet-es", set())]
)
def test_without_ratings_or_wordnets_only_their_tests_are_left_out_for_one_run(offline, server, absent, left):
    quick = offline.params_file().validated()
    serve_all_but(server, absent)
    params = settle(offline, Request())
    assert params.gender.corpora == quick.gender.corpora
    assert offline.graph(params).stages.keys() & {"adjectives-es", "things-es"} == left
    assert edited_params(offline, Request()).validated() == quick


def test_without_the_novels_the_debates_are_still_studied_for_one_run(offline, server, capsys):
    serve_all_but(server, "eltec-en")
    bias = settle(offline, Request()).bias
    assert (bias.corpus, bias.others, bias.ratings) == ("un-debates", {}, "glasgow-norms")
    assert "Some datasets are out of reach" in capsys.readouterr().err
    assert list(edited_params(offline, Request()).validated().bias.others) == ["eltec-en"]


def test_a_sharded_corpus_that_is_out_of_reach_is_refused_before_any_stage(tmp_path, write, server):
    shards = {"url": server.url(""), "mirror": "books", "fivegrams": ["5-{a,b}.gz"]}
    write(
        "data/catalogue.yaml",
        format_yaml({"datasets": {"books": {"title": "B", "holds": ["dated"], "shards": shards}}}),
    )
    with pytest.raises(UnavailableError, match=r"5-a\.gz.*404"):
        settle(new_workspace(tmp_path), Request("embedded", None, {"bias.others.books": {}}))


def test_a_stand_in_of_the_first_release_is_undone_whole(tmp_path):
    then = {"bias.smoothing.steps": 80, "fallback": {"profile": "quick", "bias.smoothing.steps": 160}}
    workspace = new_workspace(tmp_path, PROFILES["embedded"], then)
    assert edited_params(workspace, Request()).validated().bias.smoothing.steps == 160


def test_embedded_stands_in_for_the_settings_of_the_first_release(offline, server):
    (offline.root / "params.yaml").write_bytes((Path(__file__).parent / "released_params.yaml").read_bytes())
    released = offline.params_file().validated()
    assert settle(offline, Request()).bias.baselines.vocabulary == PROFILES["embedded"]["bias.baselines.vocabulary"]
    serve_all_but(server)
    assert settle(offline, Request()) == released


@pytest.mark.parametrize(
    "request_",
    [
        Request("quick"),
        Request(overrides={"gender.corpora": {"fr": "eltec-fr"}}),
        Request(overrides={"bias.corpus": "congressional-record"}),
        Request(overrides={"bias.others": {"sotu": {}}}),
    ],
)
def test_data_that_was_asked_for_is_never_replaced(offline, request_):
    before = (offline.root / "params.yaml").read_bytes()
    with pytest.raises(UnavailableError, match="ELTeC"):
        settle(offline, request_)
    assert (offline.root / "params.yaml").read_bytes() == before


def test_without_the_un_spanish_still_runs_on_real_text(offline, server, capsys):
    quick = offline.params_file().validated()
    serve_all_but(server)
    server.answers["un-debates"] = [GUESTBOOK]
    params = settle(offline, Request())
    assert (params.gender, params.bias.corpus, params.profile) == (quick.gender, "sotu", "quick")
    said = capsys.readouterr().err
    assert 'the server answered 400: "A guestbook entry is required."' in said
    assert "The bias study runs on the State of the Union" in said and "gender study" not in said
    assert settle(offline, Request()) == quick


@pytest.mark.parametrize("absent", ["eltec-es", "ud-es-ancora-test", "northeuralex"])
def test_without_spanish_the_un_is_still_studied(offline, server, capsys, absent):
    quick = offline.params_file().validated()
    serve_all_but(server, absent)
    params = settle(offline, Request())
    assert (params.gender.corpora, params.bias) == ({"synthetic": "synthetic"}, quick.bias)
    assert capsys.readouterr().err.count("could not be downloaded") == 1
    serve_all_but(server)
    assert settle(offline, Request()) == quick


def test_each_study_comes_back_when_its_own_data_does(offline, server):
    quick = offline.params_file().validated()
    settle(offline, Request(overrides={"bias.smoothing.dimensions": 5}))
    serve_all_but(server, "eltec-es", "weat")
    params = settle(offline, Request())
    assert (params.profile, params.bias.corpus, params.bias.smoothing.dimensions) == ("quick", "un-debates", 5)
    assert (list(params.gender.corpora), list(params.bias.word_lists)) == (["synthetic"], ["occupations"])
    serve_all_but(server)
    assert settle(offline, Request(overrides={"bias.smoothing.dimensions": quick.bias.smoothing.dimensions})) == quick


def test_ones_own_corpus_is_studied_though_the_other_studys_sample_is_out_of_reach(offline):
    params = settle(offline, Request(overrides={"bias.corpus": "sotu", "bias.counts.vocabulary": 77}))
    assert (list(params.gender.corpora), params.bias.corpus, params.bias.counts.vocabulary) == (
        ["synthetic"],
        "sotu",
        77,
    )


def test_a_study_that_does_not_run_keeps_its_settings(offline):
    quick = offline.params_file().validated()
    params = settle(offline, Request(studies=["bias"]))
    assert (params.gender, params.bias.corpus) == (quick.gender, "sotu")


def test_a_slow_or_briefly_failing_server_causes_no_fallback(offline, server):
    serve_all_but(server)
    server.answers["un-debates"] = [(503, {}, b""), (429, {"Retry-After": "5"}, b"")]
    with pytest.warns(InputWarning, match="waiting 5 s"):
        assert settle(offline, Request(studies=["bias"])).fallback is None
    server.delay = 5.5
    assert settle(offline, Request(studies=["gender"])).fallback is None


def test_the_whole_download_decides_and_not_its_first_bytes(offline, server, capsys):
    serve_all_but(server)
    server.files["un-debates"], server.cut_after = b"speech " * 100_000, 100_000
    assert settle(offline, Request()).bias.corpus == "sotu"
    assert "the transfer was cut" in capsys.readouterr().err
