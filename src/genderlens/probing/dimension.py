"""Experiment 2 of Kann (2019): fit the gender dimension on each dev half, and score it on the test half."""

from dataclasses import dataclass

import numpy as np
from scipy.stats import spearmanr, zscore

from genderlens.errors import InputError
from genderlens.probing.settings import DimensionSettings
from genderlens.probing.ultradense import fit_rotation, objective_matrix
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
    """Eq. 4 on the dev halves, by step."""


def run_dimension(
    vectors: Array, feminine: Array, dev: Array, settings: DimensionSettings, *, progress: Progress = silent
) -> DimensionResult:
    """`vectors` is (nouns, dimensions), `feminine` is (nouns,) and `dev` is (splits, nouns)."""
    steps = np.unique(np.linspace(1, settings.steps, _CURVE_POINTS).round().astype(int))
    totals = np.zeros(len(vectors))
    splits: list[Json] = []
    objectives = []
    for split, half in enumerate(dev):
        rotation, path = fit_rotation(vectors[half], feminine[half], settings, seed=settings.seed + split)
        scores = vectors[~half] @ rotation[0]
        if np.ptp(scores) == 0 or len(set(feminine[~half])) < 2:
            raise InputError("a half of the evaluation set has one gender or one vector only. Give more nouns.")
        totals[~half] += zscore(scores)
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

    def column(name: str) -> Array:
        return np.array([split[name] for split in splits])

    metrics = {
        "rho": float(column("rho").mean()),
        "rho_sd": float(column("rho").std()),
        # Twice the median is a valid p-value however the splits depend on each other (Rüger's bound).
        "p_value": float(min(1, 2 * np.median(column("p_value")))),
        "objective": float(column("objective").mean()),
        "exact_objective": float(column("exact_objective").mean()),
    }
    times_tested = (~dev).sum(axis=0)
    held_out = {int(row): float(totals[row] / times_tested[row]) for row in np.flatnonzero(times_tested)}
    means = np.mean(objectives, axis=0).tolist()
    curve = [{"step": step, "objective": mean} for step, mean in zip(steps.tolist(), means, strict=True)]
    return DimensionResult(metrics, splits, held_out, curve)
