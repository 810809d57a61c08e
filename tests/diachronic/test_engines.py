"""The compiled engine and the torch one against the dense model."""

from functools import partial

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse, stats

from genderlens.diachronic.inference import cells
from genderlens.diachronic.inference.cpu import CpuEngine
from genderlens.diachronic.inference.cuda import TorchEngine
from genderlens.diachronic.inference.engine import LONGEST_STEP, TURNS, aligning_rotations
from genderlens.diachronic.inference.kernels.normals import standard_normal
from genderlens.diachronic.inference.problem import Problem
from genderlens.diachronic.inference.sampled import SampledLikelihood
from support.dense import DIFFUSION, ETA, VARIANCE, dense_likelihood, dense_precision, random_counts

YEARS = [1900, 1901, 1901.25, 1908]
ENGINES = [
    pytest.param(partial(CpuEngine, samples=1000, threads=2), id="compiled"),
    pytest.param(partial(TorchEngine, device="cpu"), id="torch"),
    pytest.param(
        partial(TorchEngine, device="cuda"),
        id="cuda",
        marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU"),
    ),
]


def dense_derivatives(counts, vectors):
    """The value, the gradient, and minus the Hessian's diagonal."""
    x = torch.tensor(vectors, dtype=torch.float64, requires_grad=True)
    value = dense_likelihood(counts, x)
    (gradient,) = torch.autograd.grad(value, x, create_graph=True)
    curvature = np.zeros(x.shape)
    for side, k in np.ndindex(2, x.shape[2]):  # two rows of one side never meet in a term, so their sum will do
        (second,) = torch.autograd.grad(gradient[side, :, k].sum(), x, retain_graph=True)
        curvature[side, :, k] = -second[side, :, k]
    return value.item(), gradient.detach().numpy(), curvature


def sampled_derivatives(likelihood, vectors, generator):
    gradient, curvature = np.zeros_like(vectors), np.zeros_like(vectors)
    for side in range(2):
        results = np.zeros(likelihood.chunks), gradient[side], curvature[side]
        likelihood.accumulate(vectors, side, generator.random(likelihood.slots), results, cells.CURVATURE)
    return likelihood.value(vectors, generator), gradient, curvature


def assert_close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=1e-4, atol=1e-4 * np.abs(expected).max())


@settings(max_examples=15)
@given(st.integers(0, 1000), st.sampled_from([3, 64, 65, 300]), st.integers(2, 16), st.sampled_from([0.1, 1, 6]))
def test_with_every_context_the_compiled_sums_are_exact(seed, words, dimensions, scale):
    generator = np.random.default_rng(seed)
    counts = random_counts(generator, words)
    vectors = generator.normal(scale=scale, size=(2, words, dimensions)).astype(np.float32)
    likelihood = SampledLikelihood(sparse.csr_array(counts), negative_ratio=ETA, samples=words)
    found, expected = sampled_derivatives(likelihood, vectors, generator), dense_derivatives(counts, vectors)
    for each, wanted in zip(found, expected, strict=True):
        np.testing.assert_allclose(each, wanted, rtol=1e-4, atol=1e-4 * max(1, np.abs(wanted).max()))


def test_sampled_sums_are_unbiased():
    generator = np.random.default_rng(0)
    weights = 1 / np.arange(1, 201)
    counts = generator.poisson(30 * np.outer(weights, weights)).astype(float)
    counts += counts.T
    vectors = generator.normal(scale=0.5, size=(2, 200, 20)).astype(np.float32)  # more than one vector register
    likelihood = SampledLikelihood(sparse.csr_array(counts), negative_ratio=ETA, samples=16)
    draws = zip(*(sampled_derivatives(likelihood, vectors, generator) for _ in range(400)), strict=True)
    for found, expected in zip(map(np.array, draws), dense_derivatives(counts, vectors), strict=True):
        one = np.sqrt(np.mean((found - expected) ** 2))
        assert one > 1e-4 * np.abs(expected).mean(), "nothing was sampled"
        assert np.sqrt(np.mean((found.mean(axis=0) - expected) ** 2)) < 3 * one / np.sqrt(400)


