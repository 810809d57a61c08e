"""The skip-gram likelihood of one period (Li, Bamler & Mandt, Eq. 1), and its exact gradient."""

import numpy as np
import torch
from scipy import sparse
from torch import Tensor
from torch.nn.functional import logsigmoid, softplus

from genderlens.diachronic.inference.problem import negative_factors

_BLOCK_CELLS = 1 << 18  # a block of scores this size stays in the processor's cache
_DEVICE_BLOCK_CELLS = 1 << 25  # and one this size keeps a GPU busy


class Likelihood:
    """The log-likelihood is sum_ij n+_ij log sigmoid(u_i'v_j) + n-_ij log sigmoid(-u_i'v_j).

    n+ is sparse and n- has rank one, n-_ij = a_i b_j, so neither is ever made dense.
    """

    def __init__(
        self,
        positive: sparse.csr_array,
        *,
        negative_ratio: float,
        dtype: torch.dtype = torch.float32,
        device: str = "cpu",
    ) -> None:
        size = positive.shape[0]
        a, b = negative_factors(positive, negative_ratio)
        self.total = float(a.sum() * (1 + 1 / negative_ratio))
        """sum(n+ + n-)."""
        self._a = torch.tensor(a[:, None], dtype=dtype, device=device)
        self._b = torch.tensor(b[:, None], dtype=dtype, device=device)
        self._blocks: list[tuple[slice, Tensor, Tensor]] = []
        height = max(1, (_BLOCK_CELLS if device == "cpu" else _DEVICE_BLOCK_CELLS) // size)
        for start in range(0, size, height):
            block = positive[start : start + height].tocoo()
            cells = torch.tensor(block.row.astype(np.int64) * size + block.col, device=device)
            ratios = torch.tensor(block.data / (a[start + block.row] * b[block.col]), dtype=dtype, device=device)
            self._blocks.append((slice(start, start + height), cells, ratios))

    def value(self, vectors: Tensor) -> float:
        """Return the log-likelihood of `vectors`: (2, words, dimensions), U then V."""
        u, v = vectors
        total = 0.0
        for rows, cells, ratios in self._blocks:
            scores = u[rows] @ v.T
            terms = -softplus(scores)
            terms.view(-1).index_add_(0, cells, ratios * logsigmoid(scores.view(-1)[cells]))
            total += float(self._a[rows].T @ terms @ self._b)
        return total

    def gradient(self, vectors: Tensor) -> Tensor:
        """Return the gradient of `value`, in the shape of `vectors`.

        With s = sigmoid(u_i'v_j), the derivative by a score is -a_i b_j (s + (s - 1) n+_ij / n-_ij). The
        factors a and b are applied to the thin matrices, not to the scores.
        """
        u, v = vectors
        weighted_u, weighted_v = u * self._a, v * self._b
        gradient = torch.zeros_like(vectors)
        for rows, cells, ratios in self._blocks:
            residuals = (u[rows] @ v.T).sigmoid_()
            flat = residuals.view(-1)
            flat.scatter_add_(0, cells, flat.index_select(0, cells).sub_(1).mul_(ratios))
            torch.mm(residuals, weighted_v, out=gradient[0, rows])
            gradient[1].addmm_(residuals.T, weighted_u[rows])
        gradient[0] *= -self._a
        gradient[1] *= -self._b
        return gradient

    def curvature(self, vectors: Tensor) -> Tensor:
        """Return minus the diagonal of `value`'s Hessian: a cell weighs a_i b_j s (1 - s) (1 + n+_ij / n-_ij)."""
        u, v = vectors
        weighted_u, weighted_v = u.square() * self._a, v.square() * self._b
        curvature = torch.zeros_like(vectors)
        for rows, cells, ratios in self._blocks:
            weights = (u[rows] @ v.T).sigmoid_()
            weights *= 1 - weights
            flat = weights.view(-1)
            flat.scatter_add_(0, cells, flat.index_select(0, cells).mul_(ratios))
            torch.mm(weights, weighted_v, out=curvature[0, rows])
            curvature[1].addmm_(weights.T, weighted_u[rows])
        curvature[0] *= self._a
        curvature[1] *= self._b
        return curvature
