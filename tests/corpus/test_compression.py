import bz2
import gzip
import lzma
from collections import Counter

import pytest
from backports import zstd

from genderlens.corpus.files import members, read_lines
from genderlens.corpus.running.documents import read_documents
from genderlens.errors import InputError
from support.forms import read_dated, tarred, zipped

TEXT = "El niño duerme.\n"
TABLE = b"year,text\n2016,She spoke\n"


def long_window(content):
    """Compress as a stream of unknown size with `zstd --long=31`, as Pushshift does."""
    compressor = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    return compressor.compress(content) + compressor.flush()


def in_parallel(content):
    """Compress as pzstd does, in several frames after one that is skipped."""
    return b"\x50\x2a\x4d\x18\x04\0\0\0\0\0\0\0" + zstd.compress(content[:5]) + zstd.compress(content[5:])


@pytest.mark.parametrize("name", ["a.txt", "a.txt.gz", "a.txt.zst"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress, long_window, in_parallel])
def test_content_decides_and_the_name_loses_its_suffix(write, name, pack):
    found = [(str(member.path), list(member.lines())) for member in members(write(name, pack(TEXT.encode())))]
    assert found == [("a.txt", [TEXT])]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv.zst", long_window(TABLE)),
        ("a.tar.zst", long_window(tarred("a.csv", TABLE))),
        ("a.tzst", zstd.compress(tarred("a.csv", TABLE))),
        ("a.tar.gz", tarred("a.csv", TABLE)),
        ("a.zip", zipped({"a.csv.zst": zstd.compress(TABLE)})),
    ],
    ids=range(5),
)
def test_a_table_is_read_in_any_packing(write, name, content):
    assert list(read_dated(write(name, content), Counter())) == [(2016, "She spoke")]


@pytest.mark.parametrize("name", ["RC_2016-03.zst", "a.csv", "a.tar.zst"])
@pytest.mark.parametrize("content", [zstd.compress(TABLE * 9)[:14], b"\x28\xb5\x2f\xfd" + b"\xff" * 10], ids=range(2))
def test_damaged_zstandard_is_named(write, name, content):
    with pytest.raises(InputError, match=f"{name}: cannot be read as Zstandard .* Replace it"):
        list(read_dated(write(name, content), Counter()))


@pytest.mark.parametrize(
    ("packing", "start"), [("7-Zip", b"7z\xbc\xaf\x27\x1c"), ("RAR", b"Rar!\x1a\x07\x01"), ("LZ4", b"\x04\x22\x4d\x18")]
)
def test_another_packing_is_named_but_may_lie_beside_a_corpus(write, tmp_path, packing, start):
    path = write("corpus/backup", start + TABLE)
    for read in (read_lines, lambda path: read_dated(path, Counter())):
        with pytest.raises(InputError, match=f"backup: this is packed with {packing}, .* Unpack it first"):
            list(read(path))
    write("corpus/a.txt", TEXT)
    assert list(map(list, read_documents(tmp_path / "corpus", Counter()))) == [[TEXT.strip()]]
