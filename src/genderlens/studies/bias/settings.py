"""The `bias` part of params.yaml: a main corpus, and further ones that override some of its settings."""

from collections.abc import Collection
from contextlib import suppress
from typing import Any, Self

from pydantic import JsonValue, ValidationError, model_validator

from genderlens.config.params_file import Problems
from genderlens.config.yamlfile import first_problem
from genderlens.datasets.catalogue import Catalogue, Content
from genderlens.diachronic.settings import (
    PERIOD_KEYS,
    READING_KEYS,
    BaselineSettings,
    CountSettings,
    NullSettings,
    QueryWord,
    SmoothingSettings,
    TrajectorySettings,
)
from genderlens.diachronic.words import small_i
from genderlens.settings import Choices, Settings, Slug
from genderlens.storage import Json

PAIRS = "data/pairs.tsv"

_UN_DEBATES: Json = {
    "bias.corpus": "un-debates",
    "bias.occupations": "garg-occupations",
    "bias.associations": "weat",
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
    "quick": _UN_DEBATES,
    "embedded": {
        "bias.corpus": "sotu",
        "bias.occupations": None,
        "bias.associations": None,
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
    "multilingual": _UN_DEBATES | _PAPER_SIZES | {"bias.others": {"sotu": _STATE_OF_THE_UNION}},
    "paper": _UN_DEBATES | _PAPER_SIZES | {"bias.others": _PAPER_CORPORA},
}
FORMER_PROFILES: dict[str, Json] = {"embedded": {"bias.smoothing.steps": 80}}


class Overrides(Settings):
    """A further corpus lists here what it does not share with the main one, by group of settings."""

    counts: dict[str, JsonValue] = {}
    smoothing: dict[str, JsonValue] = {}
    baselines: dict[str, JsonValue] = {}
    trajectories: dict[str, JsonValue] = {}
    nulls: dict[str, JsonValue] = {}


class BiasSettings(Settings):
    corpus: Slug = "un-debates"
    words: Choices[QueryWord] = ["race", "leader", "soldiers", "family", "education", "poverty"]
    occupations: Slug | None = None
    associations: Slug | None = None
    counts: CountSettings = CountSettings()
    smoothing: SmoothingSettings = SmoothingSettings()
    baselines: BaselineSettings = BaselineSettings()
    trajectories: TrajectorySettings = TrajectorySettings()
    nulls: NullSettings = NullSettings()
    others: dict[Slug, Overrides] = {}

    @model_validator(mode="before")
    @classmethod
    def _words_in_their_language(cls, values: Any) -> Any:
        """A word alone is made small without regard to the language, so its I is seen to first."""
        with suppress(AttributeError, KeyError, TypeError):  # the fields' own checks report those faults
            if isinstance(words := values["words"], list):
                return {**values, "words": [small_i(word, values["counts"]["language"]) for word in words]}
        return values

    @property
    def word_lists(self) -> dict[Content, str]:
        """Return the datasets in use by their key, which is also what each must hold."""
        named: dict[Content, str | None] = {"occupations": self.occupations, "associations": self.associations}
        return {role: name for role, name in named.items() if name}

    def of(self, corpus: str) -> Self:
        """Return the settings as they would be if this were the main corpus, and the only one."""
        values = self.model_dump(exclude={"others": True, "counts": self._not_inherited(corpus)})
        overrides = {group: values[group] | own for group, own in self.others.get(corpus, Overrides())}
        return self.model_validate(values | {"corpus": corpus} | overrides)

    def deciding_keys(self, corpus: str, group: str, *, without: Collection[str] = ()) -> list[str]:
        """Return the dotted keys of params.yaml that decide a group's values for a corpus."""
        own = getattr(self.others.get(corpus, Overrides()), group)
        if group == "counts":
            without = {*without, *self._not_inherited(corpus).difference(own)}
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
        for corpus in self.others:
            yield from catalogue.unsuitable(key := f"bias.others.{corpus}", corpus, "dated")
            if corpus == self.corpus:
                yield key, "is also the main corpus. Remove it, or change bias.corpus."
            try:
                self.of(corpus)
            except ValidationError as error:
                within, problem = first_problem(BiasSettings, error)
                yield f"{key}.{within}", problem

    def _not_inherited(self, corpus: str) -> set[str]:
        """List keys of `counts`. Each corpus is written its own way, and the main periods must not outrank its own."""
        if corpus not in self.others:
            return set()
        return {*READING_KEYS} | (set() if PERIOD_KEYS.isdisjoint(self.others[corpus].counts) else PERIOD_KEYS)


def main_key(key: str) -> str:
    """Return the key that a further corpus's override stands in for. Any other key is its own."""
    return f"bias.{key.split('.', 3)[3]}" if key.startswith("bias.others.") else key
