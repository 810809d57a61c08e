import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from genderlens.probing.settings import SplitSettings
from genderlens.probing.splits import make_splits
from genderlens.probing.statistics import choose_windows, probe_metrics, selected_accuracies
from support.results import candidate

NOUNS = 40
DEV = make_splits(NOUNS, SplitSettings(count=4))


def guesses(seed):
    generator = np.random.default_rng(seed)
    return {window: generator.random((3, 2, NOUNS)) < 0.5 for window in (10, 2, 5)}, generator.permutation(NOUNS) < 18


def choose(predictions, feminine, *, permutations=19):
    candidates = {
        window: candidate(each, feminine, DEV, np.random.default_rng(window)) for window, each in predictions.items()
    }
    return candidates, choose_windows(candidates, feminine, DEV, permutations=permutations, seed=0)


@settings(max_examples=20)
@given(st.integers(0, 1000), st.integers(0, 3), st.sampled_from([2, 5, 10]))
def test_a_test_half_cannot_influence_its_splits_choice(seed, split, favoured):
    """Flip the labels of the split's test nouns, and make one window perfect on them."""
    predictions, feminine = guesses(seed)
    test = ~DEV[split]
    _, before = choose(predictions, feminine)
    predictions[favoured][:, :, test] = ~feminine[test]
    _, after = choose(predictions, feminine ^ test)
    for key in ("window", "depth", "width", "nonlinearity", "epoch", "dev_accuracy"):
        assert after.splits[split][key] == before.splits[split][key]


@settings(max_examples=20)
@given(st.integers(0, 1000))
def test_the_choice_is_the_first_best_of_all_networks_by_ascending_window(seed):
    predictions, feminine = guesses(seed)
    _, result = choose(predictions, feminine)
    models = np.concatenate([predictions[window].reshape(-1, NOUNS) for window in (2, 5, 10)])
    assert [split["accuracy"] for split in result.splits] == selected_accuracies(models, feminine[None], DEV)[
        0
    ].tolist()
    assert result.probe == probe_metrics(result.splits, models, feminine, DEV, permutations=19, seed=0)


def test_ties_go_to_the_smaller_window():
    predictions, feminine = guesses(0)
    _, result = choose(dict.fromkeys((10, 5), predictions[2]), feminine)
    assert [split["window"] for split in result.splits] == [5] * 4


def test_a_splits_gender_dimension_is_that_of_its_window():
    candidates, result = choose(*guesses(1))
    winners = [candidates[split["window"]] for split in result.splits]
    assert len({split["window"] for split in result.splits}) > 1
    rhos = [winner.dimension_splits[split]["rho"] for split, winner in enumerate(winners)]
    assert result.dimension["rho"] == pytest.approx(np.mean(rhos))
    assert set(result.scores) == set(np.flatnonzero(~DEV.all(axis=0)))
    for row, score in result.scores.items():
        held_out = [winners[split].scores[split][row] for split in np.flatnonzero(~DEV[:, row])]
        assert score == pytest.approx(np.mean(held_out))


def test_choosing_a_window_does_not_inflate_significance():
    p_values = np.array([choose(*guesses(seed))[1].probe["p_value"] for seed in range(150)])
    assert (p_values <= 0.05).mean() < 0.1
    assert 0.38 < (p_values <= 0.5).mean() < 0.62
