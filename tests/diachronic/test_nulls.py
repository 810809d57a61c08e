"""The null tests, on generated corpora. benchmarks/uncertainty.py measures their error rates."""

import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from genderlens.diachronic.change.constant_drift import ConstantDrift
from genderlens.diachronic.change.linearised import linearise
from genderlens.diachronic.change.nulls import judge_change
from genderlens.diachronic.counts.texts import count_periods
from genderlens.diachronic.inference.smoothing import fit_smoothing
from genderlens.diachronic.measures.baselines import select_periods
from genderlens.diachronic.settings import CountSettings, NullSettings, SmoothingSettings
from genderlens.studies.bias.report.sentences import worded_nulls
from genderlens.testing.dated_text import PAIRS, PLANTED, Language, Scenario
from support.dense import DIFFUSION, VARIANCE, dense_precision

STILL = Scenario(periods=20, words=40, tokens=20_000, early_female=0.5, window=(0, 6))
WINDOW = NullSettings(window_start=1970, window_end=1976, replicates=99)


def fitted(counts, **changes):
    """The null tests refit their words from the mean contexts, so a short fit of all periods will do."""
    settings = SmoothingSettings(dimensions=8, device="cpu", tolerance=2e-4, steps=20, **changes)
    return counts, fit_smoothing(counts, settings)[0]


def generated(scenario):
    generator = np.random.default_rng(0)
    return Language.draw(scenario, generator).counts(generator)


def judged(counts, settings=WINDOW):
    return judge_change(*fitted(counts), settings, pairs=PAIRS, words=[PLANTED])


def significant(tests):
    return [name for name, test in tests.items() if test["p_value"] <= 0.05]


def test_generated_counts_are_those_of_the_generated_text_and_have_the_expected_mean():
    language = Language.draw(Scenario(periods=2, words=12, tokens=100_000), np.random.default_rng(0))
    counts = language.counts(np.random.default_rng(1))
    read = count_periods(language.documents(np.random.default_rng(1)), CountSettings(), keep=(), dropped=Counter())
    order = [read.words.index(word) for word in counts.words]
    for direct, written, mean in zip(counts.positive, read.positive, language.expected_counts().positive, strict=True):
        np.testing.assert_array_equal(direct.toarray(), written.toarray()[order][:, order])
        assert abs(direct - mean).sum() < 0.05 * mean.sum()


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, []),
        ({"turn": 3}, ["changed", "changed_in_window"]),
        ({"turn": 1, "window_turn": 8}, ["changed", "changed_in_window", "faster_in_window"]),
    ],
)
def test_stillness_a_steady_turn_and_a_faster_window_are_told_apart(changes, expected):
    found = judged(generated(replace(STILL, **changes)))
    assert significant(found["direction"]) == expected
    assert sum("no evidence" not in sentence for sentence in worded_nulls(found)["sentences"]) == len(expected)


def test_a_word_that_moves_after_the_window_changed_but_not_in_it():
    found = judged(generated(replace(STILL, step_at=14)))["words"][PLANTED]
    assert found["changed"]["p_value"] == 1 / 100
    assert found["faster_in_window"]["p_value"] > 0.5


def test_words_that_only_grow_more_frequent_do_not_turn_the_direction():
    counts = Language.draw(replace(STILL, tokens=4000, early_female=0.05), np.random.default_rng(0)).expected_counts()
    assert judged(counts)["direction"]["changed"]["statistic"] < 0.5


def test_too_few_periods_get_a_reason_and_no_number():
    counts = generated(replace(STILL, periods=8, tokens=2000))
    narrow, short = judged(counts), judged(select_periods(counts, range(4)))
    assert narrow["direction"]["changed"]
    assert narrow["direction"]["faster_in_window"] is None
    assert "7 of the 8 periods start in 1970-1976" in worded_nulls(narrow)["window_reason"]
    assert not any(short["direction"].values())
    assert "needs 5 periods" in worded_nulls(short)["sentences"][0]
    json.dumps([narrow, short], allow_nan=False)


def test_the_smaller_model_solves_the_dense_system():
    counts = select_periods(generated(replace(STILL, tokens=2000)), [0, 1, 4, 5, 11])
    small = linearise(*fitted(counts, diffusion=DIFFUSION, prior_variance=VARIANCE), [1, 8])
    prior = np.asarray(dense_precision(counts.years))
    for word, found in enumerate(small.trajectories(small.scores[:, None], small.shares[:, None])[0].swapaxes(0, 1)):
        columns = []
        for information, pooled, scores in zip(
            small.information[word], small.pooled[word], small.scores[:, word].T, strict=True
        ):
            curvature = small.shares[:, word] * information
            columns.append(pooled + np.linalg.solve(prior + np.diag(curvature), scores))
        np.testing.assert_allclose(found, np.column_stack(columns) @ small.basis[word], rtol=1e-5, atol=1e-6)


def test_constant_drift_keeps_the_line_the_gaps_and_each_periods_noise():
    generator, years = np.random.default_rng(0), np.arange(40.0)
    shares = np.geomspace(1, 100, 40)[:, None] * (years != 7)[:, None]
    shares /= shares.sum()
    noise = generator.normal(size=(40, 1, 30)) / np.sqrt(shares.clip(min=1e-9))[..., None]
    drift = ConstantDrift.fit(years, (years[:, None, None] + noise) * shares[..., None], shares)
    orders = generator.permuted(np.tile(np.arange(40)[:, None], 200), axis=0)
    scores = drift.scores(orders, generator.choice([-1.0, 1.0], orders.shape))[:, :, 0]
    assert not scores[7].any()
    present = years != 7
    series = scores[present] / shares[present, :, None]
    assert np.polyfit(years[present], series.mean(axis=(1, 2)), 1)[0] == pytest.approx(1, abs=0.1)
    assert series[:5].std(axis=1).mean() > 3 * series[-5:].std(axis=1).mean()
