"""Readies a workspace for a run: its settings, its data, and dvc.yaml."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass, field
from threading import Semaphore
from typing import Any

from genderlens.diachronic.pairs import read_pairs
from genderlens.diachronic.wordlists import read_associations, read_occupations
from genderlens.errors import InputError, UnavailableError
from genderlens.morphology.leaks.overrides import read_merges
from genderlens.morphology.own_lexicon import read_gendered_words
from genderlens.morphology.wordlists import read_concepts, read_overrides, respelling
from genderlens.pipeline import dvc
from genderlens.pipeline.catalogue import Catalogue, Dataset
from genderlens.pipeline.console import say
from genderlens.pipeline.datasets import describe_missing, why_unavailable
from genderlens.pipeline.dvcfile import format_dvcfile
from genderlens.pipeline.estimate import describe_cost
from genderlens.pipeline.graph import Graph
from genderlens.pipeline.graph_bias import COUNTS
from genderlens.pipeline.graph_builder import CONCEPTS, PAIRS, GraphBuilder, merges_path, overrides_path, own_nouns_path
from genderlens.pipeline.graph_gender import add_language
from genderlens.pipeline.params import ParamsFile
from genderlens.pipeline.profiles import FORMER_VALUES, PROFILES, Profile
from genderlens.pipeline.settings import Params, Study
from genderlens.pipeline.stage import FETCHED
from genderlens.pipeline.workspace import Workspace
from genderlens.pipeline.yamlfile import write_if_changed

_DATASET_KEYS = ("gender.corpora", "bias.corpus", "bias.others")
_WIKIMEDIA_CONNECTIONS = 2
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
    if isinstance(replaced := file.get("fallback"), dict):
        file.update({key: replaced[key] for key in _untouched(file, "embedded") if key in replaced})
        file.remove("fallback")
    if request.profile:
        profile = PROFILES[request.profile]
        file.update({key: Params().at(key) for key in _untouched(file, file.get("profile")) if key not in profile})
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
    file = edited_params(workspace, request)
    workspace.lay_out()
    params, catalogue = file.validated(), workspace.catalogue()
    graph = Graph(params, catalogue)
    for line in describe_cost(params, graph, workspace.root):
        say(line)
    missing = _missing_datasets(workspace, graph)
    if failing := _failing_languages(missing, params, catalogue):
        say(f"Warning: {', '.join(failing)} will fail, as some data is out of reach:{_listing(missing)}")
        say("The other languages go on. The report needs all those in gender.corpora.")
    elif missing:
        _do_without(missing, file, request, stored=workspace.params_file())
        params = file.validated()
        graph = Graph(params, catalogue)
    save_study(workspace, file, graph)
    return params


def save_study(workspace: Workspace, file: ParamsFile, graph: Graph) -> None:
    """Write params.yaml and dvc.yaml, and have DVC version data/."""
    _check_own_inputs(workspace, file.validated())
    for change in file.save():
        say(f"params.yaml: {change}")
    if write_if_changed(workspace.root / "dvc.yaml", format_dvcfile(graph.stages.values())):
        say("dvc.yaml: regenerated")
    dvc.initialise(workspace.root)
    dvc.track_data(workspace.root)


def _failing_languages(missing: Mapping[str, str], params: Params, catalogue: Catalogue) -> list[str]:
    """Those that lack data, if only they do, and another language can go on."""
    needs = {}
    for code in params.gender.corpora if missing and "gender" in params.studies else ():
        add_language(graph := GraphBuilder(catalogue), params.gender, code)
        needs[code] = graph.datasets.keys() & missing.keys()
    if all(needs.values()) or set().union(*needs.values()) != missing.keys():
        return []
    return [code for code, lacking in needs.items() if lacking]


def _listing(missing: Mapping[str, str]) -> str:
    return "".join(f"\n  - {line}" for line in missing.values())


def _do_without(missing: Mapping[str, str], file: ParamsFile, request: Request, *, stored: ParamsFile) -> None:
    """For this run only, leave out word lists or put `embedded` in the place of `quick`. Refuse anything else."""
    params = file.validated()
    listing = _listing(missing)
    lists = {f"bias.{role}": name for role, name in params.bias.word_lists.items() if name in missing}
    only_lists = missing.keys() == set(lists.values())
    asked_for = params.gender.vectors or any(params.at(key) != PROFILES["quick"][key] for key in _DATASET_KEYS)
    if request.profile or (lists.keys() & request.overrides if only_lists else asked_for):
        raise UnavailableError(
            f"some data is out of reach:{listing}\n`--profile embedded` needs no download, and `--study` runs one "
            "study without the other's data."
        )
    if only_lists:
        say(f"Word lists are out of reach:{listing}")
        say("Running without their measures. The next run tries them again.")
        file.update({"fallback": lists})
    else:
        say(f"The data of the quick profile is out of reach:{listing}")
        say("Running the embedded profile instead. The next run tries quick again.")
        _stand_in(file, request, quick=params, stored=stored)
    file.update({key: None for key in lists if file.get(key) in missing})


def _untouched(file: ParamsFile, profile: Any) -> list[str]:
    """The keys that still have the profile's values, or none yet. The others are the user's own choices."""
    values = next((values for name, values in PROFILES.items() if name == profile), {})
    former = FORMER_VALUES.get(profile, {}) if values else {}
    return [
        key for key, value in values.items() if not file.has(key) or file.get(key) in (value, former.get(key, value))
    ]


def _stand_in(file: ParamsFile, request: Request, *, quick: Params, stored: ParamsFile) -> None:
    """Apply `embedded`, and note what it replaces. What the user sets while it stands in is left alone."""
    embedded = PROFILES["embedded"]
    stands_in = "bias.corpus" in (stored.get("fallback") or {})
    file.update({key: embedded[key] for key in (_untouched(stored, "embedded") if stands_in else embedded)})
    file.update(request.overrides)
    file.update({key: embedded[key] for key in _DATASET_KEYS})
    file.update({"fallback": {key: quick.at(key) for key in embedded if file.get(key) != quick.at(key)}})


def _missing_datasets(workspace: Workspace, graph: Graph) -> dict[str, str]:
    """What to say of each dataset that is out of reach, by its name."""
    wanted = {}
    for name, stage in graph.datasets.items():
        dataset = graph.catalogue.datasets[name]
        if dataset.path and not (workspace.root / dataset.path).exists():
            raise InputError(
                f"the dataset {name} is not there. Mend its path in data/catalogue.yaml.", file=dataset.path
            )
        if dataset.is_public:
            held = stage.path(FETCHED) if stage else graph.stages[f"count-{name}"].path(COUNTS)  # shards are not kept
            if not (workspace.root / held).exists():
                wanted[name] = dataset
    connections = Semaphore(_WIKIMEDIA_CONNECTIONS)

    def ask(dataset: Dataset) -> str | None:
        with connections if dataset.is_huge else nullcontext():
            return why_unavailable(dataset, workspace.state / "downloads")

    with ThreadPoolExecutor(max(1, len(wanted))) as pool:
        reasons = zip(wanted, pool.map(ask, wanted.values()), strict=True)
        return {name: describe_missing(wanted[name], reason) for name, reason in reasons if reason}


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
