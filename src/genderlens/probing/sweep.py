"""One Optuna study per split, over a shared store of trained configurations.

The training set is the same for every split, so each configuration is trained once and keeps its
predictions from every epoch. A split then chooses a configuration and a stopping epoch from its own
dev half alone. A choice by the mean over splits would see every test noun, because the splits overlap.

For the same reason TPE never sees an evaluation noun. It searches on training nouns, and the splits choose among
what it did not prune. So the pool is independent of the evaluation labels, which a permutation test over it needs.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import optuna
from optuna.storages import BaseStorage, JournalStorage
from optuna.storages.journal import BaseJournalBackend, JournalFileBackend

from genderlens.errors import InputError
from genderlens.memory import require_memory
from genderlens.probing.mlp import Configuration, Training, epoch_predictions
from genderlens.probing.settings import ProbeSettings
from genderlens.progress import Progress, Watch, silent, unwatched
from genderlens.storage import Array, Format, Json, atomic, has_checkpoint, new_checkpoint

_HOLD_OUT_ONE_IN = 5
_KEEP_ONE_IN = 3
_BYTES_PER_WEIGHT = 20  # the weight, its gradient, Adam's two moments and a temporary
_CHECKPOINT_FORMAT = Format("training-checkpoint", 1)


@dataclass(frozen=True)
class Selection:
    configuration: Configuration
    epoch: int
    """Counted from 1."""
    dev_accuracy: float


@dataclass(frozen=True)
class Sweep:
    trainings: dict[Configuration, Training]
    """All that the splits chose from, in the order of `grid`."""
    selections: list[Selection]
    """One per split."""


def grid(settings: ProbeSettings) -> list[Configuration]:
    """Return every configuration, the smallest networks first. Ties on dev go to the earlier one."""
    return [Configuration(*point) for point in product(*_space(settings).values())]


def run_sweep(
    training: tuple[Array, Array],
    evaluation: tuple[Array, Array],
    dev: Array,
    settings: ProbeSettings,
    *,
    storage: BaseStorage | None = None,
    progress: Progress = silent,
    watch: Watch = unwatched,
    checkpoints: Path | None = None,
) -> Sweep:
    """Train each configuration once, and let each split select one with its epoch.

    Each set is its (nouns, dimensions) vectors and (nouns,) labels; `dev` is (splits, evaluation nouns).
    Each trained network is kept in the folder `checkpoints`, which must serve no other data or settings.
    """
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    _require_memory(training[0], len(evaluation[0]), settings)
    searched = settings.trials if settings.sampler == "tpe" else 0
    pool = _search(*training, settings, storage, progress, checkpoints) if searched else grid(settings)
    networks = dict.fromkeys(_network(configuration, settings) for configuration in pool)
    store: dict[Configuration, Training] = {}
    for number, configuration in enumerate(pool, 1):
        if (network := _network(configuration, settings)) not in store:
            store[network] = _train(training, network, settings, evaluation[0], checkpoints)
            progress(searched + len(store), searched + len(networks))
        watch({"configuration": number, "training_loss": store[network].losses[-1]})
    trainings = {configuration: store[_network(configuration, settings)] for configuration in pool}
    selections = [
        _select(trainings, half, evaluation[1][half], settings, name=f"split-{split}", storage=storage)
        for split, half in enumerate(dev)
    ]
    return Sweep(trainings, selections)


def _require_memory(vectors: Array, evaluated: int, settings: ProbeSettings) -> None:
    """Refuse a sweep whose largest network would not fit, before the smaller ones are trained."""
    nouns, dimensions = vectors.shape
    layers, width = max(settings.depths) - 1, max(settings.widths)
    weights = width * (dimensions + (layers - 1) * width) if layers else 0
    activations = width * (layers * min(nouns, settings.batch_size) + evaluated) if layers else 0
    task = f"A probe of depth {layers + 1} and width {width:,}"
    require_memory(_BYTES_PER_WEIGHT * weights + 8 * activations, task, "gender.probe.widths or gender.probe.depths")


def _train(
    nouns: tuple[Array, Array],
    network: Configuration,
    settings: ProbeSettings,
    predict: Array,
    folder: Path | None,
    stops: Callable[[int, Array], bool] = lambda *_: False,
) -> Training:
    """Train until `stops` says so, given the epoch and its predictions. A checkpoint's epochs are shown to it too."""
    path = folder / f"{network.name}.npz" if folder else None
    if stored := path and has_checkpoint(path) and _CHECKPOINT_FORMAT.read_arrays(path)[1]:
        epochs: Iterator[tuple[Array, float]] = zip(stored["predictions"], stored["losses"].tolist(), strict=True)
    else:
        epochs = epoch_predictions(*nouns, network, settings, predict)
    rows, losses = [], []
    for epoch, (predictions, loss) in enumerate(epochs, 1):
        rows.append(predictions)
        losses.append(loss)
        if stops(epoch, predictions):
            break
    if path and not stored:
        with new_checkpoint(path) as scratch:
            _CHECKPOINT_FORMAT.write_arrays(scratch, {}, predictions=np.array(rows), losses=np.array(losses))
    return Training(np.array(rows), losses)


