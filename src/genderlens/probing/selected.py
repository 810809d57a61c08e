"""The probe that a sweep selected, kept for use on further vectors of the same embedding."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Self

import torch
from torch import nn

from genderlens.errors import InputError
from genderlens.probing.mlp import Configuration, build_mlp, epochs
from genderlens.probing.settings import ProbeSettings
from genderlens.storage import Array, Format, Json

_FORMAT = Format("probe", 1)


@dataclass(frozen=True)
class SelectedProbe:
    network: nn.Sequential
    configuration: Configuration
    epoch: int

    @classmethod
    def train(cls, vectors: Array, feminine: Array, splits: Sequence[Json], settings: ProbeSettings) -> Self:
        """The configuration and epoch that most `splits` chose. Ties go to the best on its dev half."""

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
        """(nouns,) from (nouns, dimensions)."""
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
