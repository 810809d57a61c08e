"""A folder of Stanza's models: its index, and which of its files the study needs.

Importing Stanza takes seconds, so each function imports what it needs.
"""

import json
import logging
import shlex
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from genderlens.errors import InputError
from genderlens.storage import Json

INDEX = "resources.json"
# Stanza adds `mwt` where the package has it. Asking for it in a language without one is an error.
PROCESSORS = ("tokenize", "pos", "lemma")


@contextmanager
def quiet() -> Iterator[None]:
    """Hold back Stanza's log and torch's warnings."""
    logger = logging.getLogger("stanza")
    level = logger.level
    logger.setLevel(logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logger.setLevel(level)


def download_command(folder: Path, language: str, package: str) -> str:
    """Return the shell command that downloads these models, for messages to quote."""
    options = [] if package == "default" else ["--package", package]
    return shlex.join(["genderlens", "stanza", "download", language, "-o", str(folder), *options])


def find_models(folder: Path, language: str, package: str) -> dict[Path, str | None]:
    """Return the files that annotation loads, each with its MD5 sum if the index has one. All of them exist."""
    remedy = f"Run `{download_command(folder, language, package)}`."
    index = read_index(folder)
    if index is None:
        raise InputError(f"holds no Stanza models, as its {INDEX} is missing or damaged. {remedy}", file=folder)
    if language.lower() not in index:
        raise InputError(f"holds no Stanza models of the language {language!r}. {remedy}", file=folder)
    files = list_models(folder, index, language, package)
    for path in files:
        if not path.is_file():
            raise InputError(f"this Stanza model is missing. {remedy}", file=path)
    return files


def read_index(folder: Path) -> Json | None:
    """Return the folder's list of models, or None if it is missing or damaged."""
    try:
        index = json.loads((folder / INDEX).read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return None
    return index if isinstance(index, dict) else None


def list_models(folder: Path, index: Json, language: str, package: str) -> dict[Path, str | None]:
    """Resolve the package as Stanza's pipeline does, with the embeddings that its models rest on."""
    from stanza.pipeline.core import filter_variants
    from stanza.resources import common

    try:
        code = index[language.lower()].get("alias", language.lower())
        entry = index[code]
        with quiet():
            chosen = common.maintain_processor_list(index, code, None, dict.fromkeys(PROCESSORS, package))
            names = common.flatten_processor_list(filter_variants(common.add_dependencies(index, code, chosen)))
        offered = sorted(name for name, kinds in entry["packages"].items() if set(PROCESSORS) <= set(kinds))
        sums = {(kind, name): entry.get(kind, {}).get(name, {}).get("md5") for kind, name in names}
    except (KeyError, TypeError, AttributeError) as error:
        remedy = "It needs `packages` and a table for each processor."
        raise InputError(f"its entry {language!r} is not in Stanza's layout. {remedy}", file=folder / INDEX) from error
    if lacking := [kind for kind in PROCESSORS if kind not in dict(chosen)]:
        remedy = f"Choose one of: {', '.join(offered)}."
        raise InputError(f"Stanza's package {package!r} of {language!r} has no {lacking[0]} model. {remedy}")
    return {folder / code / kind / f"{name}.pt": md5 for (kind, name), md5 in sorted(sums.items())}
