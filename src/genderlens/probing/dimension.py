"""Experiment 2 of Kann (2019): fit the gender dimension on each dev half, and score it on the test half."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import torch
from scipy.special import stdtr

from genderlens.errors import InputError
from genderlens.memory import require_memory
from genderlens.probing.adam import Adam
from genderlens.probing.settings import DimensionSettings
from genderlens.probing.statistics import dimension_metrics, mean_scores
from genderlens.progress import Progress, silent
from genderlens.storage import Array, Json

_CURVE_POINTS = 50
_SPLITS_AT_ONCE = 16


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
    needed = 16 * last * (4 * min(len(dev), _SPLITS_AT_ONCE) + 8) + 32 * size**2
    require_memory(needed, task, "gender.dimension.steps, or take shorter vectors")
    steps = np.unique(np.linspace(1, last, _CURVE_POINTS).round().astype(int))
    held_out: list[dict[int, float]] = []
    splits: list[Json] = []
    objectives = []
    for split, (half, path) in enumerate(zip(dev, _paths(vectors, feminine, dev, settings, steps), strict=True)):
        direction = _towards_feminine(path[-1], vectors[half], feminine[half])
        scores = vectors[~half] @ direction
        if np.ptp(scores) == 0 or len(set(feminine[~half])) < 2:
            raise InputError("a half of the evaluation set has one gender or one vector only. Give more nouns.")
        standardised = (scores - scores.mean()) / scores.std()
        held_out.append(dict(zip(np.flatnonzero(~half).tolist(), standardised.tolist(), strict=True)))
        matrix = objective_matrix(vectors[half], feminine[half])
        objectives.append(((path @ matrix) * path).sum(axis=1))
        rho, p_value = _spearman(scores, feminine[~half])
        reached, exact = float(objectives[-1][-1]), float(np.linalg.eigvalsh(matrix)[0])
        splits.append({"split": split, "rho": rho, "p_value": p_value, "objective": reached, "exact_objective": exact})
        progress(split + 1, len(dev))
    means = np.mean(objectives, axis=0).tolist()
    curve = [{"step": step, "objective": mean} for step, mean in zip(steps.tolist(), means, strict=True)]
    return DimensionResult(dimension_metrics(splits), splits, mean_scores(held_out), curve, held_out)


def _paths(vectors: Array, feminine: Array, dev: Array, settings: DimensionSettings, steps: Array) -> Iterator[Array]:
    """Yield, for each split, the (steps, dimensions) gender dimension after these steps, with either sign."""
    if settings.method == "closed_form":
        yield from (exact_direction(vectors[half], feminine[half])[None] for half in dev)
        return
    for first in range(0, len(dev), _SPLITS_AT_ONCE):
        pairs = []
        for split, half in enumerate(dev[first : first + _SPLITS_AT_ONCE], first):
            _require_both_genders(own := feminine[half])
            generator = np.random.default_rng(settings.seed + split)
            drawn = [_sample_pairs(own, generator, same=same, size=settings.steps) for same in (True, False)]
            pairs.append(np.flatnonzero(half)[drawn])
        yield from _first_rows(vectors, np.transpose(pairs, (2, 3, 1, 0)), settings.learning_rate, set(steps.tolist()))


def _first_rows(vectors: Array, pairs: Array, learning_rate: float, kept: set[int]) -> Array:
    """Run Algorithm 1 on several splits together, and return Q's first row, as (splits, kept steps, dimensions).

    `pairs` is (steps, 2 nouns, same or different, splits). No other row of Q bears on the first: in the plane of
    `nearest_orthogonal`, UV' turns q to the unit vector along m + q, where m is the moved row. If m'q is negative,
    UV' is a reflection, and gives the unit vector along m - q.
    """
    rows = np.zeros((pairs.shape[-1], vectors.shape[1]))
    rows[:, 0] = 1
    moved, path = rows.copy(), []
    optimiser = Adam([torch.from_numpy(moved)], learning_rate)
    for step, (first, second) in enumerate(pairs, 1):
        differences = (vectors[first] - vectors[second]).astype(np.float64)
        same, different = 2 * (differences * rows).sum(axis=2, keepdims=True) * differences
        optimiser.step([torch.from_numpy(same - different)])
        rows = moved + np.where((moved * rows).sum(axis=1, keepdims=True) < 0, -rows, rows)
        moved[:] = rows = rows / np.linalg.norm(rows, axis=1, keepdims=True)
        if step in kept:
            path.append(rows)
    return np.stack(path, axis=1)


def _spearman(scores: Array, feminine: Array) -> tuple[float, float]:
    """Return rho and its two-sided p-value, as `scipy.stats.spearmanr` does, whose import takes longer than the fit."""
    ordered = np.sort(scores)
    ranks = ordered.searchsorted(scores, "left") + ordered.searchsorted(scores, "right")
    rho, freedom = np.corrcoef(ranks, feminine)[0, 1], len(scores) - 2
    with np.errstate(divide="ignore", invalid="ignore"):
        return float(rho), float(2 * stdtr(freedom, -abs(rho) * np.sqrt(freedom / (1 - rho**2))))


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
    first, second = _sample_pairs(feminine, generator, same=same, size=size).T
    differences: Array = vectors[first] - vectors[second]
    return differences.astype(np.float64)


def _sample_pairs(feminine: Array, generator: np.random.Generator, *, same: bool, size: int) -> Array:
    """Return (size, 2) nouns, drawn uniformly from S (`same`) or from D without listing all pairs."""
    pairs = np.empty((0, 2), np.int64)
    while len(pairs) < size:
        drawn = generator.integers(len(feminine), size=(4 * size, 2))
        first, second = drawn.T
        pairs = np.concatenate([pairs, drawn[(first != second) & ((feminine[first] == feminine[second]) == same)]])
    return pairs[:size]
