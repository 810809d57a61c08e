"""The `bias` part of params.yaml: a main corpus, and further ones that override some of its settings."""

from collections.abc import Collection
from typing import Any, Self

from pydantic import JsonValue

from genderlens.diachronic.settings import (
    PERIOD_KEYS,
    BaselineSettings,
    CountSettings,
    NullSettings,
    QueryWord,
    SmoothingSettings,
    TrajectorySettings,
)
from genderlens.settings import Choices, Settings, Slug

_COLUMNS = {"date_column", "text_column"}


class Overrides(Settings):
    """What a further corpus does not share with the main one, by group of settings."""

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

    @property
    def word_lists(self) -> dict[str, str]:
        """The datasets in use, by their key, which is also what each must hold."""
        named = {"occupations": self.occupations, "associations": self.associations}
        return {role: name for role, name in named.items() if name}

    def merged(self, corpus: str) -> dict[str, Any]:
        """The values that hold for a corpus, not yet checked."""
        values = self.model_dump(exclude={"others": True, "counts": self._not_inherited(corpus)})
        overrides = self.others.get(corpus, Overrides())
        return values | {"corpus": corpus} | {group: values[group] | own for group, own in overrides}

    def of(self, corpus: str) -> Self:
        """The settings as they would be if this were the main corpus, and the only one."""
        return self.model_validate(self.merged(corpus))

    def deciding_keys(self, corpus: str, group: str, *, without: Collection[str] = ()) -> list[str]:
        """The dotted keys of params.yaml that decide a group's values for a corpus."""
        own = getattr(self.others.get(corpus, Overrides()), group)
        if group == "counts":
            without = {*without, *self._not_inherited(corpus).difference(own)}
        if not (own or without):
            return [f"bias.{group}"]
        return [
            f"bias.others.{corpus}.{group}.{name}" if name in own else f"bias.{group}.{name}"
            for name, _ in getattr(self, group)
            if name not in without
        ]

    def _not_inherited(self, corpus: str) -> set[str]:
        """Keys of `counts`. Columns belong to one table, and the main corpus's periods must not outrank its own."""
        if corpus not in self.others:
            return set()
        return _COLUMNS | (set() if PERIOD_KEYS.isdisjoint(self.others[corpus].counts) else PERIOD_KEYS)


def main_key(key: str) -> str:
    """The key that a further corpus's override stands in for. Any other key is its own."""
    return f"bias.{key.split('.', 3)[3]}" if key.startswith("bias.others.") else key
