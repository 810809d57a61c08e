"""Settings of the bias study. They import nothing heavy, so they can be checked at once."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from genderlens.diachronic.words import one_word
from genderlens.settings import Seed, Settings

QueryWord = Annotated[str, AfterValidator(one_word)]


class CountSettings(Settings):
    first_year: int = 1970
    last_year: int = 2018
    period_years: PositiveInt = 1
    vocabulary: int = Field(default=2000, ge=20)
    """The most frequent words. Pair words and query words are kept besides."""
    window: PositiveInt = 4

    @model_validator(mode="after")
    def _spans_two_periods(self) -> Self:
        if self.last_year - self.first_year < self.period_years:
            raise ValueError("first_year to last_year must span at least two periods of period_years")
        return self


class SmoothingSettings(Settings):
    dimensions: int = Field(default=48, ge=2)
    diffusion: PositiveFloat = 0.001
    """D: the prior variance of a coordinate's change in one year."""
    prior_variance: PositiveFloat = 1.0
    negative_ratio: PositiveFloat = 1.0
    """eta: negative counts per positive count."""
    warm_up_steps: NonNegativeInt = 300
    """Steps of each of the two cheaper fits on merged periods that the full fit starts from."""
    steps: PositiveInt = 160
    learning_rate: float = Field(default=0.03, gt=0, le=0.3)
    seed: Seed = 0


class TrajectorySettings(Settings):
    min_pair_count: PositiveInt = 50
    """A pair enters the direction only if both words are this frequent: a rare word's vector is mostly prior."""
    min_ranked_count: PositiveInt = 500
    """Rarer words are not ranked or listed as neighbours, and are flagged when asked for."""
    neighbours: PositiveInt = 10
    neighbour_years: PositiveInt = 10
    top: PositiveInt = 10
