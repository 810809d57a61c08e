"""What goes wrong between an address and a whole file, against a local server."""

import time
from email.utils import formatdate
from importlib.metadata import version

import pytest

from genderlens.datasets import store as datasets
from genderlens.datasets.catalogue import Dataset
from genderlens.datasets.checksums import is_web_page
from genderlens.datasets.store import obtain, why_unavailable
from genderlens.errors import InputWarning, UnavailableError
from support.downloads import CONTENT

PAGE = b"<!DOCTYPE html>\n<html><head><style>p {color: red}</style></head><body><p>Sign the guest&shy;book</p></body>"


def test_a_cut_download_resumes(dataset, server, store):
    server.cut_after = 2**17
    with pytest.raises(UnavailableError, match="Run again to resume"):
        obtain(dataset, store)
    server.cut_after = None
    assert obtain(dataset, store).read_bytes() == CONTENT
    assert [wanted for _, wanted in server.requests] == [None, *(f"bytes={n * 2**17}-" for n in (1, 2, 3))]


def test_a_server_that_cannot_resume_starts_over(dataset, server, store):
    server.cut_after, server.honours_ranges = 2**17, False
    with pytest.raises(UnavailableError):
        obtain(dataset, store)
    server.cut_after = None
    assert obtain(dataset, store).read_bytes() == CONTENT


@pytest.fixture
def latest(server, store):
    """A dataset without a checksum, whose address will serve another file some day."""
    server.files["latest.txt"] = CONTENT
    return Dataset(title="Latest", holds=["text"], download={"url": server.url("latest.txt")})


def cut_short(dataset, server, store):
    server.cut_after = 2**17
    with pytest.raises(UnavailableError):
        obtain(dataset, store, huge=True)
    server.cut_after = None


@pytest.mark.parametrize("edition", [{"ETag": '"1"'}, {"ETag": 'W/"1"', "Last-Modified": "1 March"}])
def test_an_unchanged_file_resumes_without_a_checksum(latest, server, store, edition):
    server.edition = edition
    cut_short(latest, server, store)
    assert obtain(latest, store, huge=True).read_bytes() == CONTENT
    assert server.requests[-1][1] == f"bytes={3 * 2**17}-"


@pytest.mark.parametrize(("header", "heeded"), [("ETag", True), ("Last-Modified", True), ("ETag", False), (None, True)])
def test_two_editions_are_never_spliced(latest, server, store, header, heeded):
    server.edition, server.honours_if_range = {header: '"1"'} if header else {}, heeded
    cut_short(latest, server, store)
    server.edition, server.files["latest.txt"] = dict.fromkeys(server.edition, '"2"'), CONTENT[::-1]
    assert obtain(latest, store, huge=True).read_bytes() == CONTENT[::-1]


def files(store):
    return [path for path in store.rglob("*") if path.is_file() and path.suffix != ".lock"]


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ((200, {"Content-Type": "text/html"}, PAGE), 'sent a web page in place of the file: "Sign the guestbook"'),
        ((200, {"Content-Type": "application/octet-stream"}, PAGE), "sent a web page"),
        ((200, {}, b""), "sent an empty file"),
        ((202, {}, b""), "answered 202"),
        ((204, {}, b""), "answered 204"),
        ((400, {}, b'{"status": "ERROR", "message": "A guestbook entry is required."}'), '400: "A guestbook entry'),
        ((403, {}, b"Set a \x1b[2Juser agent.\n"), r'403: "Set a \[2Juser agent."; .* GENDERLENS_CONTACT'),
        ((404, {}, b"x" * 5000), '404: "x{200}…"'),
    ],
)
def test_an_answer_that_is_not_the_file_is_quoted_and_never_kept(latest, server, store, answer, reason):
    server.answers["latest.txt"] = [answer] * 6
    with pytest.raises(UnavailableError, match=reason) as refusal:
        obtain(latest, store)
    assert why_unavailable(latest, store) == str(refusal.value)
    assert files(store) == []
    server.answers.clear()
    assert obtain(latest, store).read_bytes() == CONTENT


@pytest.mark.parametrize("junk", [PAGE, b""])
def test_a_page_that_the_last_release_kept_as_the_dataset_is_replaced(latest, store, junk):
    obtain(latest, store).write_bytes(junk)
    assert obtain(latest, store).read_bytes() == CONTENT


def test_a_page_does_not_spoil_the_part_that_has_arrived(dataset, server, store):
    cut_short(dataset, server, store)
    server.answers["corpus.txt"] = [(200, {}, PAGE)]
    with pytest.raises(UnavailableError, match="web page"):
        obtain(dataset, store)
    assert obtain(dataset, store).read_bytes() == CONTENT
    assert server.requests[-1][1] == f"bytes={3 * 2**17}-"


