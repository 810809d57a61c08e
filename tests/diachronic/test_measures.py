import json
import tracemalloc
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from genderlens.diachronic.measures.associations import permutation_p_values
from genderlens.diachronic.measures.trajectories import measure_bias
from genderlens.diachronic.settings import TrajectorySettings
from genderlens.diachronic.wordlists import AssociationTest
from genderlens.errors import InputError
from genderlens.studies.bias.report.sentences import explained
from support.handmade import PAIRS, gendered, model_of

YEARS = [1970, 1970.5, 1978, 1990]
JOBS = ["baker", "clerk", "judge", "nurse", "pilot", "smith"]


def measure(vectors, *, counts=None, settings=None, **keywords):
    model = model_of(gendered() | vectors, YEARS, counts=counts)
    result = measure_bias(
        model,
        TrajectorySettings(draws=20, **{"direction": "principal_component"} | (settings or {})),
        pairs=PAIRS,
        **{"words": list(vectors)} | keywords,
    )
    return json.loads(json.dumps(result, allow_nan=False))


def cosine(first, second):
    return first @ second / np.linalg.norm(first) / np.linalg.norm(second)


@pytest.fixture
def jobs():
    return dict(zip(JOBS, np.random.default_rng(0).normal(size=(len(JOBS), len(YEARS), 3)), strict=True))


def test_a_trajectory_has_its_band_and_the_year_of_its_shift():
    result = measure({"clerk": [[-3, 4, 0], [-3, 4, 0], [3, 4, 0], [4, 3, 0]]}, counts={"clerk": [900, 0, 0, 900]})
    clerk = result["words"]["clerk"]
    assert clerk["bias"] == pytest.approx([-0.6, -0.6, 0.6, 0.8])
    assert (np.less(clerk["low"], clerk["bias"]) & np.less(clerk["bias"], clerk["high"])).all()
    assert (clerk["shift_year"], clerk["rare"], clerk["patchy"]) == (1978, False, True)
    assert [period["year"] for period in clerk["neighbours"]] == [1970, 1990]
    assert result["most_shifted"][0]["low"] == clerk["low"]


def test_the_relative_norm_distance_is_that_of_unit_vectors(jobs):
    units = {word: vector / np.linalg.norm(vector) for word, vector in gendered().items()}
    male, female = (np.mean([units[word] for word in side], axis=0) for side in zip(*PAIRS, strict=True))
    nurse = jobs["nurse"][2] / np.linalg.norm(jobs["nurse"][2])
    words = measure(jobs, words=["nurse", "she"])["words"]
    assert words["nurse"]["relative_norm"][2] == pytest.approx(
        np.linalg.norm(nurse - male) - np.linalg.norm(nurse - female)
    )
    assert min(words["she"]["relative_norm"]) > 0


def test_leaving_out_the_odd_pair_shows_how_much_rests_on_it():
    result = measure({"mother": [1, 2, 6], "clerk": [0, 0, 1]}, settings={"direction": "mean_difference"})
    assert [pair["cosine_without"] for pair in result["pairs"]] == pytest.approx([0.9806, 0.9806, 0.7071], abs=1e-4)
    clerk = result["words"]["clerk"]
    assert [clerk[key][0] for key in ("without_pair_low", "bias", "without_pair_high")] == pytest.approx(
        [0, 0.7071, 0.8321], abs=1e-4
    )


def test_a_word_that_is_absent_at_one_end_is_not_ranked():
    moving = [[-1, 0, 0], [-1, 0, 0], [1, 0, 0], [1, 0, 0]]
    result = measure({"internet": moving, "clerk": [0, 1, 0]}, counts={"internet": [1, 0, 5000, 5000]})
    assert {each["word"] for key in ("most_shifted", "most_female", "most_male") for each in result[key]} == {"clerk"}


def test_a_word_without_a_vector_gets_a_reason_and_enters_nothing_else():
    vectors = {"clerk": [0, 1, 0], "zero": [0, 0, 0], "late": [[0, 0, 0], *[[1, 0, 0]] * 3], "alone": [1, 1, 1]}
    result = measure(vectors, words=[*vectors, "clerks"], isolated={"alone"})
    words = result["words"]
    assert (
        explained(words["zero"])["reason"]
        == explained(words["alone"])["reason"]
        == "never stands beside another word of the vocabulary"
    )
    assert explained(words["late"])["reason"].startswith("has no vector in 1 of the 4 periods")
    assert (explained(words["clerks"])["reason"], words["clerks"]["near_matches"]) == ("does not occur", ["clerk"])
    assert words["zero"].keys() >= words["clerk"].keys()
    assert (words["zero"]["count"], words["zero"]["bias"], words["zero"]["low"]) == (4000, [], [])
    assert set(words["clerk"]["neighbours"][0]["words"]) == set(gendered())
    assert [each["word"] for each in result["most_female"]] == ["clerk"]


