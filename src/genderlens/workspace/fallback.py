"""What a run does without data that is out of reach. Each study decides for itself, and for that run alone.

The key `fallback` of params.yaml keeps the values that were replaced, and the next run puts them back.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from genderlens.config.params_file import ParamsFile
from genderlens.console import say
from genderlens.datasets.catalogue import Catalogue
from genderlens.errors import UnavailableError
from genderlens.pipeline.graph import Graph
from genderlens.storage import Json
from genderlens.workspace.layout import Workspace


class Fallback:
    """A run can do without some datasets, after some edits to its settings."""

    def __init__(
        self, workspace: Workspace, file: ParamsFile, catalogue: Catalogue, *, overrides: Json, allowed: bool
    ) -> None:
        """Nothing that the `overrides` ask for is replaced, and nothing at all unless it is `allowed`."""
        self._workspace, self._file, self._catalogue, self._overrides = workspace, file, catalogue, overrides
        self._params = params = file.validated()
        self._samples = {name: study.sample for name, study in workspace.studies.items() if study.sample}
        running = {name: sample for name, sample in self._samples.items() if allowed and name in params.studies}
        quick, former = workspace.profile("quick"), workspace.profile("quick", former=True)
        self._further = [key for each in running.values() for key in each.keys[1:] if file.get(key) == quick.get(key)]
        optional = [key for each in running.values() for key in each.optional]
        self._lists = {key: self._spared_by(key) for key in (*self._further, *optional)}
        self._needs = {
            name: self._datasets_of(name, params.at(name))
            for name, sample in running.items()
            if all(
                file.get(key) in (None, quick.get(key, workspace.defaults.at(key)), former.get(key))
                for key in sample.keys
            )
        }

    def replaceable(self) -> set[str]:
        """Return the names of the datasets whose absence would not stop the run."""
        return self._optional_lists().union(*self._needs.values())

    def do_without(self, missing: Mapping[str, str]) -> None:
        """Edit the settings so that the run needs none of the `missing`, and say so; or else refuse the run.

        `missing` has what to say of each dataset.
        """
        falling = [
            study for study, needs in self._needs.items() if needs.difference(*self._lists.values()) & set(missing)
        ]
        covered = self._optional_lists().union(*(self._needs[study] for study in falling))
        if others := [name for name in missing if name not in covered]:
            self._go_on_or_refuse(others, missing)
        file, keys = self._file, self._workspace.profile("embedded")
        before = {key: file.get(key) if file.has(key) else self._params.at(key) for key in keys}
        for study in falling:
            say(f"The data of the {study} study is out of reach:{_listing(missing, self._needs[study])}")
            stand_in = self._samples[study].stand_in
            say(f"The {study} study runs on {stand_in} instead. The next run tries its own data again.")
            self._stand_in(study)
        lists, untold, needed = [], set[str](), set(missing)
        for key, names in self._lists.items():
            is_told = key.partition(".")[0] in falling
            if names & needed and (is_told or key not in self._overrides):
                lists.append(key)
                untold |= set() if is_told else names
                needed -= names
        if untold:
            what = "Word lists" if {*lists}.isdisjoint(self._further) else "Some datasets"
            say(f"{what} are out of reach:{_listing(missing, untold)}")
            say("Running without their measures. The next run tries them again.")
        self._file.update({key: self._without(key) for key in lists})
        if falling and len(falling) == len(self._samples):
            self._file.update({"profile": "embedded"})
        after = self._file.validated()
        if replaced := {key: value for key, value in before.items() if after.at(key) != self._params.at(key)}:
            self._file.update({"fallback": replaced})

    def _datasets_of(self, study: str, settings: Any) -> set[str]:
        self._workspace.studies[study].add_stages(graph := Graph(self._catalogue), settings)
        return set(graph.datasets)

    def _optional_lists(self) -> set[str]:
        asked = (names for key, names in self._lists.items() if key in self._overrides)
        return set[str]().union(*self._lists.values()).difference(*asked)

    def _spared_by(self, key: str) -> set[str]:
        """Return the datasets that are not needed if the key is emptied."""
        study, _, name = key.partition(".")
        settings = self._params.at(study)
        emptied = settings.model_copy(update={name: self._without(key)})
        return self._datasets_of(study, settings) - self._datasets_of(study, emptied)

    def _without(self, key: str) -> Any:
        return self._workspace.defaults.at(key) if key in self._further else None

    def _go_on_or_refuse(self, lacking: list[str], missing: Mapping[str, str]) -> None:
        """Let a run go on if only some of a study's parts lack their data, so that the others are computed."""
        needs = {
            part: self._datasets_of(study, settings) & set(lacking)
            for study in self._params.studies
            for part, settings in self._workspace.studies[study].parts(self._params.at(study)).items()
        }
        if all(needs.values()) or set().union(*needs.values()) != set(lacking):
            raise UnavailableError(
                f"some data is out of reach:{_listing(missing, missing)}\n`--profile embedded` needs no download, and "
                "`--study` runs one study without the other's data."
            )
        failing = ", ".join(part for part, names in needs.items() if names)
        say(f"Warning: {failing} will fail, as some data is out of reach:{_listing(missing, lacking)}")
        say("The others go on. The report needs all those that the settings list.")

    def _stand_in(self, study: str) -> None:
        """Apply the study's part of `embedded`. What the user sets while it stands in is left alone."""
        workspace, stored = self._workspace, self._workspace.params_file()
        embedded = workspace.studies[study].profiles["embedded"]
        keys = untouched_keys(workspace, stored, "embedded") if study in studies_on_stand_ins(workspace) else embedded
        self._file.update({key: value for key, value in embedded.items() if key in keys})
        self._file.update({key: value for key, value in self._overrides.items() if key.partition(".")[0] == study})
        self._file.update({key: value for key, value in embedded.items() if key in self._samples[study].keys})


def undo_fallback(workspace: Workspace, file: ParamsFile) -> None:
    """Put back the values that the last run replaced, but for those that the user has set since."""
    if isinstance(replaced := file.get("fallback"), dict):
        file.update({key: replaced[key] for key in untouched_keys(workspace, file, "embedded") if key in replaced})
        file.remove("fallback")


def studies_on_stand_ins(workspace: Workspace) -> list[str]:
    """Return the studies whose data the last run replaced."""
    replaced = workspace.params_file().get("fallback") or {}
    return [name for name, study in workspace.studies.items() if study.sample and study.sample.keys[0] in replaced]


def untouched_keys(workspace: Workspace, file: ParamsFile, profile: object) -> list[str]:
    """Return the keys that still have the profile's values, or none yet. The others are the user's own choices."""
    values, former = workspace.profile(str(profile)), workspace.profile(str(profile), former=True)
    return [key for key, own in values.items() if not file.has(key) or file.get(key) in (own, former.get(key, own))]


def _listing(missing: Mapping[str, str], names: Iterable[str]) -> str:
    wanted = set(names)
    return "".join(f"\n  - {line}" for name, line in missing.items() if name in wanted)
