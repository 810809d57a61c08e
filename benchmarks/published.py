"""The dynamic model as it was published, in plain torch: dense counts, and Adam on minibatches of words."""

from collections.abc import Iterator

import torch
from scipy import sparse
from torch import Tensor
from torch.nn.functional import logsigmoid
from torch.optim.adam import adam

from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.inference.problem import negative_factors
from genderlens.diachronic.settings import SmoothingSettings
from genderlens.testing.posterior import Posterior, Prior

BLOCK = 1000
SCHEDULE = ((5000, 0.01, BLOCK), (1000, 0.001, None))
"""Steps, rate, and words in a step."""


def dense_counts(positive: sparse.csr_array, negative_ratio: float) -> tuple[Tensor, Tensor]:
    a, b = (torch.tensor(factor, dtype=torch.float32) for factor in negative_factors(positive, negative_ratio))
    return torch.tensor(positive.toarray(), dtype=torch.float32), torch.outer(a, b)


def autograd_gradient(positive: Tensor, negative: Tensor, vectors: Tensor) -> Tensor:
    """The likelihood written down as in the paper, and differentiated by torch."""
    vectors = vectors.detach().requires_grad_()
    scores = vectors[0] @ vectors[1].T
    return torch.autograd.grad((positive * logsigmoid(scores) + negative * logsigmoid(-scores)).sum(), vectors)[0]


def written_gradient(positive: Tensor, both: Tensor, vectors: Tensor) -> Tensor:
    """The same by hand, from n+ and n+ + n-, in as few passes as dense counts allow."""
    u, v = vectors
    residuals = (u @ v.T).sigmoid_()
    torch.addcmul(positive, both, residuals, value=-1, out=residuals)
    return torch.stack([residuals @ v, residuals.T @ u])


def published_steps(counts: Counts, settings: SmoothingSettings) -> Iterator[Posterior]:
    """Yield the posterior after each step. A minibatch's step reads and moves only its own words."""
    generator = torch.Generator().manual_seed(settings.seed)
    size = len(counts.words)
    periods = [dense_counts(each, settings.negative_ratio) for each in counts.positive]
    periods = [(positive, negative.add_(positive)) for positive, negative in periods]
    prior = Prior(counts.years, diffusion=settings.diffusion, variance=settings.prior_variance)
    start = 0.1 * torch.randn(1, 2, size, settings.dimensions, generator=generator)
    whole, batch = (Posterior(prior, start.repeat(len(periods), 1, 1, 1)) for _ in range(2))
    names, sides = ("rho", "log_nu", "slope"), torch.arange(2)[:, None]
    for steps, rate, block in SCHEDULE:
        values = [getattr(whole, name) for name in names]
        state = [*values, *(torch.zeros_like(each) for each in values * 2)]
        for step in range(steps):
            words = torch.stack([torch.randperm(size, generator=generator)[:block].sort()[0] for _ in range(2)])
            parts = [each[:, sides, words] for each in state] if block else state
            vars(batch).update(zip(names, parts[:3], strict=True))
            cells = (words[0, :, None] * size + words[1]).int().view(-1) if block else None

            def gradient(draw: Tensor, cells: Tensor | None = cells) -> Tensor:
                shape = draw.shape[2], draw.shape[2]
                found = [
                    written_gradient(
                        *(n if cells is None else n.view(-1).index_select(0, cells).view(shape) for n in dense), x
                    )
                    for dense, x in zip(periods, draw, strict=True)
                ]
                return torch.stack(found).mul_(size / draw.shape[2])

            gradients = batch.gradients(torch.randn(batch.rho.shape, generator=generator), gradient)
            counters = [torch.tensor(float(step)) for _ in names]
            options = {"beta1": 0.9, "beta2": 0.99, "eps": 1e-8, "weight_decay": 0, "amsgrad": False}
            adam(parts[:3], gradients, parts[3:6], parts[6:], [], counters, lr=rate, maximize=True, **options)
            batch.constrain()
            if block:
                for each, part in zip(state, parts, strict=True):
                    each[:, sides, words] = part
            yield whole
