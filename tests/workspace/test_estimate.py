import re
import shutil

import numpy as np
import pytest

from genderlens.config.yamlfile import format_yaml
from genderlens.datasets.catalogue import load_catalogue
from genderlens.errors import UnavailableError
from genderlens.studies.bias.cost import nonzero_counts
from genderlens.studies.gender.cost import gender_seconds
from genderlens.testing.dated_text import cooccurrences
from genderlens.workspace import estimate
from genderlens.workspace.preparation import Request, edited_params, prepare
from support.study import new_workspace

MEASURED = {"annotation": 10.4, "embeddings": 40, "probes": 159}


@pytest.fixture
def workspace(tmp_path):
    return new_workspace(tmp_path)


def cost(workspace, profile, overrides=None):
    params = edited_params(workspace, Request(profile, None, overrides or {})).validated()
    return "\n".join(estimate.describe_cost(workspace, params, workspace.graph(params)))


def days(text, after):
    return int(re.search(rf"{after} ([\d,]+) days", text)[1].replace(",", ""))


def test_small_runs_state_no_cost(workspace):
    assert cost(workspace, "quick") == cost(workspace, "multilingual") == ""


def test_the_estimate_for_spanish_is_within_a_factor_of_three_of_a_measured_run(workspace):
    """These are the stages' processor seconds in a run on three million words on a Xeon, for the long steps."""
    gender = edited_params(workspace, Request("quick")).validated().gender
    estimated = gender_seconds(gender, load_catalogue(), "es")
    for work, measured in MEASURED.items():
        assert measured / 3 < estimated[work] < 3 * measured, work


def test_the_time_follows_the_cores_the_windows_the_epochs_and_the_annotator(workspace):
    french = {
        "cores": 1,
        "gender.corpora": {"fr": "wikipedia-fr"},
        "gender.windows": [2],
        "gender.skipgram.epochs": 999,
    }
    narrow = cost(workspace, "paper", french)
    assert "annotation" in narrow and not re.search(r"annotation [\d,]+ days", narrow)
    assert days(cost(workspace, "paper", french | {"gender.annotator": "stanza"}), "annotation") > 7
    longer = cost(workspace, "paper", french | {"gender.skipgram.epochs": 3 * 999})
    assert days(longer, "embeddings") == pytest.approx(3 * days(narrow, "embeddings"), abs=2)
    wide = cost(workspace, "paper", french | {"gender.windows": [5], "cores": 2})
    assert days(wide, "embeddings") == pytest.approx(days(narrow, "embeddings"), rel=0.15)
    by_gensim = cost(workspace, "paper", french | {"gender.skipgram.trainer": "gensim"})
    assert days(by_gensim, "embeddings") > 6 * days(narrow, "embeddings")
    assert "on 1 core," in narrow and "on 2 cores," in wide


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


def test_non_zero_counts_are_those_of_a_text_drawn_by_zipfs_law():
    shares = 1 / np.arange(1, 50_001)
    ranks = np.random.default_rng(0).choice(len(shares), 100_000, p=shares / shares.sum())
    counted = cooccurrences(np.where(ranks < 2000, ranks, -1), size=2000, window=4).nnz
    assert nonzero_counts(100_000, vocabulary=2000, window=4) == pytest.approx(counted, rel=0.1)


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
