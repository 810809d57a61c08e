"""The shape of params.yaml."""

import math
import re
from typing import Annotated, Literal, Self, get_args

from pydantic import (
    AfterValidator,
    BeforeValidator,
    JsonValue,
    PositiveInt,
    ValidationInfo,
    field_validator,
    model_validator,
)

from genderlens.corpus.settings import SyntheticSettings
from genderlens.embeddings.settings import SkipGramSettings
from genderlens.morphology.annotators.settings import StanzaSettings
from genderlens.morphology.leaks.settings import ALL_CONDITIONS, AnyCondition, AuditSettings, RepairSettings
from genderlens.morphology.settings import LexiconSettings, TaggerSettings
from genderlens.pipeline.bias_settings import BiasSettings
from genderlens.pipeline.profiles import Profile
from genderlens.probing.settings import DimensionSettings, ProbeSettings, SplitSettings, TransferSettings
from genderlens.probing.verdict_settings import VerdictSettings
from genderlens.settings import Choices, Settings, Slug, one_or_several

Study = Literal["gender", "bias"]
STUDIES: tuple[Study, ...] = get_args(Study)

Corpus = Annotated[str | list[str], one_or_several(Slug)]


def _first_of_month(value: object) -> object:
    """YAML reads an unquoted date as a date, and the settings keep it as text."""
    if value is None:
        return None
    if not (month := re.fullmatch(r"([0-9]{4})-?(0[1-9]|1[0-2])(?:-?01)?", str(value))):
        raise ValueError("Wikimedia exports on the first of each month, so it must be a date like 2026-12-01, or null")
    return f"{month[1]}-{month[2]}-01"


def _scheduler_address(address: str) -> str:
    if not re.fullmatch(r"(tcp|tls)://[\w.:\[\]-]+:[0-9]+", address):
        raise ValueError("it must be a Dask scheduler's address, such as tcp://head-node:8786, or null")
    return address


class OwnVectors(Settings):
    """The nouns that a dataset of vectors is tested on: those of a language of the study, or two lexicons."""

    language: Slug | None = None
    training: Slug | None = None
    evaluation: Slug | None = None

    @property
    def lexicons(self) -> dict[str, str]:
        return {role: name for role, name in self if name and role != "language"}

    @model_validator(mode="after")
    def _has_nouns(self) -> Self:
        if len(self.lexicons) != (0 if self.language else 2):
            raise ValueError("vectors need either a language, or both the lexicons training and evaluation")
        return self


class GenderSettings(Settings):
    corpora: dict[Slug, Corpus] = {"es": "eltec-es"}
    """The languages to study, each with its dataset of running text, or several."""
    wikipedia_date: Annotated[str | None, BeforeValidator(_first_of_month)] = None
    """Which of Wikimedia's monthly exports to read. A run that needs one and finds none writes the newest here."""
    vectors: dict[Slug, OwnVectors] = {}
    max_words: PositiveInt | None = 3_000_000
    conditions: Choices[AnyCondition] = list(ALL_CONDITIONS)
    windows: Choices[PositiveInt] = [2]
    seeds: PositiveInt = 1
    """How many times each embedding is trained and probed, from consecutive seeds."""
    annotator: Literal["builtin", "stanza", "distilled"] = "builtin"
    full_treebanks: bool = False
    """Train on each language's whole UD training set, which no mirror is expected to hold."""
    shard_kilobytes: PositiveInt = 4000
    """How much text is annotated at a time."""
    synthetic: SyntheticSettings = SyntheticSettings()
    tagger: TaggerSettings = TaggerSettings()
    stanza: StanzaSettings = StanzaSettings()
    skipgram: SkipGramSettings = SkipGramSettings()
    lexicon: LexiconSettings = LexiconSettings()
    repair: RepairSettings = RepairSettings()
    audit: AuditSettings = AuditSettings()
    splits: SplitSettings = SplitSettings()
    probe: ProbeSettings = ProbeSettings()
    dimension: DimensionSettings = DimensionSettings()
    verdict: VerdictSettings = VerdictSettings()
    transfer: TransferSettings = TransferSettings()

    @field_validator("verdict")
    @classmethod
    def _can_find_an_effect(cls, verdict: VerdictSettings, info: ValidationInfo) -> VerdictSettings:
        tests = len(info.data.get("corpora", ())) * len(info.data.get("conditions", ()))
        if verdict.permutations < (fewest := math.ceil(tests / verdict.alpha) - 1):
            raise ValueError(
                f"with {verdict.permutations} permutations, none of {tests} tests could be significant after Holm's "
                f"correction. Set gender.verdict.permutations to {fewest} or more"
            )
        return verdict


class Params(Settings):
    version: Literal[1] = 1
    profile: Profile = "quick"
    """The profile last applied. To change it, name one on the command line."""
    studies: Choices[Study] = list(STUDIES)
    cores: PositiveInt | None = None
    cluster: Annotated[str, AfterValidator(_scheduler_address)] | None = None
    gender: GenderSettings = GenderSettings()
    bias: BiasSettings = BiasSettings()
    fallback: dict[str, JsonValue] | None = None
    """While `embedded` stands in for a study's data that is out of reach: the values that the next run puts back."""

    def at(self, key: str) -> object:
        """The value at a dotted key."""
        value: object = self
        for part in key.split("."):
            value = value[part] if isinstance(value, dict) else getattr(value, part)
        return value
