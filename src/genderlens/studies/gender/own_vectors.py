"""Both experiments on any word vectors, outside the pipeline: what the commands and the Python API share."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from genderlens.config.options import chosen_settings
from genderlens.config.schema import flatten
from genderlens.console import progress_bar, say
from genderlens.embeddings.own_nouns import OwnLexicon, OwnNouns, join_nouns
from genderlens.probing.settings import DimensionSettings, ProbeSettings, SplitSettings, VerdictSettings
from genderlens.storage import Json
from genderlens.studies.gender.report.sentences import linear_warning

Files = Mapping[str, Path]
"""The files by role: `vectors`, `evaluation`, and for the probe `training`."""

_GROUPS: dict[str, Json] = {
    "probe": {"gender.splits": SplitSettings, "gender.probe": ProbeSettings, "gender.verdict": VerdictSettings},
    "dimension": {"gender.splits": SplitSettings, "gender.dimension": DimensionSettings},
}


def run_experiment(name: str, files: Files, changes: Mapping[str, Any]) -> Json:
    """Return the numbers and the settings of the experiment `probe` or `dimension`. Torch loads after all checks."""
    settings, nouns = chosen_settings(changes, _GROUPS[name]), load_nouns(files)
    from genderlens.probing.assessment import find_dimension, probe_nouns

    experiment: Any = probe_nouns if name == "probe" else find_dimension
    with progress_bar(name) as progress:
        result: Json = {**experiment(nouns, *settings.values(), progress=progress), "settings": flatten(settings)}
    if name == "probe" and (warning := linear_warning(result, "These vectors")):
        say(f"Warning: {warning}")
        result["warnings"] = [*result["warnings"], warning]
    return result


def load_nouns(files: Files) -> OwnNouns:
    """Read the lexicons, and find their nouns' vectors."""
    lexicons = {role: OwnLexicon.read(path) for role, path in files.items() if role != "vectors"}
    with progress_bar("vectors") as progress:
        return join_nouns(files["vectors"], lexicons, tell=say, progress=progress)
