"""The packaged catalogue lets a stranger compute all that the manual reports."""

import gzip
import lzma
import re
from functools import cache, partial

import pytest

from genderlens.datasets.catalogue import load_catalogue
from genderlens.datasets.checksums import checksum
from genderlens.datasets.store import obtain
from genderlens.studies.registry import open_workspace
from genderlens.workspace.preparation import Request, edited_params
from support.downloads import point_catalogue_at, served_path
from support.study import new_workspace

PINNED = re.compile(r"https://(github\.com/[^/]+/[^/]+/archive|raw\.githubusercontent\.com/[^/]+/[^/]+)/[0-9a-f]{40}\b")


def datasets_of(profile, root):
    params = edited_params(new_workspace(root), Request(profile)).validated()
    names = open_workspace(root).graph(params).datasets
    return {name: dataset for name in names if not (dataset := load_catalogue().datasets[name]).builtin}


@pytest.mark.parametrize("profile", ["quick", "multilingual"])
def test_every_dataset_has_a_pinned_address_and_a_checksum(profile, tmp_path):
    datasets = datasets_of(profile, tmp_path)
    assert {"un-debates", "eltec-es", "northeuralex"} < datasets.keys()
    for name, dataset in datasets.items():
        assert dataset.download, name
        assert PINNED.match(dataset.download.addresses[0]), name
        assert dataset.download.checksum, name
        assert dataset.download.convert is None or dataset.download.convert.checksum, name


def test_the_gender_study_of_paper_verifies_all_that_it_reads(tmp_path):
    for name, dataset in datasets_of("paper", tmp_path).items():
        if "dated" not in dataset.holds:
            assert dataset.download.parts or (dataset.download.checksum and PINNED.match(dataset.download.addresses[0]))
            assert dataset.download.parts == name.startswith("wikipedia-")


@pytest.mark.parametrize("name", [name for name, dataset in load_catalogue().datasets.items() if dataset.mirror])
def test_the_mirror_holds_what_a_download_gives(mirror, name):
    dataset = load_catalogue().datasets[name]
    path, download = mirror / dataset.mirror.path, dataset.download
    found = cache(partial(checksum, path, include=dataset.include))
    assert found(dataset.mirror.checksum.partition(":")[0]) == dataset.mirror.checksum
    if download and name != "northeuralex":  # of which the mirror has an extract
        expected = download.convert.checksum if download.convert else download.checksum
        assert found("content") == expected.replace("sha256:", "content:")


@pytest.mark.parametrize("name", ["eltec-es", "ud-es-ancora-dev", "ud-es-ancora-test", "garg-occupations", "weat"])
def test_the_real_files_in_their_published_form_pass_from_the_catalogues_own_paths(mirror, server, tmp_path, name):
    packaged = load_catalogue().datasets[name]
    content, address = (mirror / packaged.mirror.path).read_bytes(), packaged.download.addresses[0]
    if packaged.mirror.path.endswith(".xz"):
        content = lzma.decompress(content)
    server.files[served_path(address)] = published = gzip.compress(content, 1) if address.endswith(".gz") else content
    workspace = new_workspace(tmp_path)
    point_catalogue_at(server, tmp_path)
    assert obtain(workspace.catalogue().datasets[name], workspace.downloads).read_bytes() == published
