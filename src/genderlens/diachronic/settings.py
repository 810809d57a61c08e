"""Settings of the bias study. They import nothing heavy, so they can be checked at once."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    field_validator,
    model_validator,
)

from genderlens.corpus.dated.dates import checked_format
from genderlens.corpus.tables.columns import column_name
from genderlens.diachronic.terms import term_key
from genderlens.settings import Choices, Seed, Settings, Slug

QueryWord = Annotated[str, AfterValidator(term_key)]
Column = Annotated[str, Field(pattern=r"\S"), AfterValidator(column_name)]
Method = Literal["smoothing", "filtering", "point"]
Contender = Literal[Method, "independent", "warm_start", "static"]
PairChoice = Literal["auto", "language", "paper"]
Refit = Literal["seed", "vocabulary", "periods"]
REFITS: tuple[Refit, ...] = get_args(Refit)
Estimator = Literal["discriminant", "principal_component", "mean_difference"]
PERIOD_KEYS = frozenset({"period_years", "period_months", "period_starts"})
READING_KEYS = ("date_column", "text_column", "date_format", "language")
"""These keys of `CountSettings` say how one corpus is written."""
COLUMN_KEYS = frozenset({"by", "controls", "where", "metadata", "join_on"})
"""These keys of `GroupSettings` name the columns of one corpus."""
NEUTRAL_KEYS = frozenset({"checkpoint_seconds"})
"""These keys of `SmoothingSettings` cannot change a result."""

_MOST_PERIODS = 1_000_000
_MOST_DIMENSIONS = 4096


def deciding_values(smoothing: Mapping[str, Any]) -> dict[str, Any]:
    """Return those values of `SmoothingSettings` that a result rests on. No other may reach a stored file."""
    return {key: value for key, value in smoothing.items() if key not in NEUTRAL_KEYS}


class CountSettings(Settings):
    first_year: int = 1970
    last_year: int = 2018
    period_years: PositiveInt = 1
    period_months: PositiveInt | None = None
    """Takes the place of `period_years`, for a corpus whose dates have months."""
    period_starts: Choices[int] | None = None
    """Takes the place of both: the years after `first_year` in which a new period begins."""
    vocabulary: int = Field(default=2000, ge=20)
    """The most frequent words. Pair words and query words are kept besides."""
    window: int = Field(default=4, gt=0, le=1_000_000)
    date_column: str | None = None
    """In a table whose columns have none of the usual names."""
    text_column: str | None = None
    date_format: Annotated[str, AfterValidator(checked_format)] | None = None
    """As for strptime, or `unix`, `unix_ms` or `excel`."""
    language: Slug | None = None
    """Its code decides how capitals are made small, and whose names of months come first."""
    keep_agreement: bool = False
    """Whether to count the written words even in a language whose agreement could be removed."""

    @model_validator(mode="after")
    def _spans_two_periods(self) -> Self:
        if self.period_starts:
            if self.period_months:
                raise ValueError("period_starts and period_months exclude each other, so set one to null")
            if not all(self.first_year <= year <= self.last_year for year in self.period_starts):
                raise ValueError("period_starts must lie between first_year and last_year")
        elif 12 * (self.last_year - self.first_year + 1) <= (self.period_months or 12 * self.period_years):
            length = "period_months" if self.period_months else "period_years"
            raise ValueError(f"first_year to last_year must span at least two periods of {length}")
        return self

    @model_validator(mode="after")
    def _has_plausible_years(self) -> Self:
        periods = 12 * (self.last_year - self.first_year + 1) // (self.period_months or 12 * self.period_years)
        if periods > _MOST_PERIODS and not self.period_starts:
            key = "last_year" if self.last_year > -self.first_year else "first_year"
            problem = f"{key} is {getattr(self, key)}, which makes {periods:,} periods"
            raise ValueError(f"{problem}. It must be a year alone, such as 1994")
        return self


class SmoothingSettings(Settings):
    method: Method = "smoothing"
    dimensions: int = Field(default=48, ge=2)
    diffusion: PositiveFloat = 0.001
    """D: the prior variance of a coordinate's change in one year."""
    prior_variance: PositiveFloat = 1.0
    negative_ratio: PositiveFloat = 1.0
    """eta: negative counts per positive count."""
    warm_up_steps: NonNegativeInt = 300
    """The most steps of each of the two cheaper fits on merged periods that the full fit starts from."""
    steps: PositiveInt = 1000
    """The most steps. A fit that has converged stops sooner."""
    tolerance: float = Field(default=2e-5, ge=0)
    """Ten steps that gain less than this, in nats per count, have made no progress."""
    learning_rate: PositiveFloat = 0.05
    symmetry_breaking: bool = True
    negative_samples: int = Field(default=192, ge=16)
    """On the CPU: how many contexts stand for a word's negative counts in one step, on average."""
    device: Literal["auto", "cpu", "cuda"] = "auto"
    checkpoint_seconds: float = Field(default=300, ge=0)
    seed: Seed = 0

    @field_validator("dimensions")
    @classmethod
    def _can_be_rotated(cls, dimensions: int) -> int:
        """Whatever the corpus, a fit decomposes matrices of this many rows and columns, in time that is its cube."""
        if dimensions > _MOST_DIMENSIONS:
            size = f"{8 * dimensions**2 // 10**6:,} MB"
            raise ValueError(
                f"the fit would need several matrices of {size} of memory for each period, and hours for its steps. "
                f"24 to 300 is usual, and {_MOST_DIMENSIONS:,} is the most"
            )
        return dimensions


