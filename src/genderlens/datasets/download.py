"""HTTP downloads that resume where they were cut, wait when they are told to, and refuse what is not the file."""

import html
import json
import os
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from http import HTTPStatus
from importlib.metadata import version
from itertools import chain, count
from pathlib import Path
from time import sleep
from urllib.parse import quote

import requests
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from genderlens.corpus.text import normalise
from genderlens.datasets.checksums import START_BYTES, is_web_page
from genderlens.errors import InputWarning
from genderlens.progress import Progress, silent

CONTACT_VARIABLE = "GENDERLENS_CONTACT"

_ATTEMPTS = 3
_PAUSE_SECONDS = 2.0  # before the second attempt, and twice that before the third
_LONGEST_WAIT_SECONDS = 300
_TIMEOUT_SECONDS = (20, 60)  # to connect, and between two pieces of the answer
_CHUNK_BYTES = 1 << 16
_LONGEST_MESSAGE = 200
_TRANSIENT = {HTTPStatus.ACCEPTED, HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS, 500, 502, 503, 504}
_NETWORK_FAULTS = {  # the first that applies is told, as most are also a ConnectionError
    requests.exceptions.SSLError: "its certificate was not accepted",
    requests.Timeout: "no answer in time",
    requests.exceptions.ProxyError: "no connection through the proxy",
    requests.ConnectionError: "no connection",
    requests.exceptions.ChunkedEncodingError: "the transfer was cut",
}
_MARKUP = re.compile(r"<(script|style)\b.*?(?:</\1>|\Z)|<!--.*?(?:-->|\Z)|<[^<>]*>", re.IGNORECASE | re.DOTALL)


class DownloadError(Exception):
    """An address did not give the file. The message says why, with the server's own words if it sent any."""

    def __init__(self, reason: str, *, wait: float | None = None) -> None:
        """`wait` is how many seconds the server asked for, 0 if it named none, and None if asking again is futile."""
        super().__init__(reason)
        self.wait = wait


def user_agent() -> str:
    """Return `name/version (contact)`, as Wikimedia asks, or without a contact the name and version alone."""
    contact = quote(normalise(os.environ.get(CONTACT_VARIABLE, "")), safe=" !#$%&'*+,/:;<=>?@")
    return f"genderlens/{version('genderlens')}" + (f" ({contact})" if contact else "")


def why_unreachable(url: str) -> str | None:
    """Return why the address does not give its file, or None if it does. Only the file's start is read."""

    def ask() -> None:
        with _get(url, {}) as response:
            _content(response)

    try:
        _with_retries(url, ask)
    except DownloadError as error:
        return str(error)
    return None


def download(
    url: str, destination: Path, *, fault: Callable[[Path], str | None] | None = None, progress: Progress = silent
) -> None:
    """Write the file to `destination` once it is whole, and `fault` finds nothing wrong with it.

    What arrived before a failure is kept for the next call. That call resumes only if the server has the same version
    of the file or, where it names no version, if there is a `fault` to check the result. `progress` gets a total of 0
    from a server that does not say how long the file is.
    """
    partial = destination.parent / "partial" / destination.name
    partial.parent.mkdir(parents=True, exist_ok=True)
    is_fresh = not partial.exists()
    is_whole = bool(not is_fresh and fault and not fault(partial))  # the last run was stopped during its check
    while not is_whole:
        _with_retries(url, lambda: _transfer(url, partial, checked=bool(fault), progress=progress))
        if not (fault and (problem := fault(partial))):
            break
        partial.unlink()
        _etag_file(partial).unlink(missing_ok=True)
        if is_fresh:
            raise DownloadError(f"{problem}, so the download was discarded")
        is_fresh = True  # the part that was kept may have been at fault
    partial.replace(destination)
    _etag_file(partial).unlink(missing_ok=True)


