"""The hand-derived gradients against autograd on a dense, obvious version of the model."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from genderlens.diachronic.inference.likelihood import Likelihood
from genderlens.testing.posterior import Posterior, Prior
from support.dense import DIFFUSION, ETA, VARIANCE, dense_likelihood, dense_precision, random_counts


def likelihood(counts):
    return Likelihood(sparse.csr_array(counts), negative_ratio=ETA, dtype=torch.float64)


@pytest.mark.parametrize("size", [7, 600])  # the larger one spans several blocks
def test_the_likelihood_and_its_gradient_match_autograd(size):
    generator = np.random.default_rng(size)
    counts = random_counts(generator, size)
    vectors = torch.tensor(generator.normal(size=(2, size, 3)), requires_grad=True)
    expected = dense_likelihood(counts, vectors)
    assert likelihood(counts).value(vectors.detach()) == pytest.approx(expected.item())
    torch.testing.assert_close(likelihood(counts).gradient(vectors.detach()), *torch.autograd.grad(expected, vectors))


@given(st.integers(0, 1000), st.lists(st.integers(1, 9), max_size=4))
def test_the_variational_gradients_match_autograd(seed, gaps):
    generator = np.random.default_rng(seed)
    years = np.cumsum([1900, *gaps]).tolist()
    shape = (len(years), 2, 5, 3)
    counts = [random_counts(generator, 5) for _ in years]
    noise, mean, jitter = (torch.tensor(generator.normal(size=shape)) for _ in range(3))
    posterior = Posterior(Prior(years, diffusion=DIFFUSION, variance=VARIANCE, dtype=torch.float64), mean)
    posterior.log_nu += 0.3 * jitter
    posterior.slope *= jitter[1:].sigmoid()

    rho, log_nu, slope = (p.clone().requires_grad_() for p in (posterior.rho, posterior.log_nu, posterior.slope))
    precision = dense_precision(years)
    mu = torch.einsum("ts,s...->t...", torch.linalg.cholesky(precision, upper=True).inverse(), rho)
    nu = log_nu.exp()
    factor = torch.diag_embed(nu.movedim(0, -1)) + torch.diag_embed((slope * nu[:-1]).movedim(0, -1), offset=1)
    draw = mu + torch.linalg.solve(factor, noise.movedim(0, -1)[..., None])[..., 0].movedim(-1, 0)
    origin = torch.zeros(len(years), dtype=torch.float64)
    log_prior = torch.distributions.MultivariateNormal(origin, precision_matrix=precision).log_prob(draw.movedim(0, -1))
    entropy = torch.distributions.MultivariateNormal(origin, precision_matrix=factor.mT @ factor).entropy()
    bound = sum(map(dense_likelihood, counts, draw)) + log_prior.sum() + entropy.sum()

    periods = [likelihood(each) for each in counts]
    found = posterior.gradients(noise, lambda x: torch.stack(list(map(Likelihood.gradient, periods, x))))
    torch.testing.assert_close(mu, mean)
    torch.testing.assert_close(found, list(torch.autograd.grad(bound, [rho, log_nu, slope])))
    assert posterior.bound(noise, lambda x: sum(map(Likelihood.value, periods, x))) == pytest.approx(bound.item())


def test_the_posterior_starts_with_the_priors_precision():
    years = [1970, 1971, 1975]
    prior = Prior(years, diffusion=DIFFUSION, variance=VARIANCE, dtype=torch.float64)
    nu, omega = Posterior(prior, torch.zeros(3, 1, 1, 1, dtype=torch.float64)).factor()
    factor = nu.flatten().diag() + omega.flatten().diag(1)
    torch.testing.assert_close(factor.T @ factor, dense_precision(years))
