"""Fitted dynamic word embeddings."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from genderlens.storage import Array, Format

_FORMAT = Format("dynamic-model", 1)


@dataclass(frozen=True)
class DynamicModel:
    words: list[str]
    years: list[int]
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

    def save(self, path: Path) -> None:
        arrays = dict(vars(self))
        _FORMAT.write_arrays(path, {"words": arrays.pop("words"), "years": arrays.pop("years")}, **arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        header, arrays = _FORMAT.read_arrays(path)
        return cls(header["words"], header["years"], **arrays)
