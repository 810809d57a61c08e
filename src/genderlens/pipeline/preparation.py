"""Readies a workspace for a run: its settings, its data, and dvc.yaml."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from genderlens.diachronic.pairs import read_pairs
from genderlens.diachronic.wordlists import read_associations, read_occupations
from genderlens.errors import InputError
from genderlens.morphology.leaks.overrides import read_merges
from genderlens.morphology.own_lexicon import read_gendered_words
from genderlens.morphology.wordlists import read_concepts, read_overrides, respelling
from genderlens.pipeline import dvc
from genderlens.pipeline.availability import missing_datasets, newest_export
from genderlens.pipeline.catalogue import Catalogue
from genderlens.pipeline.console import say
from genderlens.pipeline.dvcfile import format_dvcfile
from genderlens.pipeline.estimate import describe_cost
from genderlens.pipeline.fallback import Fallback, undo_fallback, untouched_keys
from genderlens.pipeline.graph import Graph
from genderlens.pipeline.graph_builder import CONCEPTS, PAIRS, merges_path, overrides_path, own_nouns_path
from genderlens.pipeline.params import ParamsFile
from genderlens.pipeline.profiles import PROFILES, Profile
from genderlens.pipeline.settings import Params, Study
from genderlens.pipeline.workspace import Workspace
from genderlens.pipeline.yamlfile import write_if_changed

_LANGUAGE_TABLES = (
    (overrides_path, "word\tgender\n", read_overrides),
    (own_nouns_path, "word\tgender\n", read_gendered_words),
    (merges_path, "word\ttoken\n", read_merges),
)


@dataclass(frozen=True)
class Request:
    """The edits to params.yaml that a run asks for. None leaves a setting as it is."""

    profile: Profile | None = None
    studies: Sequence[Study] | None = None
    overrides: Mapping[str, Any] = field(default_factory=dict)


def edited_params(workspace: Workspace, request: Request, catalogue: Catalogue | None = None) -> ParamsFile:
    """Apply the request in memory, and check the result. Nothing is written."""
    catalogue = catalogue or workspace.catalogue()
    file = workspace.params_file(catalogue)
    undo_fallback(file)
    if request.profile:
        profile = PROFILES[request.profile]
        file.update({key: Params().at(key) for key in untouched_keys(file, file.get("profile")) if key not in profile})
        if leaving := catalogue.datasets.get(str(file.get("bias.corpus"))):
            file.update({key: Params().at(key) for key, value in leaving.settings.items() if file.get(key) == value})
        file.update(profile)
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
    file, graph = choose_data(workspace, request)
    save_study(workspace, file, graph)
    return file.validated()


def choose_data(workspace: Workspace, request: Request) -> tuple[ParamsFile, Graph]:
    """Return the settings and the stages of a run on the data that is within reach. The settings are not saved."""
    file = edited_params(workspace, request)
    workspace.lay_out()
    params, catalogue = file.validated(), workspace.catalogue()
    graph = Graph(params, catalogue)
    for line in describe_cost(params, graph, workspace.root):
        say(line)
    if date := newest_export(workspace, graph):
        file.update({"gender.wikipedia_date": date})
        graph = Graph(file.validated(), catalogue)
    fallback = Fallback(file, graph.catalogue, overrides=request.overrides, allowed=not request.profile)
    if missing := missing_datasets(workspace, graph, download=fallback.replaceable()):
        fallback.do_without(missing, stored=workspace.params_file())
        graph = Graph(file.validated(), catalogue)
    return file, graph


def save_study(workspace: Workspace, file: ParamsFile, graph: Graph) -> None:
    """Write params.yaml and dvc.yaml, and have DVC version data/."""
    _check_own_inputs(workspace, file.validated())
    for change in file.save():
        say(f"params.yaml: {change}")
    if write_if_changed(workspace.root / "dvc.yaml", format_dvcfile(graph.stages.values())):
        say("dvc.yaml: regenerated")
    dvc.initialise(workspace.root)
    dvc.track_data(workspace.root)


def _check_own_inputs(workspace: Workspace, params: Params) -> None:
    """Read the small inputs now, so that a slip in one shows before the long stages and not after."""
    if "bias" in params.studies:
        read_pairs(workspace.root / PAIRS)
        for role, name in params.bias.word_lists.items():
            if own := workspace.catalogue().datasets[name].path:
                (read_occupations if role == "occupations" else read_associations)(workspace.root / own)
    if "gender" in params.studies:
        read_concepts(workspace.root / CONCEPTS)
        models = params.gender.stanza.models
        if (
            models
            and params.gender.annotator != "builtin"
            and ("${" in models or not (workspace.root / models).is_dir())
        ):
            raise InputError(
                f"gender.stanza.models cannot be {models!r}: it must be a folder, without ${{ in its name. "
                "Mend the path, or set it to null to download Stanza's models."
            )
        languages = workspace.catalogue().languages
        for language in params.gender.corpora:
            respell = respelling(languages[language].spelling, languages[language].nouns)
            for locate, header, read in _LANGUAGE_TABLES:
                if not (path := workspace.root / locate(language)).exists():
                    write_if_changed(path, header)
                read(path, respell=respell)
