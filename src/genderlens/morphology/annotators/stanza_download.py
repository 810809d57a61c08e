"""The one step in which Stanza contacts the network."""

import hashlib
import json
import os
import re
from collections.abc import Iterable
from pathlib import Path

import requests

from genderlens.errors import InputError, UnavailableError
from genderlens.morphology.annotators import stanza_models
from genderlens.morphology.annotators.stanza_models import INDEX, PROCESSORS, find_models

_PROBE_SECONDS = 10
_MD5 = re.compile("[0-9a-f]{32}")


def download_models(
    folder: Path, language: str, package: str = "default", *, replace_damaged: bool = False
) -> list[Path]:
    """Complete the folder, and return the files that annotation loads. A complete one needs no network.

    No file is replaced, unless `replace_damaged` says that the folder is genderlens's own. Stanza's own variables
    STANZA_RESOURCES_URL and STANZA_MODEL_URL name a mirror.
    """
    if not _is_complete(folder, language, package):
        if folder.is_file():
            raise InputError("is a file. Give the name of a folder.", file=folder)
        if os.path.lexists(folder / INDEX) and not _has_public_index(folder):
            if not replace_damaged:
                message = "lists your own models, or is no list of Stanza's. Give another folder, or move this file."
                raise InputError(message, file=folder / INDEX)
            (folder / INDEX).unlink()
        _download(folder, language, package, replace_damaged)
    return list(find_models(folder, language, package))


def _has_public_index(folder: Path) -> bool:
    """Tell whether the folder's list of models says where to download them."""
    return (folder / INDEX).is_file() and "{filename}" in str((stanza_models.read_index(folder) or {}).get("url"))


def _download(folder: Path, language: str, package: str, replace_damaged: bool) -> None:
    import stanza
    from stanza.resources import common

    address = os.environ.get("STANZA_RESOURCES_URL", common.DEFAULT_RESOURCES_URL)
    had_index = (folder / INDEX).exists()
    missing: list[Path] = []
    try:
        if "://" in address:  # Stanza would wait for ever on a silent host
            url = f"{address}/resources_{common.DEFAULT_RESOURCES_VERSION}.json"
            requests.get(url, stream=True, timeout=_PROBE_SECONDS).close()
        with stanza_models.quiet():
            if replace_damaged or not had_index:
                common.download_resources_json(str(folder), address)
            index = common.load_resources_json(str(folder))
            if language.lower() not in index:
                raise InputError(f"Stanza has no models of the language {language!r}. Give its code, such as es.")
            files = stanza_models.list_models(folder, index, language, package)
            if not replace_damaged and (others := _unlisted(folder, files)):
                message = f"is not the model that {INDEX} lists. Give another folder, or remove it if it is damaged."
                raise InputError(message, file=others[0])
            missing = [path for path in files if not os.path.lexists(path)]
            model_url = os.environ.get("STANZA_MODEL_URL", common.DEFAULT_MODEL_URL)
            stanza.download(language, str(folder), package, PROCESSORS, model_url=model_url, download_json=False)
    except InputError:
        raise
    except Exception as error:  # three HTTP libraries lie under Stanza, each with errors of its own
        if isinstance(error, OSError) and error.errno:
            raise  # a full disk or a folder that cannot be written
        older = f" If {folder} is from another version of Stanza, give a new folder." if had_index else ""
        raise UnavailableError(
            f"Stanza's models of {language!r} could not be downloaded ({_describe(error)}). Run again, set "
            "STANZA_RESOURCES_URL and STANZA_MODEL_URL to a mirror, or set gender.stanza.models to a copy of them."
            + older
        ) from error
    finally:  # the next download could not tell what this one left damaged from a file of the user's
        for path in _unlisted(folder, missing):
            path.unlink()
        if not (had_index or _has_public_index(folder)):
            (folder / INDEX).unlink(missing_ok=True)


def _unlisted(folder: Path, paths: Iterable[Path]) -> list[Path]:
    """Return the paths that exist, and whose checksum the folder's list of models does not have."""
    if not (present := [path for path in paths if os.path.lexists(path)]):
        return []
    listed = set(_MD5.findall((folder / INDEX).read_text("utf-8")))
    return [path for path in present if not (path.is_file() and _md5(path) in listed)]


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
