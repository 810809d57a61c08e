"""The types of the gender study's part of summary.json. Flat groups of numbers are typed by their keys."""

from collections.abc import Sequence
from typing import Literal, NotRequired, TypedDict, get_args

from genderlens.probing.verdict import Verdict
from genderlens.storage import Json

ProbeMetrics = dict[Literal["accuracy", "accuracy_sd", "majority", "margin", "p_value"], float]
DimensionMetrics = dict[Literal["rho", "rho_sd", "p_value", "objective", "exact_objective"], float]
LexiconSize = Literal[
    "wordlist_entries", "concepts", "concepts_covered", "training_nouns", "evaluation_nouns", "evaluation_feminine",
    "labelled_by_override", "labelled_by_treebank", "labelled_by_agreement", "labelled_by_tagger", "homographs",
]  # fmt: skip
Account = dict[Literal["nouns", "feminine", "neuters"], int]


class Score(TypedDict):
    word: str
    gender: str
    score: float


class Ranking(TypedDict):
    most_feminine: list[Score]
    most_masculine: list[Score]
    scores: list[Score]


class Configuration(TypedDict):
    params: Json
    metrics: dict[Literal["dev_accuracy", "accuracy", "times_selected"], float]


class Experiments(Ranking):
    """These are the results of one embedding, or of the one among several `windows` that each split chose."""

    language: str
    condition: str
    window: NotRequired[int]
    windows: NotRequired[list[int]]
    probe: ProbeMetrics
    dimension: DimensionMetrics
    splits: list[Json]
    configurations: NotRequired[list[Configuration]]


class LanguageVerdict(Verdict):
    """A verdict that was not `tested` has only its evidence, and no keys of the correction."""

    language: str
    condition: str
    includes_animates: bool
    tested: bool


class Uses(TypedDict):
    count: int
    forms: dict[str, int]
    masculine: int
    feminine: int
    examples: list[str]


class LeakingLemma(Uses):
    lemma: str
    kind: str | None


class Suspect(Uses):
    token: str
    leaning: float


class Leak(TypedDict):
    token: str
    lemmas: list[LeakingLemma]


class Audit(TypedDict):
    metrics: dict[Literal["leaking_paradigms", "leaking_share", "changed_share", "suspects"], float]
    kinds: dict[str, int]
    leaks: list[Leak]
    suspects: list[Suspect]


class Corpus(TypedDict):
    name: str
    title: str
    tokens: int


class Language(TypedDict):
    name: str
    synthetic: bool
    planted_preference: float | None
    planted_leak: float | None
    too_little_data: list[str]
    corpus: Corpus
    annotator: str
    tagger: dict[str, float]
    lexicon: dict[LexiconSize, int]
    headline: dict[str, Experiments]
    """Each condition's result, with the window chosen on dev."""
    results: list[Experiments]
    alpha: float
    accuracy_intervals: dict[str, Sequence[float]]
    audit: Audit | None
    verdicts: dict[str, LanguageVerdict]
    cross_validation: dict[str, LanguageVerdict]
    evaluation_nouns: list[Json]
    labels: NotRequired[Json]
    merges: NotRequired[list[Json]]


TransferKey = Literal[
    "own", "other", "copied", "difference", "low", "high", "accuracy", "control", "p_holm", "significant"
]
TransferTest = Literal["shared", "meaning", "grammar"]
TRANSFER_TESTS: tuple[TransferTest, ...] = get_args(TransferTest)


class TransferPair(TypedDict):
    gender: str
    vectors: str
    concepts: int
    differing_concepts: int
    note: str | None
    shared: dict[TransferKey, float] | None
    meaning: dict[TransferKey, float] | None
    grammar: dict[TransferKey, float] | None


class OnVectors(TypedDict):
    vectors: Json
    evaluation: Account
    warnings: list[str]
    settings: NotRequired[Json]


class VectorProbe(OnVectors, Verdict):
    """Its `interval` is that of `accuracy`, the paper's measure."""

    training: Account
    accuracy: float
    majority: float
    selected: NotRequired[list[Json]]
    """The network that each split selected."""
    balanced_interval: Sequence[float]
    linear_accuracy: float
    shuffled_accuracy: float
    description_bits: float
    compression: float
    configurations: int
    collapsed_configurations: int
    cross_validation: NotRequired[Verdict]


class VectorDimension(OnVectors, Ranking):
    sentence: str
    rho: float
    rho_sd: float
    p_value: float


class OwnVectorResults(TypedDict):
    name: str
    probe: NotRequired[VectorProbe]
    dimension: NotRequired[VectorDimension]
