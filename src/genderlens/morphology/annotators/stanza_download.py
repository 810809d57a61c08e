"""The one step in which Stanza contacts the network."""

import hashlib
import json
import os
from pathlib import Path

import requests

from genderlens.errors import InputError, UnavailableError
from genderlens.morphology.annotators import stanza_models
from genderlens.morphology.annotators.stanza_models import INDEX, PROCESSORS, find_models

_PROBE_SECONDS = 10


def download_models(folder: Path, language: str, package: str = "default") -> list[Path]:
    """Complete the folder, and return the files that annotation loads. A complete one needs no network.

    Stanza's own variables STANZA_RESOURCES_URL and STANZA_MODEL_URL name a mirror.
    """
    if not _is_complete(folder, language, package):
        if folder.is_file():
            raise InputError("is a file. Give the name of a folder.", file=folder)
        if (index := stanza_models.read_index(folder)) and "url" not in index:
            raise InputError("lists your own models, and would be replaced. Give another folder.", file=folder / INDEX)
        _download(folder, language, package)
    return list(find_models(folder, language, package))


def _download(folder: Path, language: str, package: str) -> None:
    import stanza
    from stanza.resources import common

    address = os.environ.get("STANZA_RESOURCES_URL", common.DEFAULT_RESOURCES_URL)
    try:
        if "://" in address:  # Stanza would wait for ever on a silent host
            url = f"{address}/resources_{common.DEFAULT_RESOURCES_VERSION}.json"
            requests.get(url, stream=True, timeout=_PROBE_SECONDS).close()
        with stanza_models.quiet():
            common.download_resources_json(str(folder), address)
            index = common.load_resources_json(str(folder))
            if language.lower() not in index:
                raise InputError(f"Stanza has no models of the language {language!r}. Give its code, such as es.")
            stanza_models.list_models(folder, index, language, package)
            model_url = os.environ.get("STANZA_MODEL_URL", common.DEFAULT_MODEL_URL)
            stanza.download(language, str(folder), package, PROCESSORS, model_url=model_url, download_json=False)
    except InputError:
        raise
    except Exception as error:  # three HTTP libraries lie under Stanza, each with errors of its own
        if isinstance(error, OSError) and error.errno:
            raise  # a full disk or a folder that cannot be written
        raise UnavailableError(
            f"Stanza's models of {language!r} could not be downloaded ({_describe(error)}). Run again, set "
            "STANZA_RESOURCES_URL and STANZA_MODEL_URL to a mirror, or set gender.stanza.models to a copy of them."
        ) from error


def _describe(error: Exception) -> str:
    if isinstance(error, requests.ConnectionError | requests.Timeout) and error.request is not None:
        return f"no answer from {error.request.url!s}"
    if isinstance(error, json.JSONDecodeError):
        return "the list of models is not JSON"
    return str(error).partition("\n")[0] or type(error).__name__


def _is_complete(folder: Path, language: str, package: str) -> bool:
    try:
        files = find_models(folder, language, package)
    except InputError:
        return False
    return all(md5 in (None, _md5(path)) for path, md5 in files.items())


def _md5(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()
