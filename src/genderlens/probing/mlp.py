"""The classifier of Kann (2019, Eq. 3), from a noun's vector to its gender."""

from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import islice, pairwise
from math import isqrt
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import nn

from genderlens.errors import InputError
from genderlens.probing.adam import Adam
from genderlens.probing.passes.backpropagation import Backpropagation
from genderlens.probing.passes.saturation import ACTIVATIONS, lasting_outputs
from genderlens.probing.settings import Nonlinearity, ProbeSettings
from genderlens.storage import Array, Format, Json

_NONLINEARITIES: dict[Nonlinearity, type[nn.Module]] = {"tanh": nn.Tanh, "sigmoid": nn.Sigmoid, "relu": nn.ReLU}
_FORMAT = Format("probe", 1)


class Configuration(NamedTuple):
    depth: int
    width: int
    nonlinearity: Nonlinearity
    learning_rate: float | None = None
    """None where it is not swept, and so is that of the settings."""

    @property
    def name(self) -> str:
        rate = "" if self.learning_rate is None else f"-lr{self.learning_rate}"
        return f"d{self.depth}-w{self.width}-{self.nonlinearity}{rate}"

    @property
    def params(self) -> Json:
        """Return the values that are swept."""
        return {key: value for key, value in self._asdict().items() if value is not None}


@dataclass(frozen=True)
class Training:
    predictions: Array
    """(epochs, evaluation nouns) true for feminine, after each epoch."""
    losses: list[float]


@contextmanager
def denormals_flushed() -> Iterator[None]:
    """Flush denormals, which slow saturated networks severalfold. It holds for all arithmetic, so it has to end."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


def build_mlp(inputs: int, configuration: Configuration) -> nn.Sequential:
    """Build `depth` linear layers from `inputs` numbers to two logits, with the nonlinearity between them."""
    sizes = [inputs, *[configuration.width] * (configuration.depth - 1), 2]
    layers: list[nn.Module] = []
    for before, after in pairwise(sizes):
        layers += [nn.Linear(before, after), _NONLINEARITIES[configuration.nonlinearity]()]
    return nn.Sequential(*layers[:-1])


def train_mlp(
    vectors: Array, feminine: Array, configuration: Configuration, settings: ProbeSettings, *, predict: Array
) -> Training:
    """Train on (nouns, dimensions) `vectors`, and classify the vectors `predict` after every epoch."""
    predictions, losses = zip(*epoch_predictions(vectors, feminine, configuration, settings, predict), strict=True)
    return Training(np.array(predictions), list(losses))


def epoch_predictions(
    vectors: Array, feminine: Array, configuration: Configuration, settings: ProbeSettings, predict: Array
) -> Iterator[tuple[Array, float]]:
    """Yield, after each epoch, which of the vectors `predict` are classified as feminine, and the mean loss."""
    trainer, queries = _Trainer(vectors, feminine, configuration, settings), torch.tensor(predict, dtype=torch.float32)
    for _ in range(settings.epochs):
        with _inference():
            loss = trainer.run_epoch()
            predictions = trainer.passes.logits(queries).numpy().argmax(axis=1) == 1
            trainer.drop_finished_layers(queries)
        yield predictions, loss


def epochs(
    vectors: Array, feminine: Array, configuration: Configuration, settings: ProbeSettings
) -> Generator[tuple[nn.Sequential, float], None, None]:
    """Yield the one network as it is after each epoch, with that epoch's mean loss."""
    trainer = _Trainer(vectors, feminine, configuration, settings)
    for _ in range(settings.epochs):
        with _inference():
            loss = trainer.run_epoch()
        yield trainer.network, loss


@contextmanager
def _inference() -> Iterator[None]:
    """Do without autograd's bookkeeping, and without warnings of an overflow, which the loss shows."""
    with torch.inference_mode(), np.errstate(over="ignore", invalid="ignore"):
        yield


