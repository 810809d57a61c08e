import io
import stat
import tarfile
import zipfile
from collections import Counter

import pytest

from genderlens.corpus.running.documents import read_documents
from genderlens.errors import InputError


def tar(path, name, link=None, kind=tarfile.SYMTYPE):
    with tarfile.open(path / "a.tar", "w") as archive:
        for entry in map(tarfile.TarInfo, ("./first.txt", name)):
            if link and entry.name == name:
                entry.type, entry.linkname = kind, link
            else:
                entry.size = 4
            archive.addfile(entry, io.BytesIO(b"Uno."))
    return path / "a.tar"


def zip_(path, name, link=None):
    with zipfile.ZipFile(path / "a.zip", "w") as archive:
        archive.writestr("./first.txt", "Uno.")
        entry = zipfile.ZipInfo(name)
        entry.external_attr = (stat.S_IFLNK if link else stat.S_IFREG) << 16
        archive.writestr(entry, link or "Uno.")
    return path / "a.zip"


def read(path, dropped=None):
    return [text for document in read_documents(path, Counter() if dropped is None else dropped) for text in document]


@pytest.mark.parametrize("pack", [tar, zip_])
@pytest.mark.parametrize(
    ("name", "link"),
    [
        *[(name, None) for name in ("../a.txt", "a/../../b.png", "/a.txt", "C:a.txt", "..\\a.txt", "\\\\host\\a.txt")],
        *[("a/b.txt", link) for link in ("../../c.txt", "/c.txt", "C:\\c.txt")],
    ],
)
def test_paths_that_escape_are_refused(tmp_path, pack, name, link):
    with pytest.raises(InputError, match=r"a\.(tar|zip): .* leads out of the archive"):
        read(pack(tmp_path, name, link))


def test_a_hard_link_is_relative_to_the_top(tmp_path):
    with pytest.raises(InputError, match="leads out"):
        read(tar(tmp_path, "a/b.txt", "../c.txt", tarfile.LNKTYPE))


@pytest.mark.parametrize("pack", [tar, zip_])
def test_paths_that_stay_inside_are_read_and_links_counted(tmp_path, pack):
    assert read(pack(tmp_path, "a\\b..c.txt")) == ["Uno.", "Uno."]
    dropped = Counter()
    assert read(pack(tmp_path, "a/b.txt", "../first.txt"), dropped) == ["Uno."]
    assert dropped == {"links in archives": 1}
