"""Readies a workspace for a run: its settings, its data, and dvc.yaml."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from genderlens.config.arguments import Profile
from genderlens.config.params_file import ParamsFile
from genderlens.config.schema import Params
from genderlens.config.yamlfile import write_if_changed
from genderlens.console import say
from genderlens.datasets.catalogue import Catalogue
from genderlens.errors import InputError
from genderlens.pipeline.dvc import commands as dvc
from genderlens.pipeline.dvc.cache import Cache
from genderlens.pipeline.dvc.files import format_dvcfile
from genderlens.pipeline.graph import Graph
from genderlens.workspace.availability import missing_datasets, newest_export
from genderlens.workspace.estimate import describe_cost
from genderlens.workspace.fallback import Fallback, undo_fallback, untouched_keys
from genderlens.workspace.layout import Workspace
from genderlens.workspace.unread_data import announce_unread_data


@dataclass(frozen=True)
class Request:
    """A run asks for these edits to params.yaml. None leaves a setting as it is."""

    profile: Profile | None = None
    studies: Sequence[str] | None = None
    overrides: Mapping[str, Any] = field(default_factory=dict)
    label: str | None = None
    """This names the set of MLflow runs. It is no setting, so it makes nothing stale."""


def edited_params(workspace: Workspace, request: Request, catalogue: Catalogue | None = None) -> ParamsFile:
    """Apply the request in memory, and check the result. Nothing is written."""
    catalogue = catalogue or workspace.catalogue()
    file, defaults = workspace.params_file(catalogue), workspace.defaults
    undo_fallback(workspace, file)
    if request.profile:
        profile, untouched = workspace.profile(request.profile), untouched_keys(workspace, file, file.get("profile"))
        file.update({key: defaults.at(key) for key in untouched if key not in profile})
        for leaving in filter(None, (catalogue.datasets.get(str(file.get(key))) for key in profile)):
            file.update({key: defaults.at(key) for key, value in leaving.settings.items() if file.get(key) == value})
        file.update(profile)
    if request.studies:
        file.update({"studies": list(request.studies)})
    for key in ("profile", "fallback"):
        if key in request.overrides:
            raise InputError(f"{key} cannot be set directly. Name a profile with --profile.")
    quick = workspace.profile("quick")
    samples = [study.sample.keys for study in workspace.studies.values() if study.sample]
    sampled = [keys for keys in samples if file.get(keys[0]) == quick.get(keys[0])]
    file.update(request.overrides)
    for main, *further in sampled:
        if file.get(main) != quick.get(main):  # other data takes the place of the whole sample
            file.update({key: defaults.at(key) for key in further if key in quick and file.get(key) == quick[key]})
    file.validated()
    return file


def prepare(workspace: Workspace, request: Request) -> Params:
    """Lay the workspace out, edit params.yaml and regenerate dvc.yaml. The caller holds the lock."""
    file, graph = choose_data(workspace, request)
    announce_unread_data(workspace, graph)
    save_study(workspace, file, graph)
    return file.validated()


def choose_data(workspace: Workspace, request: Request) -> tuple[ParamsFile, Graph]:
    """Return the settings and the stages of a run on the data that is within reach. The settings are not saved."""
    file = edited_params(workspace, request)
    workspace.lay_out()
    graph = workspace.graph(file.validated())
    for line in describe_cost(workspace, file.validated(), graph):
        say(line)
    if graph.date_setting and (date := newest_export(workspace, graph)):
        file.update({graph.date_setting: date})
        graph = workspace.graph(file.validated())
    fallback = Fallback(workspace, file, graph.catalogue, overrides={**request.overrides}, allowed=not request.profile)
    if missing := missing_datasets(workspace, graph, download=fallback.replaceable()):
        fallback.do_without(missing)
        graph = workspace.graph(file.validated())
    return file, graph


def save_study(workspace: Workspace, file: ParamsFile, graph: Graph) -> None:
    """Check the small inputs, write params.yaml and dvc.yaml, and have DVC version data/."""
    params = file.validated()
    for name in params.studies:
        workspace.studies[name].check_inputs(params.at(name), graph.catalogue, workspace.root)
    for change in file.save():
        say(f"params.yaml: {change}")
    if write_if_changed(workspace.root / "dvc.yaml", format_dvcfile(graph.stages.values())):
        say("dvc.yaml: regenerated")
    version_data(workspace)


def version_data(workspace: Workspace) -> None:
    """Have data/ whole in DVC's cache, and no damaged object there for DVC to restore."""
    dvc.initialise(workspace.root)
    Cache(workspace.root).repair()
    dvc.track_data(workspace.root)
