from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.counts.texts import count_periods
from genderlens.diachronic.settings import CountSettings
from genderlens.errors import InputError
from genderlens.testing.dated_text import cooccurrences

FILLER = " ".join(letter * 2 for letter in "abcdefghijklmnopqrst")


@given(st.lists(st.integers(-1, 4), max_size=30), st.integers(1, 6))
def test_counts_match_the_definition(rows, window):
    expected = np.zeros((5, 5))
    for i, word in enumerate(rows):
        for j, context in enumerate(rows):
            between = abs(i - j) - 1
            if i != j and between < window and min(word, context) >= 0:
                expected[word, context] += 1 - between / window
    np.testing.assert_allclose(cooccurrences(np.array(rows, int), size=5, window=window).toarray(), expected, rtol=1e-5)


def test_periods_vocabulary_and_saving(tmp_path):
    documents = [
        (1969, "too early"),
        (1970, f"{FILLER} {FILLER} {FILLER} She"),
        (1971, "Rare 12 she's she"),
        (1976, FILLER),
        (1977, "1234"),
    ]
    dropped = Counter()
    settings = CountSettings(period_years=2, vocabulary=20)
    counts = count_periods(documents, settings, keep={"she", "rare", "absent"}, dropped=dropped)
    assert (counts.years, counts.tokens, counts.words[20:]) == ([1970, 1976], [65, 20], ["she", "rare"])
    assert dropped == {"documents outside the years": 1, "documents without words": 1}
    assert counts.frequencies[:, 20].tolist() == [3, 0]
    assert counts.positive[0][20, 21] == 1 + 0.5  # `s` keeps its place, and nothing crosses documents

    counts.save(tmp_path / "counts.npz")
    loaded = Counts.load(tmp_path / "counts.npz")
    assert (loaded.words, loaded.years) == (counts.words, counts.years)
    assert all((a != b).nnz == 0 for a, b in zip(loaded.positive, counts.positive, strict=True))


def test_a_single_period_is_refused():
    with pytest.raises(InputError, match="change needs two"):
        count_periods([(1980, FILLER)], CountSettings(), keep=(), dropped=Counter())
