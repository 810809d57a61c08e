import pytest

from genderlens.datasets.catalogue import Dataset
from support.downloads import CONTENT, SHA256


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
