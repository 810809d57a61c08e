import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genderlens.diachronic.direction import gender_directions
from genderlens.diachronic.model import DynamicModel
from genderlens.diachronic.pairs import Pair, read_pairs
from genderlens.diachronic.settings import TrajectorySettings
from genderlens.diachronic.trajectories import measure_bias
from genderlens.errors import InputError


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


def test_a_turn_of_the_direction_shows_in_its_derivative():
    years = [1970, 1972, 1974, 1976, 1978]
    angles = np.array([1.0, 1.0, 0.7, 0.0, 0.0])
    female = np.column_stack([np.cos(angles), np.sin(angles)])
    vectors = np.stack([-female, female, -female, female], axis=1)
    model = DynamicModel(["he", "she", "man", "woman"], years, np.full((5, 4), 99), vectors, *[vectors] * 3)
    result = measure_bias(model, TrajectorySettings(), pairs=[Pair("he", "she"), Pair("man", "woman")], words=["she"])
    assert result["direction"]["similarity"] == pytest.approx(np.cos(angles))
    assert result["direction"]["derivative"][2] == pytest.approx((1 - np.cos(1)) / 4)
    assert result["words"]["she"]["bias"] == pytest.approx(np.cos(angles))
    assert result["words"]["she"]["bias_own_direction"] == pytest.approx([1] * 5)


def test_pairs_are_read_by_column_name(write):
    assert read_pairs(write("p.csv", "Female;Male\nShe;He\nshe;he\n")) == [Pair("he", "she")]
    with pytest.raises(InputError, match="line 2: 'young man' is not a single word"):
        read_pairs(write("p.csv", "male,female\nyoung man,girl\n"))
