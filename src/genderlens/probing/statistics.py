"""Summaries over the splits, the majority baseline, and a permutation test that repeats the model selection."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter

import numpy as np

from genderlens.probing.resampling import p_value, shuffles
from genderlens.storage import Array, Json


def majority_accuracies(feminine: Array, dev: Array) -> Array:
    """Return the (..., splits) test accuracy of always answering the more frequent gender of (..., nouns) labels."""
    right = feminine == (feminine.mean(axis=-1, keepdims=True) > 0.5)
    return np.stack([right[..., ~half].mean(axis=-1) for half in dev], axis=-1)


def selected_accuracies(predictions: Array, labels: Array, dev: Array) -> Array:
    """Return the (labellings, splits) test accuracy of the first model that is best on each dev half.

    `predictions` is (models, nouns) and `labels` is (labellings, nouns), both boolean.
    """
    guesses, truths = (np.where(array, 1, -1).astype(np.float32) for array in (predictions, labels))
    accuracies = []
    for half in dev:
        best = (truths[:, half] @ guesses[:, half].T).argmax(axis=1)
        accuracies.append((predictions[best] == labels)[:, ~half].mean(axis=1))
    return np.column_stack(accuracies)


def permutation_p_value(predictions: Array, feminine: Array, dev: Array, *, permutations: int, seed: int) -> float:
    """Return how often shuffled genders beat the majority class by as much as the true ones do.

    The nouns are the unit, not the overlapping splits, and each shuffle selects its own models.
    """

    def margins(labels: Array) -> Array:
        result: Array = (selected_accuracies(predictions, labels, dev) - majority_accuracies(labels, dev)).mean(axis=1)
        return result

    null = [margins(labels) for labels in shuffles(feminine, permutations, np.random.default_rng(seed))]
    return p_value(margins(feminine[None])[0], np.concatenate(null))


def probe_metrics(
    splits: Sequence[Json], predictions: Array, feminine: Array, dev: Array, *, permutations: int, seed: int
) -> dict[str, float]:
    """Summarise the splits. `predictions` is the (models, nouns) they chose from, in the order that breaks ties."""
    accuracies, majorities = _column(splits, "accuracy"), _column(splits, "majority")
    return {
        "accuracy": float(accuracies.mean()),
        "accuracy_sd": float(accuracies.std()),
        "majority": float(majorities.mean()),
        "margin": float(accuracies.mean() - majorities.mean()),
        "p_value": permutation_p_value(predictions, feminine, dev, permutations=permutations, seed=seed),
    }


def dimension_metrics(splits: Sequence[Json]) -> dict[str, float]:
    """Summarise the splits' correlations and objectives, and combine their p-values into one."""
    return {
        "rho": float(_column(splits, "rho").mean()),
        "rho_sd": float(_column(splits, "rho").std()),
        # Twice the median is a valid p-value however the splits depend on each other (Rüger's bound).
        "p_value": float(min(1, 2 * np.median(_column(splits, "p_value")))),
        "objective": float(_column(splits, "objective").mean()),
        "exact_objective": float(_column(splits, "exact_objective").mean()),
    }


def mean_scores(splits: Sequence[Mapping[int, float]]) -> dict[int, float]:
    """Return, by row, the mean score over the splits that have one."""
    rows = sorted({row for scores in splits for row in scores})
    return {row: float(np.mean([scores[row] for scores in splits if row in scores])) for row in rows}


def rank_scores(nouns: Sequence[tuple[str, str]], scores: Mapping[int, float], *, top: int) -> Json:
    """Rank the (word, gender) `nouns` by `scores`, which is by their row, and list the `top` at either end."""
    rows = [{"word": nouns[row][0], "gender": nouns[row][1], "score": score} for row, score in scores.items()]
    ranked = sorted(rows, key=itemgetter("score"))
    return {"most_feminine": ranked[::-1][:top], "most_masculine": ranked[:top], "scores": ranked}


def _column(splits: Sequence[Json], name: str) -> Array:
    return np.array([split[name] for split in splits])


@dataclass(frozen=True)
class Candidate:
    """A candidate holds both experiments on one window. Each list has an item per split."""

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
    """Give each split the window whose chosen network is best on its dev half. Ties go to the smaller window.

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
    probe = probe_metrics(splits, models, feminine, dev, permutations=permutations, seed=seed)
    scores = mean_scores([winner.scores[split] for split, winner in winners])
    return WindowResult(probe, dimension_metrics(dimensions), splits, scores)
