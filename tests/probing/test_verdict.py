from dataclasses import replace

import numpy as np
import pytest

from genderlens.probing.controls import frequency_accuracy, online_code_lengths, run_controls
from genderlens.probing.evidence import Evidence, Statistic, class_distance, cross_validated_evidence, sweep_evidence
from genderlens.probing.linear import LinearProbe
from genderlens.probing.settings import ProbeSettings, SplitSettings, VerdictSettings
from genderlens.probing.splits import make_splits
from genderlens.probing.verdict import doubted, judge_evidence
from genderlens.studies.gender.report.sentences import verdict_sentence, with_reason

SETTINGS = VerdictSettings(permutations=199)
NOTHING = Evidence(2000, 0.5, [0.5], (0.478, 0.522), 0.518, 0.5, 0.011, False, 0.9, 0.01)


def nouns(count, effect, seed, *, dimensions=8):
    """An ideal classifier would be `effect` above chance."""
    generator = np.random.default_rng(seed)
    feminine, vectors = generator.random(count) < 0.6, generator.normal(size=(count, dimensions))
    vectors[:, 0] += class_distance(0.5 + effect) * feminine
    return vectors, feminine


def evidence_of(effect, count, *, predictions=None, splits=10):
    training, evaluation = nouns(2000, effect, 1), nouns(count, effect, 2)
    predictions = predictions or [LinearProbe(training[0], evaluation[0]).predict(training[1][None])]
    return sweep_evidence(predictions, training, evaluation, make_splits(count, SplitSettings(count=splits)), SETTINGS)


@pytest.mark.parametrize(
    ("effect", "count", "expected"), [(0.2, 300, "effect"), (0, 2000, "no_effect"), (0, 100, "inconclusive")]
)
def test_each_verdict_is_reached_and_said_in_one_sentence(effect, count, expected):
    (verdict,) = judge_evidence([evidence_of(effect, count)], SETTINGS)
    low, high = verdict["interval"]
    assert verdict["verdict"] == expected
    assert low < 0.5 + effect < high
    assert verdict["smallest_effect"] == pytest.approx(2.487 * 0.5 / np.sqrt(count), rel=0.2)
    text = verdict_sentence(verdict, "In these vectors")
    assert (text.count(". "), text[-1]) == (0, ".")
    assert f"{low:.1%} to {high:.1%}" in text


@pytest.mark.parametrize("share", [0, 0.05, 1])
def test_a_collapsed_probe_never_shows_that_there_is_no_effect(share):
    guesses = np.random.default_rng(0).random((1, 2000)) < share
    (verdict,) = judge_evidence([evidence_of(0, 2000, predictions=[guesses], splits=2)], SETTINGS)
    assert verdict["upper_bound"] < 0.55
    assert (verdict["verdict"], verdict["reason"]) == ("inconclusive", "collapsed")
    assert with_reason(verdict)["reason"] == "the probe gave nearly every noun one gender"


def test_a_probe_that_misses_a_real_effect_does_not_show_that_there_is_none():
    guesses = np.random.default_rng(0).random((1, 2000)) < 0.5
    (verdict,) = judge_evidence([evidence_of(0.1, 2000, predictions=[guesses], splits=2)], SETTINGS)
    assert verdict["upper_bound"] < 0.55
    assert (verdict["verdict"], verdict["reason"]) == ("inconclusive", "planted_alike")
    assert with_reason(verdict)["reason"] == "a planted effect of 5 points can look the same"


def test_the_best_of_many_random_models_is_no_effect_of_gender():
    guesses = np.random.default_rng(0).random((2000, 100)) < 0.5
    evidence = evidence_of(0, 100, predictions=[guesses])
    assert (guesses == nouns(100, 0, 2)[1]).mean(axis=1).max() > 0.65
    assert evidence.p_value > 0.05


def test_seeds_that_disagree_widen_the_interval():
    feminine, generator = nouns(400, 0, 2)[1], np.random.default_rng(0)
    good, fair = (feminine ^ (generator.random((1, 400)) < errors) for errors in (0.1, 0.4))
    alike, unlike = (evidence_of(0, 400, predictions=seeds) for seeds in ([fair, fair], [good, fair]))
    assert np.ptp(unlike.interval) > 3 * np.ptp(alike.interval)
    assert [each["seed_sd"] for each in judge_evidence([alike, unlike], SETTINGS)] == pytest.approx([0, 0.21], abs=0.04)


