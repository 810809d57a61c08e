import numpy as np
import pytest

from genderlens.diachronic.measures.neighbours import nearest_rows


@pytest.mark.parametrize("size", [0, 1, 4, 5, 30])
def test_neighbours_are_those_of_a_plain_sort_and_never_the_word_itself(monkeypatch, size):
    monkeypatch.setattr("genderlens.diachronic.measures.neighbours._COSINES_AT_ONCE", 20)
    vectors = np.random.default_rng(0).normal(size=(40, 3))
    units, pool = vectors / np.linalg.norm(vectors, axis=1, keepdims=True), np.arange(5, 5 + size)
    expected = [
        [other for other in pool[np.argsort(-units[pool] @ units[row])] if other != row][:4] for row in range(40)
    ]
    assert nearest_rows(units, np.arange(40), pool, 4) == expected
