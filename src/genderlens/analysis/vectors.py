"""Both experiments of the gender study on any word vectors."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from genderlens.analysis.options import chosen_settings, flattened
from genderlens.embeddings.own_nouns import OwnLexicon, OwnNouns, join_nouns
from genderlens.pipeline.console import progress_bar, say
from genderlens.pipeline.workspace import Workspace
from genderlens.probing.own_experiments import find_dimension, probe_nouns
from genderlens.probing.settings import DimensionSettings, ProbeSettings, SplitSettings
from genderlens.probing.verdict_settings import VerdictSettings
from genderlens.storage import Json

Files = Mapping[str, Path]
"""By role: `vectors`, `evaluation`, and for the probe `training`."""


def probe_vectors(files: Files, changes: Mapping[str, Any]) -> Json:
    settings = chosen_settings(
        changes, {"gender.splits": SplitSettings, "gender.probe": ProbeSettings, "gender.verdict": VerdictSettings}
    )
    nouns = load_nouns(files)
    with progress_bar("probe") as progress:
        return probe_nouns(nouns, *settings.values(), progress=progress) | {"settings": flattened(settings)}


def vectors_dimension(files: Files, changes: Mapping[str, Any]) -> Json:
    settings = chosen_settings(changes, {"gender.splits": SplitSettings, "gender.dimension": DimensionSettings})
    nouns = load_nouns(files)
    with progress_bar("dimension") as progress:
        return find_dimension(nouns, *settings.values(), progress=progress) | {"settings": flattened(settings)}


def load_nouns(files: Files) -> OwnNouns:
    lexicons = {role: OwnLexicon.read(path) for role, path in files.items() if role != "vectors"}
    with progress_bar("vectors") as progress:
        return join_nouns(files["vectors"], lexicons, tell=say, progress=progress)


def log_run(kind: str, result: Json, files: Files) -> None:
    """Inside a workspace."""
    if (workspace := Workspace.find(Path.cwd())).exists:
        from genderlens.pipeline.command_runs import log_result

        log_result(workspace, kind, result, name=f"{files['vectors'].name}/{files['evaluation'].name}", inputs=files)