@pytest.mark.parametrize(("effect", "expected"), [(0, "no_effect"), (0.07, "effect")])
def test_cross_validation_decides_what_a_few_hundred_nouns_cannot(effect, expected):
    vectors, feminine = nouns(2000, effect, 3)
    (verdict,) = judge_evidence([cross_validated_evidence([vectors], feminine, SETTINGS)], SETTINGS)
    assert (verdict["verdict"], verdict["nouns"]) == (expected, 2000)


def test_more_tests_take_a_marginal_effect_away_and_raise_the_smallest_effect():
    marginal = replace(NOTHING, p_value=0.02, upper_bound=0.56)
    (alone,), (among, *_) = judge_evidence([marginal], SETTINGS), judge_evidence([marginal, *[NOTHING] * 4], SETTINGS)
    assert (alone["verdict"], among["verdict"]) == ("effect", "inconclusive")
    assert among["corrected_p_value"] == pytest.approx(0.1)
    assert among["smallest_effect"] == pytest.approx((2.326 + 0.842) * 0.011, rel=1e-3)


@pytest.mark.parametrize(
    "doubt", [{"collapsed": True}, {"upper_bound": 0.55}, {"planted_found": 0.4}, {"planted_p_value": 0.06}]
)
def test_no_effect_needs_every_condition(doubt):
    sure, unsure = judge_evidence([NOTHING, replace(NOTHING, **doubt)], SETTINGS)
    assert (sure["verdict"], unsure["verdict"]) == ("no_effect", "inconclusive")
    assert with_reason(unsure)["reason"] in verdict_sentence(unsure, "Here")


def test_a_later_doubt_changes_only_no_effect():
    nothing, effect = judge_evidence([NOTHING, replace(NOTHING, p_value=0.001)], SETTINGS)
    assert (doubted(nothing, "why")["verdict"], doubted(effect, "why")) == ("inconclusive", effect)


def test_the_controls_tell_the_vectors_signal_from_the_probes():
    training, evaluation = nouns(500, 0.4, 1), nouns(400, 0.4, 2)
    predictions = np.tile(evaluation[1], (4, 2, 1))
    predictions[0, -1], predictions[1, -1], predictions[2, 0] = True, False, True
    settings = ProbeSettings(depths=[2], widths=[8], epochs=5)
    controls = run_controls(training, evaluation, make_splits(400, SplitSettings()), predictions, settings)
    assert (controls["linear_accuracy"], controls["shuffled_accuracy"]) == pytest.approx((0.9, 0.5), abs=0.05)
    assert (controls["collapsed_configurations"], controls["configurations"]) == (2, 4)
    assert controls["compression"] > 1.5


def test_useless_vectors_leave_the_code_at_the_labels_entropy():
    vectors, feminine = nouns(2000, 0, 0)
    entropy = -2000 * sum(share * np.log2(share) for share in (feminine.mean(), (~feminine).mean()))
    assert online_code_lengths(vectors, feminine, np.random.default_rng(0)) == pytest.approx([entropy] * 2, rel=0.03)


def test_the_frequency_baseline_finds_only_a_difference_in_frequency():
    generator = np.random.default_rng(0)
    feminine, counts = generator.random(600) < 0.5, generator.integers(50, 500, 600)
    assert frequency_accuracy(counts, feminine, seed=0) == pytest.approx(0.5, abs=0.06)
    assert frequency_accuracy(counts * (1 + 30 * feminine), feminine, seed=0) > 0.95


@pytest.mark.parametrize("seed", range(5))
def test_the_controls_statistic_equals_moving_the_vectors_and_leaving_each_noun_out(seed):
    generator = np.random.default_rng(seed)
    white, shift = generator.normal(size=(60, 4)), generator.normal(size=4)
    feminine, scored = generator.random((2, 60)) < 0.4
    signs = feminine - feminine.mean()
    for planted, moved in ((None, white), (shift, white + np.outer(signs, shift))):
        places = [moved[noun] @ (np.delete(signs, noun) @ np.delete(moved, noun, 0)) for noun in np.flatnonzero(scored)]
        expected = np.corrcoef(places, feminine[scored])[0, 1]
        assert Statistic(white, scored).of(feminine, planted) == pytest.approx(expected)
