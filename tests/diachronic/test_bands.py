"""Posterior draws, and the bands that are made from them."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm

from genderlens.diachronic.measures.bands import bias_bands, posterior_bands
from genderlens.diachronic.settings import TrajectorySettings
from support.handmade import PAIRS, gendered, model_of

YEARS = [1990, 1991, 1995, 1996]
MODEL = model_of(gendered() | {"rain": [0, 0, 2], "nurse": [1, 0, 1]}, YEARS)
RAIN, NURSE = 6, 7


def bands(model=MODEL, rows=(RAIN,), **settings):
    return posterior_bands(
        model, TrajectorySettings(direction="principal_component", **settings), pairs=PAIRS, rows=rows
    )


def covariance(model, row):
    factor = np.diag(model.nu[:, row, 0]) + np.diag(model.omega[:, row, 0], 1)
    return np.linalg.inv(factor.T @ factor)


def test_draws_have_the_posteriors_mean_and_covariance():
    generator = np.random.default_rng(0)
    model = replace(
        MODEL, nu=generator.uniform(1, 2, MODEL.nu.shape), omega=generator.uniform(-1, 0, MODEL.omega.shape)
    )
    drawn = model.draw([NURSE], 50_000, generator)[:, :, 0, 0]
    np.testing.assert_allclose(drawn.mean(axis=0), 1, atol=0.02)
    np.testing.assert_allclose(np.cov(drawn.T), covariance(model, NURSE), atol=0.02)


@pytest.mark.parametrize(("level", "scale"), [(0.9, 1), (0.5, 1), (0.9, 2)])
def test_a_bands_width_is_that_of_the_delta_method(level, scale):
    """An error tilts rain, of length 2, by half as much, and the mean of three differences by 1 / sqrt(6)."""
    variance = covariance(MODEL, RAIN).diagonal()
    low, high = bands(band_level=level, band_scale=scale, draws=5000).own_bias[..., 0]
    expected = scale * norm.ppf((1 + level) / 2) * np.sqrt(variance * (1 / 4 + 1 / 6))
    np.testing.assert_allclose([-low, high], [expected, expected], rtol=0.05)


def test_the_bands_of_many_words_are_the_same_in_any_number_of_threads(monkeypatch):
    monkeypatch.setattr("genderlens.diachronic.measures.bands._BATCH_NORMALS", 10_000)  # four words
    rows, settings = [RAIN, NURSE, NURSE] * 3, TrajectorySettings(direction="principal_component")
    one, three = (bias_bands(MODEL, settings, pairs=PAIRS, rows=rows, threads=threads) for threads in (1, 3))
    np.testing.assert_array_equal(one, three)
    np.testing.assert_allclose(three, bands(rows=rows).bias, atol=1e-5)


def test_other_words_do_not_alter_a_band():
    np.testing.assert_array_equal(bands(rows=[NURSE]).bias[..., 0], bands(rows=[RAIN, NURSE]).bias[..., 1])


@pytest.mark.parametrize("precision", [1e-3, 1, 1e6])
def test_bands_are_ordered_cosines_however_little_is_known(precision):
    found = bands(replace(MODEL, nu=MODEL.nu * precision, omega=MODEL.omega * precision), rows=[RAIN, NURSE])
    for low, high in (found.bias, found.own_bias, found.similarity, found.direction_similarity):
        assert np.all((low >= -1) & (low <= high) & (high <= 1))
    assert np.all(found.direction_derivative[0] <= found.direction_derivative[1])
    np.testing.assert_allclose(found.direction_similarity[:, -1], 1)
