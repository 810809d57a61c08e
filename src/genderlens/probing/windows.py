"""Chooses among embeddings of different windows, on each split's dev half alone."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from genderlens.probing.statistics import dimension_metrics, mean_scores, probe_metrics
from genderlens.storage import Array, Json


@dataclass(frozen=True)
class Candidate:
    """Both experiments on one window. Each list has an item per split."""

    predictions: Array
    """(configurations, epochs, evaluation nouns) true for feminine."""
    probe_splits: list[Json]
    dimension_splits: list[Json]
    scores: list[dict[int, float]]
    """By row, the held-out nouns' standardised scores on the gender dimension."""


@dataclass(frozen=True)
class WindowResult:
    probe: dict[str, float]
    dimension: dict[str, float]
    splits: list[Json]
    """The window, configuration and epoch that each split chose, and how they did."""
    scores: dict[int, float]


def choose_windows(
    candidates: Mapping[int, Candidate], feminine: Array, dev: Array, *, permutations: int, seed: int
) -> WindowResult:
    """Each split takes the window whose chosen network is best on its dev half. Ties go to the smaller window.

    Its gender dimension is that of the same window. The permutation test chooses among all windows' networks.
    """
    windows = sorted(candidates)
    dev_accuracies = [[split["dev_accuracy"] for split in candidates[window].probe_splits] for window in windows]
    chosen = [windows[best] for best in np.argmax(dev_accuracies, axis=0)]
    winners = list(enumerate(candidates[window] for window in chosen))
    dimensions = [winner.dimension_splits[split] for split, winner in winners]
    splits = [
        {"split": split, "window": chosen[split], **winner.probe_splits[split], "rho": dimensions[split]["rho"]}
        for split, winner in winners
    ]
    models = np.concatenate([candidates[window].predictions.reshape(-1, len(feminine)) for window in windows])
    return WindowResult(
        probe_metrics(splits, models, feminine, dev, permutations=permutations, seed=seed),
        dimension_metrics(dimensions),
        splits,
        mean_scores([winner.scores[split] for split, winner in winners]),
    )
