"""Experiment 1 of Kann (2019): predict a noun's gender from its vector."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from optuna.storages import BaseStorage

from genderlens.errors import InputError
from genderlens.probing.mlp import Configuration
from genderlens.probing.settings import ProbeSettings
from genderlens.probing.statistics import majority_accuracies, probe_metrics, selected_accuracies
from genderlens.probing.sweep import Sweep, run_sweep
from genderlens.progress import Progress, Watch, silent, unwatched
from genderlens.storage import Array, Json


@dataclass(frozen=True)
class ProbeResult:
    metrics: dict[str, float]
    splits: list[Json]
    """What each split selected, and how that did."""
    configurations: list[Json]
    """Each configuration's settings, metrics and curves. They describe the sweep, and select nothing."""
    predictions: Array
    """(configurations, epochs, evaluation nouns) true for feminine."""


def run_probe(
    training: tuple[Array, Array],
    evaluation: tuple[Array, Array],
    dev: Array,
    settings: ProbeSettings,
    *,
    storage: BaseStorage | None = None,
    progress: Progress = silent,
    watch: Watch = unwatched,
    checkpoints: Path | None = None,
) -> ProbeResult:
    """Sweep on each dev half, and score the choice on its test half. Arguments are those of `run_sweep`."""
    sweep = run_sweep(
        training, evaluation, dev, settings, storage=storage, progress=progress, watch=watch, checkpoints=checkpoints
    )
    for configuration, trained in sweep.trainings.items():
        if not np.isfinite(trained.losses).all():
            rate = configuration.learning_rate
            key = "learning_rate" if rate in (None, settings.learning_rate) else f"other_learning_rates, at {rate}"
            raise InputError(f"the probe's loss overflowed. Lower gender.probe.{key}.")
    feminine = evaluation[1]
    majorities = majority_accuracies(feminine, dev)
    splits: list[Json] = []
    for split, (selection, half) in enumerate(zip(sweep.selections, dev, strict=True)):
        right = sweep.trainings[selection.configuration].predictions[selection.epoch - 1] == feminine
        choice = {**selection.configuration.params, "epoch": selection.epoch, "dev_accuracy": selection.dev_accuracy}
        test = {"accuracy": float(right[~half].mean()), "majority": float(majorities[split])}
        splits.append({"split": split, **choice, **test})
    predictions = np.stack([trained.predictions for trained in sweep.trainings.values()])
    models = predictions.reshape(-1, len(feminine))
    metrics = probe_metrics(splits, models, feminine, dev, permutations=settings.permutations, seed=settings.seed)
    configurations = [_describe(sweep, configuration, feminine, dev) for configuration in sweep.trainings]
    return ProbeResult(metrics, splits, configurations, predictions)


def _describe(sweep: Sweep, configuration: Configuration, feminine: Array, dev: Array) -> Json:
    trained = sweep.trainings[configuration]
    right = trained.predictions == feminine
    metrics = {
        "dev_accuracy": float(np.mean([right[:, half].mean(axis=1).max() for half in dev])),
        "accuracy": float(selected_accuracies(trained.predictions, feminine[None], dev).mean()),
        "times_selected": sum(selection.configuration == configuration for selection in sweep.selections),
    }
    curves = {"training_loss": trained.losses, "evaluation_accuracy": right.mean(axis=1).tolist()}
    return {"name": configuration.name, "params": configuration.params, "metrics": metrics, "curves": curves}
