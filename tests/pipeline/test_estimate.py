import re
import shutil

import pytest

from genderlens.errors import UnavailableError
from genderlens.pipeline import estimate
from genderlens.pipeline.catalogue import load_catalogue
from genderlens.pipeline.estimate_bias import nonzero_counts
from genderlens.pipeline.graph import Graph
from genderlens.pipeline.preparation import Request, edited_params, prepare
from genderlens.pipeline.yamlfile import format_yaml
from support.study import new_workspace


@pytest.fixture
def workspace(tmp_path):
    return new_workspace(tmp_path)


def cost(workspace, profile, overrides=None):
    params = edited_params(workspace, Request(profile, None, overrides or {})).validated()
    return "\n".join(estimate.describe_cost(params, Graph(params, workspace.catalogue()), workspace.root))


def days(text, after):
    return int(re.search(rf"{after} ([\d,]+) days", text)[1].replace(",", ""))


def test_small_runs_state_no_cost(workspace):
    assert cost(workspace, "quick") == cost(workspace, "multilingual") == ""


def test_the_time_follows_the_cores_the_windows_and_the_annotator(workspace):
    words = load_catalogue().datasets["wikipedia-fr"].approximate.words
    french = {"cores": 1, "gender.corpora": {"fr": "wikipedia-fr"}, "gender.skipgram.epochs": 100}
    narrow = cost(workspace, "paper", french | {"gender.windows": [2], "gender.annotator": "stanza"})
    assert days(narrow, "embeddings") == round(5 * 100 * 1.2 * words / estimate.SKIPGRAM_TOKENS_PER_SECOND / 86400)
    assert days(narrow, "annotation") == pytest.approx(1.2 * words / estimate.STANZA_TOKENS_PER_SECOND / 86400, abs=1)
    wide = cost(workspace, "paper", french | {"gender.windows": [5], "cores": 2})
    assert days(wide, "embeddings") == days(narrow, "embeddings")
    assert "on 2 cores" in wide


def test_the_bias_study_alone_states_its_cost_and_keeps_no_shards(workspace):
    def said(dimensions):
        overrides = {"studies": ["bias"], "cores": 1, "bias.corpus": "google-books", "bias.baselines.methods": []}
        return cost(workspace, "quick", overrides | {"bias.smoothing.dimensions": dimensions})

    def number(after, text):
        return int(re.search(rf"{after} (\d+) ", text)[1])

    narrow, wide = said(400), said(800)
    assert number("Download: about", narrow) == 220 > 4 * number("Disk: about", narrow)
    assert "counting 20 hours" in narrow
    assert number("dynamic fits", wide) == pytest.approx(2 * number("dynamic fits", narrow), abs=1)
    assert "embeddings" not in narrow


def test_non_zero_counts_grow_with_the_text_until_every_pair_has_occurred():
    assert nonzero_counts(1e12, vocabulary=100, window=4) == pytest.approx(100**2)
    assert nonzero_counts(1000, vocabulary=50_000, window=4) < 8 * 1000


@pytest.mark.parametrize("too_large", [False, True])
def test_paper_states_its_cost_even_if_its_data_is_out_of_reach(workspace, server, write, capsys, too_large):
    datasets = {
        name: {"title": name, "holds": dataset.holds, "download": {"url": server.url(name)}}
        for name, dataset in load_catalogue().datasets.items()
        if dataset.is_public
    }
    megabytes = shutil.disk_usage(workspace.root).total // 10**6 + 1 if too_large else 100
    datasets["wikipedia-sk"]["approximate"] = {"megabytes": megabytes, "words": 2_000_000}
    write("data/catalogue.yaml", format_yaml({"datasets": datasets}))
    with pytest.raises(UnavailableError, match=r"wikipedia-sk could not be downloaded from http://127\.0\.0\.1.*404"):
        prepare(workspace, Request("paper", None, {"gender.corpora": {"sk": "wikipedia-sk"}}))
    said = capsys.readouterr().err
    assert re.search(r"Download: about [\d,.]+ GB, for 2 million words\n  Disk: about .* GB\n  Time: about \d", said)
    assert ("of disk is free" in said) == too_large
