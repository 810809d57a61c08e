"""Experiment 2 of Kann (2019): fit the gender dimension on each dev half, and score it on the test half."""

from dataclasses import dataclass, field

import numpy as np
import torch
from scipy.stats import spearmanr, zscore

from genderlens.errors import InputError
from genderlens.memory import require_memory
from genderlens.probing.adam import Adam
from genderlens.probing.settings import DimensionSettings
from genderlens.probing.statistics import dimension_metrics, mean_scores
from genderlens.progress import Progress, silent
from genderlens.storage import Array, Json

_CURVE_POINTS = 50


@dataclass(frozen=True)
class DimensionResult:
    metrics: dict[str, float]
    splits: list[Json]
    scores: dict[int, float]
    """By row, the mean standardised score over the splits that held the noun out. Positive is feminine."""
    curve: list[dict[str, float]]
    """Eq. 4 on the dev halves, by step. The closed form takes one."""
    scores_by_split: list[dict[int, float]] = field(default_factory=list)


def run_dimension(
    vectors: Array, feminine: Array, dev: Array, settings: DimensionSettings, *, progress: Progress = silent
) -> DimensionResult:
    """Fit and score each of the (splits, nouns) `dev`, from (nouns, dimensions) `vectors` and (nouns,) `feminine`."""
    last = 1 if settings.method == "closed_form" else settings.steps
    size = vectors.shape[1]
    task = f"A gender dimension in {last:,} steps on vectors of {size:,} dimensions"
    require_memory(32 * last * (size + 4) + 32 * size**2, task, "gender.dimension.steps, or take shorter vectors")
    steps = np.unique(np.linspace(1, last, _CURVE_POINTS).round().astype(int))
    held_out: list[dict[int, float]] = []
    splits: list[Json] = []
    objectives = []
    for split, half in enumerate(dev):
        direction, path = _fit(vectors[half], feminine[half], settings, seed=settings.seed + split)
        scores = vectors[~half] @ direction
        if np.ptp(scores) == 0 or len(set(feminine[~half])) < 2:
            raise InputError("a half of the evaluation set has one gender or one vector only. Give more nouns.")
        held_out.append(dict(zip(np.flatnonzero(~half).tolist(), zscore(scores).tolist(), strict=True)))
        matrix = objective_matrix(vectors[half], feminine[half])
        objectives.append(((path[steps - 1] @ matrix) * path[steps - 1]).sum(axis=1))
        rho, p_value = map(float, spearmanr(scores, feminine[~half]))
        reached, exact = float(objectives[-1][-1]), float(np.linalg.eigvalsh(matrix)[0])
        splits.append({"split": split, "rho": rho, "p_value": p_value, "objective": reached, "exact_objective": exact})
        progress(split + 1, len(dev))
    means = np.mean(objectives, axis=0).tolist()
    curve = [{"step": step, "objective": mean} for step, mean in zip(steps.tolist(), means, strict=True)]
    return DimensionResult(dimension_metrics(splits), splits, mean_scores(held_out), curve, held_out)


def _fit(vectors: Array, feminine: Array, settings: DimensionSettings, *, seed: int) -> tuple[Array, Array]:
    """Return the gender dimension, and the (steps, dimensions) way to it."""
    if settings.method == "closed_form":
        direction = exact_direction(vectors, feminine)
        return direction, direction[None]
    rotation, path = fit_rotation(vectors, feminine, settings, seed=seed)
    return rotation[0], path


def objective_matrix(vectors: Array, feminine: Array) -> Array:
    """Return C_S - C_D: the mean scatter of same-gender differences, less that of different-gender ones.

    Eq. 4, as Algorithm 1 samples it, is q'(C_S - C_D)q for the first row q of Q.
    """

    def scatter(rows: Array) -> Array:
        """Sum (a - b)(a - b)' over the unordered pairs of rows."""
        centred = rows - rows.mean(axis=0, dtype=np.float64)
        result: Array = len(rows) * centred.T @ centred
        return result

    fem, masc = vectors[feminine], vectors[~feminine]
    same = scatter(fem) + scatter(masc)
    different_pairs = len(fem) * len(masc)
    same_pairs = len(vectors) * (len(vectors) - 1) // 2 - different_pairs
    matrix: Array = same / same_pairs - (scatter(vectors) - same) / different_pairs
    return matrix


