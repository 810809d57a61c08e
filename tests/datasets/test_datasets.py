import hashlib
import lzma
import shutil
from pathlib import Path

import pytest

from genderlens.datasets.catalogue import Dataset, load_catalogue
from genderlens.datasets.checksums import checksum
from genderlens.datasets.store import obtain, why_unavailable
from genderlens.errors import InputError, InputWarning, UnavailableError
from genderlens.execution.stage_command import execute
from support.downloads import CONTENT, SHA256
from support.study import call, new_workspace


def test_a_download_is_verified_and_kept(dataset, server, store):
    assert obtain(dataset, store).read_bytes() == obtain(dataset, store).read_bytes() == CONTENT
    assert len(server.requests) == 1


@pytest.mark.parametrize(("megabytes", "linked"), [(1, False), (5000, True)])
def test_a_huge_dataset_is_linked_and_not_copied(store, write, tmp_path, megabytes, linked):
    mirrored = write("mirror/dump.txt", "text")
    entry = f"{{title: Dump, holds: [text], mirror: {{path: dump.txt}}, approximate: {{megabytes: {megabytes}}}}}"
    write("data/catalogue.yaml", f"datasets:\n  dump: {entry}\n")
    workspace = new_workspace(tmp_path, {"gender.corpora": {"es": "dump"}})
    params = workspace.params_file().validated()
    stage = workspace.graph(params).stages["fetch-dump"]
    execute(workspace, stage, params, threads=1, progress=print)
    fetched = tmp_path / stage.path("files/dump.txt")
    assert (fetched.read_text(), fetched.samefile(mirrored)) == ("text", linked)


def test_a_wrong_download_is_discarded(dataset, server, store):
    server.files["corpus.txt"] = b"something else"
    with pytest.raises(InputError, match=f"the catalogue expects sha256:{SHA256}"):
        obtain(dataset, store)
    assert not [path for path in store.rglob("*") if path.is_file()]


@pytest.mark.parametrize(("name", "pack"), [("text/corpus.txt.xz", lzma.compress), ("corpus.txt", bytes)])
def test_the_mirror_comes_before_the_network(dataset, server, store, write, name, pack):
    mirrored = write(f"mirror/{name}", pack(CONTENT))
    assert why_unavailable(dataset, store) is None
    assert obtain(dataset, store).read_bytes() == mirrored.read_bytes()
    assert server.requests == []


def test_a_wrong_mirror_copy_is_refused_and_left_alone(dataset, store, write):
    mirrored = write("mirror/text/corpus.txt.xz", lzma.compress(b"other"))
    with pytest.raises(InputError, match=r"corpus\.txt\.xz: the checksum is"):
        obtain(dataset, store)
    assert mirrored.exists()


def test_an_absent_file_says_what_why_and_where_to_put_it_and_is_then_found_there(dataset, server, store, write):
    server.files.clear()
    place = store / "corpus.txt"
    assert why_unavailable(dataset, store) == (
        f"Corpus could not be downloaded from {server.url('corpus.txt')} (the server answered 404). "
        f"Run again to resume, or put the file at {place} (or at the top of $GENDERLENS_MIRROR)"
    )
    write(place, CONTENT)
    assert why_unavailable(dataset, store) is None
    assert obtain(dataset, store).read_bytes() == place.read_bytes() == CONTENT


def at_addresses(server, *names, **download):
    download = {
        "url": list(map(server.url, names)),
        "filename": "corpus.txt",
        "checksum": f"sha256:{SHA256}",
    } | download
    return Dataset(title="Corpus", holds=["text"], download=download)


def test_addresses_are_tried_in_order_until_one_gives_the_right_file(server, store):
    server.files = {"wrong": b"other", "page": b"<html>Log in</html>", "right": CONTENT, "spare": CONTENT}
    dataset = at_addresses(server, "absent", "wrong", "page", "right", "spare")
    assert obtain(dataset, store).read_bytes() == CONTENT
    assert [path for path, _ in server.requests] == ["/absent", "/wrong", "/page", "/right"]


def test_each_address_that_fails_gives_its_own_reason(server, store):
    server.files = {"wrong": b"other"}
    assert why_unavailable(at_addresses(server, "absent", "wrong"), store) is None
    with pytest.raises(
        UnavailableError, match=r"absent \(the server answered 404\) and from .*wrong \(the checksum is"
    ):
        obtain(at_addresses(server, "absent", "wrong"), store)


def test_a_file_from_an_earlier_address_serves_only_if_it_has_the_checksum(server, store):
    server.files = {"old": CONTENT, "changed": b"other"}
    obtain(at_addresses(server, "old", checksum=None), store)
    assert obtain(at_addresses(server, "new"), store).read_bytes() == CONTENT
    other = f"sha256:{hashlib.sha256(b'other').hexdigest()}"
    assert obtain(at_addresses(server, "changed", checksum=other), store).read_bytes() == b"other"


def test_what_the_last_release_downloaded_is_found_in_its_place(store, write):
    key = b'{"url":"http://127.0.0.1:9/\xc3\xa9.txt","filename":null,"checksum":null}'
    kept = write(store / hashlib.sha256(key).hexdigest()[:16] / "é.txt", "text")
    assert obtain(Dataset(title="Own", holds=["text"], download={"url": "http://127.0.0.1:9/é.txt"}), store) == kept


@pytest.mark.parametrize("folder", ["mirror", "store"])
@pytest.mark.parametrize("name", ["UNGDC_1946-2025.tar.gz", "UNGDC_1946-2025.tar"])
def test_the_official_un_release_is_read_if_the_user_has_downloaded_it(server, store, write, folder, name):
    packaged = load_catalogue().datasets["un-debates"]
    dataset = packaged.model_copy(update={"download": packaged.download.model_copy(update={"url": server.url("un")})})
    write(f"{folder}/UNGDC_1946-2026.tar.gz", "<!DOCTYPE html><title>Guestbook</title>")
    assert "UNGDC_1946-*.tar.gz from https://doi.org/10.7910/DVN/0TJX8Y" in why_unavailable(dataset, store)
    write(f"{folder}/UNGDC_1946-2024.tar.gz", CONTENT)
    newest = write(f"{folder}/{name}", CONTENT)
    assert why_unavailable(dataset, store) is None
    with pytest.warns(InputWarning, match=f"{name} is read in place of .* may differ from the published"):
        assert obtain(dataset, store) == newest


@pytest.mark.parametrize("content", [b"", b"a\r\nb\0", CONTENT], ids=len)
def test_a_git_blob_checksum_is_the_one_that_git_gives(write, tmp_path, content):
    by_git = call(tmp_path, "git", "hash-object", "--no-filters", write("file", content)).stdout.strip()
    assert checksum(tmp_path / "file", "git-blob") == f"git-blob:{by_git}"


def test_a_content_checksum_outlives_repacking_but_not_a_change(write, tmp_path):
    def packed(top, packing):
        archive = shutil.make_archive(tmp_path / top, packing, tmp_path, top)
        return checksum(Path(archive), "content", include="level1/*.xml")

    for name, text in {
        "a/level1/x.xml": "1",
        "b/level1/x.xml": "1",
        "b/level0/x.xml": "0",
        "c/level1/x.xml": "2",
    }.items():
        write(name, text)
    assert packed("a", "xztar") == packed("b", "zip") != packed("c", "xztar")
