"""What one ascent is given: the counts under their prior, and the negative counts that follow from them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from genderlens.storage import Array

_CONTEXT_EXPONENT = 0.75


@dataclass(frozen=True)
class Problem:
    """A problem holds counts under the prior of Bamler & Mandt (2017).

    Its precision Pi over time is tridiagonal: `precision` on the diagonal, plus each `coupling` times the square of
    the difference between two neighbouring periods.
    """

    positive: Sequence[sparse.csr_array]
    years: Sequence[float]
    diffusion: float
    precision: float
    variational: bool
    """Otherwise the posterior's mode is sought."""
    anchor: tuple[Array, Array] | None = None
    """A further Gaussian factor of the prior, as mean and precision of each coordinate: in filtering, the past."""

    @property
    def coupling(self) -> Array:
        """Return each period's coupling with the next, of shape (periods,), so the last is zero."""
        return np.append(1 / (self.diffusion * np.diff(np.asarray(self.years, np.float64))), 0)

    def factor(self, curvature: Array) -> tuple[Array, Array]:
        """Return nu and omega of the bidiagonal B with B'B = Pi + diag(curvature). Time is the first axis."""
        coupling = self.coupling.tolist()
        nu = np.empty_like(curvature)
        carried = 0.0
        for t, link in enumerate(coupling):
            # The pivot without its coupling, so that nothing is subtracted and float32 is enough.
            excess = self.precision + curvature[t] + carried
            nu[t] = np.sqrt(excess + link)
            carried = link * excess / (excess + link)
        omega = nu[:-1].copy()
        for t, link in enumerate(coupling[:-1]):
            omega[t] = -link / nu[t]
        return nu, omega


def negative_factors(positive: sparse.csr_array, negative_ratio: float) -> tuple[Array, Array]:
    """Return the (words,) a and b with n-_ij = a_i b_j. b sums to one, unless the period is empty."""
    marginal = positive @ np.ones(positive.shape[1])
    b = marginal**_CONTEXT_EXPONENT
    return negative_ratio * marginal, b / (b.sum() or 1)
