import hashlib
import lzma
import random
import shutil
from pathlib import Path

import pytest

from genderlens.errors import InputError, UnavailableError
from genderlens.pipeline.catalogue import Dataset, load_catalogue
from genderlens.pipeline.checksums import checksum
from genderlens.pipeline.datasets import obtain, why_unavailable
from genderlens.pipeline.execution import execute
from genderlens.pipeline.graph import Graph
from support.study import new_workspace

CONTENT = random.Random(0).randbytes(600_000)
SHA256 = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def dataset(server):
    server.files["corpus.txt"] = CONTENT
    mirror = {"path": "text/corpus.txt.xz", "checksum": f"content:{SHA256}"}
    download = {"url": server.url("corpus.txt"), "checksum": f"sha256:{SHA256}"}
    return Dataset(title="Corpus", holds=["text"], mirror=mirror, download=download)


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("GENDERLENS_MIRROR", str(tmp_path / "mirror"))
    return tmp_path / "store"


def test_a_download_is_verified_and_kept(dataset, server, store):
    assert obtain(dataset, store).read_bytes() == obtain(dataset, store).read_bytes() == CONTENT
    assert len(server.requests) == 1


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


@pytest.mark.parametrize(("megabytes", "linked"), [(1, False), (5000, True)])
def test_a_huge_dataset_is_linked_and_not_copied(store, write, tmp_path, megabytes, linked):
    mirrored = write("mirror/dump.txt", "text")
    entry = f"{{title: Dump, holds: [text], mirror: {{path: dump.txt}}, approximate: {{megabytes: {megabytes}}}}}"
    write("data/catalogue.yaml", f"datasets:\n  dump: {entry}\n")
    workspace = new_workspace(tmp_path, {"gender.corpora": {"es": "dump"}})
    params = workspace.params_file().validated()
    stage = Graph(params, workspace.catalogue()).stages["fetch-dump"]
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


def test_an_absent_file_says_why(dataset, server, store):
    server.files.clear()
    assert why_unavailable(dataset, store) == "the server answered 404"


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


def test_the_catalogue_matches_the_real_mirror(mirror):
    mirrored = [dataset for dataset in load_catalogue().datasets.values() if dataset.mirror]
    assert mirrored
    for dataset in mirrored:
        algorithm = dataset.mirror.checksum.partition(":")[0]
        assert checksum(mirror / dataset.mirror.path, algorithm, include=dataset.include) == dataset.mirror.checksum
        if dataset.download and "treebank" in dataset.holds:
            assert dataset.download.checksum == dataset.mirror.checksum.replace("content:", "sha256:")
