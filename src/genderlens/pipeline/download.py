"""HTTP downloads that resume where they were cut."""

from http import HTTPStatus
from pathlib import Path

import requests

from genderlens.errors import UnavailableError
from genderlens.progress import Progress, silent

_ATTEMPTS = 3
_PROBE_SECONDS = 5
_PATIENCE_SECONDS = 60
# Offsets count stored bytes, so the server must not compress the transfer.
_HEADERS = {"User-Agent": "genderlens", "Accept-Encoding": "identity"}


def why_unreachable(url: str) -> str | None:
    """Ask for the file without reading it, and give up within seconds."""
    try:
        with requests.get(url, headers=_HEADERS, stream=True, timeout=_PROBE_SECONDS) as response:
            response.raise_for_status()
    except requests.RequestException as error:
        return _describe(error)
    return None


def download(url: str, partial: Path, *, progress: Progress = silent) -> None:
    """Complete the file `partial`. After a failure it keeps what arrived, for the next call."""
    partial.parent.mkdir(parents=True, exist_ok=True)
    for attempt in range(1, _ATTEMPTS + 1):
        try:
            return _continue(url, partial, progress)
        except requests.RequestException as error:
            if attempt == _ATTEMPTS:
                raise UnavailableError(
                    f"{url} could not be downloaded ({_describe(error)}). Run again to resume."
                ) from error
    return None


def _continue(url: str, partial: Path, progress: Progress) -> None:
    done = partial.stat().st_size if partial.exists() else 0
    headers = {**_HEADERS, "Range": f"bytes={done}-"} if done else _HEADERS
    with requests.get(url, headers=headers, stream=True, timeout=_PATIENCE_SECONDS) as response:
        if response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            partial.unlink(missing_ok=True)
        response.raise_for_status()
        if response.status_code != HTTPStatus.PARTIAL_CONTENT:
            done = 0
        total = done + int(response.headers.get("Content-Length", 0))
        with partial.open("ab" if done else "wb") as stream:
            for chunk in response.iter_content(1 << 16):
                done += stream.write(chunk)
                progress(done, max(done, total))


def _describe(error: requests.RequestException) -> str:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"the server answered {error.response.status_code}"
    if isinstance(error, requests.Timeout):
        return "no answer in time"
    if isinstance(error, requests.exceptions.SSLError):
        return "its certificate was not accepted"
    return "no connection" if isinstance(error, requests.ConnectionError) else "the transfer was cut"
