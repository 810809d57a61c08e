"""The classifier of Kann (2019, Eq. 3), from a noun's vector to its gender."""

from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import islice, pairwise
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
import torch
from torch import nn

from genderlens.errors import InputError
from genderlens.probing.adam import Adam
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
    """Yield the one network as it is after each epoch, with that epoch's mean loss."""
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
