"""Readies a workspace for a run: its settings, its data, and dvc.yaml."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Any

from genderlens.diachronic.pairs import read_pairs
from genderlens.errors import InputError, UnavailableError
from genderlens.morphology.wordlists import read_concepts, read_overrides
from genderlens.pipeline import dvc
from genderlens.pipeline.console import say
from genderlens.pipeline.datasets import describe_missing, why_unavailable
from genderlens.pipeline.dvcfile import format_dvcfile
from genderlens.pipeline.graph import CONCEPTS, PAIRS, Graph, overrides_path
from genderlens.pipeline.params import ParamsFile
from genderlens.pipeline.profiles import PROFILES, Profile
from genderlens.pipeline.settings import Params, Study
from genderlens.pipeline.stage import FETCHED
from genderlens.pipeline.workspace import Workspace
from genderlens.pipeline.yamlfile import write_if_changed

_DATASET_KEYS = ("gender.corpora", "bias.corpus")


@dataclass(frozen=True)
class Request:
    """The edits to params.yaml that a run asks for. None leaves a setting as it is."""

    profile: Profile | None = None
    studies: Sequence[Study] | None = None
    overrides: Mapping[str, Any] = field(default_factory=dict)


def edited_params(workspace: Workspace, request: Request) -> ParamsFile:
    """Apply the request in memory, and check the result. Nothing is written."""
    file = workspace.params_file()
    if isinstance(replaced := file.get("fallback"), dict):
        file.update({key: value for key, value in replaced.items() if file.get(key) == PROFILES["embedded"].get(key)})
        file.remove("fallback")
    if request.profile:
        file.update(PROFILES[request.profile])
    if request.studies:
        file.update({"studies": list(request.studies)})
    for key in ("profile", "fallback"):
        if key in request.overrides:
            raise InputError(f"{key} cannot be set directly. Name a profile with --profile.")
    file.update(request.overrides)
    file.validated()
    return file


def prepare(workspace: Workspace, request: Request) -> Params:
    """Lay the workspace out, edit params.yaml and regenerate dvc.yaml. The caller holds the lock."""
    edited_params(workspace, request)
    workspace.lay_out()
    file = edited_params(workspace, request)
    if missing := _missing_datasets(workspace, file.validated()):
        listing = "".join(f"\n  - {line}" for line in missing)
        if request.profile or any(file.validated().at(key) != PROFILES["quick"][key] for key in _DATASET_KEYS):
            raise UnavailableError(f"some data is out of reach:{listing}\n`--profile embedded` needs no download.")
        say(f"The data of the quick profile is out of reach:{listing}")
        say("Running the embedded profile instead. The next run tries quick again.")
        _stand_in(file, request, stored=workspace.params_file())
    params = file.validated()
    _check_tables(workspace, params)
    for change in file.save():
        say(f"params.yaml: {change}")
    if write_if_changed(
        workspace.root / "dvc.yaml", format_dvcfile(Graph(params, workspace.catalogue()).stages.values())
    ):
        say("dvc.yaml: regenerated")
    dvc.initialise(workspace.root)
    dvc.track_data(workspace.root)
    return params


def _stand_in(file: ParamsFile, request: Request, *, stored: ParamsFile) -> None:
    """Apply `embedded`, and note what it replaces. What the user sets while it stands in is left alone."""
    embedded = PROFILES["embedded"]
    keys = [key for key in embedded if not stored.get("fallback") or stored.get(key) == embedded[key]]
    quick = file.validated()
    file.update({key: embedded[key] for key in keys})
    file.update(request.overrides)
    file.update({key: embedded[key] for key in _DATASET_KEYS})
    file.update({"fallback": {key: quick.at(key) for key in embedded if file.get(key) != quick.at(key)}})


def _missing_datasets(workspace: Workspace, params: Params) -> list[str]:
    catalogue = workspace.catalogue()
    wanted = []
    for name, stage in Graph(params, catalogue).datasets.items():
        dataset = catalogue.datasets[name]
        if dataset.path and not (workspace.root / dataset.path).exists():
            raise InputError(
                f"the dataset {name} is not there. Mend its path in data/catalogue.yaml.", file=dataset.path
            )
        if dataset.is_public and stage and not (workspace.root / stage.path(FETCHED)).exists():
            wanted.append(dataset)
    with ThreadPoolExecutor(max(1, len(wanted))) as pool:
        reasons = pool.map(lambda dataset: why_unavailable(dataset, workspace.state / "downloads"), wanted)
        return [describe_missing(dataset, reason) for dataset, reason in zip(wanted, reasons, strict=True) if reason]


def _check_tables(workspace: Workspace, params: Params) -> None:
    """Read the small inputs now, so that a slip in one shows before the long stages and not after."""
    if "bias" in params.studies:
        read_pairs(workspace.root / PAIRS)
    if "gender" in params.studies:
        read_concepts(workspace.root / CONCEPTS)
        for language in params.gender.corpora:
            if not (path := workspace.root / overrides_path(language)).exists():
                write_if_changed(path, "word\tgender\n")
            read_overrides(path)