def _with_retries(url: str, attempt: Callable[[], None]) -> None:
    """Try again after a fault that may pass: when the server says, or else after a pause that doubles."""
    for number in count(1):
        try:
            return attempt()
        except requests.RequestException as error:
            reason = next((text for kind, text in _NETWORK_FAULTS.items() if isinstance(error, kind)), None)
            failure = DownloadError(reason, wait=0) if reason else DownloadError(str(error))
        except DownloadError as error:
            failure = error
        if failure.wait is None or number == _ATTEMPTS:
            break
        if failure.wait > _LONGEST_WAIT_SECONDS:
            raise DownloadError(f"{failure}, and asks for a wait of {failure.wait / 60:,.0f} minutes")
        if failure.wait:
            warnings.warn(f"{url}: waiting {failure.wait:.0f} s, as the server asks.", InputWarning, stacklevel=1)
        sleep(max(failure.wait, _PAUSE_SECONDS * 2 ** (number - 1)))
    raise failure


def _get(url: str, headers: dict[str, str]) -> requests.Response:
    """Offsets count stored bytes, so the server is asked not to compress the transfer."""
    own = {"User-Agent": user_agent(), "Accept-Encoding": "identity"}
    return requests.get(url, headers=own | headers, stream=True, timeout=_TIMEOUT_SECONDS)


def _transfer(url: str, partial: Path, *, checked: bool, progress: Progress) -> None:
    note = _etag_file(partial)
    validator = note.read_text("utf-8") if note.exists() else ""
    done = partial.stat().st_size if partial.exists() and (validator or checked) else 0
    resuming = {"Range": f"bytes={done}-", "If-Range": validator} if done else {}
    with _get(url, {name: value for name, value in resuming.items() if value}) as response:
        at_end = response.status_code == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE
        resumed = response.status_code == HTTPStatus.PARTIAL_CONTENT
        if done and at_end and response.headers.get("Content-Range") == f"bytes */{done}":
            return None  # nothing was left to fetch
        changed = resumed and validator and _validator(response) != validator  # not every server heeds If-Range
        if done and (at_end or changed):
            partial.unlink()
            return _transfer(url, partial, checked=checked, progress=progress)
        chunks = _content(response)
        done = done if resumed else 0
        total = done + int(length) if (length := response.headers.get("Content-Length", "")).isdecimal() else 0
        with partial.open("ab" if done else "wb") as stream:
            note.write_text(_validator(response), "utf-8")
            for chunk in chunks:
                done += stream.write(chunk)
                progress(done, total)
    return None


def _content(response: requests.Response) -> Iterator[bytes]:
    """Return the body in chunks, once its status and its first bytes show that it is the file."""
    chunks = response.iter_content(_CHUNK_BYTES)
    status = response.status_code
    start = b""
    while len(start) < START_BYTES and (chunk := next(chunks, b"")):
        start += chunk
    if status not in (HTTPStatus.OK, HTTPStatus.PARTIAL_CONTENT):
        reason = f"the server answered {status}{_message(start)}"
        if status in (HTTPStatus.FORBIDDEN, HTTPStatus.TOO_MANY_REQUESTS) and not os.environ.get(CONTACT_VARIABLE):
            reason += f"; some servers want your email address in {CONTACT_VARIABLE}"
        raise DownloadError(reason, wait=_retry_after(response) if status in _TRANSIENT else None)
    if not start:
        raise DownloadError("the server sent an empty file", wait=0)
    if status == HTTPStatus.OK and is_web_page(start):
        raise DownloadError(f"the server sent a web page in place of the file{_message(start)}")
    return chain([start], chunks)


def _message(body: bytes) -> str:
    """Return the server's own words, from JSON, a web page or plain text, as the end of a sentence."""
    text = body.decode(errors="replace")
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        text = str(json.loads(text)["message"])
    text = "".join(filter(str.isprintable, normalise(html.unescape(_MARKUP.sub(" ", text)))))
    return f': "{text[:_LONGEST_MESSAGE]}{"…" if len(text) > _LONGEST_MESSAGE else ""}"' if text else ""


def _retry_after(response: requests.Response) -> float:
    with suppress(InvalidHeader):
        return Retry().parse_retry_after(response.headers.get("Retry-After", "0"))
    return 0


def _etag_file(partial: Path) -> Path:
    return partial.with_name(f"{partial.name}.edition")


def _validator(response: requests.Response) -> str:
    """Return what If-Range accepts: an entity tag that is not weak, or else the time of the last change."""
    tag = response.headers.get("ETag", "")
    return tag if tag.startswith('"') else response.headers.get("Last-Modified", "")
