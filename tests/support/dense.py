"""A dense, obvious version of the dynamic model, for autograd."""

import numpy as np
import torch
from torch.nn.functional import logsigmoid

ETA, DIFFUSION, VARIANCE = 1.5, 0.05, 2.0


def random_counts(generator, size):
    counts = generator.poisson(0.4, (size, size)).astype(float)
    counts[1, 2] += 1
    counts[0] = counts[:, 0] = 0  # a word that this period lacks
    return counts + counts.T


def dense_likelihood(counts, vectors):
    positive = torch.tensor(counts)
    p = positive.sum(dim=1) / positive.sum()
    negative = ETA * positive.sum() * torch.outer(p, p**0.75) / (p**0.75).sum()
    scores = vectors[0] @ vectors[1].T
    return (positive * logsigmoid(scores) + negative * logsigmoid(-scores)).sum()


def dense_precision(years):
    precision = torch.eye(len(years), dtype=torch.float64) / VARIANCE
    for t, gap in enumerate(np.diff(years)):
        precision[t : t + 2, t : t + 2] += torch.tensor([[1.0, -1.0], [-1.0, 1.0]], dtype=torch.float64) / (
            DIFFUSION * gap
        )
    return precision
