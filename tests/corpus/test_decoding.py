from collections import Counter

import pytest

from genderlens.corpus.files import read_lines
from genderlens.corpus.running.documents import read_documents
from genderlens.errors import InputError, InputWarning

SPANISH = "El niño subió a la montaña.\nLa canción es de mañana.\n"
TEXTS = {
    "cp1250": "książka ręka noga głowa łóżko ściana słońce księżyc żółć dźwięk",
    "cp1251": "книга рука нога голова кровать стена солнце луна ёлка звук",
    "cp1252": "fenêtre tête rivière forêt île cœur été lumière château garçon",
    "cp1253": "βιβλίο χέρι πόδι κεφάλι κρεβάτι τοίχος ήλιος φεγγάρι",
    "cp1255": "ספר יד רגל ראש מיטה קיר שמש ירח שולחן חלון",
    "cp1256": "كتاب يد رجل رأس سرير جدار شمس قمر",
}


@pytest.mark.parametrize("page", TEXTS)
def test_a_code_page_is_read_and_named(write, page):
    text = "word,gender\n" + "".join(f"{word},f\n" for word in TEXTS[page].split())
    with pytest.warns(InputWarning, match=rf"a\.csv: this is not UTF-8, and was read as {page}: '\w+', "):
        assert "".join(read_lines(write("a.csv", text.encode(page)))) == text


def test_letters_settle_the_code_page_however_late_they_come(write):
    text = "“Quoted” text, and no more.\n" * 50_000 + TEXTS["cp1250"] + "\n"
    with pytest.warns(InputWarning):
        assert "".join(read_lines(write("a.txt", text.encode("cp1250")))) == text


def test_a_folder_is_warned_of_once_and_a_short_file_follows_the_others(write, tmp_path):
    write("corpus/1.txt", SPANISH.encode("cp1252"))
    write("corpus/2.txt", "niño".encode("cp1252"))
    with pytest.warns(InputWarning) as warned:
        documents = list(map(list, read_documents(tmp_path / "corpus", Counter())))
    assert (documents, [each.category for each in warned].count(InputWarning)) == ([SPANISH.splitlines(), ["niño"]], 1)


def test_an_ambiguous_code_page_is_refused_with_both_readings(write):
    with pytest.raises(InputError, match=r"line 2: .* ambiguous: '.+' in \S+ is '.+' in \S+ Save it as UTF-8"):
        list(read_lines(write("a.csv", "word,gender\nkoń,m\n".encode("cp1250"))))


@pytest.mark.parametrize(
    ("content", "line"),
    [
        (SPANISH.encode() + "leña\n".encode("cp1252"), 3),
        (SPANISH.encode("cp1252") + "leña\n".encode(), 3),
        (SPANISH.encode() * 5000 + SPANISH.encode("cp1252"), 10_001),
        (SPANISH.encode("cp1252") * 30_000 + SPANISH.encode(), 60_001),
        (SPANISH.replace("\n", " ").encode() + b"\xff", 1),
    ],
    ids=range(5),
)
@pytest.mark.filterwarnings("ignore::genderlens.errors.InputWarning")
def test_two_encodings_in_one_file_are_refused(write, content, line):
    with pytest.raises(InputError, match=rf"a\.txt, line {line}: .*only part of the file is UTF-8"):
        list(read_lines(write("a.txt", content)))


@pytest.mark.parametrize("content", [b"text\n\x00\x01\x02", bytes(range(256)) * 20], ids=range(2))
def test_what_is_no_text_is_refused(write, content):
    with pytest.raises(InputError, match=r"line \d+: this is not text"):
        list(read_lines(write("a.txt", content)))
