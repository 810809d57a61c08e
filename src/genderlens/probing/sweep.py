"""One Optuna study per split, over a shared store of trained configurations.

The training set is the same for every split, so each configuration is trained once and keeps its
predictions from every epoch. A split then chooses a configuration and a stopping epoch from its own
dev half alone. A choice by the mean over splits would see every test noun, because the splits overlap.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product

import optuna
from optuna.storages import BaseStorage

from genderlens.probing.mlp import Configuration, Training, train_mlp
from genderlens.probing.settings import ProbeSettings
from genderlens.progress import Progress, silent
from genderlens.storage import Array


@dataclass(frozen=True)
class Selection:
    configuration: Configuration
    epoch: int
    """Counted from 1."""
    dev_accuracy: float


@dataclass(frozen=True)
class Sweep:
    trainings: dict[Configuration, Training]
    """In the order of `grid`."""
    selections: list[Selection]
    """One per split."""


def grid(settings: ProbeSettings) -> list[Configuration]:
    """Every configuration, the smallest networks first. Ties on dev go to the earlier one."""
    points = product(sorted(settings.depths), sorted(settings.widths), settings.nonlinearities)
    return [Configuration(*point) for point in points]


def run_sweep(
    training: tuple[Array, Array],
    evaluation: tuple[Array, Array],
    dev: Array,
    settings: ProbeSettings,
    *,
    storage: BaseStorage | None = None,
    progress: Progress = silent,
) -> Sweep:
    """Each set is its (nouns, dimensions) vectors and (nouns,) labels; `dev` is (splits, evaluation nouns)."""
    configurations = grid(settings)
    # A linear network has no width or nonlinearity, so one training serves all of depth 1.
    network = {point: configurations[0] if point.depth == 1 else point for point in configurations}
    store: dict[Configuration, Training] = {}

    def trained(configuration: Configuration) -> Training:
        key = network[configuration]
        if key not in store:
            store[key] = train_mlp(*training, key, settings, predict=evaluation[0])
            progress(len(store), len(set(network.values())))
        return store[key]

    selections = [
        _select(trained, half, evaluation[1][half], settings, name=f"split-{split}", storage=storage)
        for split, half in enumerate(dev)
    ]
    return Sweep({configuration: trained(configuration) for configuration in configurations}, selections)


def _select(
    trained: Callable[[Configuration], Training],
    half: Array,
    dev_labels: Array,
    settings: ProbeSettings,
    *,
    name: str,
    storage: BaseStorage | None,
) -> Selection:
    space: dict[str, Sequence[int | str]] = {
        "depth": settings.depths,
        "width": settings.widths,
        "nonlinearity": settings.nonlinearities,
    }

    def objective(trial: optuna.Trial) -> float:
        for key, values in space.items():
            trial.suggest_categorical(key, values)
        accuracies = (trained(Configuration(**trial.params)).predictions[:, half] == dev_labels).mean(axis=1)
        trial.set_user_attr("epoch", int(accuracies.argmax()) + 1)
        return float(accuracies.max())

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    sampler = optuna.samplers.GridSampler(space, seed=settings.seed)
    study = optuna.create_study(study_name=name, storage=storage, direction="maximize", sampler=sampler)
    study.optimize(objective)
    configurations = grid(settings)
    best = min(study.best_trials, key=lambda trial: configurations.index(Configuration(**trial.params)))
    return Selection(Configuration(**best.params), best.user_attrs["epoch"], best.values[0])
