"""Wikimedia's monthly exports, in parts that SHA256SUMS lists, under the catalogue's own paths."""

import bz2
import hashlib
import shutil
from datetime import UTC, datetime, timedelta

import pytest
from dvc.repo import Repo

from genderlens.config.params_file import parse_assignments
from genderlens.datasets.catalogue import load_catalogue
from genderlens.errors import InputError, InputWarning, UnavailableError
from genderlens.execution.stage_command import execute
from genderlens.pipeline.dvc.commands import initialise
from genderlens.progress import silent
from genderlens.studies.registry import open_workspace
from genderlens.workspace.preparation import Request, edited_params, prepare
from support.downloads import point_catalogue_at, served_path, settle
from support.http_server import FileServer
from support.study import new_workspace

DATE = "2026-03-01"
PAGES = {"p1000p1999": "tretia", "p1p99": "prvá", "p100p999": "druhá"}
TEXT = "".join(f"Toto je {word} stránka o rieke.\n" for word in ("prvá", "druhá", "tretia"))


def dump(word):
    page = "<page><title>{}</title><ns>{}</ns><revision><text>Toto je {} stránka o rieke.</text></revision></page>"
    pages = page.format("Rieka", 0, word) + page.format("Diskusia:Rieka", 1, "diskusná")
    return bz2.compress(f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">{pages}</mediawiki>'.encode())


def export(date):
    parts = {f"skwiki-{date}-{pages}.xml.bz2": dump(word) for pages, word in PAGES.items()}
    sums = "".join(f"{hashlib.sha256(part).hexdigest()}  {name}\n" for name, part in parts.items())
    return parts | {"SHA256SUMS": sums.encode()}


def publish(server, date):
    folder = f"dumps.wikimedia.org/other/mediawiki_content_current/skwiki/{date}/xml/bzip2/"
    server.files |= {folder + name: content for name, content in export(date).items()}
    return folder


@pytest.fixture(scope="module")
def template(tmp_path_factory):
    """A server, and a folder whose catalogue points at it. All tests share both, so the catalogue is parsed once."""
    root = tmp_path_factory.mktemp("exports") / "template"
    new_workspace(root, {"studies": ["gender"], "gender.corpora": {"sk": "wikipedia-sk"}})
    with FileServer() as server:
        point_catalogue_at(server, root)
        initialise(root)
        yield server, root


@pytest.fixture
def server(template, pauses):
    server, _ = template
    server.reset()
    for dataset in load_catalogue().datasets.values():
        if dataset.download and not dataset.download.parts:
            server.files[served_path(dataset.download.addresses[0])] = b"not read here"
    return server


@pytest.fixture
def workspace(template, server):
    _, root = template
    shutil.rmtree(copy := root.with_name("workspace"), ignore_errors=True)
    return open_workspace(shutil.copytree(root, copy))


def extracted(workspace, date=DATE):
    (file := workspace.params_file()).update({"gender.wikipedia_date": date})
    file.save()
    params = file.validated()
    stages = workspace.graph(params).stages
    for name in ("fetch-wikipedia-sk", "extract-sk"):
        execute(workspace, stages[name], params, threads=1, progress=silent)
    return (workspace.root / stages["extract-sk"].path("paragraphs.txt")).read_text("utf-8")


def test_the_articles_of_every_part_are_read_in_the_order_of_their_pages(workspace, server):
    publish(server, DATE)
    assert extracted(workspace) == TEXT
    report = workspace.graph(workspace.params_file().validated()).stages["report"]
    assert report.arguments["titles"]["wikipedia-sk"] == f"Slovak Wikipedia of {DATE}"


def test_a_part_with_a_wrong_checksum_is_named_and_the_others_are_kept(workspace, server):
    folder = publish(server, DATE)
    server.files[(last := f"{folder}skwiki-{DATE}-p100p999.xml.bz2")] = dump("iná")
    with pytest.raises(UnavailableError, match=r"p100p999\.xml\.bz2: the checksum is sha256:"):
        extracted(workspace)
    publish(server, DATE)
    server.requests.clear()
    assert extracted(workspace) == TEXT
    assert [path for path, _ in server.requests] == [f"/{folder}SHA256SUMS", f"/{last}"]


@pytest.mark.parametrize("name", ["../../params.yaml", "/etc/x", "//127.0.0.1:9/x", "partial"])
def test_a_list_that_names_a_file_elsewhere_is_refused(workspace, server, name):
    folder = publish(server, DATE)
    server.files[f"{folder}SHA256SUMS"] += f"{'0' * 64}  {name}\n".encode()
    with pytest.raises(UnavailableError, match="SHA256SUMS is no list"):
        extracted(workspace)
    assert len(server.requests) == 1


def test_parts_that_were_downloaded_by_hand_go_where_the_message_says(workspace, write):
    folder = workspace.downloads / f"skwiki-{DATE}"
    with pytest.raises(UnavailableError, match=f"404.*put SHA256SUMS and the files that it lists in {folder}"):
        settle(workspace, Request(overrides={"gender.wikipedia_date": DATE}))
    first, *_ = (paths := [write(folder / name, content) for name, content in export(DATE).items()])
    whole = first.read_bytes()
    first.write_bytes(whole[:-1])
    with pytest.raises(InputError, match=f"{first.name}: the checksum is"):
        extracted(workspace)
    first.write_bytes(whole)
    assert extracted(workspace) == TEXT
    assert all(path.exists() for path in paths)


@pytest.mark.parametrize("complete", [True, False])
def test_without_a_date_the_newest_complete_export_is_written_to_the_settings(workspace, server, complete):
    first = datetime.now(UTC).date().replace(day=1)
    months = [str((first - timedelta(days=1)).replace(day=1)), str(first)][: 1 + complete]
    for month in months:
        publish(server, month)
    settle(workspace, Request())
    publish(server, str(first))
    assert settle(workspace, Request()).gender.wikipedia_date == months[-1]


def test_a_dump_that_the_last_release_downloaded_is_read_until_a_date_is_set(workspace, server, write):
    write(workspace.downloads / "0123456789abcdef" / "skwiki-latest-pages-articles.xml.bz2", dump("stará"))
    assert settle(workspace, Request()).gender.wikipedia_date is None
    with pytest.warns(InputWarning, match="skwiki-latest-pages-articles.xml.bz2 is read in place of"):
        assert extracted(workspace, None) == "Toto je stará stránka o rieke.\n"
    publish(server, DATE)
    assert extracted(workspace) == TEXT


@pytest.mark.parametrize("typed", ["2026-03-01", "'2026-03-01'", "2026-03", "20260301"])
@pytest.mark.parametrize("in_file", [False, True])
def test_a_date_as_people_type_it_is_stored_so_that_dvc_reads_it(workspace, server, typed, in_file):
    publish(server, DATE)
    if in_file:
        path = workspace.root / "params.yaml"
        path.write_text(path.read_text().replace("wikipedia_date: null", f"wikipedia_date: {typed}"))
    overrides = parse_assignments([] if in_file else [f"gender.wikipedia_date={typed}"])
    assert settle(workspace, Request(overrides=overrides)).gender.wikipedia_date == DATE
    if typed == DATE:
        prepare(workspace, Request())
        with Repo(str(workspace.root)) as repo:
            assert "fetch-wikipedia-sk" in [stage.name for stage in repo.index.stages if not stage.is_data_source]


@pytest.mark.parametrize("typed", ["2026-03-20", "2026-13", "latest", "../2026-03-01"])
def test_another_date_is_refused(workspace, typed):
    with pytest.raises(InputError, match=r"gender\.wikipedia_date cannot be .* first of each month"):
        edited_params(workspace, Request(overrides=parse_assignments([f"gender.wikipedia_date={typed}"])))
