"""Settings of the two experiments. They import nothing heavy, so they can be checked at once."""

from typing import Literal

from pydantic import Field, PositiveFloat, PositiveInt

from genderlens.settings import Choices, Seed, Settings

Nonlinearity = Literal["tanh", "sigmoid", "relu"]


class SplitSettings(Settings):
    count: PositiveInt = 10
    seed: Seed = 0


class ProbeSettings(Settings):
    depths: Choices[PositiveInt] = [1, 2, 3, 4, 5]
    """Weight matrices. Depth 1 is linear, and Eq. 3 of the paper is depth 2."""
    widths: Choices[PositiveInt] = [100, 200, 300]
    nonlinearities: Choices[Nonlinearity] = ["tanh", "sigmoid", "relu"]
    learning_rate: PositiveFloat = 0.1
    other_learning_rates: list[PositiveFloat] = []
    """Swept beside `learning_rate`."""
    sampler: Literal["grid", "tpe"] = "grid"
    trials: PositiveInt = 30
    """Of the TPE search. The grid tries every configuration."""
    epochs: PositiveInt = 50
    batch_size: PositiveInt = 256
    permutations: int = Field(default=999, ge=19)
    seed: Seed = 0


class DimensionSettings(Settings):
    method: Literal["algorithm_1", "closed_form"] = "algorithm_1"
    steps: PositiveInt = 1000
    learning_rate: float = Field(default=0.01, gt=0, le=1)
    top: PositiveInt = 5
    seed: Seed = 0


class TransferSettings(Settings):
    folds: int = Field(default=5, ge=2)
    permutations: int = Field(default=4999, ge=19)
    """Holm's correction over 72 pairs needs at least 1,440 for any to be significant."""
    seed: Seed = 0


class VerdictSettings(Settings):
    margin: float = Field(default=0.05, gt=0, le=0.25)
    """The smallest effect that matters, as balanced accuracy above one half."""
    alpha: float = Field(default=0.05, ge=0.005, le=0.25)
    permutations: int = Field(default=4999, ge=199)
    cross_validation: bool = False
    """Add a second verdict, from cross-validation over the whole lexicon, animates included."""
    seed: Seed = 0
