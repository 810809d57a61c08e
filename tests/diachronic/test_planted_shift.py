"""A generated corpus in which `clerk` leaves the male words' company for the female ones', or never does."""

import random
from collections import Counter
from functools import cache

import numpy as np
import pytest

from genderlens.diachronic.counts.texts import count_periods
from genderlens.diachronic.inference.smoothing import fit_smoothing
from genderlens.diachronic.measures.trajectories import measure_bias
from genderlens.diachronic.model import DynamicModel
from genderlens.diachronic.pairs import Pair
from genderlens.diachronic.settings import CountSettings, SmoothingSettings, TrajectorySettings
from genderlens.errors import InputError

PAIRS = [Pair("he", "she"), Pair("man", "woman"), Pair("boy", "girl"), Pair("son", "daughter")]
YEARS = [year for year in range(1970, 1983) if year != 1973]
SMOOTHING = SmoothingSettings(dimensions=8, diffusion=0.01, warm_up_steps=200, steps=200)
MEASURES = TrajectorySettings(min_ranked_count=1, neighbours=3, top=3)


@cache
def counted(shift_year):
    generator = random.Random(0)
    male, female = (
        [*side, *(prefix + letter for letter in "abcdef")]
        for side, prefix in zip(zip(*PAIRS, strict=True), "mf", strict=True)
    )
    documents = []
    for year in YEARS:
        shifted = year >= shift_year
        topics = [male + ["clerk"] * (not shifted), female + ["clerk"] * shifted]
        topics += [[prefix + letter for letter in "abcdefghij"] for prefix in "xy"]
        documents += [(year, " ".join(generator.choices(topic, k=8))) for topic in topics * 120]
    return count_periods(documents, CountSettings(), keep=(), dropped=Counter())


def measure(model):
    return measure_bias(model, MEASURES, pairs=PAIRS, words=["clerk", "fa", "ma", "clerks"])


@pytest.fixture(scope="module")
def shifted():
    return fit_smoothing(counted(shift_year=1978), SMOOTHING)


def test_a_planted_shift_is_recovered_and_dated(shifted):
    model, curve = shifted
    result = measure(model)
    clerk = result["words"]["clerk"]
    assert curve[-1]["elbo"] > curve[0]["elbo"]
    assert result["most_shifted"][0]["word"] == "clerk"
    assert clerk["bias"][0] < -0.3 < 0.3 < clerk["bias"][-1]
    assert YEARS[np.diff(clerk["bias"]).argmax() + 1] == 1978
    female = {pair.female for pair in PAIRS} | {f"f{letter}" for letter in "abcdef"}
    assert female.isdisjoint(clerk["neighbours"][0]["words"])
    assert female.issuperset(clerk["neighbours"][-1]["words"])
    assert min(result["words"]["fa"]["bias"]) > 0.3 > -0.3 > max(result["words"]["ma"]["bias"])
    assert {word["word"][0] for word in result["most_female"]} == {"f"}
    assert {word["word"][0] for word in result["most_male"]} == {"m"}


def test_no_shift_is_found_where_none_was_planted():
    result = measure(fit_smoothing(counted(shift_year=9999), SMOOTHING)[0])
    assert abs(result["most_shifted"][0]["shift"]) < 0.1
    assert np.ptp(result["words"]["clerk"]["bias"]) < 0.1
    assert min(result["direction"]["similarity"]) > 0.98


def test_the_number_of_threads_does_not_change_the_fit():
    counts, settings = counted(shift_year=1978), SmoothingSettings(dimensions=4, warm_up_steps=5, steps=5)
    one, three = (fit_smoothing(counts, settings, threads=threads)[0] for threads in (1, 3))
    np.testing.assert_array_equal(one.vectors, three.vectors)


def test_a_saved_model_gives_the_same_measures(shifted, tmp_path):
    shifted[0].save(tmp_path / "model.npz")
    loaded = measure(DynamicModel.load(tmp_path / "model.npz"))
    assert loaded["words"]["clerk"]["bias"] == pytest.approx(measure(shifted[0])["words"]["clerk"]["bias"])


def test_a_missing_word_keeps_its_key_and_gets_near_matches(shifted):
    missing = measure(shifted[0])["words"]["clerks"]
    assert (missing["count"], missing["bias"], missing["near_matches"]) == (0, [], ["clerk"])


def test_too_few_pairs_are_refused(shifted):
    with pytest.raises(InputError, match="1 of the 2 gender pairs"):
        measure_bias(shifted[0], MEASURES, pairs=[PAIRS[0], Pair("king", "queen")], words=[])
