import io
import re
from collections import Counter
from pathlib import PurePosixPath

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from genderlens.config.yamlfile import read_yaml
from genderlens.corpus import decoding
from genderlens.corpus.decoding import stated_encoding
from genderlens.corpus.files import Member, members, read_lines, single_member
from genderlens.errors import InputError, InputWarning

SPANISH = "El niño subió a la montaña.\nLa canción es de mañana.\n"
TEXTS = {
    "cp1250": "książka ręka noga głowa łóżko ściana słońce księżyc żółć dźwięk",
    "cp1251": "книга рука нога голова кровать стена солнце луна ёлка звук",
    "cp1252": "fenêtre tête rivière forêt île cœur été lumière château garçon",
    "cp1253": "βιβλίο χέρι πόδι κεφάλι κρεβάτι τοίχος ήλιος φεγγάρι",
    "cp1255": "ספר יד רגל ראש מיטה קיר שמש ירח שולחן חלון",
    "cp1256": "كتاب يد رجل رأس سرير جدار شمس قمر",
    "koi8-r": "книга рука нога голова кровать стена солнце луна ёлка звук",
    "cp932": "つくえ 学校 電車 新聞 てがみ 時間 天気 会社 ひかり 図書館",
    "mac-roman": "fenêtre tête rivière forêt île cœur été lumière château garçon",
    "cp850": "Tür Brücke Straße Größe Gemüse Löffel Käse Schlüssel Höhle Mühle",
    "utf-16-be": "книга рука нога голова",
}


@pytest.mark.parametrize("page", TEXTS)
def test_a_code_page_is_read_and_named(write, page):
    text = "word,gender\n" + "".join(f"{word},f\n" for word in TEXTS[page].split())
    with pytest.warns(InputWarning, match=rf"a\.csv: this is not UTF-8, and was read as {page}: '\w+', .*--encoding"):
        assert "".join(read_lines(write("a.csv", text.encode(page)))) == text


def test_letters_far_down_settle_the_code_page(write):
    text = "“Quoted” text, and no more.\n" * 50_000 + TEXTS["cp1250"] + "\n"
    with pytest.warns(InputWarning):
        assert "".join(read_lines(write("a.txt", text.encode("cp1250")))) == text


@pytest.mark.parametrize("end", [" ", "\n"])
@pytest.mark.parametrize("word", ["don’t", "café", "señor"])
def test_one_sign_far_down_in_english_is_read(write, word, end):
    text = "".join(f"The Assembly will hear speaker {n} on the question of peace.{end}" for n in range(5000)) + word
    with pytest.warns(InputWarning, match=f"read as cp1252: '{word}'"):
        assert "".join(read_lines(write("a.txt", text.encode("cp1252")))) == text


def test_a_folder_is_warned_of_once_for_each_guess(write, tmp_path):
    files = [(SPANISH, "cp1252"), (TEXTS["cp1251"], "cp1251"), (TEXTS["cp1252"], "cp1252"), (SPANISH, "UTF-8")]
    for number, (text, page) in enumerate(files):
        write(f"corpus/{number}.txt", text.encode(page))
    with pytest.warns(InputWarning) as warned:
        assert [("".join(member.lines()), member.encoding) for member in members(tmp_path / "corpus")] == files
    assert Counter(each.category for each in warned)[InputWarning] == 2


@pytest.mark.filterwarnings("error::genderlens.errors.InputWarning")
@pytest.mark.parametrize(
    ("stated", "saved", "text"),
    [
        ("Windows-1250", "cp1250", "koń\n"),
        ("cp866", "cp866", "дом\n"),
        ("gbk", "gbk", "学校\n学\n医生\n老师\n"),  # the second line is valid UTF-8 by accident
        ("UTF-16LE", "utf-16-le", "山\n"),
        ("utf-32-be", "utf-32-be", "山\n"),
        *((stated, saved, SPANISH) for stated in ("cp1251", "utf-16-be") for saved in ("utf-8", "utf-8-sig", "utf-16")),
    ],
)
def test_the_stated_encoding_is_that_of_what_is_not_utf8_or_marked(write, stated, saved, text):
    with stated_encoding(stated):
        assert "".join(read_lines(write("a.txt", text.encode(saved)))) == text


