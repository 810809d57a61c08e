"""Random halves of the evaluation set."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from genderlens.probing.settings import SplitSettings
from genderlens.storage import Array, Format

_FORMAT = Format("splits", 1)


def make_splits(nouns: int, settings: SplitSettings) -> Array:
    """Return (splits, nouns) true for the dev half and false for the test half. No label has a say in them."""
    generator = np.random.default_rng(settings.seed)
    return np.array([generator.permutation(nouns) < nouns // 2 for _ in range(settings.count)])


def save_splits(path: Path, words: Sequence[str], dev: Array) -> None:
    """Store the (splits, nouns) `dev` as the words of each dev half."""
    _FORMAT.write(path, {"dev": [np.array(words)[half].tolist() for half in dev]})


def load_splits(path: Path, words: Sequence[str]) -> Array:
    """Return (splits, words) true for the words that each stored dev half holds."""
    return np.array([np.isin(words, half) for half in _FORMAT.read(path)["dev"]])
