"""Settings of the two experiments. They import nothing heavy, so they can be checked at once."""

from typing import Annotated, Literal

from pydantic import Field, PositiveFloat, PositiveInt

from genderlens.settings import Choices, Seed, Settings

Nonlinearity = Literal["tanh", "sigmoid", "relu"]
# Beyond these limits a value is a slip of the hand, which would run for days.
Repeats = Annotated[int, Field(gt=0, le=100_000)]
_MOST_PERMUTATIONS, _MOST_STEPS, _MOST_LAYERS = 100_000_000, 10_000_000, 1000


class SplitSettings(Settings):
    count: Repeats = 10
    seed: Seed = 0


class ProbeSettings(Settings):
    depths: Choices[Annotated[int, Field(gt=0, le=_MOST_LAYERS)]] = [1, 2, 3, 4, 5]
    """Weight matrices. Depth 1 is linear, and Eq. 3 of the paper is depth 2."""
    widths: Choices[PositiveInt] = [100, 200, 300]
    nonlinearities: Choices[Nonlinearity] = ["tanh", "sigmoid", "relu"]
    learning_rate: PositiveFloat = 0.1
    other_learning_rates: list[PositiveFloat] = []
    """Swept beside `learning_rate`."""
    sampler: Literal["grid", "tpe"] = "grid"
    trials: Repeats = 30
    """Of the TPE search. The grid tries every configuration."""
    pruner: Literal["halving", "none"] = "halving"
    """Of the TPE search. Successive halving stops the trials that lag after a ninth and a third of the epochs."""
    epochs: Repeats = 50
    batch_size: PositiveInt = 256
    permutations: int = Field(default=999, ge=19, le=_MOST_PERMUTATIONS)
    seed: Seed = 0


class DimensionSettings(Settings):
    method: Literal["algorithm_1", "closed_form"] = "algorithm_1"
    steps: int = Field(default=1000, gt=0, le=_MOST_STEPS)
    learning_rate: float = Field(default=0.01, gt=0, le=1)
    top: PositiveInt = 5
    seed: Seed = 0


class TransferSettings(Settings):
    folds: int = Field(default=5, ge=2)
    permutations: int = Field(default=4999, ge=19, le=_MOST_PERMUTATIONS)
    """Holm's correction over 72 pairs needs at least 1,440 for any to be significant."""
    seed: Seed = 0


class VerdictSettings(Settings):
    margin: float = Field(default=0.05, gt=0, le=0.25)
    """The smallest effect that matters, as balanced accuracy above one half."""
    alpha: float = Field(default=0.05, ge=0.005, le=0.25)
    permutations: int = Field(default=4999, ge=199, le=_MOST_PERMUTATIONS)
    cross_validation: bool = False
    """Add a second verdict, from cross-validation over the whole lexicon, animates included."""
    seed: Seed = 0
