"""The types of what is measured on a dynamic model. A curve has a value for each period.

A measure that could not be made has a `reason`. Here it is a code, with the numbers behind it in `facts`; the report
turns both into words.
"""

from typing import Literal, NotRequired, TypedDict

from genderlens.storage import Json

Curve = list[float]
Gapped = list[float | None]
"""This curve has no value in the periods in which its term does not occur."""
Verdict = Literal["valid", "weak", "invalid"]
DirectionCurve = Literal[
    "similarity", "similarity_low", "similarity_high", "derivative", "derivative_low", "derivative_high",
    "explained_variance", "pair_agreement", "estimators_agree",
]  # fmt: skip
WordCurve = Literal[
    "bias", "low", "high", "bias_own_direction", "own_low", "own_high",
    "similarity", "similarity_low", "similarity_high", "without_pair_low", "without_pair_high",
    "relative_norm", "frequencies",
]  # fmt: skip
NullTest = Literal["changed", "changed_in_window", "faster_in_window"]
Test = dict[Literal["statistic", "null_median", "null_95", "p_value"], float]
Tests = dict[NullTest, Test | None]


class Explained(TypedDict):
    reason: str | None
    facts: NotRequired[Json]


class Interval(TypedDict):
    """All four are None if nothing could be estimated."""

    estimate: float | None
    low: float | None
    high: float | None
    p_value: float | None


class Corrected(Interval):
    """The adjusted p-value allows for the number of tests that were made."""

    p_adjusted: float | None


class Change(Corrected, Explained):
    """A change is the rise of `line`, which is fitted to `curve` with these `weights`."""

    curve: Gapped
    line: Gapped
    weights: Curve
    uses: int
    units: int
    robust: NotRequired[bool | None]
    """Whether it is found again in every refit. It is None if there is no finding to repeat."""


class Passage(TypedDict):
    date: str
    year: int
    text: str
    metadata: dict[str, str]


class Contrast(Corrected, Explained):
    """The estimate is the score of group `a` less that of group `b`."""

    a: str
    b: str
    change: Corrected
    """This is how far that difference rises, over the time in which both groups use the term."""
    unadjusted: Interval
    """This is the difference before what the groups' whole texts explain is taken out."""
    robust: NotRequired[bool | None]


class Level(TypedDict):
    """A term has this `level` in one group, and this `curve`, whose periods have these shares of the weight."""

    level: float | None
    curve: Gapped
    weights: Curve
    uses: int
    units: int


class GroupSize(TypedDict):
    documents: int
    units: int
    tokens: int


class Comparison(TypedDict):
    """The report turns the `cautions` into warnings."""

    by: str
    controls: list[str]
    holds_time: bool
    sizes: dict[str, GroupSize]
    words: dict[str, list[Contrast]]
    categories: dict[str, list[Contrast]]
    levels: dict[str, dict[str, dict[str, Level]]]
    """Under `words` and `categories`, each term has each group's."""
    whole_text: list[Contrast]
    whole_text_levels: dict[str, Level]
    cautions: list[Explained]


class ContextWord(TypedDict):
    """A context word makes up this `part` of an estimate, by standing beside the word more on this `side`."""

    word: str
    side: str
    part: float


class Discovered(Corrected):
    """The estimate is side `a` less side `b`, and `p_adjusted` is Benjamini and Hochberg's."""

    word: str
    a: str
    b: str
    contexts: list[ContextWord]
    passages: dict[str, list[Passage]]


class Search(TypedDict):
    """Of so many `words`, which took so many `tests`, these were `found`. The largest estimates come first."""

    words: int
    tests: int
    found: list[Discovered]


class Discovery(TypedDict):
    fdr: float
    differing: Search | None
    changing: Search


class PeriodChecks(TypedDict):
    verdict: list[Verdict]
    anchors: Curve
    human_r: Gapped
    grammar_r2: Gapped


class AxisCheck(TypedDict):
    """A check that does not apply is None. The report turns `faults` into `reasons`, and words the `cause`."""

    verdict: Verdict
    faults: NotRequired[list[Explained]]
    reasons: NotRequired[list[str]]
    cause: Explained | str | None
    remedy: NotRequired[str | None]
    anchors: float
    anchor_words: int
    misplaced: list[str]
    human_r: float | None
    human_r_without_anchors: float | None
    rated_words: int
    grammar_r2: float | None
    things: int
    by_period: PeriodChecks


class Category(TypedDict):
    """A category is tested on those of its `terms` that have contexts in the corpus."""

    terms: list[str]
    left_out: list[str]
    change: Change


class Baseline(TypedDict):
    """The whole vocabulary's curves: its median `bias`, that against each period's own direction, and its score."""

    bias: Curve
    bias_own_direction: Curve
    score: NotRequired[Gapped]


class PairResult(TypedDict):
    male: str
    female: str
    male_count: int
    female_count: int
    used: bool
    cosine_without: float | None


class Neighbours(TypedDict):
    year: float
    words: list[str]


class Band(TypedDict):
    count: int
    bias: Curve
    low: Curve
    high: Curve


class Leader(Band):
    word: str
    mean: float
    shift: float


class WordResult(Band, Explained):
    rare: bool
    patchy: bool
    shift_year: float | None
    near_matches: NotRequired[list[str]]
    form_of: NotRequired[str]
    """In lemmatised text, the word is an inflected form of this one, and only that form was followed."""
    change: NotRequired[Change | None]
    neighbours: list[Neighbours]
    mean: Curve
    bias_own_direction: Curve
    own_low: Curve
    own_high: Curve
    similarity: Curve
    similarity_low: Curve
    similarity_high: Curve
    without_pair_low: Curve
    without_pair_high: Curve
    relative_norm: Curve
    frequencies: Curve


class Occupation(TypedDict):
    word: str
    bias: float
    share: float


class Census(Explained):
    words: list[str]
    left_out: list[str]
    years: Curve
    census_years: Curve
    correlation: Curve
    p_value: Curve
    relative_norm_correlation: Curve
    latest: list[Occupation]


class Association(Explained):
    name: str
    sizes: list[int]
    left_out: list[str]
    effect_size: Curve
    p_value: Curve


class Measures(TypedDict):
    years: Curve
    poles: list[str]
    band_level: float | None
    converged: bool | None
    direction: dict[DirectionCurve, Curve]
    baseline: NotRequired[Baseline]
    unsteady_years: list[float]
    pairs: list[PairResult]
    words: dict[str, WordResult]
    most_female: list[Leader]
    most_male: list[Leader]
    most_shifted: list[Leader]
    occupations: Census | None
    weat: list[Association]


class Nulls(TypedDict):
    replicates: int
    window: list[float] | None
    direction: Tests
    words: dict[str, Tests]
    agreement: float | None
    facts: NotRequired[Json]
    model: NotRequired[str]
    window_reason: NotRequired[str | None]
    sentences: NotRequired[list[str]]
    """The report puts these three in the place of `facts`."""


class Baselines(Explained):
    held_out_years: list[float]
    vocabulary: int
    dimensions: int
    likelihood: dict[str, float]