def test_pairs_that_do_not_differ_are_refused():
    with pytest.raises(InputError, match="do not differ in 1970"):
        measure({word: [1, 1, 1] for word in gendered()})


def test_weat_follows_its_definition_with_sets_of_unequal_size(jobs):
    test = AssociationTest("jobs", tuple(JOBS[:3]), tuple(JOBS[3:]), ("he", "man", "king"), ("she", "woman", "mother"))
    thin = test._replace(x=("baker", "smith"), y=("clerk", "judge"))
    found, refused = measure(jobs, counts={"smith": 1}, tests=[test, thin])["weat"]
    attributes = gendered()
    scores = [
        np.mean([cosine(jobs[word][1], attributes[other]) for other in test.a[:2]])
        - np.mean([cosine(jobs[word][1], attributes[other]) for other in test.b])
        for word in JOBS[:5]
    ]
    assert (found["sizes"], found["left_out"], found["reason"]) == ([3, 2, 2, 3], ["king", "smith"], None)
    assert found["effect_size"][1] == pytest.approx(
        (np.mean(scores[:3]) - np.mean(scores[3:])) / np.std(scores, ddof=1), abs=1e-6
    )
    assert found["p_value"][1] == np.mean([sum(each) >= sum(scores[:3]) for each in combinations(scores, 3)])
    assert refused["effect_size"] == []
    assert explained(refused)["reason"].startswith("1 of the 2 words of the set with 'baker' occur 50 times")


@given(st.integers(0, 1000), st.integers(2, 5))
def test_small_permutation_tests_are_exact(seed, size):
    """Ranks have Mann and Whitney's distribution."""
    ranks = np.random.default_rng(seed).permutation(8).astype(float)
    expected = stats.mannwhitneyu(ranks[:size], ranks[size:], alternative="greater", method="exact").pvalue
    assert permutation_p_values(ranks[None], size, seed=0) == pytest.approx([expected])


def test_large_permutation_tests_are_sampled_and_never_give_zero():
    ranks = np.random.default_rng(0).permutation(40).astype(float)
    expected = stats.mannwhitneyu(ranks[:15], ranks[15:], alternative="greater", method="exact").pvalue
    sampled, extreme = permutation_p_values(np.stack([ranks, -np.arange(40.0)]), 15, seed=0)
    assert (sampled, extreme) == (pytest.approx(expected, abs=0.015), 1 / 20_000)


def test_occupations_are_correlated_with_the_nearest_census(jobs):
    shares = np.random.default_rng(1).random((len(JOBS), 2))
    census = {job: {1970: early, 1980: late} for job, (early, late) in zip(JOBS, shares.tolist(), strict=True)}
    found = measure(jobs, occupations=census | {"welder": {1970: 0.1}})["occupations"]
    assert (found["years"], found["census_years"], found["left_out"]) == (YEARS[:3], [1970, 1970, 1980], ["welder"])
    expected = stats.pearsonr([cosine(jobs[job][2], np.eye(3)[0]) for job in JOBS], shares[:, 1])
    assert (found["correlation"][2], found["p_value"][2]) == pytest.approx(tuple(expected), abs=1e-6)
    assert [each["share"] for each in found["latest"]] == shares[:, 1].tolist()


@pytest.mark.parametrize(
    ("census", "reason"),
    [
        ({job: {1970: 0.1} for job in JOBS[:4]}, "4 of the 4 occupations occur 50 times, and a correlation needs 5"),
        ({job: {1900: 0.1} for job in JOBS}, "no period starts within 5 years of a census"),
        ({job: {1970: 0.1} for job in JOBS}, "the occupations all have the same share"),
    ],
)
def test_a_correlation_that_cannot_be_made_has_a_reason(jobs, census, reason):
    found = measure(jobs, occupations=census)["occupations"]
    assert found["correlation"] == []
    assert explained(found)["reason"].startswith(reason)


def test_the_vectors_are_never_copied_whole():
    others = np.random.default_rng(0).normal(size=(2000, 64))
    model = model_of(gendered(64) | {f"w{row}": vector for row, vector in enumerate(others)}, list(range(40)))
    tracemalloc.start()
    measure_bias(model, TrajectorySettings(draws=20, top=1), pairs=PAIRS, words=["w0"])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < model.vectors.nbytes / 2
