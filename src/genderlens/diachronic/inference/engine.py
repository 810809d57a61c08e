"""The state of a fit and its steps, whatever the device."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from genderlens.diachronic.inference.problem import Problem, negative_factors
from genderlens.storage import Array

MOMENTUM = 0.85
LONGEST_STEP = 0.5
"""Of one coordinate, before the rate. Far from the optimum the curvature is a poor guide."""
TURNS = 4
"""So many steps in a row share their random numbers, each in its own way, so that most of their noise cancels."""
SIGNS = ((1, 1), (-1, -1), (1, -1), (-1, 1))
"""By turn, the signs of U's and V's deviations from the mean. Each adds up to zero, and so does their product."""
STATE = ("mean", "velocity", "curvature")

Rule = tuple[float, float, float, float]
"""Rate, momentum, longest step, and the share of the curvature to renew."""
_RIDGE = 0.01  # of the mean eigenvalue. It leaves dimensions that are not in use alone, and does not move the optimum


class Engine(ABC):
    """Per word and dimension, q = N(mean, (Pi + diag(curvature))^-1) over time.

    This is the paper's family, with B'B = Pi + diag(curvature): the best tridiagonal precision has this form, where
    the curvature is the likelihood's expected one (Opper & Archambeau 2009). So B needs no gradient steps, and the
    mean can take natural ones (Khan & Lin 2017). Arrays are (periods, 2, words, dimensions), with U then V.
    """

    def __init__(self, problem: Problem, mean: Array, *, negative_ratio: float) -> None:
        self.problem = problem
        self.mean = self._to_device(mean)
        self.velocity, self.curvature, self._gradient, self._fresh = (self._zeros(mean.shape) for _ in range(4))
        self._sample = self._zeros(mean.shape) if problem.variational else self.mean
        self._anchor = problem.anchor and [self._to_device(part) for part in problem.anchor]
        self._weights = sum(negative_factors(period, 1)[0] for period in problem.positive)
        self.total = float(np.sum(self._weights) * (1 + negative_ratio))
        """sum(n+ + n-) of all periods."""

    def measure_curvature(self, generator: np.random.Generator) -> None:
        """Take the curvature at the mean: where a fit starts, and for a mode, Laplace's approximation."""
        self._differentiate(self.mean, generator, 0, curvature=True)
        self.curvature[...] = self._fresh

    def step(
        self, rate: float, blend: float, generator: np.random.Generator, *, turn: int = 0, momentum: float = MOMENTUM
    ) -> None:
        """Move the mean, with momentum, along (B'B)^-1 (G + curvature (draw - mean) - Pi mean).

        G is the likelihood's gradient at a draw from q. The second term has expectation zero, and cancels most of the
        draw's noise. A share `blend` of the curvature is first replaced by that at the draw.

        Steps whose generators are in one state are antithetic if each has another `turn`, of `TURNS`.
        """
        if self.problem.variational:
            self._draw(generator, turn)
        self._differentiate(self._sample, generator, turn, curvature=blend > 0)
        self._advance((rate, momentum, LONGEST_STEP, blend))

    def objective(self, generator: np.random.Generator) -> float:
        """Return the evidence lower bound at one draw, or for a mode the log posterior up to a constant."""
        if self.problem.variational:
            self._draw(generator, 0)
        value = self._log_likelihood(self._sample, generator) - self._divergence()
        if self._anchor:
            centre, precision = self._anchor
            value -= float((precision * (self._sample - centre) ** 2).sum()) / 2
        return value

    def break_symmetry(self) -> None:
        """Turn each period to where the prior is highest. The likelihood of the means does not change."""
        stacked = self.mean.reshape(len(self.mean), -1, self.mean.shape[-1])
        products = [self.to_numpy(stacked[t].T @ stacked[t + 1]) for t in range(len(stacked) - 1)]
        self._rotate(aligning_rotations(np.stack(products)))

    def balance(self) -> None:
        """Stretch U and shrink V, in all periods alike, to where the prior is highest.

        This changes no likelihood, but every cosine. With much text the prior is too weak to do it in time.
        """
        energies = sum(self.problem.precision * self.to_numpy(each.mT @ each).astype(np.float64) for each in self.mean)
        for t, link in enumerate(self.problem.coupling[:-1]):
            change = self.mean[t + 1] - self.mean[t]
            energies += link * self.to_numpy(change.mT @ change)
        found = balancing_stretch(np.asarray(energies))
        stretch, inverse = self._to_device(found), self._to_device(found[::-1])
        for t in range(len(self.mean)):
            self.mean[t], self.velocity[t] = self.mean[t] @ stretch, self.velocity[t] @ stretch
            self.curvature[t] = self.curvature[t] @ (inverse * inverse)

    def find_axes(self) -> None:
        """Turn all periods alike, so that dimensions are least correlated and the curvature describes them well."""
        middle = self.to_numpy(self.mean[len(self.mean) // 2])
        self._rotate(np.stack([principal_axes(middle, np.asarray(self._weights))] * len(self.mean)))

    def _rotate(self, rotations: Array) -> None:
        for t, rotation in enumerate(self._to_device(rotations)):
            self.mean[t], self.velocity[t] = self.mean[t] @ rotation, self.velocity[t] @ rotation
            if abs(float(rotation.diagonal().min()) - 1) > 0.01:
                self.curvature[t] = self.curvature[t] @ (rotation * rotation)

    def _differentiate(self, vectors: Any, generator: np.random.Generator, turn: int, *, curvature: bool) -> None:
        if self._anchor:
            self._gradient[...] = self._fresh[...] = 0  # the likelihood leaves out the words that a period lacks
        self._likelihood_derivatives(vectors, generator, turn, curvature=curvature)
        if self._anchor:
            centre, precision = self._anchor
            self._gradient += precision * (centre - vectors)
            self._fresh += precision

    def restore(self, state: dict[str, Array]) -> None:
        """Overwrite the arrays that `STATE` names with those of a checkpoint."""
        for name in STATE:
            getattr(self, name)[...] = self._to_device(state[name])

    @abstractmethod
    def to_numpy(self, array: Any) -> Array: ...

    @abstractmethod
    def _to_device(self, array: Array) -> Any:
        """Return the array as contiguous float32. It may share the argument's memory."""

    @abstractmethod
    def _zeros(self, shape: tuple[int, ...]) -> Any: ...

    @abstractmethod
    def _draw(self, generator: np.random.Generator, turn: int) -> None:
        """Fill `_sample` from q, with the `SIGNS` of this turn."""

    @abstractmethod
    def _likelihood_derivatives(
        self, vectors: Any, generator: np.random.Generator, turn: int, *, curvature: bool
    ) -> None:
        """Fill `_gradient`, and perhaps `_fresh`."""

    @abstractmethod
    def _advance(self, rule: Rule) -> None: ...

    @abstractmethod
    def _log_likelihood(self, vectors: Any, generator: np.random.Generator) -> float: ...

    @abstractmethod
    def _divergence(self) -> float:
        """Return KL(q || prior), or for a mode mean' Pi mean / 2."""


def procrustes(product: Array) -> Array:
    """Return the orthogonal R that brings X R nearest to Y, from the (..., d, d) X'Y."""
    left, _, right = np.linalg.svd(product.astype(np.float64))
    rotation: Array = left @ right
    return rotation


def aligning_rotations(products: Array) -> Array:
    """Find the R_t that minimise sum_t w_t |X_t R_t - X_(t+1) R_(t+1)|^2, from the (periods - 1, d, d) X_t'X_(t+1).

    This is the problem of Bamler & Mandt (2018), who take gradient steps on its expansion. On a chain each term
    depends on its own R_t R_(t+1)' alone, so Procrustes solves it exactly for any weights. The middle period stays.
    """
    rotations = [np.eye(products.shape[-1])]
    for relative in procrustes(products):
        rotations.append(relative.T @ rotations[-1])
    aligned: Array = np.stack(rotations) @ rotations[len(rotations) // 2].T
    return aligned


def balancing_stretch(energies: Array) -> Array:
    """Find the symmetric A and A^-1 that give U A and V A^-1 the highest prior, from (2, d, d) U' Pi U and V' Pi V.

    There the two are equal, so A^2 is the geometric mean of the first's inverse and the second.
    """
    size = energies.shape[-1]
    of_u, of_v = energies + (_RIDGE * np.trace(energies.mean(axis=0)) / size + 1e-12) * np.eye(size)
    root, inverse_root = _power(of_u, 0.5), _power(of_u, -0.5)
    square = inverse_root @ _power(root @ of_v @ root, 0.5) @ inverse_root
    return np.stack([_power(square, 0.5), _power(square, -0.5)])


def _power(symmetric: Array, exponent: float) -> Array:
    values, vectors = np.linalg.eigh(symmetric)
    result: Array = (vectors * values**exponent) @ vectors.T
    return result


def principal_axes(vectors: Array, weights: Array) -> Array:
    """Return the eigenvectors of the weighted second moment of (2, words, dimensions) vectors, largest first."""
    scaled = (vectors * np.sqrt(weights, dtype=np.float32)[:, None]).reshape(-1, vectors.shape[-1])
    axes: Array = np.linalg.eigh((scaled.T @ scaled).astype(np.float64)).eigenvectors[:, ::-1]
    return axes
