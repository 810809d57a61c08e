"""Bands around the trajectories, from draws of the posterior.

A draw's cosines lie nearer to zero than those of the posterior mean, so the draws' percentiles can miss the estimate.
A band is therefore built around the estimate, and the draws give only its width.
"""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from genderlens.diachronic.measures.direction import Weighting, gender_directions, unit
from genderlens.diachronic.memory import require_band_memory
from genderlens.diachronic.model import DynamicModel
from genderlens.diachronic.pairs import Pair
from genderlens.diachronic.settings import TrajectorySettings
from genderlens.progress import Progress, silent
from genderlens.storage import Array

_BATCH_CELLS = 1 << 22  # of the pairs' drawn differences, held at once
_BATCH_NORMALS = 1 << 26  # drawn in one call of compiled code, for which an interrupt has to wait


@dataclass(frozen=True)
class Bands:
    """The first axis is low, then high."""

    bias: Array
    """(2, periods, words) cosine with the latest direction."""
    own_bias: Array
    """(2, periods, words) cosine with each period's own direction."""
    similarity: Array
    """(2, periods, words) cosine with the word's own latest vector."""
    direction_similarity: Array
    """(2, periods) cosine of the direction with the latest."""
    direction_derivative: Array
    """(2, periods) that cosine's change per year."""


def posterior_bands(
    model: DynamicModel,
    settings: TrajectorySettings,
    *,
    pairs: Sequence[Pair],
    rows: Sequence[int],
    weighting: Weighting | None = None,
) -> Bands:
    """Return pointwise bands at `settings.band_level`, for the usable `pairs`' direction and the words in `rows`.

    The pairs' `weighting` is computed unless it is given.
    """
    reach, directions = _reach(settings), _directions(model, settings, pairs, weighting)
    bias, own_bias, similarity = np.empty((3, 2, len(model.years), len(rows)))
    for column, row in enumerate(rows):
        word = _word(model, settings, row)
        bias[..., column] = _bias_band(_dot(word, directions[:, -1:]), reach)
        own_bias[..., column] = _bias_band(_dot(word, directions), reach)
        similarity[..., column] = _similarity_band(word, reach)
    # The prior moves each pair on its own, so their errors average out in the draws. A turn of the direction moves all
    # pairs together, and then they do not.
    together = unit(directions[0] + np.sqrt(len(pairs)) * (directions - directions[0]))
    slopes = np.gradient(_dot(together, together[:, -1:]), model.years, axis=1)
    derivative = _around(slopes[0], reach * _spread(slopes))
    return Bands(bias, own_bias, similarity, _similarity_band(together, reach), derivative)


def bias_bands(
    model: DynamicModel,
    settings: TrajectorySettings,
    *,
    pairs: Sequence[Pair],
    rows: Sequence[int],
    progress: Progress = silent,
    weighting: Weighting | None = None,
    threads: int = 1,
) -> Array:
    """Return the (2, periods, words) `Bands.bias` alone, which is cheaper for many words. `threads` do not alter it."""
    from genderlens.diachronic.measures.drawn_cosines import fisher_moments  # few words do not repay loading numba

    reach, latest = _reach(settings), _directions(model, settings, pairs, weighting)[:, -1].astype(np.float32)
    bands, size = np.empty((2, len(model.years), len(rows))), max(1, _BATCH_NORMALS // len(model.years) // latest.size)

    def fill(start: int) -> int:
        own = rows[start : start + size]
        z, spread = fisher_moments(model, own, latest, [_generator(settings, row) for row in own])
        bands[..., start : start + size] = np.tanh(_around(z, reach * spread))
        return start + len(own)

    pool = ThreadPoolExecutor(threads)
    try:
        for done in pool.map(fill, range(0, len(rows), size)):
            progress(done, len(rows))
    finally:
        pool.shutdown(cancel_futures=True)
    return bands


def _reach(settings: TrajectorySettings) -> float:
    """Return a band's half width, in standard deviations."""
    return settings.band_scale * float(ndtri((1 + settings.band_level) / 2))


def _word(model: DynamicModel, settings: TrajectorySettings, row: int) -> Array:
    """Return (1 + draws, periods, dimensions) unit vectors: the estimate, then the draws."""
    (drawn,) = _draws(model, settings, row, batch=settings.draws)
    word = np.concatenate([model.vectors[None, :, row], drawn])
    word /= np.sqrt(np.vecdot(word, word))[..., None]
    return word


def _generator(settings: TrajectorySettings, row: int) -> np.random.Generator:
    """Each word has its own stream, so others do not alter its band."""
    return np.random.default_rng([settings.seed, row])


def _draws(model: DynamicModel, settings: TrajectorySettings, row: int, *, batch: int) -> Iterator[Array]:
    """Yield (batch, periods, dimensions) draws."""
    generator = _generator(settings, row)
    for start in range(0, settings.draws, batch):
        yield model.draw([row], min(batch, settings.draws - start), generator)[:, :, 0]


def _directions(
    model: DynamicModel, settings: TrajectorySettings, pairs: Sequence[Pair], weighting: Weighting | None
) -> Array:
    """Return (1 + draws, periods, dimensions): the estimate, then the draws with its sign."""
    require_band_memory(len(model.years), model.vectors.shape[2], settings)
    male, female = ([model.words.index(word) for word in side] for side in zip(*pairs, strict=True))
    differences = model.vectors[:, female] - model.vectors[:, male]
    weighting = weighting or Weighting.of(model, pairs)
    estimate, _ = gender_directions(differences, settings.direction, weighting)
    batch = max(1, _BATCH_CELLS // differences.size)
    sides = ([_draws(model, settings, row, batch=batch) for row in side] for side in (male, female))
    streams = [(she - he for he, she in zip(*pair, strict=True)) for pair in zip(*sides, strict=True)]
    parts = [estimate[None]]
    for each in zip(*streams, strict=True):
        drawn, _ = gender_directions(np.stack(each, axis=2), settings.direction, weighting)
        parts.append(np.where(_dot(drawn, estimate)[..., None] < 0, -drawn, drawn))
    return np.concatenate(parts)


def _bias_band(cosines: Array, reach: float) -> Array:
    """Build a band from (1 + draws, periods) cosines. Fisher's z keeps it within [-1, 1]."""
    z = np.arctanh(cosines.clip(-1 + 1e-12, 1 - 1e-12))
    return np.tanh(_around(z[0], reach * z[1:].std(axis=0)))


def _similarity_band(units: Array, reach: float) -> Array:
    """Build a band from (1 + draws, periods, dimensions) unit vectors, on the scale of their angle with the latest.

    Smoothing hides change, and the draws put it back, so their angles set the far end. The estimate's own error only
    ever adds to an angle, so the near end takes all of the draws' distance from it.
    """
    angles = 2 * np.arcsin((np.linalg.norm(units - units[:, -1:], axis=-1).astype(np.float64) / 2).clip(max=1))
    far = np.maximum(angles[0], angles[1:].mean(axis=0)) + reach * angles[1:].std(axis=0)
    band: Array = np.cos(np.clip([far, angles[0] - reach * _spread(angles)], 0, np.pi))
    return band


def _spread(values: Array) -> Array:
    """Return the spread of the draws about the estimate, not about their own mean."""
    spread: Array = np.sqrt(np.square(values[1:] - values[0]).mean(axis=0))
    return spread


def _around(centre: Array, half_width: Array) -> Array:
    return np.stack([centre - half_width, centre + half_width])


def _dot(first: Array, second: Array) -> Array:
    product: Array = np.einsum("...d,...d->...", first, second, dtype=np.float64)
    return product
