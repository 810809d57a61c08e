"""What a run does without data that is out of reach. Each study decides for itself, and for that run alone.

The key `fallback` of params.yaml keeps the values that were replaced, and the next run puts them back.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from genderlens.errors import UnavailableError
from genderlens.pipeline.catalogue import Catalogue
from genderlens.pipeline.console import say
from genderlens.pipeline.graph import Graph
from genderlens.pipeline.graph_builder import GraphBuilder
from genderlens.pipeline.graph_gender import add_language
from genderlens.pipeline.params import ParamsFile
from genderlens.pipeline.profiles import FORMER_VALUES, PROFILES
from genderlens.pipeline.settings import STUDIES, Study

_DATA_KEYS: dict[Study, tuple[str, ...]] = {"gender": ("gender.corpora",), "bias": ("bias.corpus", "bias.others")}
_STAND_INS: dict[Study, str] = {"gender": "a generated language", "bias": "the State of the Union addresses"}


class Fallback:
    """The datasets that a run can do without, and the edits to its settings that this takes."""

    def __init__(self, file: ParamsFile, catalogue: Catalogue, *, overrides: Mapping[str, Any], allowed: bool) -> None:
        """Nothing that the `overrides` ask for is replaced, and nothing at all unless it is `allowed`."""
        self._file, self._catalogue, self._overrides = file, catalogue, overrides
        self._params = params = file.validated()
        lists = params.bias.word_lists if allowed and "bias" in params.studies else {}
        self._lists = {f"bias.{role}": name for role, name in lists.items()}
        self._needs = {
            study: self._datasets_of(study) for study in params.studies if allowed and self._has_sample_data(study)
        }

    def replaceable(self) -> set[str]:
        """Return the names of the datasets whose absence would not stop the run."""
        return self._optional_lists().union(*self._needs.values())

    def do_without(self, missing: Mapping[str, str], *, stored: ParamsFile) -> None:
        """Edit the settings so that the run needs none of the `missing`, and say so; or else refuse the run.

        `missing` has what to say of each dataset, and `stored` the settings as the last run left them.
        """
        falling = [study for study, needs in self._needs.items() if (needs - set(self._lists.values())) & set(missing)]
        covered = self._optional_lists().union(*(self._needs[study] for study in falling))
        if others := [name for name in missing if name not in covered]:
            self._go_on_or_refuse(others, missing)
        for study in falling:
            say(f"The data of the {study} study is out of reach:{_listing(missing, self._datasets_of(study))}")
            say(f"The {study} study runs on {_STAND_INS[study]} instead. The next run tries its own data again.")
            self._stand_in(study, stored)
        if lists := [key for key in self._lists if self._file.get(key) in missing]:
            if "bias" not in falling:
                say(f"Word lists are out of reach:{_listing(missing, map(self._file.get, lists))}")
                say("Running without their measures. The next run tries them again.")
            self._file.update(dict.fromkeys(lists))
        if len(falling) == len(STUDIES):
            self._file.update({"profile": "embedded"})
        before = {key: self._params.at(key) for key in PROFILES["embedded"]}
        after = self._file.validated()
        if replaced := {key: value for key, value in before.items() if after.at(key) != value}:
            self._file.update({"fallback": replaced})

    def _has_sample_data(self, study: Study) -> bool:
        """Tell whether the study has the data of `quick`, and none of the user's choice."""
        has_vectors = study == "gender" and self._params.gender.vectors
        return not has_vectors and all(self._params.at(key) == PROFILES["quick"][key] for key in _DATA_KEYS[study])

    def _datasets_of(self, study: Study) -> set[str]:
        return set(Graph(self._params.model_copy(update={"studies": [study]}), self._catalogue).datasets)

    def _optional_lists(self) -> set[str]:
        return {name for key, name in self._lists.items() if key not in self._overrides}

    def _go_on_or_refuse(self, lacking: list[str], missing: Mapping[str, str]) -> None:
        """A run goes on if only some languages lack their data, so that the others are computed."""
        needs = {}
        for code in self._params.gender.corpora if "gender" in self._params.studies else ():
            add_language(graph := GraphBuilder(self._catalogue), self._params.gender, code)
            needs[code] = graph.datasets.keys() & set(lacking)
        if all(needs.values()) or set().union(*needs.values()) != set(lacking):
            raise UnavailableError(
                f"some data is out of reach:{_listing(missing, missing)}\n`--profile embedded` needs no download, and "
                "`--study` runs one study without the other's data."
            )
        failing = ", ".join(code for code, names in needs.items() if names)
        say(f"Warning: {failing} will fail, as some data is out of reach:{_listing(missing, lacking)}")
        say("The other languages go on. The report needs all those in gender.corpora.")

    def _stand_in(self, study: Study, stored: ParamsFile) -> None:
        """Apply the study's part of `embedded`. What the user sets while it stands in is left alone."""
        embedded = PROFILES["embedded"]
        keys = untouched_keys(stored, "embedded") if study in studies_on_stand_ins(stored) else embedded
        self._file.update({key: embedded[key] for key in keys if key.startswith(f"{study}.")})
        self._file.update({key: value for key, value in self._overrides.items() if key.partition(".")[0] == study})
        self._file.update({key: embedded[key] for key in _DATA_KEYS[study]})


def undo_fallback(file: ParamsFile) -> None:
    """Put back the values that the last run replaced, but for those that the user has set since."""
    if isinstance(replaced := file.get("fallback"), dict):
        file.update({key: replaced[key] for key in untouched_keys(file, "embedded") if key in replaced})
        file.remove("fallback")


def studies_on_stand_ins(file: ParamsFile) -> list[Study]:
    """Return the studies whose data the last run replaced."""
    return [study for study in STUDIES if _DATA_KEYS[study][0] in (file.get("fallback") or {})]


def untouched_keys(file: ParamsFile, profile: Any) -> list[str]:
    """Return the keys that still have the profile's values, or none yet. The others are the user's own choices."""
    values = next((values for name, values in PROFILES.items() if name == profile), {})
    former = FORMER_VALUES.get(profile, {}) if values else {}
    return [
        key for key, value in values.items() if not file.has(key) or file.get(key) in (value, former.get(key, value))
    ]


def _listing(missing: Mapping[str, str], names: Iterable[str]) -> str:
    wanted = set(names)
    return "".join(f"\n  - {line}" for name, line in missing.items() if name in wanted)
