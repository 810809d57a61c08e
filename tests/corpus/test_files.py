import bz2
import gzip
import lzma
import shutil
import unicodedata
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genderlens.corpus.files import single_member
from genderlens.corpus.running.documents import read_documents
from genderlens.corpus.text import normalise
from genderlens.errors import InputError

TEXT = "El niño duerme.\nLa canción sigue.\n"


def paragraphs(path, dropped=None):
    return [list(document) for document in read_documents(path, Counter() if dropped is None else dropped)]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("bom.txt", TEXT.encode("utf-8-sig")),
        ("wide.txt", TEXT.encode("utf-16")),
        ("windows.txt", TEXT.replace("\n", "\r\n")),
        ("mac.txt", TEXT.replace("\n", "\r")),
        ("decomposed.txt", unicodedata.normalize("NFD", TEXT)),
        ("spaces.txt", TEXT.replace(" ", "\u00a0").replace("duerme", "duer\u00adme")),
        ("a.txt.gz", gzip.compress(TEXT.encode())),
        ("a.txt.bz2", bz2.compress(TEXT.encode())),
        ("a.txt.xz", lzma.compress(TEXT.encode())),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_every_way_of_saving_reads_the_same(write, name, content):
    assert paragraphs(write(name, content)) == [TEXT.splitlines()]


@pytest.mark.parametrize("packing", [None, "zip", "gztar", "xztar"])
def test_collections_skip_hidden_and_foreign_files(write, tmp_path, packing):
    write("corpus/a/one.txt", "Uno.")
    write("corpus/b/two.txt.gz", gzip.compress(b"Dos."))
    write("corpus/a/._one.txt", b"\x00\x05\x16\x07")
    write("corpus/README.txt", "About this corpus.")
    write("corpus/cover.png", b"\x89PNG")
    path = tmp_path / "corpus"
    if packing:
        path = tmp_path / shutil.make_archive(tmp_path / "packed", packing, path)
    dropped = Counter()
    assert paragraphs(path, dropped) == [["Uno."], ["Dos."]]
    assert dropped == {"files that are not corpus text": 2}


@pytest.mark.parametrize("name", ["cut.txt.gz", "cut.tar.gz", "cut.zip", "cut.xml.gz"])
def test_damaged_files_are_refused(write, name):
    with pytest.raises(InputError, match=rf"{name}: cannot be read"):
        paragraphs(write(name, gzip.compress(TEXT.encode() * 50)[:30]))


def test_missing_path_and_folder_without_text(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        paragraphs(tmp_path / "absent")
    with pytest.raises(InputError, match="holds no"):
        paragraphs(tmp_path)


@given(st.text())
def test_normalised_text_is_stable_and_has_only_plain_spaces(text):
    result = normalise(text)
    assert normalise(result) == result
    assert all(character == " " for character in result if character.isspace())


@pytest.mark.parametrize("wrapper", ["%s", "<TEI><text><body><p>%s</p></body></text></TEI>"])
def test_an_endless_paragraph_is_cut_between_sentences(write, wrapper):
    text = " ".join(f"La canción {number} sigue." for number in range(12_000))
    (document,) = paragraphs(write("a.txt", wrapper % text))
    assert " ".join(document) == text
    assert all(paragraph.endswith(".") and len(paragraph) < 140_000 for paragraph in document)


@pytest.mark.filterwarnings("ignore::genderlens.errors.InputWarning")
@pytest.mark.parametrize("encoding", ["UTF-8", "UTF-16", "UTF-32", "cp1252"])
def test_a_file_that_has_been_read_tells_its_encoding(write, encoding):
    with single_member(write("a.txt", TEXT.encode(encoding))) as member:
        assert member.encoding is None
        assert ("".join(member.lines()), member.encoding) == (TEXT, encoding)
