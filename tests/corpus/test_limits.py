"""Files beyond the limits are refused with one message, before they are parsed or held whole."""

import gzip
import io
import tarfile
from collections import Counter

import pytest

from genderlens.config.yamlfile import read_yaml
from genderlens.corpus.files import members, read_lines
from genderlens.corpus.limits import FREE_BYTES, LONGEST_LINE
from genderlens.diachronic.wordlists import read_associations
from genderlens.embeddings.own_vectors import find_vectors
from genderlens.errors import InputError
from support.forms import read_dated, tarred, unzipped, workbook, zipped

ROW = b"1990," + b"a" * 1018 + b"\n"
ROWS = b"year,text\n" + ROW * (FREE_BYTES // len(ROW) + 1)
SHEET = unzipped(workbook([("year", "text"), (1990, "a")]))


@pytest.fixture(scope="module")
def packed():
    return gzip.compress(ROWS, 6)


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.csv.gz", lambda packed: packed),
        ("a.zip", lambda packed: zipped({"a.csv": ROWS})),
        ("a.zip", lambda packed: zipped({"a.csv.gz": packed})),
        ("a.tar.gz", lambda packed: gzip.compress(tarred("a.csv", ROWS), 6)),
        ("a.xlsx", lambda packed: zipped(SHEET | {"xl/sharedStrings2.xml": ROWS})),
    ],
)
def test_a_bomb_is_refused_before_much_of_it_is_parsed(write, packed, name, make):
    rows = 0
    with pytest.raises(InputError, match=f"{name}: unpacks to over 200 times its size"):
        for _ in read_dated(write(name, make(packed)), Counter()):
            rows += 1
    assert rows * len(ROW) < FREE_BYTES // 2


def test_packed_vectors_have_the_same_limit(write):
    line = b"a" * 1000 + b" 1 2\n"
    with pytest.raises(InputError, match="unpacks to over 200 times"):
        find_vectors(write("v.gz", gzip.compress(line * (FREE_BYTES // 1000), 6)), ["a"])


def test_a_small_file_may_pack_as_well_as_it_likes(write):
    assert sum(map(len, read_lines(write("a.gz", gzip.compress(b"a" * 9_000_000))))) == 9_000_000


@pytest.mark.parametrize("read", [lambda member: member.lines(), lambda member: member.blocks(1000)])
def test_an_endless_line_is_named(write, read):
    path = write("a.txt", b"one\ntwo\n" + b"a" * (LONGEST_LINE + 100_000))
    with pytest.raises(InputError, match="line 3: this line has over 33 million characters"):
        for member in members(path):
            list(read(member))


def test_a_sheet_cannot_claim_endless_rows(write):
    parts = {name: part.replace(b'<row r="2"', b'<row r="9999999999"') for name, part in SHEET.items()}
    with pytest.raises(InputError, match="has over 1,048,576 rows"):
        list(read_dated(write("a.xlsx", zipped(parts)), Counter()))


ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("read", "content", "cause"),
    [
        (read_yaml, "a: " + "[" * 100 + "]" * 100, "nests over 64"),
        (read_yaml, "a: " + "[" * 2000, "nests over 64"),
        (read_yaml, ALIASES, "stands for over 1,000,000 values"),
        (read_associations, "[" * 100_000, "nested too deeply"),
        (lambda path: list(read_dated(path, Counter())), '{"text": ' + "[" * 100_000, "nested too deeply"),
    ],
    ids=range(5),
)
def test_deep_nesting_is_refused(write, read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(write("a.json", content))


def with_names(names, layout):
    with tarfile.open(fileobj=(stream := io.BytesIO()), mode="w", format=layout) as archive:
        for entry in map(tarfile.TarInfo, names):
            entry.size = 5_000_000
            archive.addfile(entry, io.BytesIO(bytes(entry.size)))
    return stream.getvalue()


@pytest.mark.parametrize("layout", [tarfile.GNU_FORMAT, tarfile.PAX_FORMAT])
@pytest.mark.parametrize("before", [[], ["first.txt"]])
@pytest.mark.parametrize(("suffix", "pack"), [("", bytes), (".gz", gzip.compress)])
def test_a_tar_header_of_megabytes_is_refused_and_a_long_name_is_not(write, layout, before, suffix, pack):
    names = [*before, "b" * 5000, "last.txt"]
    assert [member.path.name for member in members(write(f"a.tar{suffix}", pack(with_names(names, layout))))] == names
    with pytest.raises(InputError, match=r"a\.tar(\.gz)?: has a header of megabytes"):
        list(members(write(f"a.tar{suffix}", pack(with_names([*before, "b" * 5_000_000], layout)))))
