"""The negative counts n- of Bamler & Mandt (2017), which have rank one."""

import numpy as np
from scipy import sparse

from genderlens.storage import Array

_CONTEXT_EXPONENT = 0.75


def negative_factors(positive: sparse.csr_array, negative_ratio: float) -> tuple[Array, Array]:
    """a and b with n-_ij = a_i b_j. b sums to one, unless the period is empty."""
    marginal = positive @ np.ones(positive.shape[1])
    b = marginal**_CONTEXT_EXPONENT
    return negative_ratio * marginal, b / (b.sum() or 1)