@pytest.mark.parametrize("start", ["", "a"])
@pytest.mark.parametrize("page", ["cp932", "gb18030"])
def test_a_letter_of_two_bytes_may_span_blocks(write, monkeypatch, page, start):
    monkeypatch.setattr(decoding, "_BLOCKS_AHEAD", 0)
    text = start + "先生の学校" * 20_000
    with stated_encoding(page), single_member(write("a.txt", text.encode(page))) as member:
        assert "".join(member.pieces(1000)) == text


@pytest.mark.parametrize(
    ("stated", "content"), [("cp1252", b"a\n\xf1\n\x81\n"), ("utf-8", b"a\nb\n\xf1o\n"), ("cp932", b"a\nb\n\x8a")]
)
def test_bytes_that_the_stated_encoding_lacks_are_refused(write, stated, content):
    with stated_encoding(stated), pytest.raises(InputError, match=f"line 3: this is not valid {stated}.*--encoding"):
        list(read_lines(write("a.txt", content)))


@given(st.text("ab ,\nñéü’€"), st.sampled_from(["cp1252", "utf-8", "utf-8-sig", "utf-16"]))
def test_any_text_comes_back_with_the_stated_encoding(write, text, saved):
    assume(saved != "cp1252" or not re.search("[éñ][’€]", text))  # which could start a letter of UTF-8
    with stated_encoding("cp1252"):
        assert "".join(read_lines(write("a.txt", text.encode(saved)))) == text


@pytest.mark.parametrize("name", ["ansi", "base64", ""])
def test_an_unknown_encoding_is_refused(name):
    with pytest.raises(InputError, match=f"'{name}' is no known encoding"), stated_encoding(name):
        pass


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_settings_are_read_in_unicode(write, encoding):
    assert read_yaml(write("a.yaml", "# año\r\nword: niña\r\n".encode(encoding))) == {"word": "niña"}


def test_settings_in_a_code_page_are_refused_with_the_line(write):
    with pytest.raises(InputError, match=r"a\.yaml, line 2: this line is not valid UTF-8.* Save the file as UTF-8"):
        read_yaml(write("a.yaml", "seed: 1\r\n# año\r\n".encode("cp1252")))


def test_the_released_class_still_decodes_and_serves_a_member():
    data = SPANISH.encode("cp1252")
    with pytest.warns(DeprecationWarning, match="has moved"):
        pages = decoding.CodePages()
    with pytest.warns(InputWarning, match="read as cp1252"):
        assert list(pages.mend(iter([data.decode(errors="surrogateescape")]), "a.txt")) == [SPANISH]
    member = Member(PurePosixPath("b.txt"), "b.txt", io.BufferedReader(io.BytesIO(data)), code_pages=pages)
    assert "".join(member.lines()) == SPANISH


@pytest.mark.parametrize(
    ("content", "line"),
    [
        (SPANISH.encode() + "leña\n".encode("cp1252"), 3),
        (SPANISH.encode("cp1252") + "leña\n".encode(), 3),
        (SPANISH.encode() * 5000 + SPANISH.encode("cp1252"), 10_001),
        (SPANISH.encode("cp1252") * 45_000 + SPANISH.encode(), 90_001),
        (SPANISH.replace("\n", " ").encode() + b"\xff", 1),
    ],
    ids=range(5),
)
@pytest.mark.filterwarnings("ignore::genderlens.errors.InputWarning")
@pytest.mark.parametrize("stated", [None, "cp1252"])
def test_two_encodings_in_one_file_are_refused(write, content, line, stated):
    with (
        stated_encoding(stated),
        pytest.raises(InputError, match=rf"a\.txt, line {line}: .*only part of the file is UTF-8"),
    ):
        list(read_lines(write("a.txt", content)))


@pytest.mark.parametrize("content", [b"text\n\x00\x01\x02", bytes(range(256)) * 20], ids=range(2))
def test_what_is_no_text_is_refused(write, content):
    with pytest.raises(InputError, match=r"line \d+: this is not text"):
        list(read_lines(write("a.txt", content)))
