"""Experiment 2 of Kann (2019): fit the gender dimension on each dev half, and score it on the test half."""

from dataclasses import dataclass, field

import numpy as np
from scipy.stats import spearmanr, zscore

from genderlens.errors import InputError
from genderlens.probing.settings import DimensionSettings
from genderlens.probing.statistics import dimension_metrics, mean_scores
from genderlens.probing.ultradense import exact_direction, fit_rotation, objective_matrix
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
    """`vectors` is (nouns, dimensions), `feminine` is (nouns,) and `dev` is (splits, nouns)."""
    last = 1 if settings.method == "closed_form" else settings.steps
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
        rho, p_value = spearmanr(scores, feminine[~half])
        splits.append(
            {
                "split": split,
                "rho": float(rho),
                "p_value": float(p_value),
                "objective": float(objectives[-1][-1]),
                "exact_objective": float(np.linalg.eigvalsh(matrix)[0]),
            }
        )
        progress(split + 1, len(dev))
    means = np.mean(objectives, axis=0).tolist()
    curve = [{"step": step, "objective": mean} for step, mean in zip(steps.tolist(), means, strict=True)]
    return DimensionResult(dimension_metrics(splits), splits, mean_scores(held_out), curve, held_out)


def _fit(vectors: Array, feminine: Array, settings: DimensionSettings, *, seed: int) -> tuple[Array, Array]:
    """The gender dimension, and the (steps, dimensions) way to it."""
    if settings.method == "closed_form":
        direction = exact_direction(vectors, feminine)
        return direction, direction[None]
    rotation, path = fit_rotation(vectors, feminine, settings, seed=seed)
    return rotation[0], path
