import gzip

import pytest
from pydantic import ValidationError

from genderlens.datasets.catalogue import Catalogue, Dataset, load_catalogue
from genderlens.datasets.checksums import checksum
from genderlens.datasets.sources import Sharded
from genderlens.datasets.store import why_unavailable
from genderlens.diachronic.counts import tallies
from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.settings import CountSettings
from genderlens.errors import InputError, UnavailableError
from genderlens.pipeline.graph import Graph
from genderlens.pipeline.stage import Context
from genderlens.progress import silent
from genderlens.studies.bias import steps
from genderlens.studies.bias.graph import add_stages
from genderlens.studies.bias.settings import BiasSettings

FIVEGRAM = b"she is a nurse here\t1970\t%d\t1\nshe is a nurse here\t1971\t5\t1\n"


@pytest.fixture
def books(server):
    server.files["1.gz"] = gzip.compress(b"is\t1970\t9\t1\n")
    server.files |= {f"5-0{number}.gz": gzip.compress(FIVEGRAM % 10**number) for number in range(3)}
    shards = {"url": server.url(""), "mirror": "books", "fivegrams": ["5-{00..02}.gz"], "unigrams": ["1.gz"]}
    return Dataset(title="Books", holds=["dated"], shards=shards)


@pytest.fixture
def run(books, write, tmp_path):
    """Run the stage `count`, and give the weight of `she` with `is` in 1970 and the vocabulary."""
    add_stages(graph := Graph(Catalogue(datasets={"books": books})), BiasSettings(corpus="books"))
    arguments = graph.stages["count-books"].arguments
    lists = {
        "pairs": [write("pairs.tsv", "male\tfemale\nhe\tshe\nman\twoman\nboy\tgirl\n")],
        "occupations": [write("census.csv", "census year,occupation,female\n1970,nurse,0.9\n")],
    }
    params = {"bias.counts": CountSettings(), "bias.words": ["here"]}

    def run(progress=silent):
        steps.count.run(Context(lists, params, arguments, tmp_path, tmp_path / "state", 1, progress))
        counts = Counts.load(tmp_path / "counts.npz")
        return counts.positive[0][counts.words.index("she"), counts.words.index("is")], set(counts.words)

    return run


def fetched(server):
    return [path[1:] for path, _ in server.requests]


def test_each_shard_is_fetched_once_and_deleted_before_the_next(run, server, tmp_path):
    on_disk = []
    assert run(lambda *_: on_disk.append(list(tmp_path.rglob("*.gz")))) == (111, {"she", "is", "nurse", "here"})
    assert fetched(server) == ["1.gz", "5-00.gz", "5-01.gz", "5-02.gz"]
    assert on_disk == [[]] * 4


def test_a_run_resumes_after_the_last_whole_shard(run, server):
    last = server.files.pop("5-02.gz")
    with pytest.raises(UnavailableError, match=r"5-02\.gz could not be downloaded"):
        run()
    server.files["5-02.gz"], server.requests = last, []
    assert run()[0] == 111
    assert fetched(server) == ["5-02.gz"]


def test_a_shard_that_fails_halfway_counts_for_nothing(run, server, monkeypatch):
    monkeypatch.setattr("genderlens.corpus.dated.ngrams._BLOCK_BYTES", 50)
    monkeypatch.setattr(tallies, "BUFFER_ENTRIES", 1)
    monkeypatch.setattr(tallies, "_MOST_RUNS", 2)
    whole, server.files["5-01.gz"] = server.files["5-01.gz"], gzip.compress(FIVEGRAM % 5000 + b"cut sho")
    with pytest.raises(InputError, match=r"line 3: expected .*5-01\.gz was discarded"):
        run()
    server.files["5-01.gz"] = whole
    assert run()[0] == 111


def test_shards_in_the_mirror_are_read_there_and_kept(run, books, server, write, tmp_path, monkeypatch):
    monkeypatch.setenv("GENDERLENS_MIRROR", str(tmp_path / "mirror"))
    files, server.files = server.files, {}
    assert why_unavailable(books, tmp_path).endswith(f"404. Put it and the other shards in {tmp_path}/mirror/books")
    paths, server.requests = [write(f"mirror/books/{name}", content) for name, content in files.items()], []
    assert why_unavailable(books, tmp_path) is None
    assert run()[0] == 111
    assert all(path.exists() for path in paths)
    assert fetched(server) == []


@pytest.mark.parametrize("pattern", ["../5.gz", "{a,b/c}.gz", "5-{9..1}.gz"])
def test_shards_are_named_without_folders(server, pattern):
    with pytest.raises(ValidationError, match="must give names of files"):
        Sharded(url=server.url(""), mirror="books", fivegrams=[pattern])


def test_google_books_has_its_723_shards_but_for_the_ten_tagged_ones():
    shards = load_catalogue().datasets["google-books"].shards
    assert len(shards.names(shards.fivegrams)) == 713


@pytest.mark.parametrize("name", ["garg-occupations", "weat"])
def test_the_word_lists_checksums(mirror, name):
    source = load_catalogue().datasets[name].mirror
    assert checksum(mirror / source.path, "sha256") == source.checksum
