"""The `bias` part of params.yaml: a main corpus, and further ones that override some of its settings."""

from collections.abc import Collection
from contextlib import suppress
from typing import Annotated, Any, Self

from pydantic import Field, JsonValue, ValidationError, model_validator

from genderlens.config.params_file import Problems
from genderlens.config.yamlfile import first_problem
from genderlens.datasets.catalogue import GLASGOW_NORMS, Catalogue, Content
from genderlens.diachronic.gendered_words import base_language
from genderlens.diachronic.settings import (
    COLUMN_KEYS,
    PERIOD_KEYS,
    READING_KEYS,
    BaselineSettings,
    ChangeSettings,
    CountSettings,
    GroupSettings,
    NullSettings,
    QueryWord,
    SmoothingSettings,
    TrajectorySettings,
)
from genderlens.diachronic.words import small_i
from genderlens.settings import Choices, Settings, Slug
from genderlens.storage import Json

PAIRS = "data/pairs.tsv"
COUNTS, SMOOTHING = "bias.counts", "bias.smoothing"
ALL_YEARS = {"first_year": 0, "last_year": 9999}
GROUPS = ("counts", "smoothing", "baselines", "trajectories", "change", "nulls", "groups")
TERM_KEYS = ("words", "categories")

_UN_DEBATES: Json = {
    "bias.corpus": "un-debates",
    "bias.occupations": "garg-occupations",
    "bias.associations": "weat",
    "bias.ratings": GLASGOW_NORMS,
    "bias.counts.first_year": 1970,
    "bias.counts.last_year": 2018,
    "bias.counts.period_years": 1,
    "bias.counts.vocabulary": 2000,
    "bias.smoothing.dimensions": 48,
    "bias.smoothing.warm_up_steps": 300,
    "bias.smoothing.steps": 1000,
    "bias.baselines.vocabulary": 500,
    "bias.baselines.dimensions": 16,
    "bias.trajectories.min_pair_count": 50,
    "bias.trajectories.min_ranked_count": 500,
    "bias.trajectories.neighbour_years": 10,
    "bias.others": {},
}
_PAPER_SIZES = {
    "bias.counts.vocabulary": 10_000,
    "bias.smoothing.dimensions": 100,
    "bias.baselines.vocabulary": 2000,
    "bias.baselines.dimensions": 48,
}
_PAPER_METHOD = {"bias.trajectories.pairs": "paper", "bias.trajectories.direction": "principal_component"}
_NOVELS = {
    "categories": {
        "professions": [
            *("artist", "author", "banker", "clergyman", "clerk", "doctor", "farmer", "lawyer", "merchant"),
            *("officer", "painter", "poet", "soldier", "teacher", "writer"),
        ],
        "feelings": ["anger", "anxiety", "despair", "fear", "grief", "happiness", "hope", "joy", "shame", "sorrow"],
    },
    "counts": {"first_year": 1840, "last_year": 1920, "period_years": 10, "vocabulary": 2000},
    "smoothing": {"dimensions": 48},
    "baselines": {"methods": []},
    "trajectories": {"neighbour_years": 20},
    "change": {"unit": "author"},
    "groups": {"by": "author_gender", "discover": True},
}
_STATE_OF_THE_UNION = {
    "counts": {"first_year": 1790, "last_year": 2029, "period_years": 5, "vocabulary": 2000},
    "smoothing": {"dimensions": 48},
    "trajectories": {"min_pair_count": 20, "min_ranked_count": 100, "neighbour_years": 40},
}
_CONGRESSIONAL_RECORD = {
    "counts": {"first_year": 1875, "last_year": 2011, "period_years": 2},
    "trajectories": {"neighbour_years": 20},
}
_GOOGLE_BOOKS = {
    "counts": {"first_year": 1800, "last_year": 2008, "period_years": 1},
    "smoothing": {"dimensions": 200},
    "trajectories": {"neighbour_years": 30},
}
_PAPER_CORPORA = {"congressional-record": _CONGRESSIONAL_RECORD, "google-books": _GOOGLE_BOOKS}
PROFILES: dict[str, Json] = {
    "quick": _UN_DEBATES | {"bias.others": {"eltec-en": _NOVELS}},
    "embedded": {
        "bias.corpus": "sotu",
        "bias.occupations": None,
        "bias.associations": None,
        "bias.ratings": None,
        "bias.counts.first_year": 1790,
        "bias.counts.last_year": 2029,
        "bias.counts.period_years": 10,
        "bias.counts.vocabulary": 1000,
        "bias.smoothing.dimensions": 24,
        "bias.smoothing.warm_up_steps": 150,
        "bias.smoothing.steps": 1000,
        "bias.baselines.vocabulary": 200,
        "bias.baselines.dimensions": 8,
        "bias.trajectories.min_pair_count": 20,
        "bias.trajectories.min_ranked_count": 100,
        "bias.trajectories.neighbour_years": 40,
        "bias.others": {},
    },
    "multilingual": _UN_DEBATES | _PAPER_SIZES | {"bias.others": {"eltec-en": _NOVELS, "sotu": _STATE_OF_THE_UNION}},
    "paper": _UN_DEBATES | _PAPER_SIZES | _PAPER_METHOD | {"bias.others": _PAPER_CORPORA},
}
FORMER_PROFILES: dict[str, Json] = {
    "quick": {"bias.others": {}},
    "embedded": {"bias.smoothing.steps": 80},
    "multilingual": {"bias.others": {"sotu": _STATE_OF_THE_UNION}},
}