def _space(settings: ProbeSettings) -> dict[str, list[Any]]:
    depths, widths = sorted(settings.depths), sorted(settings.widths)
    space: dict[str, list[Any]] = {"depth": depths, "width": widths, "nonlinearity": settings.nonlinearities}
    if settings.other_learning_rates:
        space["learning_rate"] = list(dict.fromkeys([settings.learning_rate, *settings.other_learning_rates]))
    return space


def _network(configuration: Configuration, settings: ProbeSettings) -> Configuration:
    """A linear network has no width or nonlinearity, so one training serves all of depth 1 at a learning rate."""
    if configuration.depth > 1:
        return configuration
    return configuration._replace(width=min(settings.widths), nonlinearity=settings.nonlinearities[0])


def _suggest(trial: optuna.Trial, settings: ProbeSettings) -> Configuration:
    for key, values in _space(settings).items():
        trial.suggest_categorical(key, values)
    return Configuration(**trial.params)


def _search(
    vectors: Array,
    feminine: Array,
    settings: ProbeSettings,
    storage: BaseStorage | None,
    progress: Progress,
    checkpoints: Path | None,
) -> list[Configuration]:
    """Return the networks that TPE trains to the end, scored on held-out training nouns, in grid order."""
    if len(feminine) < _HOLD_OUT_ONE_IN:
        raise InputError(
            f"TPE holds out one training noun in {_HOLD_OUT_ONE_IN}, and there are only {len(feminine)}. "
            "Give more nouns, or set gender.probe.sampler to grid."
        )
    held = np.random.default_rng(settings.seed).permutation(len(feminine)) < len(feminine) // _HOLD_OUT_ONE_IN
    rest, folder = (vectors[~held], feminine[~held]), checkpoints / "search" if checkpoints else None
    curves: dict[Configuration, list[float]] = {}

    def objective(trial: optuna.Trial) -> float:
        """Score a network by its best epoch so far. One that is suggested again ends as it did before."""

        def stops(epoch: int, predictions: Array) -> bool:
            curve.append(max([float((predictions == feminine[held]).mean()), *curve[-1:]]))
            trial.report(curve[-1], epoch)
            return epoch < settings.epochs and trial.should_prune()

        network = _network(_suggest(trial, settings), settings)
        if curve := curves.setdefault(network, []):
            trial.report(curve[-1], len(curve))
        else:
            _train(rest, network, settings, vectors[held], folder, stops)
        progress(trial.number + 1, 2 * settings.trials)
        if len(curve) < settings.epochs:
            raise optuna.TrialPruned
        return curve[-1]

    sampler, pruner = optuna.samplers.TPESampler(seed=settings.seed), _pruner(settings)
    study = optuna.create_study(
        study_name="search", storage=storage, direction="maximize", sampler=sampler, pruner=pruner
    )
    study.optimize(objective, n_trials=settings.trials)
    return [configuration for configuration in grid(settings) if len(curves.get(configuration, ())) == settings.epochs]


def _pruner(settings: ProbeSettings) -> optuna.pruners.BasePruner:
    if settings.pruner == "none":
        return optuna.pruners.NopPruner()
    first_rung = -(-settings.epochs // _KEEP_ONE_IN**2)
    return optuna.pruners.SuccessiveHalvingPruner(min_resource=first_rung, reduction_factor=_KEEP_ONE_IN)


def _select(
    trainings: Mapping[Configuration, Training],
    half: Array,
    dev_labels: Array,
    settings: ProbeSettings,
    *,
    name: str,
    storage: BaseStorage | None,
) -> Selection:
    def objective(trial: optuna.Trial) -> float:
        accuracies = (trainings[_suggest(trial, settings)].predictions[:, half] == dev_labels).mean(axis=1)
        trial.set_user_attr("epoch", int(accuracies.argmax()) + 1)
        return float(accuracies.max())

    sampler = optuna.samplers.GridSampler(_space(settings), seed=settings.seed) if settings.sampler == "grid" else None
    study = optuna.create_study(study_name=name, storage=storage, direction="maximize", sampler=sampler)
    if sampler is None:
        for configuration in trainings:
            study.enqueue_trial(configuration.params)
    study.optimize(objective, n_trials=len(trainings))
    pool = list(trainings)
    best = min(study.best_trials, key=lambda trial: pool.index(Configuration(**trial.params)))
    return Selection(Configuration(**best.params), best.user_attrs["epoch"], best.values[0])


class _Buffer(BaseJournalBackend):
    def __init__(self) -> None:
        self.logs: list[Json] = []

    def read_logs(self, log_number_from: int) -> list[Json]:
        return self.logs[log_number_from:]

    def append_logs(self, logs: list[Json]) -> None:
        self.logs += logs


@contextmanager
def new_journal(path: Path) -> Iterator[JournalStorage]:
    """Yield an empty storage, whose studies are in the journal at `path` once the block has succeeded."""
    buffer = _Buffer()
    yield JournalStorage(buffer)
    with atomic(path) as scratch:
        JournalFileBackend(str(scratch)).append_logs(buffer.logs)