class _Trainer:
    def __init__(self, vectors: Array, feminine: Array, configuration: Configuration, settings: ProbeSettings) -> None:
        self._inputs = torch.tensor(vectors, dtype=torch.float32)
        self._targets, self._batch_size = torch.tensor(feminine, dtype=torch.int64), settings.batch_size
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(settings.seed)
            self.network = build_mlp(vectors.shape[1], configuration)
            self._generator = torch.Generator().set_state(torch.get_rng_state())
        self.passes = Backpropagation(list(self.network.parameters()), ACTIVATIONS[configuration.nonlinearity])
        self._optimiser = Adam(self.passes.parameters, configuration.learning_rate or settings.learning_rate)
        self._idle_layers = self._idle_epochs = 0

    def run_epoch(self) -> float:
        """Train for an epoch, and return its mean loss."""
        total, idle = 0.0, []
        for batch in torch.randperm(len(self._inputs), generator=self._generator).split(self._batch_size):
            nouns = self._inputs.index_select(0, batch), self._targets.index_select(0, batch)
            loss, gradients, missed = self.passes.gradients(*nouns)
            self._optimiser.step(gradients)
            total += loss * len(batch)
            idle.append(missed)
        self._idle_layers = min(idle)
        self._idle_epochs = self._idle_epochs + 1 if self._idle_layers else 0
        return total / len(self._inputs)

    def drop_finished_layers(self, queries: torch.Tensor) -> None:
        """Stop computing the first layers if they provably give these and all training nouns one output for good.

        `network` is then no longer kept up to date. A proof is tried after 1, 4, 9, ... epochs without a gradient.
        """
        if not self._idle_epochs or isqrt(self._idle_epochs) ** 2 != self._idle_epochs:
            return
        parameters, activation, constant = self.passes.parameters, self.passes.activation, self.passes.constant
        nouns = torch.cat([self._inputs, queries]) if constant is None else torch.from_numpy(constant[None])
        drifts = self._optimiser.drifts(2 * self._idle_layers)
        if proved := lasting_outputs(parameters[: len(drifts)], drifts, activation, nouns):
            layers, outputs = proved
            self._optimiser.drop(2 * layers)
            self.passes = Backpropagation(parameters[2 * layers :], activation, outputs)


@dataclass(frozen=True)
class SelectedProbe:
    network: nn.Sequential
    configuration: Configuration
    epoch: int

    @classmethod
    def train(cls, vectors: Array, feminine: Array, splits: Sequence[Json], settings: ProbeSettings) -> Self:
        """Train the configuration to the epoch that most `splits` chose. Ties go to the best on its dev half."""

        def choice(split: Json) -> tuple[Configuration, int]:
            return Configuration(*map(split.get, Configuration._fields)), split["epoch"]  # type: ignore[arg-type]

        votes = Counter(map(choice, splits))
        configuration, epoch = choice(max(splits, key=lambda split: (votes[choice(split)], split["dev_accuracy"])))
        with closing(epochs(vectors, feminine, configuration, settings)) as training:
            network, _ = next(islice(training, epoch - 1, None))
        return cls(network, configuration, epoch)

    @property
    def dimensions(self) -> int:
        return int(next(self.network.parameters()).shape[1])

    def p_feminine(self, vectors: Array) -> Array:
        """Return the (nouns,) probabilities of being feminine, from (nouns, dimensions) vectors."""
        if vectors.ndim != 2 or vectors.shape[1] != self.dimensions:
            raise InputError(f"the probe takes rows of {self.dimensions} numbers, and was given shape {vectors.shape}.")
        with torch.no_grad():
            return self.network(torch.tensor(vectors, dtype=torch.float32)).softmax(dim=1)[:, 1].numpy()  # type: ignore[no-any-return]

    def save(self, path: Path) -> None:
        header = {"configuration": self.configuration.params, "epoch": self.epoch, "dimensions": self.dimensions}
        _FORMAT.write_arrays(path, header, **{key: value.numpy() for key, value in self.network.state_dict().items()})

    @classmethod
    def load(cls, path: Path) -> Self:
        header, arrays = _FORMAT.read_arrays(path)
        configuration = Configuration(**header["configuration"])
        network = build_mlp(header["dimensions"], configuration)
        network.load_state_dict({key: torch.from_numpy(value) for key, value in arrays.items()})
        return cls(network, configuration, header["epoch"])
