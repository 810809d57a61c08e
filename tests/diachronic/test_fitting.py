"""Whole fits: the three methods, stopping, resuming, awkward periods, and the comparison with baselines."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.inference.ascent import Ascent, ascend, random_vectors
from genderlens.diachronic.inference.devices import choose_engine
from genderlens.diachronic.inference.joint import merged_problem
from genderlens.diachronic.inference.smoothing import fit_smoothing
from genderlens.diachronic.measures.baselines import compare_baselines, held_out_likelihood, hold_out, select_periods
from genderlens.diachronic.settings import BaselineSettings, SmoothingSettings
from genderlens.errors import InputError
from genderlens.studies.bias.report.sentences import explained
from support.dense import DIFFUSION, ETA, VARIANCE, dense_likelihood, dense_precision

METHODS = ["smoothing", "filtering", "point"]
SMALL = SmoothingSettings(dimensions=4, diffusion=DIFFUSION, prior_variance=VARIANCE, negative_ratio=ETA, device="cpu")


def drifting(years, words=30):
    """Counts from vectors that take a random walk."""
    generator = np.random.default_rng(0)
    gaps = np.diff(years, prepend=years[0])[:, None, None]
    walk = np.cumsum(generator.normal(size=(len(years), words, 3)) * np.sqrt(0.02 * gaps), axis=0)
    vectors = generator.normal(scale=0.6, size=(words, 3)) + walk
    upper = generator.poisson(0.5 * np.exp(np.minimum(vectors @ vectors.mT, 3)))
    positive = [sparse.csr_array((each + each.T).astype(np.float32)) for each in upper]
    frequencies = np.stack([each.sum(axis=1) for each in positive]).astype(int)
    return Counts([f"w{n}" for n in range(words)], list(years), frequencies, frequencies.sum(1).tolist(), positive)


UNEVEN = drifting([1900, 1901, 1901.5, 1905, 1906, 1907, 1910, 1911])


def small(**changes):
    return SMALL.model_copy(update=changes)


def test_the_point_estimate_is_a_mode_of_the_dense_posterior():
    model, _ = fit_smoothing(UNEVEN, small(method="point", tolerance=1e-8, steps=3000))
    x = torch.tensor(np.stack([model.vectors, model.contexts], axis=1), dtype=torch.float64, requires_grad=True)
    likelihood = sum(map(dense_likelihood, (each.toarray().astype(float) for each in UNEVEN.positive), x))
    (pull,) = torch.autograd.grad(likelihood, x)
    residual = pull - torch.einsum("ts,s...->t...", dense_precision(UNEVEN.years), x)
    assert residual.norm() < 0.01 * pull.norm()


@pytest.mark.parametrize("method", METHODS)
def test_a_fit_stops_when_it_has_converged_and_says_when_it_has_not(method):
    counts = select_periods(UNEVEN, range(4))
    done, cut = (fit_smoothing(counts, small(method=method, steps=steps))[0].fit for steps in (5000, 7))
    assert done["converged"] and done["steps"] < 5000
    assert not cut["converged"]


def test_a_coarse_fit_is_the_full_one_until_its_first_level_round():
    curves = {}
    for coarse in (True, False):
        engine = choose_engine(SMALL, threads=1)(merged_problem(UNEVEN, SMALL, 1), random_vectors(30, SMALL))
        list(ascend(engine, ascent := Ascent(0), SMALL, steps=1000, random_start=True, coarse=coarse))
        curves[coarse] = [point["elbo"] for point in ascent.curve]
    end = 2 + np.flatnonzero(np.abs(np.diff(curves[False])) < SMALL.tolerance)[0]
    assert curves[True] == curves[False][:end] != curves[False]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("share", [0.2, 0.9])
def test_an_interrupted_fit_resumes_to_the_same_numbers(method, share, tmp_path):
    settings = small(method=method, steps=12, warm_up_steps=12, checkpoint_seconds=0)
    calls, resumed_calls = [], []
    whole, curve = fit_smoothing(UNEVEN, settings, progress=lambda *_: calls.append(0))
    left = iter(range(int(share * len(calls))))
    with pytest.raises(StopIteration):
        fit_smoothing(UNEVEN, settings, checkpoints=tmp_path, progress=lambda *_: next(left))
    other = settings.model_copy(update={"seed": 1})
    assert fit_smoothing(UNEVEN, other, checkpoints=tmp_path)[1] == fit_smoothing(UNEVEN, other)[1]
    resumed = fit_smoothing(UNEVEN, settings, checkpoints=tmp_path, progress=lambda *_: resumed_calls.append(0))
    assert len(resumed_calls) <= (1 - share) * len(calls) + settings.steps
    assert resumed[1] == curve
    for name in ("vectors", "contexts", "nu", "omega"):
        np.testing.assert_array_equal(getattr(resumed[0], name), getattr(whole, name))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("empty", [0, 3, 7])
def test_a_period_without_counts_gets_vectors_from_the_others(method, empty):
    positive = list(UNEVEN.positive)
    positive[empty] = sparse.csr_array(positive[0].shape, dtype=np.float32)
    model, _ = fit_smoothing(replace(UNEVEN, positive=positive), small(method=method, steps=40, warm_up_steps=40))
    assert all(np.isfinite(each).all() for each in (model.vectors, model.contexts, model.nu, model.omega))
    assert np.linalg.norm(model.vectors, axis=2).min() > 1e-3
    neighbour = model.vectors[empty - 1 if empty else 1]
    assert np.corrcoef(model.vectors[empty].ravel(), neighbour.ravel())[0, 1] > 0.95


def test_filtering_never_looks_ahead():
    settings = small(method="filtering", steps=25)
    whole, start = (fit_smoothing(select_periods(UNEVEN, range(n)), settings)[0] for n in (5, 3))
    np.testing.assert_array_equal(whole.vectors[:3], start.vectors)


def test_the_learning_rate_hardly_changes_where_a_fit_ends():
    rates = SMALL.learning_rate, 0.03, 1.0
    usual, *found = (fit_smoothing(UNEVEN, small(learning_rate=rate))[1][-1]["elbo"] for rate in rates)
    assert found == pytest.approx([usual, usual], abs=0.005)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("change", [{"learning_rate": 1e300}, {"diffusion": 1e-300}, {"prior_variance": 1e-300}])
def test_a_fit_that_overflows_names_the_settings(change):
    with pytest.raises(InputError, match=f"the fit diverged .*{next(iter(change))}"):
        fit_smoothing(UNEVEN, small(steps=10, warm_up_steps=10, **change))


@pytest.mark.skipif(torch.cuda.is_available(), reason="needs a machine without a GPU")
def test_asking_for_a_missing_gpu_names_the_setting():
    with pytest.raises(InputError, match=r"bias\.smoothing\.device is cuda"):
        fit_smoothing(UNEVEN, small(device="cuda"))


def test_smoothing_predicts_held_out_periods_better_than_the_baselines():
    counts = drifting(list(range(1900, 1920)))
    found = compare_baselines(
        counts, small(diffusion=0.02, tolerance=5e-4), BaselineSettings(held_out=0.2, vocabulary=25)
    )
    assert (found["held_out_years"], found["vocabulary"], found["reason"]) == ([1903, 1907, 1912, 1916], 25, None)
    likelihood = found["likelihood"]
    assert likelihood["smoothing"] > max(likelihood[name] for name in ("independent", "warm_start", "static"))


def test_the_held_out_likelihood_is_the_dense_one_between_the_neighbours():
    mean = np.random.default_rng(0).normal(size=(2, 2, 30, 4)).astype(np.float32)
    held_out = select_periods(UNEVEN, [3])
    counts = held_out.positive[0].toarray().astype(float)
    expected = dense_likelihood(counts, torch.tensor(0.75 * mean[0] + 0.25 * mean[1])) / counts.sum() / (1 + ETA)
    assert held_out_likelihood(mean, [1904, 1908], held_out, ETA) == pytest.approx(float(expected), rel=1e-5)


@given(st.integers(3, 60), st.floats(0.01, 0.4))
def test_held_out_periods_have_a_fitted_one_on_each_side(periods, share):
    counts = replace(select_periods(UNEVEN, [0] * periods), years=list(range(periods)))
    training, held_out = hold_out(counts, share)
    assert held_out.years and sorted(training.years + held_out.years) == counts.years
    assert all({year - 1, year + 1} <= set(training.years) for year in held_out.years)


def test_two_periods_are_too_few_to_compare():
    found = compare_baselines(select_periods(UNEVEN, [0, 1]), SMALL, BaselineSettings())
    assert not found["likelihood"] and "three periods" in explained(found)["reason"]
