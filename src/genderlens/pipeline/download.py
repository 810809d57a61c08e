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


def download(url: str, partial: Path, *, checked: bool = True, progress: Progress = silent) -> None:
    """Complete the file `partial`. After a failure it keeps what arrived, for the next call.

    It resumes only if the server still has the same edition of the file. Where the server names none, it resumes
    only if the caller will have `checked` the result against a checksum.
    """
    partial.parent.mkdir(parents=True, exist_ok=True)
    for attempt in range(1, _ATTEMPTS + 1):
        try:
            return _continue(url, partial, checked, progress)
        except requests.RequestException as error:
            if attempt == _ATTEMPTS:
                raise UnavailableError(
                    f"{url} could not be downloaded ({_describe(error)}). Run again to resume."
                ) from error
    return None


def _continue(url: str, partial: Path, checked: bool, progress: Progress) -> None:
    note = partial.with_name(f"{partial.name}.edition")
    edition = note.read_text("utf-8") if note.exists() else ""
    done = partial.stat().st_size if partial.exists() and (edition or checked) else 0
    resuming = {"Range": f"bytes={done}-", "If-Range": edition} if done else {}
    headers = _HEADERS | {name: value for name, value in resuming.items() if value}
    with requests.get(url, headers=headers, stream=True, timeout=_PATIENCE_SECONDS) as response:
        resumed = response.status_code == HTTPStatus.PARTIAL_CONTENT
        # Not every server heeds If-Range.
        changed = resumed and edition and _edition(response) != edition
        if changed or response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            partial.unlink(missing_ok=True)
            raise requests.RequestException("the file changed at its address")
        response.raise_for_status()
        done = done if resumed else 0
        total = done + int(response.headers.get("Content-Length", 0))
        with partial.open("ab" if done else "wb") as stream:
            note.write_text(_edition(response), "utf-8")
            for chunk in response.iter_content(1 << 16):
                done += stream.write(chunk)
                progress(done, max(done, total))
    note.unlink()


def _edition(response: requests.Response) -> str:
    """What If-Range accepts: an entity tag that is not weak, or else the time of the last change."""
    tag = response.headers.get("ETag", "")
    return tag if tag.startswith('"') else response.headers.get("Last-Modified", "")


def _describe(error: requests.RequestException) -> str:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"the server answered {error.response.status_code}"
    if isinstance(error, requests.Timeout):
        return "no answer in time"
    if isinstance(error, requests.exceptions.SSLError):
        return "its certificate was not accepted"
    return "no connection" if isinstance(error, requests.ConnectionError) else "the transfer was cut"