Categories = dict[Annotated[str, Field(pattern=r"\S")], Choices[QueryWord]]


class Overrides(Settings):
    """A further corpus lists here what it does not share with the main one, by group of settings."""

    words: list[JsonValue] | None = None
    categories: dict[str, JsonValue] | None = None
    counts: dict[str, JsonValue] = {}
    smoothing: dict[str, JsonValue] = {}
    baselines: dict[str, JsonValue] = {}
    trajectories: dict[str, JsonValue] = {}
    change: dict[str, JsonValue] = {}
    nulls: dict[str, JsonValue] = {}
    groups: dict[str, JsonValue] = {}


class BiasSettings(Settings):
    corpus: Slug = "un-debates"
    words: Choices[QueryWord] = ["race", "leader", "soldiers", "family", "education", "poverty"]
    categories: Categories = {}
    occupations: Slug | None = None
    associations: Slug | None = None
    ratings: Slug | None = None
    counts: CountSettings = CountSettings()
    smoothing: SmoothingSettings = SmoothingSettings()
    baselines: BaselineSettings = BaselineSettings()
    trajectories: TrajectorySettings = TrajectorySettings()
    change: ChangeSettings = ChangeSettings()
    nulls: NullSettings = NullSettings()
    groups: GroupSettings = GroupSettings()
    others: dict[Slug, Overrides] = {}

    @model_validator(mode="before")
    @classmethod
    def _words_in_their_language(cls, values: Any) -> Any:
        """A word alone is made small without regard to the language, so its I is seen to first."""
        with suppress(AttributeError, KeyError, TypeError):  # the fields' own checks report those faults
            if isinstance(words := values["words"], list):
                language = values["counts"]["language"]
                return {
                    **values,
                    "words": [word if {" ", "|"} & {*word} else small_i(word, language) for word in words],
                }
        return values

    @property
    def word_lists(self) -> dict[Content, str]:
        """Return the datasets in use by their key, which is also what each must hold."""
        named: dict[Content, str | None] = {"occupations": self.occupations, "associations": self.associations}
        return {role: name for role, name in named.items() if name}

    def of(self, corpus: str) -> Self:
        """Return the settings as they would be if this were the main corpus, and the only one."""
        values = self.model_dump(exclude={"others": True, **{key: self._not_inherited(corpus, key) for key in GROUPS}})
        own = dict(self.others.get(corpus, Overrides()))
        overrides = {group: values[group] | own[group] for group in GROUPS}
        overrides |= {key: own[key] for key in TERM_KEYS if own[key] is not None}
        return self.model_validate(values | {"corpus": corpus} | overrides)

    def deciding_keys(self, corpus: str, group: str, *, without: Collection[str] = ()) -> list[str]:
        """Return the dotted keys of params.yaml that decide a group's values for a corpus."""
        own = getattr(self.others.get(corpus, Overrides()), group)
        if group in TERM_KEYS:
            return [f"bias.{group}" if own is None else f"bias.others.{corpus}.{group}"]
        without = {*without, *self._not_inherited(corpus, group).difference(own)}
        if not own and dict(getattr(self, group)).keys().isdisjoint(without):
            return [f"bias.{group}"]
        return [
            f"bias.others.{corpus}.{group}.{name}" if name in own else f"bias.{group}.{name}"
            for name, _ in getattr(self, group)
            if name not in without
        ]

    def bad_references(self, catalogue: Catalogue) -> Problems:
        """Yield each key that names something unknown or unsuitable, or overrides badly, and what is wrong with it."""
        yield from catalogue.unsuitable("bias.corpus", self.corpus, "dated")
        for role, name in self.word_lists.items():
            yield from catalogue.unsuitable(f"bias.{role}", name, role)
        if self.ratings:
            yield from catalogue.unsuitable("bias.ratings", self.ratings, "ratings")
        if self.groups.metadata:
            yield from catalogue.unsuitable("bias.groups.metadata", self.groups.metadata, "metadata")
        for corpus in self.others:
            yield from catalogue.unsuitable(key := f"bias.others.{corpus}", corpus, "dated")
            if corpus == self.corpus:
                yield key, "is also the main corpus. Remove it, or change bias.corpus."
            try:
                table = self.of(corpus).groups.metadata
            except ValidationError as error:
                within, problem = first_problem(BiasSettings, error)
                yield f"{key}.{within}", problem
            else:
                yield from catalogue.unsuitable(f"{key}.groups.metadata", table, "metadata") if table else ()

    def _not_inherited(self, corpus: str, group: str) -> set[str]:
        """Each corpus is written its own way and has its own columns, and the main periods must not outrank its own."""
        if corpus not in self.others:
            return set()
        if group != "counts":
            return {"change": {"unit"}, "groups": {*COLUMN_KEYS}}.get(group, set())
        return {*READING_KEYS} | (set() if PERIOD_KEYS.isdisjoint(self.others[corpus].counts) else PERIOD_KEYS)


def removes_agreement(counts: CountSettings, catalogue: Catalogue) -> bool:
    """Tell whether a corpus is lemmatised, which it is if the catalogue has real treebanks of its language."""
    language = catalogue.languages.get(base_language(counts.language))
    return bool(language and not counts.keep_agreement and not catalogue.datasets[language.train[0]].builtin)


def main_key(key: str) -> str:
    """Return the key that a further corpus's override stands in for. Any other key is its own."""
    return f"bias.{key.split('.', 3)[3]}" if key.startswith("bias.others.") else key
