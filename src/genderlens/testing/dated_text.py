"""Dated text whose truth is known, for measuring the bias study's error rates.

Every word has a latent vector, whose products with the topics' vectors say in which topics it occurs. A sentence is
eight words of one topic. The two words of a gender pair lie on opposite sides of a gender axis, which may turn.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, product
from string import ascii_lowercase
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import softmax

from genderlens.diachronic.counts.matrices import Counts, count_blocks
from genderlens.diachronic.pairs import Pair
from genderlens.storage import Array

PAIRS = [Pair("he", "she"), Pair("man", "woman"), Pair("father", "mother"), Pair("son", "daughter")]
PLANTED = "clerk"
_PAIR_SHARES = (0.02, 0.01, 0.005, 0.005)  # of all tokens, for each of the two words
_TOPICS_PER_DIMENSION = 12
_SPREAD = 1.8  # the mean square length of a latent vector
_SENTENCE = 8


@dataclass(frozen=True)
class Scenario:
    """By default no word changes its meaning. Periods are years, counted from 0."""

    periods: int = 16
    words: int = 100
    """With Zipf frequencies, besides the pairs and `PLANTED`."""
    tokens: int = 8000
    """Per period."""
    dimensions: int = 5
    """Of the latent vectors."""
    early_female: float = 0.1
    """The female words' frequency in the first period, relative to the last, in which it is the male words'."""
    step_at: int | None = None
    """The first period in which `PLANTED` is female rather than male."""
    step: float = 1.0
    """How far it moves along the gender axis. A pair's words are 2 apart."""
    turn: float = 0.0
    """Degrees by which the gender axis turns in each period, along a great circle."""
    window: tuple[int, int] = (0, 4)
    window_turn: float = 0.0
    """Further degrees per period, from the window's first period to its last."""
    diffusion: float = 0.0
    """The yearly variance of a random walk in each coordinate of each word and of the axis, as in the model's prior."""
    bursts: float = 0.0
    """The scale of heavy-tailed jumps that last one period, in each word's vector and in its log frequency."""


