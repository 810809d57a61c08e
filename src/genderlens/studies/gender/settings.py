"""The `gender` part of params.yaml, and what each profile sets in it."""

import math
import re
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, PositiveInt, ValidationInfo, field_validator, model_validator

from genderlens.config.params_file import Problems
from genderlens.corpus.settings import SyntheticSettings
from genderlens.datasets.catalogue import HOW_TO_EXTEND, Catalogue, dataset_names
from genderlens.embeddings.settings import SkipGramSettings
from genderlens.morphology.annotators.settings import StanzaSettings
from genderlens.morphology.leaks.settings import ALL_CONDITIONS, AnyCondition, AuditSettings, RepairSettings
from genderlens.morphology.settings import LexiconSettings, TaggerSettings
from genderlens.probing.settings import (
    DimensionSettings,
    ProbeSettings,
    SplitSettings,
    TransferSettings,
    VerdictSettings,
)
from genderlens.semantics.settings import AdjectiveSettings, ThingSettings
from genderlens.settings import Choices, Settings, Slug, one_or_several
from genderlens.storage import Json

_OPEN_CORPORA = {
    "bg": "exams-bg",
    "de": "eltec-de",
    "es": "eltec-es",
    "fr": "eltec-fr",
    "he": ["svlm-he", "hedracor", "bialik-tchernichovsky"],
    "it": "eltec-it",
    "pl": "eltec-pl",
    "ro": "eltec-ro",
    "ru": "ruslit",
    "sk": ["wikigold-sk", "ud-sk-snk-source-a1", "hviezdoslav"],
}
_PAPER_LANGUAGES = {language: corpus for language, corpus in _OPEN_CORPORA.items() if language != "de"}
WITH_WORDNETS = {"gender.ratings": "glasgow-norms", "gender.wordnets": True}
PROFILES: dict[str, Json] = {
    "quick": {
        "gender.corpora": {"es": "eltec-es"},
        "gender.skipgram.trainer": "compiled",
        "gender.synthetic.persons": 0,
        **WITH_WORDNETS,
    },
    "embedded": {
        "gender.corpora": {"synthetic": "synthetic"},
        "gender.skipgram.trainer": "compiled",
        "gender.synthetic.persons": 60,
        **dict.fromkeys(WITH_WORDNETS),
    },
    "multilingual": {
        "gender.corpora": _OPEN_CORPORA,
        "gender.max_words": None,
        "gender.windows": [2],
        "gender.skipgram.trainer": "compiled",
    },
    "paper": {
        "gender.corpora": {language: f"wikipedia-{language}" for language in _PAPER_LANGUAGES},
        "gender.max_words": None,
        "gender.windows": [2, 5, 10],
        "gender.full_treebanks": True,
        "gender.skipgram.trainer": "compiled",
        "gender.skipgram.bit_exact": False,
    },
}
FORMER_PROFILES: dict[str, Json] = {
    "embedded": {"gender.skipgram.trainer": "gensim"},
    "multilingual": {"gender.corpora": _PAPER_LANGUAGES, "gender.max_words": 3_000_000},
}

Corpus = Annotated[str | list[str], one_or_several(Slug)]


def _first_of_month(value: object) -> object:
    """YAML reads an unquoted date as a date, and the settings keep it as text."""
    if value is None:
        return None
    if not (month := re.fullmatch(r"([0-9]{4})-?(0[1-9]|1[0-2])(?:-?01)?", str(value))):
        raise ValueError("Wikimedia exports on the first of each month, so it must be a date like 2026-12-01, or null")
    return f"{month[1]}-{month[2]}-01"


class OwnVectors(Settings):
    """A dataset of vectors is tested on the nouns of a language of the study, or on two lexicons."""

    language: Slug | None = None
    training: Slug | None = None
    evaluation: Slug | None = None

    @property
    def lexicons(self) -> dict[str, str]:
        """Return the datasets of the lexicons that are given, by role."""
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
    windows: Choices[Annotated[int, Field(gt=0, le=1_000_000)]] = [2]
    seeds: int = Field(default=1, gt=0, le=1000)
    """How many times each embedding is trained and probed, from consecutive seeds."""
    annotator: Literal["builtin", "stanza", "distilled"] = "builtin"
    full_treebanks: bool = False
    """Train on each language's whole UD training set, which no mirror is expected to hold."""
    wordnets: bool | None = True
    """Whether to run the tests that need a language's wordnets. The generated language always has its own."""
    ratings: Slug | None = "glasgow-norms"
    """The dataset that rates adjectives. Without one there is no adjective test."""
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
    adjectives: AdjectiveSettings = AdjectiveSettings()
    things: ThingSettings = ThingSettings()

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

    def by_language(self) -> dict[str, Self]:
        """Return the settings of each language on its own."""
        updates = {code: {"corpora": {code: corpus}, "vectors": {}} for code, corpus in self.corpora.items()}
        return {code: self.model_copy(update=update) for code, update in updates.items()}

    def bad_references(self, catalogue: Catalogue) -> Problems:
        """Yield each key that names something unknown or unsuitable, and what is wrong with it."""
        for code, corpus in self.corpora.items():
            key, names = f"gender.corpora.{code}", dataset_names(corpus)
            if code not in catalogue.languages:
                yield key, f"names no known language. Use one of {', '.join(catalogue.languages)}, or {HOW_TO_EXTEND}."
            annotated = [name for name in names if name in catalogue.datasets and catalogue.is_annotated(name)]
            for name in names:
                is_dated = name in catalogue.datasets and "dated" in catalogue.datasets[name].holds
                is_ready = name in annotated or (is_dated and not catalogue.datasets[name].shards)
                yield from () if is_ready else catalogue.unsuitable(key, name, "text")
            if 0 < len(annotated) < len(names):
                yield key, f"mixes plain text with {annotated[0]}, which is annotated. List datasets of one kind."
        if self.ratings:
            yield from catalogue.unsuitable("gender.ratings", self.ratings, "ratings")
        if not (self.corpora or self.vectors):
            yield "gender.corpora", "cannot be {}: without gender.vectors, it needs at least 1 language. Change it."
        for name, nouns in self.vectors.items():
            yield from catalogue.unsuitable(key := f"gender.vectors.{name}", name, "vectors")
            for role, lexicon in nouns.lexicons.items():
                yield from catalogue.unsuitable(f"{key}.{role}", lexicon, "lexicon")
            if nouns.language and nouns.language not in self.corpora:
                remedy = "Add that language, or do without the vectors by --set 'gender.vectors={}'."
                yield key, f"takes the nouns of {nouns.language}, which gender.corpora lacks. {remedy}"