def small_engine(new_engine, *, variational, words=9):
    generator = np.random.default_rng(1)
    counts = [random_counts(generator, words) for _ in YEARS]
    mean = generator.normal(scale=0.5, size=(len(YEARS), 2, words, 3)).astype(np.float32)
    problem = Problem(list(map(sparse.csr_array, counts)), YEARS, DIFFUSION, 1 / VARIANCE, variational)
    engine = new_engine(problem, mean.copy(), negative_ratio=ETA)
    engine.measure_curvature(generator)
    return engine, counts, mean


def posterior_precision(engine):
    """(2, words, dimensions, periods, periods)."""
    curvature = np.moveaxis(engine.to_numpy(engine.curvature), 0, -1)
    return dense_precision(YEARS).numpy() + curvature[..., None] * np.eye(len(YEARS))


@pytest.mark.parametrize("new_engine", ENGINES)
@pytest.mark.parametrize("variational", [False, True])
def test_a_step_follows_the_natural_gradient(new_engine, variational):
    engine, counts, mean = small_engine(new_engine, variational=variational)
    curvature = engine.to_numpy(engine.curvature).copy()
    assert_close(curvature, np.stack([dense_derivatives(*period)[2] for period in zip(counts, mean, strict=True)]))
    engine.step(0.1, 0.25, np.random.default_rng(2))
    draw = engine.to_numpy(engine._sample) if variational else mean
    _, gradient, fresh = map(np.stack, zip(*map(dense_derivatives, counts, draw), strict=True))
    assert_close(engine.to_numpy(engine.curvature), 0.75 * curvature + 0.25 * fresh)
    gradient += curvature * (draw - mean) - np.tensordot(dense_precision(YEARS).numpy(), mean, 1)
    natural = np.linalg.solve(posterior_precision(engine), np.moveaxis(gradient, 0, -1)[..., None])[..., 0]
    expected = 0.1 * np.moveaxis(natural, -1, 0).clip(-LONGEST_STEP, LONGEST_STEP)
    assert_close(engine.to_numpy(engine.mean) - mean, expected)


@pytest.mark.parametrize("new_engine", ENGINES)
def test_the_draws_of_all_turns_cancel_on_each_side_and_between_the_sides(new_engine):
    engine, _, mean = small_engine(new_engine, variational=True, words=500)  # the sides meet within a block of chains
    deviations = []
    for turn in range(TURNS):
        engine.step(0, 0, np.random.default_rng(2), turn=turn)
        deviations.append(engine.to_numpy(engine._sample) - mean)
    u, v = np.moveaxis(deviations, 2, 0)
    assert min(u.std(), v.std()) > 0.01
    np.testing.assert_allclose([u.sum(0), v.sum(0), (u * v).sum(0)], 0, atol=1e-5)


def test_the_turns_together_take_each_context_of_a_stratum_of_four():
    problem = Problem([sparse.eye_array(64, format="csr")], [0], DIFFUSION, 1, variational=False)
    mean = np.random.default_rng(0).normal(size=(1, 2, 64, 3))

    def gradient(samples, seeds):
        engine, total = CpuEngine(problem, mean, negative_ratio=ETA, samples=samples, threads=1), 0
        for turn, seed in enumerate(seeds):
            engine.step(0, 0, np.random.default_rng(seed), turn=turn)
            total += engine._gradient
        return total

    exact = gradient(64, [0] * TURNS)
    assert_close(gradient(16, [0] * TURNS), exact)
    assert np.abs(gradient(16, range(TURNS)) - exact).max() > 0.1


@pytest.mark.parametrize("new_engine", ENGINES)
def test_the_objective_is_the_bound_and_its_draws_come_from_the_posterior(new_engine):
    engine, counts, mean = small_engine(new_engine, variational=True, words=100)
    found = engine.objective(np.random.default_rng(2))
    draw, precision = engine.to_numpy(engine._sample), torch.tensor(posterior_precision(engine))
    normal = torch.distributions.MultivariateNormal
    q = normal(torch.tensor(mean).movedim(0, -1).double(), precision_matrix=precision)
    prior = normal(torch.zeros(len(YEARS)).double(), precision_matrix=dense_precision(YEARS))
    likelihood = sum(map(dense_likelihood, counts, torch.tensor(draw).double()))
    assert found == pytest.approx(float(likelihood - torch.distributions.kl_divergence(q, prior).sum()), rel=1e-5)

    nu, omega = engine.problem.factor(engine.to_numpy(engine.curvature))
    factor = torch.tensor(nu).movedim(0, -1).diag_embed() + torch.tensor(omega).movedim(0, -1).diag_embed(1)
    assert_close((factor.mT @ factor).numpy(), precision.numpy())
    white = (factor @ torch.tensor(draw - mean).movedim(0, -1)[..., None]).reshape(-1, len(YEARS)).numpy()
    np.testing.assert_allclose(white.T @ white / len(white), np.eye(len(YEARS)), atol=0.2)