def fit_rotation(vectors: Array, feminine: Array, settings: DimensionSettings, *, seed: int) -> tuple[Array, Array]:
    """Return the orthogonal Q, and its first row after each step: (steps, dimensions).

    The first row's sign is fixed so that these nouns' feminine mean is the larger.
    """
    _require_both_genders(feminine)
    generator = np.random.default_rng(seed)
    same = _sample_differences(vectors, feminine, generator, same=True, size=settings.steps)
    different = _sample_differences(vectors, feminine, generator, same=False, size=settings.steps)
    rotation = torch.eye(vectors.shape[1], dtype=torch.float64)
    moved = rotation[0].clone()
    optimiser = Adam([moved], settings.learning_rate)
    path = np.empty((settings.steps, vectors.shape[1]))
    for step, (s, d) in enumerate(zip(same, different, strict=True)):
        q = moved.numpy()
        # The gradient of (q's)^2 - (q'd)^2, which touches only Q's first row q.
        optimiser.step([torch.from_numpy(2 * (q @ s) * s - 2 * (q @ d) * d)])
        rotation = nearest_orthogonal(rotation, moved)
        path[step] = moved.copy_(rotation[0]).numpy()
    result = rotation.numpy()
    result[0] = _towards_feminine(result[0], vectors, feminine)
    return result, path


def exact_direction(vectors: Array, feminine: Array) -> Array:
    """Return the unit vector that minimises Eq. 4: an eigenvector, as in DensRay (Dufter & Schütze 2019).

    Its sign is fixed so that these nouns' feminine mean is the larger.
    """
    _require_both_genders(feminine)
    return _towards_feminine(np.linalg.eigh(objective_matrix(vectors, feminine))[1][:, 0], vectors, feminine)


def nearest_orthogonal(rotation: torch.Tensor, first_row: torch.Tensor) -> torch.Tensor:
    """Return UV' of the SVD of `rotation` with its first row replaced (lines 8 and 9 of Algorithm 1).

    Eq. 4 moves no other row, so the matrix is orthogonal outside one plane, and a 2 x 2 SVD there is exact.
    """
    matrix = rotation.numpy()  # torch's overhead per call would be most of the time at this size
    coordinates = matrix @ first_row.numpy()
    along, across = coordinates[0], float(np.linalg.norm(coordinates[1:]))
    plane = np.zeros((2, len(matrix)), matrix.dtype)
    plane[0, 0] = 1
    plane[1, 1:] = coordinates[1:] / (across or 1)
    left, _, right = np.linalg.svd(np.array([[along, across], [0, 1]], matrix.dtype))
    return torch.from_numpy(matrix + plane.T @ ((left @ right - np.eye(2, dtype=matrix.dtype)) @ plane @ matrix))


def _require_both_genders(feminine: Array) -> None:
    if min(feminine.sum(), (~feminine).sum()) < 2:
        raise InputError("a half of the evaluation set has under two nouns of one gender. Give more nouns.")


def _towards_feminine(direction: Array, vectors: Array, feminine: Array) -> Array:
    scores = vectors @ direction
    return -direction if scores[feminine].mean() < scores[~feminine].mean() else direction


def _sample_differences(
    vectors: Array, feminine: Array, generator: np.random.Generator, *, same: bool, size: int
) -> Array:
    """Return the differences of pairs drawn uniformly from S (`same`) or from D, without listing all pairs."""
    pairs = np.empty((0, 2), np.int64)
    while len(pairs) < size:
        drawn = generator.integers(len(vectors), size=(4 * size, 2))
        first, second = drawn.T
        pairs = np.concatenate([pairs, drawn[(first != second) & ((feminine[first] == feminine[second]) == same)]])
    differences: Array = vectors[pairs[:size, 0]] - vectors[pairs[:size, 1]]
    return differences.astype(np.float64)
