"""The statistics over nouns, each against a slow and obvious version."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from genderlens.probing.linear import CrossValidation, LinearProbe
from genderlens.probing.resampling import (
    bootstrap_error,
    distinct_models,
    holm,
    holm_levels,
    scores,
    selected_scores,
    shuffles,
    wilson_interval,
)
from genderlens.probing.settings import SplitSettings
from genderlens.probing.splits import make_splits

SEEDS = st.integers(0, 2**32 - 1)
P_VALUES = st.lists(st.floats(1e-5, 1) | st.floats(1e-5, 0.05), min_size=1, max_size=8)


@given(P_VALUES, st.floats(0.005, 0.25))
def test_holm_rejects_as_the_step_down_procedure_does(p_values, alpha):
    alpha += np.pi * 1e-7  # no exact ties, which rounding would decide
    rejected = np.zeros(len(p_values), bool)
    for step, place in enumerate(np.argsort(p_values)):
        if p_values[place] > alpha / (len(p_values) - step):
            break
        rejected[place] = True
    assert np.array_equal(holm(p_values) <= alpha, rejected)
    assert np.array_equal(p_values <= holm_levels(p_values, alpha), rejected)


def plain_score(guesses, labels, balanced):
    groups = (labels, ~labels) if balanced else (np.ones_like(labels),)
    if not all(group.any() for group in groups):
        return Fraction(1, 2)
    return sum(Fraction(int((guesses == labels)[group].sum()), int(group.sum())) for group in groups) / len(groups)


@given(SEEDS, st.booleans())
def test_a_resample_repeats_each_splits_choice(seed, balanced):
    generator = np.random.default_rng(seed)
    models, labels = generator.random((6, 24)) < 0.5, generator.random(24) < 0.7
    copies, dev = generator.integers(0, 3, 24), make_splits(24, SplitSettings(count=3, seed=seed % 100))
    expected = []
    for half in dev:
        chooses, tests = (np.repeat(np.arange(24), copies * side) for side in (half, ~half))
        best = max(models, key=lambda model, rows=chooses: plain_score(model[rows], labels[rows], balanced))
        expected.append(float(plain_score(best[tests], labels[tests], balanced)))
    found = selected_scores(
        distinct_models(np.tile(models, (2, 1))), labels[None], copies[None], dev, balanced=balanced
    )
    assert found[0] == pytest.approx(np.mean(expected))


def test_a_constant_answer_scores_one_half_however_rare_the_other_gender():
    labels, always = np.arange(100) < 90, np.ones(100, bool)
    assert (scores(always, labels), scores(always, labels, balanced=False)) == (0.5, 0.9)


def test_shuffles_keep_the_genders_counts():
    rows = np.concatenate(list(shuffles(np.arange(40) < 9, 301, np.random.default_rng(0))))
    assert rows.sum(axis=1).tolist() == [9] * 301
    assert len(np.unique(rows, axis=0)) == 301


@given(st.integers(0, 200))
def test_the_interval_is_never_narrower_than_wilsons_for_the_nouns(right):
    expected = binomtest(right, 200).proportion_ci(method="wilson")
    assert wilson_interval(right / 200, 1e-6, nouns=200, tail=0.025) == pytest.approx(tuple(expected), abs=1e-9)
    low, high = wilson_interval(right / 200, 0.1, nouns=200, tail=0.025)
    assert low - 1e-9 <= expected.low < expected.high <= high + 1e-9


def test_more_splits_do_not_shrink_the_error_below_that_of_the_nouns():
    generator = np.random.default_rng(0)
    feminine = np.arange(400) % 2 == 0
    model = feminine ^ (generator.random((1, 400)) < 0.3)
    error = bootstrap_error([model], feminine, make_splits(400, SplitSettings(count=60)), generator)
    assert error == pytest.approx(np.sqrt(0.3 * 0.7 / 400), rel=0.15)


@given(SEEDS)
def test_the_linear_probe_is_fishers_discriminant_with_a_ridge(seed):
    generator = np.random.default_rng(seed)
    (training, queries), feminine = generator.normal(3, 1, (2, 30, 4)), generator.permutation(30) < 8
    scatter = 30 * np.cov(training.T, bias=True)
    means = training[feminine].mean(axis=0), training[~feminine].mean(axis=0)
    direction = np.linalg.solve(scatter + np.eye(4) * np.trace(scatter) / 30, means[0] - means[1])
    expected = (queries - sum(means) / 2) @ direction > 0
    assert np.array_equal(LinearProbe(training, queries).predict(feminine[None])[0], expected)


def test_in_cross_validation_no_nouns_own_gender_affects_its_answer():
    generator = np.random.default_rng(0)
    validation, feminine = CrossValidation(generator.normal(size=(40, 30)), generator), generator.random(40) < 0.5
    flipped = validation.predict(feminine ^ np.eye(40, dtype=bool))
    assert np.array_equal(flipped.diagonal(), validation.predict(feminine[None])[0])


@given(SEEDS, st.sampled_from([0.03, 0.5, 0.97]))
def test_cross_validation_answers_as_a_probe_fitted_without_each_fold_does(seed, share):
    generator = np.random.default_rng(seed)
    vectors, labels = generator.normal(3, 1, (40, 4)), generator.random((5, 40)) < share
    answers = CrossValidation(vectors, np.random.default_rng(seed)).predict(labels)
    folds = np.random.default_rng(seed).permutation(40) % 10
    for rows in folds == np.arange(10)[:, None]:
        assert np.array_equal(answers[:, rows], LinearProbe(vectors[~rows], vectors[rows]).predict(labels[:, ~rows]))