@dataclass(frozen=True)
class Language:
    """A language is a distribution of words and topics in each year, from which text can be sampled."""

    words: list[str]
    years: list[int]
    sentences: int
    """Per period."""
    joint: Array
    """(periods, words, topics) probabilities of a token and its sentence's topic."""

    @classmethod
    def draw(cls, scenario: Scenario, generator: np.random.Generator, *, first_year: int = 1970) -> Self:
        """Draw the latent vectors, topics and frequencies of a language that follows the scenario."""
        names = ("w" + "".join(letters) for letters in product(ascii_lowercase, repeat=3))
        words = [*(word for pair in PAIRS for word in pair), PLANTED, *islice(names, scenario.words)]
        latent, shares = _latent(scenario, generator), _shares(scenario)
        shared = generator.standard_t(4, latent[:, :1].shape)
        latent += scenario.bursts * generator.standard_t(4, latent.shape)
        latent[:, 1 : 2 * len(PAIRS) : 2] += scenario.bursts * shared  # one event moves all the female words
        shares *= np.exp(scenario.bursts * generator.standard_t(4, shares.shape).clip(-5, 5))
        topics = generator.normal(size=(scenario.dimensions, _TOPICS_PER_DIMENSION * scenario.dimensions))
        joint = shares[..., None] * softmax(latent @ topics, axis=2)
        years = list(range(first_year, first_year + scenario.periods))
        return cls(words, years, scenario.tokens // _SENTENCE, joint / joint.sum(axis=(1, 2), keepdims=True))

    def documents(self, generator: np.random.Generator) -> Iterator[tuple[int, str]]:
        """Yield each sampled sentence as (year, text)."""
        words = np.array(self.words, object)
        for year, sentences in zip(self.years, self._sample(generator), strict=True):
            yield from ((year, " ".join(sentence)) for sentence in words[sentences].tolist())

    def counts(self, generator: np.random.Generator, *, window: int = 4) -> Counts:
        """Return the counts of what `documents` yields from the same generator, without writing the text."""
        periods, size = list(self._sample(generator)), len(self.words)
        apart = (np.pad(sentences, ((0, 0), (0, window)), constant_values=-1).ravel() for sentences in periods)
        frequencies = np.stack([np.bincount(sentences.ravel(), minlength=size) for sentences in periods])
        positive = [cooccurrences(rows, size=size, window=window) for rows in apart]
        return Counts(self.words, list(self.years), frequencies, [sentences.size for sentences in periods], positive)

    def _sample(self, generator: np.random.Generator) -> Iterator[Array]:
        """Yield, for each period, the (sentences, tokens) rows of its words."""
        for joint in self.joint:
            edges, topics = joint.T.cumsum(), joint.sum(axis=0)
            chosen = generator.choice(len(topics), (self.sentences, 1), p=topics)
            places = topics.cumsum()[chosen] - topics[chosen] * generator.random((self.sentences, _SENTENCE))
            yield (np.searchsorted(edges, places) % len(self.words)).astype(np.int32)

    def expected_counts(self, *, window: int = 4, times: float = 1) -> Counts:
        """Return the mean of the counts of `documents`, or of `times` as much text."""
        weight = 2 * sum(max(0, _SENTENCE - 1 - between) * (1 - between / window) for between in range(window))
        sentences = times * self.sentences
        matrices = (sentences * weight * (joint / joint.sum(axis=0)) @ joint.T for joint in self.joint)
        frequencies = np.rint(sentences * _SENTENCE * self.joint.sum(axis=2)).astype(np.int64)
        tokens = [round(sentences * _SENTENCE)] * len(self.years)
        positive = [sparse.csr_array(((matrix + matrix.T) / 2).astype(np.float32)) for matrix in matrices]
        return Counts(self.words, list(self.years), frequencies, tokens, positive)


def _latent(scenario: Scenario, generator: np.random.Generator) -> Array:
    """Return (periods, words, latent). The gender axis starts as the first coordinate, and turns to the second."""
    periods, gendered = np.arange(scenario.periods), 2 * len(PAIRS)
    size = gendered + 1 + scenario.words
    first, last = scenario.window
    angles = np.radians(scenario.turn * periods + scenario.window_turn * (periods.clip(first, last) - first))
    axes = np.zeros((scenario.periods, scenario.dimensions))
    axes[:, 0], axes[:, 1] = np.cos(angles), np.sin(angles)
    steps = generator.normal(size=(scenario.periods, 1 + size, scenario.dimensions)) * np.sqrt(scenario.diffusion)
    wander = start = axes[0].copy()
    for axis, step in zip(axes, steps[:, 0], strict=True):
        wander = (wander + step) / np.linalg.norm(wander + step)
        axis += wander - start
    axes /= np.linalg.norm(axes, axis=1, keepdims=True)

    base = np.sqrt(_SPREAD / scenario.dimensions) * generator.normal(size=(size, scenario.dimensions))
    base[1:gendered:2] = base[0:gendered:2] = base[0:gendered:2] / 2
    base[gendered, 0] = 0
    latent: Array = base + steps[:, 1:].cumsum(axis=0)
    latent[:, 0:gendered:2] -= axes[:, None]
    latent[:, 1:gendered:2] += axes[:, None]
    moved = periods >= (scenario.periods if scenario.step_at is None else scenario.step_at)
    latent[:, gendered, 0] += scenario.step * (moved - 0.5)
    return latent


def _shares(scenario: Scenario) -> Array:
    """Return the (periods, words) frequencies, which sum to about 1."""
    zipf = 1 / np.arange(2, scenario.words + 2)
    shares = np.tile(np.r_[np.repeat(_PAIR_SHARES, 2), 0.005, 0.915 * zipf / zipf.sum()], (scenario.periods, 1))
    shares[:, 1 : 2 * len(PAIRS) : 2] *= np.geomspace(scenario.early_female, 1, scenario.periods)[:, None]
    return shares


def cooccurrences(rows: Array, *, size: int, window: int) -> sparse.csr_array:
    """Return n+, where a pair with k words between adds 1 - k / window, both ways. A negative row is no word."""
    return count_blocks([rows], size=size, window=window)
