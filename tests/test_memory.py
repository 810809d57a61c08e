"""Sizes that no memory holds are refused with the figure, and with the setting to lower."""

import tracemalloc
from collections import Counter

import numpy as np
import psutil
import pytest
from scipy import sparse

from genderlens import memory
from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.counts.texts import count_periods
from genderlens.diachronic.inference.smoothing import fit_smoothing
from genderlens.diachronic.measures.baselines import compare_baselines
from genderlens.diachronic.memory import _COMPILED_CODE, fit_bytes, require_fit_memory
from genderlens.diachronic.settings import BaselineSettings, CountSettings, SmoothingSettings
from genderlens.embeddings.settings import SkipGramSettings
from genderlens.embeddings.skipgram import train_skipgram
from genderlens.errors import InputError, InputWarning
from genderlens.probing.dimension import run_dimension
from genderlens.probing.settings import DimensionSettings, ProbeSettings, SplitSettings
from genderlens.probing.splits import make_splits
from genderlens.probing.sweep import run_sweep
from genderlens.studies.registry import open_workspace
from genderlens.workspace.preparation import Request, edited_params

VECTORS = np.random.default_rng(0).normal(size=(40, 300))
NOUNS, DEV = (VECTORS, VECTORS[:, 0] > 0), make_splits(40, SplitSettings(count=1))
SENTENCES = [["he", "she"] * 5000]


def chain_of(words, periods):
    """Counts in which each word stands beside the next."""
    positive = sparse.diags_array([1.0, 1.0], offsets=[-1, 1], shape=(words, words), format="csr", dtype=np.float32)
    frequencies = np.ones((periods, words), int)
    return Counts(
        list(map(str, range(words))), list(range(periods)), frequencies, [words] * periods, [positive] * periods
    )


@pytest.fixture
def container(tmp_path, write, monkeypatch):
    """The group above this process's own leaves it about half a gigabyte."""
    write("groups/job/memory.max", f"{psutil.Process().memory_info().rss + 500_000_000}\n")
    write("groups/job/step/memory.max", "max\n")
    monkeypatch.setattr(memory, "_CGROUPS", tmp_path / "groups")
    monkeypatch.setattr(memory, "_OWN_CGROUPS", write("own", "3:cpu:/\n0::/job/step\n"))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (
            lambda: fit_smoothing(chain_of(20_000, 50), SmoothingSettings(device="cpu")),
            r"20,000 words in 48 dimensions over 50 periods needs about 3\.\d GB .* Lower bias\.counts\.vocabulary",
        ),
        (
            lambda: compare_baselines(
                chain_of(20_000, 50), SmoothingSettings(device="cpu"), BaselineSettings(vocabulary=None)
            ),
            r"Lower bias\.baselines\.vocabulary",
        ),
        (
            lambda: count_periods(
                [(1970, ["a"] * 20_000), (1971, ["a"])], CountSettings(window=5000), keep=(), dropped=Counter()
            ),
            r"window of 5,000 needs about 3\.1 GB .* Lower bias\.counts\.window",
        ),
        (lambda: run_sweep(NOUNS, NOUNS, DEV, ProbeSettings(widths=[100, 10**6])), r"Lower gender\.probe\.widths"),
        (lambda: run_dimension(*NOUNS, DEV, DimensionSettings(steps=10**7)), r"Lower gender\.dimension\.steps"),
        (
            lambda: train_skipgram(SENTENCES, SkipGramSettings(dimensions=10_000), window=2),
            r"Lower gender\.skipgram\.dimensions",
        ),
        (
            lambda: train_skipgram(SENTENCES, SkipGramSettings(trainer="compiled"), window=10**8),
            r"needs about 4\.\d GB .* Lower gender\.windows",
        ),
    ],
    ids=["fit", "baselines", "window", "probe", "dimension", "skip-gram", "skip-gram's window"],
)
def test_work_that_is_too_large_for_a_container_is_refused(container, call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize("method", ["smoothing", "point", "filtering"])
def test_the_estimate_of_a_fit_is_near_its_peak(method):
    settings = SmoothingSettings(
        method=method, dimensions=16, steps=1, warm_up_steps=1, negative_samples=16, device="cpu"
    )
    fit_smoothing(chain_of(20, 2), settings)
    counts = chain_of(1000, 16)
    tracemalloc.start()
    try:
        fit_smoothing(counts, settings)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert fit_bytes(counts, settings) - _COMPILED_CODE == pytest.approx(peak, rel=0.25)


def test_a_large_fit_of_rare_words_gets_a_warning():
    counts = chain_of(40_000, 4)
    counts.frequencies[:, :3000] = 2
    with pytest.warns(InputWarning, match=r"37,000 words that occur under 5 times\. .*vocabulary to 3000 or less"):
        require_fit_memory(counts, SmoothingSettings(dimensions=80))


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("bias.smoothing.dimensions", 10_000, "800 MB of memory for each period"),
        ("bias.counts.last_year", 19_940_000, "last_year is 19940000, which makes 19,938,031 periods"),
        ("bias.counts.first_year", -19_940_000, "first_year is -19940000"),
        ("bias.others", {"sotu": {"smoothing": {"dimensions": 10_000}}}, "sotu.smoothing.dimensions"),
        *(
            (key, 10**9, "less than or equal to")
            for key in (
                *("bias.trajectories.draws", "bias.nulls.replicates", "gender.splits.count", "gender.dimension.steps"),
                *(f"gender.skipgram.{name}" for name in ("dimensions", "negatives", "epochs")),
                *(f"gender.probe.{name}" for name in ("epochs", "trials", "permutations")),
                *("gender.verdict.permutations", "gender.transfer.permutations"),
            )
        ),
    ],
)
def test_a_run_refuses_absurd_values_before_any_work(tmp_path, key, value, cause):
    with pytest.raises(InputError, match=cause):
        edited_params(open_workspace(tmp_path), Request(overrides={key: value}))
