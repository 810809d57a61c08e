"""The classifier of Kann (2019, Eq. 3), from a noun's vector to its gender."""

from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import nn

from genderlens.probing.adam import Adam
from genderlens.probing.settings import Nonlinearity, ProbeSettings
from genderlens.storage import Array, Json

_NONLINEARITIES: dict[Nonlinearity, type[nn.Module]] = {"tanh": nn.Tanh, "sigmoid": nn.Sigmoid, "relu": nn.ReLU}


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
        """What is swept."""
        return {key: value for key, value in self._asdict().items() if value is not None}


@dataclass(frozen=True)
class Training:
    predictions: Array
    """(epochs, evaluation nouns) true for feminine, after each epoch."""
    losses: list[float]


@contextmanager
def denormals_flushed() -> Iterator[None]:
    """Saturated networks are several times slower without this. It holds for all arithmetic, so it has to end."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


def build_mlp(inputs: int, configuration: Configuration) -> nn.Sequential:
    sizes = [inputs, *[configuration.width] * (configuration.depth - 1), 2]
    layers: list[nn.Module] = []
    for before, after in pairwise(sizes):
        layers += [nn.Linear(before, after), _NONLINEARITIES[configuration.nonlinearity]()]
    return nn.Sequential(*layers[:-1])


def train_mlp(
    vectors: Array, feminine: Array, configuration: Configuration, settings: ProbeSettings, *, predict: Array
) -> Training:
    """Train on (nouns, dimensions) `vectors`, and classify the vectors `predict` after every epoch."""
    queries = torch.tensor(predict, dtype=torch.float32)
    predictions, losses = [], []
    for network, loss in epochs(vectors, feminine, configuration, settings):
        losses.append(loss)
        with torch.no_grad():
            predictions.append(network(queries).argmax(dim=1).numpy() == 1)
    return Training(np.array(predictions), losses)


def epochs(
    vectors: Array, feminine: Array, configuration: Configuration, settings: ProbeSettings
) -> Generator[tuple[nn.Sequential, float], None, None]:
    """The one network as it is after each epoch, with that epoch's mean loss."""
    inputs, targets = torch.tensor(vectors, dtype=torch.float32), torch.tensor(feminine, dtype=torch.int64)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(settings.seed)
        network = build_mlp(inputs.shape[1], configuration)
        parameters = list(network.parameters())
        optimiser = Adam(parameters, configuration.learning_rate or settings.learning_rate)
        for _ in range(settings.epochs):
            total = 0.0
            for batch in torch.randperm(len(inputs)).split(settings.batch_size):
                loss = nn.functional.cross_entropy(network(inputs.index_select(0, batch)), targets[batch])
                optimiser.step(torch.autograd.grad(loss, parameters))
                total += loss.item() * len(batch)
            yield network, total / len(inputs)