def test_a_table_that_the_server_calls_html_is_still_a_table(latest, server, store):
    server.answers["latest.txt"] = [(200, {"Content-Type": "text/html"}, b"year,text\n1950,<html> is a tag\n")]
    assert obtain(latest, store).read_text().startswith("year,text")


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        (b'\xef\xbb\xbf\n<?xml version="1.0"?>\n<!-- a -->\n<HTML lang="en">', True),
        (b"<script>location = '/login'</script>", True),
        (b'<?xml version="1.0"?><TEI><text><body><div>', False),
        (b"<mediawiki>", False),
        (b'<doc id="1">', False),
    ],
)
def test_web_pages_are_told_from_corpora_in_xml(start, expected):
    assert is_web_page(start) == expected


@pytest.mark.parametrize("status", [202, 429, 503])
def test_the_wait_that_a_server_asks_for_is_kept(dataset, server, store, pauses, status):
    server.answers["corpus.txt"] = [(status, {"Retry-After": "5"}, b"")] * 2
    with pytest.warns(InputWarning, match="waiting 5 s"):
        assert obtain(dataset, store).read_bytes() == CONTENT
    assert (pauses, len(server.requests)) == ([5, 5], 3)


def test_a_wait_may_be_given_as_a_date(dataset, server, store, pauses):
    server.answers["corpus.txt"] = [(429, {"Retry-After": formatdate(time.time() + 200, usegmt=True)}, b"")]
    with pytest.warns(InputWarning, match="waiting"):
        obtain(dataset, store)
    assert pauses == [pytest.approx(150, abs=50)]


@pytest.mark.parametrize("headers", [{}, {"Retry-After": "soon"}])
def test_without_a_named_wait_the_pause_doubles(dataset, server, store, pauses, headers):
    server.answers["corpus.txt"] = [(429, headers, b"Slow down")] * 3
    with pytest.raises(UnavailableError, match='429: "Slow down"'):
        obtain(dataset, store)
    assert pauses == [2, 4]


@pytest.mark.parametrize(
    ("answer", "reason"), [((429, {"Retry-After": "3600"}, b""), "a wait of 60 minutes"), ((400, {}, b""), "400")]
)
def test_a_refusal_or_a_long_wait_gets_no_second_request(dataset, server, store, pauses, answer, reason):
    server.answers["corpus.txt"] = [answer]
    with pytest.raises(UnavailableError, match=reason):
        obtain(dataset, store)
    assert (pauses, len(server.requests)) == ([], 1)


def stop_during_the_checksum(dataset, store, monkeypatch):
    def interrupt(*arguments, **options):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(datasets, "fault_in", interrupt)
        obtain(dataset, store)


def test_a_file_whose_checksum_was_stopped_is_not_downloaded_again(dataset, server, store, monkeypatch):
    stop_during_the_checksum(dataset, store, monkeypatch)
    assert obtain(dataset, store).read_bytes() == CONTENT
    assert len(server.requests) == 1


def test_a_whole_file_without_a_checksum_outlives_a_416(latest, server, store):
    def interrupt(done, total):
        if done == total:
            raise KeyboardInterrupt

    server.edition = {"ETag": '"1"'}
    with pytest.raises(KeyboardInterrupt):
        obtain(latest, store, progress=interrupt)
    assert obtain(latest, store).read_bytes() == CONTENT
    assert [wanted for _, wanted in server.requests] == [None, f"bytes={len(CONTENT)}-"]


@pytest.mark.parametrize("kept", [b"wrong", CONTENT[::-1], CONTENT + b"more"], ids=len)
def test_a_kept_part_that_is_wrong_costs_only_a_new_download(dataset, server, store, kept):
    cut_short(dataset, server, store)
    next(store.glob("*/partial/corpus.txt")).write_bytes(kept)
    assert obtain(dataset, store).read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("contact", "sent"),
    [("", ""), ("lab@example.org", " (lab@example.org)"), ("Łab\r\nX: (1)", " (%C5%81ab X: %281%29)")],
)
def test_every_request_names_the_version_and_any_contact(dataset, server, store, monkeypatch, contact, sent):
    monkeypatch.setenv("GENDERLENS_CONTACT", contact)
    why_unavailable(dataset, store)
    obtain(dataset, store)
    assert server.agents == [f"genderlens/{version('genderlens')}{sent}"] * 2
