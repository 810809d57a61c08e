from itertools import combinations

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import spearmanr, zscore

from genderlens.errors import InputError
from genderlens.probing.dimension import (
    _sample_differences,
    exact_direction,
    fit_rotation,
    nearest_orthogonal,
    objective_matrix,
    run_dimension,
)
from genderlens.probing.settings import DimensionSettings, SplitSettings
from genderlens.probing.splits import make_splits


def nouns(count, dimensions, *, signal, seed):
    generator = np.random.default_rng(seed)
    feminine = generator.permutation(count) < 0.45 * count
    direction = generator.normal(size=dimensions)
    offsets = signal * np.outer(feminine, direction / np.linalg.norm(direction))
    return 0.25 * (generator.normal(size=(count, dimensions)) + offsets + 1), feminine


@given(st.integers(0, 1000))
def test_the_objective_matrix_is_equation_4_over_all_pairs(seed):
    vectors, feminine = nouns(9, 3, signal=1, seed=seed)
    q = np.random.default_rng(seed).normal(size=3)
    terms = {True: [], False: []}
    for a, b in combinations(range(9), 2):
        terms[feminine[a] == feminine[b]].append((q @ (vectors[a] - vectors[b])) ** 2)
    assert q @ objective_matrix(vectors, feminine) @ q == pytest.approx(np.mean(terms[True]) - np.mean(terms[False]))


@given(st.integers(0, 1000), st.integers(2, 12), st.sampled_from([0, 1e-9, 0.01, 3]))
def test_the_projection_is_that_of_the_full_svd(seed, size, step):
    generator = np.random.default_rng(seed)
    rotation = np.linalg.qr(generator.normal(size=(size, size)))[0]
    moved = rotation.copy()
    moved[0] += step * generator.normal(size=size)
    left, _, right = np.linalg.svd(moved)
    np.testing.assert_allclose(
        nearest_orthogonal(torch.tensor(rotation), torch.tensor(moved[0])), left @ right, atol=1e-9
    )


@pytest.mark.parametrize("seed", range(5))
def test_algorithm_1_reaches_85_percent_of_the_eigenvector_objective(seed):
    """At the paper's sizes: 100 dimensions, half of some 350 nouns, 1,000 steps."""
    vectors, feminine = nouns(175, 100, signal=5, seed=seed)
    rotation, _ = fit_rotation(vectors, feminine, DimensionSettings(), seed=seed)
    matrix = objective_matrix(vectors, feminine)
    np.testing.assert_allclose(rotation @ rotation.T, np.eye(100), atol=1e-8)
    assert 0.85 <= rotation[0] @ matrix @ rotation[0] / np.linalg.eigvalsh(matrix)[0] <= 1
    assert (vectors[feminine] @ rotation[0]).mean() > (vectors[~feminine] @ rotation[0]).mean()


@pytest.mark.parametrize("rate", [0.01, 0.9])
def test_splits_that_run_together_give_what_each_gives_alone_with_the_whole_rotation(rate):
    """At the larger rate some projections are reflections. Repeated vectors give tied scores."""
    vectors, feminine = nouns(40, 6, signal=2, seed=1)
    vectors[:8], dev = vectors[8:16], make_splits(40, SplitSettings(count=18))
    settings = DimensionSettings(steps=20, learning_rate=rate, seed=3)
    result, objectives = run_dimension(vectors, feminine, dev, settings), []
    for split, half in enumerate(dev):
        rotation, path = fit_rotation(vectors[half], feminine[half], settings, seed=3 + split)
        scores, own = (vectors[~half] * rotation[0]).sum(axis=1), result.splits[split]
        found = list(result.scores_by_split[split].values())
        np.testing.assert_allclose(found, zscore(scores), atol=1e-8)
        assert (own["rho"], own["p_value"]) == pytest.approx(tuple(spearmanr(found, feminine[~half])))
        objectives.append(np.diag(path @ objective_matrix(vectors[half], feminine[half]) @ path.T))
    np.testing.assert_allclose([row["objective"] for row in result.curve], np.mean(objectives, axis=0), atol=1e-8)


def test_the_steps_are_those_of_algorithm_1_with_autograd_and_a_full_svd():
    vectors, feminine = nouns(20, 6, signal=2, seed=0)
    generator = np.random.default_rng(0)
    same, different = (
        torch.tensor(_sample_differences(vectors, feminine, generator, same=kind, size=30)) for kind in (True, False)
    )
    rotation = torch.eye(6, dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.Adam([rotation], lr=0.01)
    for s, d in zip(same, different, strict=True):
        optimiser.zero_grad()
        ((rotation @ s)[0] ** 2 - (rotation @ d)[0] ** 2).backward()
        optimiser.step()
        left, _, right = torch.linalg.svd(rotation.detach())
        rotation.data = left @ right
    _, path = fit_rotation(vectors, feminine, DimensionSettings(steps=30), seed=0)
    np.testing.assert_allclose(path[-1], rotation[0].detach(), atol=1e-8)


@pytest.mark.parametrize("method", ["algorithm_1", "closed_form"])
def test_test_labels_affect_neither_the_dimension_nor_its_sign(method):
    vectors, feminine = nouns(60, 8, signal=4, seed=1)
    dev = make_splits(60, SplitSettings(count=1))
    settings = DimensionSettings(method=method, steps=200)
    true, flipped = (run_dimension(vectors, labels, dev, settings) for labels in (feminine, feminine ^ ~dev[0]))
    assert true.scores == flipped.scores
    assert set(true.scores) == set(np.flatnonzero(~dev[0]))
    assert true.metrics["rho"] == pytest.approx(-flipped.metrics["rho"])
    assert true.metrics["rho"] > 0.7


def test_one_gender_alone_is_refused():
    with pytest.raises(InputError, match="under two nouns of one gender"):
        fit_rotation(np.eye(5), np.arange(5) < 1, DimensionSettings(), seed=0)
    with pytest.raises(InputError, match="under two nouns of one gender"):
        exact_direction(np.eye(5), np.arange(5) < 1)


@given(st.integers(0, 1000))
def test_no_direction_in_the_plane_beats_the_closed_form(seed):
    vectors, feminine = nouns(9, 2, signal=1, seed=seed)
    direction = exact_direction(vectors, feminine)
    angles = np.linspace(0, np.pi, 2000)
    candidates = np.vstack([direction, np.column_stack([np.cos(angles), np.sin(angles)])])
    terms = {True: [], False: []}
    for a, b in combinations(range(9), 2):
        terms[feminine[a] == feminine[b]].append((candidates @ (vectors[a] - vectors[b])) ** 2)
    objectives = np.mean(terms[True], axis=0) - np.mean(terms[False], axis=0)
    assert objectives[0] == pytest.approx(objectives[1:].min(), abs=1e-5)
    assert (vectors[feminine] @ direction).mean() > (vectors[~feminine] @ direction).mean()


def test_the_closed_form_reaches_the_objective_that_algorithm_1_approaches():
    vectors, feminine = nouns(200, 20, signal=4, seed=1)
    dev = make_splits(200, SplitSettings(count=2))
    stepped, exact = (
        run_dimension(vectors, feminine, dev, DimensionSettings(method=method))
        for method in ("algorithm_1", "closed_form")
    )
    assert exact.metrics.keys() == stepped.metrics.keys()
    assert exact.metrics["objective"] == pytest.approx(stepped.metrics["exact_objective"])
    assert exact.curve == [{"step": 1, "objective": pytest.approx(exact.metrics["objective"])}]
    assert np.corrcoef(list(exact.scores.values()), list(stepped.scores.values()))[0, 1] > 0.98
