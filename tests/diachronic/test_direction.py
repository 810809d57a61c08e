import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genderlens.diachronic.measures.direction import gender_directions
from genderlens.diachronic.measures.trajectories import measure_bias
from genderlens.diachronic.pairs import Pair
from genderlens.diachronic.settings import TrajectorySettings
from support.handmade import PAIRS, model_of


@given(st.integers(0, 1000))
def test_the_shared_offset_of_the_pairs_is_the_direction(seed):
    """Centring the differences would remove exactly this."""
    generator = np.random.default_rng(seed)
    offset = np.linalg.qr(generator.normal(size=(6, 1)))[0][:, 0]
    directions, explained = gender_directions(offset + generator.normal(0, 0.05, (4, 10, 6)))
    assert (directions @ offset).min() > 0.99
    assert explained.min() > 0.95


@given(st.integers(0, 1000))
def test_the_sign_never_flips_between_periods(seed):
    directions, _ = gender_directions(np.random.default_rng(seed).normal(size=(12, 5, 4)))
    assert (directions[1:] * directions[:-1]).sum(axis=1).min() >= 0


PAPER = TrajectorySettings(direction="principal_component")


def test_a_turn_of_the_direction_shows_in_its_derivative():
    years = [1970, 1972, 1974, 1976, 1978]
    angles = np.array([1.0, 1.0, 0.7, 0.0, 0.0])
    female = np.column_stack([np.cos(angles), np.sin(angles)])
    model = model_of({"he": -female, "she": female, "man": -female, "woman": female}, years)
    result = measure_bias(model, PAPER, pairs=[Pair("he", "she"), Pair("man", "woman")], words=["she"])
    assert result["direction"]["similarity"] == pytest.approx(np.cos(angles), abs=1e-6)
    assert result["direction"]["derivative"][2] == pytest.approx((1 - np.cos(1)) / 4)
    assert result["words"]["she"]["bias"] == pytest.approx(np.cos(angles), abs=1e-6)
    assert result["words"]["she"]["bias_own_direction"] == pytest.approx([1] * 5)


@given(st.integers(0, 1000), st.integers(1, 7))
def test_a_batch_gives_each_series_its_first_singular_vector(seed, pairs):
    differences = np.random.default_rng(seed).normal(size=(2, 3, 5, pairs, 4)) + 0.7
    directions, explained = gender_directions(differences)
    _, singular, components = np.linalg.svd(differences)
    assert np.abs(np.vecdot(directions, components[..., 0, :])) == pytest.approx(1)
    assert explained == pytest.approx(singular[..., 0] ** 2 / (singular**2).sum(axis=-1))
    assert directions[1, 2] == pytest.approx(gender_directions(differences[1, 2])[0])


def test_the_mean_difference_weighs_every_pair_alike():
    directions, explained = gender_directions(np.array([[[1.0, 3.0], [1.0, -3.0]]]), "mean_difference")
    assert (directions.tolist(), explained.tolist()) == ([[1, 0]], [0.1])


@pytest.mark.parametrize("tilt", [0.05, -0.05])
def test_a_component_that_trades_places_keeps_the_sign_and_is_reported(tilt):
    """In 1972 two pairs differ most along the second coordinate, which the neighbouring periods lean to oppositely."""
    female = np.array([[[1, tilt]] * 3] * 2 + [[[1, 4], [1, -4], [1, 0]]] + [[[1, -tilt]] * 3] * 2, float)
    vectors = {
        word: side * female[:, at] for at, pair in enumerate(PAIRS) for side, word in zip((-1, 1), pair, strict=True)
    }
    result = measure_bias(model_of(vectors, [1970, 1971, 1972, 1973, 1974]), PAPER, pairs=PAIRS, words=[])
    assert result["direction"]["similarity"] == pytest.approx([1, 1, 0, 1, 1], abs=0.06)
    assert result["direction"]["estimators_agree"] == pytest.approx([1, 1, 0, 1, 1], abs=1e-6)
    assert result["unsteady_years"] == [1972]
