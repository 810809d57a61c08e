"""Replicates of a corpus in which words drift at a constant rate, with each period's word counts kept.

Each coordinate of a word's score per count is a straight line, plus a random walk of constant rate, plus noise of
its own in each period. Part of that noise shrinks as the word's count grows, and part does not, as text is bursty. The
variances are fitted by restricted maximum likelihood. A Kalman filter then turns the series into innovations of one
size, and a replicate runs the filter backwards on these in another order and with random signs (the bootstrap of
Stoffer & Wall 1991). All words share the order and the signs, which keeps their correlations and their heavy tails.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genderlens.diachronic.change.linearised import reciprocal
from genderlens.storage import Array

_BURSTS = (0, 0.3, 1, 3, 30)  # noise that ignores the count, over noise that follows it, at the word's mean count
_WALKS = 12  # rates tried, from one lost in the noise of all periods to one far above that of a single period
_TINY = 1e-9


@dataclass(frozen=True)
class ConstantDrift:
    """Arrays are (periods, words, dimensions) unless they say otherwise."""

    shares: Array
    """(periods, words)."""
    weights: Array
    """One over the deviation of the filter's prediction error, or 0 where the word is absent."""
    gains: Array
    line: Array
    """(2, periods, words, dimensions) orthonormal series that span the whitened straight lines."""
    fitted: Array
    """The whitened line that fits best."""
    innovations: Array

    @classmethod
    def fit(cls, years: Array, scores: Array, shares: Array) -> Self:
        """Fit the drift to (periods, words, dimensions) scores and the (periods, words) shares of words' counts."""
        series = scores * reciprocal(shares)[..., None]
        chosen = [_variances(years, series[:, word], shares[:, word]) for word in range(shares.shape[1])]
        precisions, walks = (np.stack(part, axis=-2) for part in zip(*chosen, strict=True))
        weights, gains = _filter(years, precisions, walks)
        line, _ = _line(years, weights, gains)
        white = _whiten(series, weights, gains)
        fitted = _project(white, line)
        free = (1 - np.square(line).sum(axis=0)).clip(min=_TINY)
        return cls(shares, weights, gains, line, fitted, (white - fitted) / np.sqrt(free))

    def scores(self, orders: Array, signs: Array) -> Array:
        """Return (periods, replicates, words, dimensions) scores, from (periods, replicates) permutations and signs.

        Every replicate has the observed line, so the test is conditional on it.
        """
        sources = _among_present(orders, self.shares > 0)
        x = self.innovations[sources, np.arange(self.shares.shape[1])] * signs[..., None, None]
        x -= _project(x, self.line[:, :, None])
        x += self.fitted[:, None]
        level = np.zeros(x.shape[1:])
        for t, (deviation, gain) in enumerate(zip(reciprocal(self.weights), self.gains, strict=True)):
            error = x[t] * deviation
            x[t] = (level + error) * self.shares[t, :, None]
            level += gain * error
        scores: Array = x
        return scores


def _variances(years: Array, series: Array, shares: Array) -> tuple[Array, Array]:
    """Fit one word's (periods, 1) precisions of its noise, and the (dimensions,) yearly variances of its walk.

    Both are relative to each coordinate's noise at the word's mean count, which is profiled out.
    """
    present = np.count_nonzero(shares)
    relative, bursts = present * shares[:, None, None, None], np.reshape(_BURSTS, (-1, 1, 1))
    precisions = relative * (1 + bursts) / (1 + bursts * relative)
    walks = np.r_[0, np.geomspace(len(years) ** -2, 30, _WALKS)] / np.diff(years).mean()
    weights, gains = _filter(years, precisions, walks[:, None])
    line, log_volume = _line(years, weights, gains)
    white = _whiten(series[:, None, None], weights, gains)
    squares = np.square(white - _project(white, line)).sum(axis=0)
    log_weights = np.log(np.where(weights > 0, weights, 1)).sum(axis=0)
    likelihood = log_weights - log_volume - (present - 2) / 2 * np.log(squares + _TINY**2)
    best = likelihood.max(axis=1).sum(axis=1).argmax()
    return precisions[:, best, 0], walks[likelihood[best].argmax(axis=0)]


def _filter(years: Array, precisions: Array, walks: Array) -> tuple[Array, Array]:
    """Return the Kalman filter's weights and gains for a walk that starts at 0."""
    shape = np.broadcast_shapes(precisions.shape, walks.shape)
    weights, gains, variance = np.empty(shape), np.empty(shape), np.zeros(shape[1:])
    for t, gap in enumerate(np.diff(years, prepend=years[0])):
        variance += gap * walks
        precision = precisions[t] / (1 + variance * precisions[t])
        weights[t], gains[t] = np.sqrt(precision), variance * precision
        variance *= 1 - gains[t]
    return weights, gains


def _whiten(series: Array, weights: Array, gains: Array) -> Array:
    level, errors = 0.0, []
    for value, weight, gain in zip(series, weights, gains, strict=True):
        errors.append((value - level) * weight)
        level = level + gain * (value - level)
    return np.stack(errors)


def _line(years: Array, weights: Array, gains: Array) -> tuple[Array, Array]:
    """Return the whitened constant and slope made orthonormal, and the log of the area that they spanned."""
    constant, slope = (_whiten(series, weights, gains) for series in (np.ones(len(years)), years - years.mean()))
    first = np.linalg.norm(constant, axis=0).clip(min=_TINY)
    constant /= first
    slope -= _project(slope, constant[None])
    second = np.linalg.norm(slope, axis=0).clip(min=_TINY)
    return np.stack([constant, slope / second]), np.log(first * second)


def _project(series: Array, basis: Array) -> Array:
    projection: Array = np.einsum("kt...,k...->t...", basis, np.einsum("kt...,t...->k...", basis, series))
    return projection


def _among_present(orders: Array, present: Array) -> Array:
    """Follow each permutation's cycles past the periods that a word lacks, giving (periods, replicates, words)."""
    replicates, words = np.arange(orders.shape[1])[:, None], np.arange(present.shape[1])
    sources = np.repeat(orders[..., None], len(words), axis=2)
    while (lacking := present[:, None] & ~present[sources, words]).any():
        sources = np.where(lacking, orders[sources, replicates], sources)
    return sources
