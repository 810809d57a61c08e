"""Fitted dynamic word embeddings."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np

from genderlens.storage import Array, Format, Json

_FORMAT = Format("dynamic-model", 1)


@dataclass(frozen=True)
class DynamicModel:
    words: list[str]
    years: list[float]
    """When each period starts. A whole year is an int."""
    frequencies: Array
    """(periods, words) occurrences in the corpus."""
    vectors: Array
    """(periods, words, dimensions) posterior means of the word vectors U."""
    contexts: Array
    """The same for the context vectors V."""
    nu: Array
    """(periods, words, dimensions) diagonal of B, where B'B is the posterior precision of U over time."""
    omega: Array
    """(periods - 1, words, dimensions) entries above that diagonal."""
    fit: Json = field(default_factory=dict)
    """`converged`, `steps` and `settings`, where the file records them."""

    def draw(self, rows: Sequence[int], count: int, generator: np.random.Generator) -> Array:
        """Draw (count, periods, rows, dimensions) word vectors from the posterior: the means plus B^-1 noise."""
        nu, omega = self.nu[:, rows], self.omega[:, rows]
        x = generator.standard_normal((count, *nu.shape), np.float32)
        x[:, -1] /= nu[-1]
        for t in reversed(range(len(omega))):
            x[:, t] = (x[:, t] - omega[t] * x[:, t + 1]) / nu[t]
        x += self.vectors[:, rows]
        return x

    def save(self, path: Path) -> None:
        arrays = dict(vars(self))
        _FORMAT.write_arrays(path, {key: arrays.pop(key) for key in ("words", "years", "fit")}, **arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        header, arrays = _FORMAT.read_arrays(path)
        return cls(header["words"], header["years"], fit=header.get("fit", {}), **arrays)