@pytest.mark.parametrize("new_engine", ENGINES)
def test_symmetry_breaking_keeps_the_likelihood_and_raises_the_prior(new_engine):
    engine, _, mean = small_engine(new_engine, variational=False)
    before = engine.objective(np.random.default_rng(0))
    engine.break_symmetry()
    turned = engine.to_numpy(engine.mean)
    assert_close(turned[:, 0] @ turned[:, 1].mT, mean[:, 0] @ mean[:, 1].mT)
    assert engine.objective(np.random.default_rng(0)) > before + 1


@given(st.integers(0, 1000), st.integers(2, 7), st.integers(2, 6))
def test_rotated_copies_of_one_embedding_are_aligned_exactly(seed, periods, dimensions):
    generator = np.random.default_rng(seed)
    copies = generator.normal(size=(30, dimensions)) @ stats.ortho_group.rvs(dimensions, periods, generator)
    aligned = copies @ aligning_rotations(copies[:-1].mT @ copies[1:])
    np.testing.assert_allclose(aligned, np.broadcast_to(copies[periods // 2], copies.shape), atol=1e-8)


@pytest.mark.parametrize("new_engine", ENGINES)
def test_balancing_keeps_the_likelihood_and_evens_out_the_prior_of_both_sides(new_engine):
    engine, _, mean = small_engine(new_engine, variational=False)
    stretch = np.eye(mean.shape[3]) + 0.3 * np.random.default_rng(0).normal(size=mean.shape[3:] * 2)
    stretched = mean @ np.stack([stretch, np.linalg.inv(stretch).T])
    engine.restore({"mean": stretched, "velocity": 0 * mean, "curvature": 0 * mean})
    for _ in range(5):
        engine.balance()
    found = engine.to_numpy(engine.mean)
    assert_close(found[:, 0] @ found[:, 1].mT, mean[:, 0] @ mean[:, 1].mT)
    assert_close(*np.einsum("st,sxwd,txwe->xde", dense_precision(YEARS).numpy(), found, found))


def test_both_sides_together_are_each_side_alone_however_the_chunks_are_shared():
    generator = np.random.default_rng(0)
    counts = sparse.csr_array(random_counts(generator, 150))
    vectors = generator.normal(size=(2, 150, 5)).astype(np.float32)
    likelihood = SampledLikelihood(counts, negative_ratio=ETA, samples=16)
    uniform, (alone, together) = generator.random(likelihood.slots), np.zeros((2, 2, *vectors.shape), np.float32)
    values, scratch = np.zeros(likelihood.chunks), cells.Scratch(150, 5, longest=150)
    for n in range(2):
        likelihood.accumulate(vectors, n, uniform, (values, *alone[:, n]), cells.CURVATURE)
        likelihood.accumulate(vectors, None, uniform, (values, *together), cells.CURVATURE, slice(n, None, 2), scratch)
    assert alone.any()
    np.testing.assert_array_equal(together, alone)


def test_threads_do_not_change_a_step(monkeypatch):
    monkeypatch.setattr("genderlens.diachronic.inference.cpu._CELLS_PER_THREAD", 1)
    means = []
    for threads in (1, 9):
        engine, _, _ = small_engine(partial(CpuEngine, samples=16, threads=threads), variational=True, words=150)
        engine.step(0.1, 0.25, np.random.default_rng(2))
        means.append(engine.mean)
    np.testing.assert_array_equal(*means)


def test_the_compiled_normal_numbers_are_numpys_and_leave_the_generator_alike():
    ours, theirs = np.random.default_rng(0), np.random.default_rng(0)
    for size in [0, 1, 0, 1, 2, 3, 1023, (5, 7), 1, 200_000]:  # the last reaches into the tails
        np.testing.assert_allclose(standard_normal(ours, size), theirs.standard_normal(size, np.float32), rtol=1e-6)
        assert ours.random() == theirs.random()
    assert ours.integers(1000, size=3).tolist() == theirs.integers(1000, size=3).tolist()