class BaselineSettings(Settings):
    methods: list[Contender] = list(get_args(Contender))
    """Fitted without some periods, and scored on those. An empty list leaves the comparison out."""
    held_out: float = Field(default=0.1, gt=0, le=0.4)
    vocabulary: int | None = Field(default=500, ge=20)
    """The comparison's model is at most this large. None is the size of the main fit."""
    dimensions: int | None = Field(default=16, ge=2)


class TrajectorySettings(Settings):
    min_pair_count: PositiveInt = 50
    """A pair enters the direction only if both words are this frequent: a rare word's vector is mostly prior."""
    min_ranked_count: PositiveInt = 500
    """Rarer words are not ranked or listed as neighbours, and are flagged when asked for."""
    min_listed_count: PositiveInt = 50
    """Rarer occupations and WEAT words are left out of their measures."""
    neighbours: PositiveInt = 10
    neighbour_years: PositiveInt = 10
    top: PositiveInt = 10
    pairs: PairChoice = "auto"
    """Whose pairs define the direction. `auto` takes the user's own, if there are any, and else the language's."""
    direction: Estimator = "discriminant"
    band_level: float = Field(default=0.9, gt=0, lt=1)
    band_scale: PositiveFloat = 1.5
    """Widens the posterior's bands, which are too narrow as they come."""
    draws: int = Field(default=200, ge=20, le=10_000_000)
    """From the posterior, for the bands."""
    seed: Seed = 0


class ChangeSettings(Settings):
    unit: Column | None = None
    """The column that names what was sampled, such as the speaker. Without one, it is the document."""
    level: float = Field(default=0.9, gt=0, lt=1)
    """The coverage of the intervals."""
    quotes: int = Field(default=3, ge=0, le=100)
    """How many sentences are quoted for each followed term and each pair word."""
    robustness: bool = False
    """Whether to fit again with another seed, vocabulary and length of period, and mark the findings that survive."""


def _texts(given: Any) -> Any:
    """Return one value or several as a list of texts. YAML reads a year as a number."""
    values = list(given) if isinstance(given, list | tuple | set) else [given]
    return [str(value) if isinstance(value, int | float) else value for value in values]


class GroupSettings(Settings):
    by: Column | None = None
    """The column whose values are the groups to compare."""
    controls: Annotated[list[Column], BeforeValidator(_texts)] = []
    """The columns that the comparison holds fixed."""
    hold_time: bool = True
    """Whether it also holds fixed a trend that all groups share."""
    where: dict[Column, Annotated[Choices[str], BeforeValidator(_texts)]] = {}
    """Only the documents that have one of these values in each of these columns are tested and quoted."""
    metadata: Slug | None = None
    """A table that gives the documents further columns."""
    join_on: Annotated[list[Column], BeforeValidator(_texts)] = []
    """What that table is joined on, each as `COLUMN` or `COLUMN=ITS_COLUMN`. By default, the columns that both have."""
    discover: bool = False
    """Whether to search the whole vocabulary for the words that differ, and for those that change."""
    fdr: float = Field(default=0.05, gt=0, lt=1)
    """The false discovery rate of that search."""

    @model_validator(mode="after")
    def _controls_go_with_groups(self) -> Self:
        if self.controls and not self.by:
            raise ValueError("controls (--control) are held fixed between groups, so name those with by (--by)")
        if self.by in self.controls:
            raise ValueError(f"{self.by} cannot be both compared and held fixed. Take it out of controls (--control)")
        return self


class NullSettings(Settings):
    window_start: int = 1963
    """The years in which change is said to be faster. Choose them before looking at the trajectories."""
    window_end: int = 1980
    replicates: int = Field(default=999, ge=19, le=100_000_000)
    seed: Seed = 0

    @model_validator(mode="after")
    def _window_runs_forward(self) -> Self:
        if self.window_end <= self.window_start:
            raise ValueError("window_end must come after window_start")
        return self
