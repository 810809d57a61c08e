import bz2
import gzip
import io
import lzma
import pickle
import re
import struct
import tarfile
import tracemalloc
import zipfile

import numpy as np
import pytest
from backports import zstd
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from genderlens.corpus.decoding import stated_encoding
from genderlens.embeddings.own_nouns import OwnLexicon, join_nouns
from genderlens.embeddings.own_vectors import find_vectors, near_matches
from genderlens.errors import InputError

EXPECTED = {"sol": [0.1, -2.5], "caña": [3.0, 1e-3], "7": [-0.7, 0.3]}
ROWS = "sol 0.1 -2.5\ncaña 3.0 1e-3\n7 -0.7 0.3\n"
TEXT = f"3 2\n{ROWS}"


def binary(rows, *, end=b"", header=None):
    body = b"".join(word.encode() + b" " + np.array(values, "<f4").tobytes() + end for word, values in rows.items())
    return (header or f"{len(rows)} 2").encode() + b"\n" + body


def zipped(*contents):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("__MACOSX/._0.vec", "junk")
        for number, content in enumerate(contents):
            archive.writestr(f"{number}.vec", content)
    return stream.getvalue()


def tarred():
    stream = io.BytesIO()
    with tarfile.open(fileobj=stream, mode="w:gz") as archive:
        archive.addfile(tarfile.TarInfo("empty.vec"))
    return stream.getvalue()


@st.composite
def embeddings(draw):
    token = st.text(st.characters(exclude_categories=("Cs", "Cc"), exclude_characters=" \ufeff"), min_size=1)
    words = draw(st.lists(token, min_size=4, max_size=8, unique=True))
    values = st.floats(-(2.0**40), 2.0**40, width=32).filter(bool)
    vectors = KeyedVectors(draw(st.integers(1, 6)))
    vectors.add_vectors(words, draw(arrays(np.float32, (len(words), vectors.vector_size), elements=values)))
    return vectors


@given(embeddings(), st.sampled_from([{}, {"binary": True}, {"write_header": False}]))
def test_what_gensim_writes_is_read_back(tmp_path, vectors, options):
    vectors.save_word2vec_format(str(tmp_path / "vectors"), **options)
    wanted = vectors.index_to_key[1:]
    found = find_vectors(tmp_path / "vectors", wanted)
    assert (found.rows, found.warnings, set(found.vectors)) == (len(vectors), [], set(wanted))
    for word in wanted:
        np.testing.assert_array_equal(found.vectors[word].astype(np.float32), vectors[word])


FORMS = {
    "word2vec": TEXT,
    "GloVe": ROWS,
    "fastText": TEXT.replace("\n", " \n"),
    "BOM and CRLF": "\ufeff" + TEXT.replace("\n", "\r\n"),
    "GloVe with BOM": "\ufeff" + ROWS,
    "CR": TEXT.replace("\n", "\r"),
    "UTF-16": TEXT.encode("utf-16"),
    "UTF-16 without a mark": TEXT.encode("utf-16-le"),
    "UTF-32": TEXT.encode("utf-32"),
    "quoted words": '"sol" 0.1 -2.5\n"caña" 3.0 1e-3\n"7" -0.7 0.3\n',
    "tagged words": "sol_VERB 1 1\nsol_NOUN 0.1 -2.5\ncaña|NOUN 3.0 1e-3\n7/NN 1 1\n7 -0.7 0.3\n",
    "tabs": TEXT.replace(" ", "\t"),
    "aligned": TEXT.replace(" ", "   ").replace("\n", "\n "),
    "blank lines": "\n" + TEXT.replace("\n", "\n\n"),
    "no last line end": TEXT.rstrip(),
    "decomposed": TEXT.replace("ñ", "n\u0303"),
    "odd tokens": ". . . 1.0 1.0\nsol y luna 1.0 1.0\nsol\xa0 1.0 1.0\nsol 11 1.0 1.0\n  1.0 1.0\n\x85 1.0 1.0\n"
    + ROWS,
    "binary": binary(EXPECTED),
    "binary with line ends": binary(EXPECTED, end=b"\n"),
    "binary with a space in a token": binary({"a": [1, 2], "sol y luna": [1, 1]} | EXPECTED, end=b"\n"),
    "gzip": gzip.compress(TEXT.encode()),
    "bzip2": bz2.compress(binary(EXPECTED)),
    "xz": lzma.compress(ROWS.encode()),
    "Zstandard": zstd.compress(TEXT.encode()),
    "zip": zipped(TEXT),
    "gzip in zip": zipped(gzip.compress(TEXT.encode())),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_vectors_whatever_its_name(write, form):
    found = find_vectors(write("vectors.gz", FORMS[form]), EXPECTED)
    assert found.warnings == []
    np.testing.assert_allclose([found.vectors[word] for word in EXPECTED], list(EXPECTED.values()), rtol=1e-6)


MISTAKES = {
    "empty": ("", "holds no vectors"),
    "header alone": ("3 2\n", "holds no vectors"),
    "lexicon": ("word\tgender\nsol\tm\n", "line 1: its rows are not a word and then numbers"),
    "short row": (TEXT + "mar 0.5\n", "line 5: 'mar' has 1 numbers, and the header gives 2"),
    "short row with a wide gap": ("3 2\nsol  0.5\nmar 0.1 0.2\n", "line 2: 'sol' has 1 numbers"),
    "long first row": ("mar 0.5 0.5 0.5\n" + ROWS, "line 1: 'mar' has 3 numbers, and the other rows have 2"),
    "long row of integers": (ROWS + "mar 1 2 3\n", "line 4: 'mar' has 3 numbers"),
    "wrong dimensions": (f"3 3\n{ROWS}", "line 2: 'sol' has 2 numbers, and the header gives 3"),
    "decimal comma": (TEXT.replace(".", ","), "line 2: in the vector of 'sol', '0,1' is not a number"),
    "nan": (TEXT.replace("0.1", "NaN"), "line 2: the vector of 'sol' holds nan"),
    "overflow": (TEXT.replace("0.1", "1e999"), "line 2: the vector of 'sol' holds inf"),
    "cut row": (ROWS[:-5], "line 3: the file ends in the middle of a vector"),
    "cut number": (f"9 2\n{ROWS[:-2]}", "line 4: the file ends in the middle of a vector"),
    "cut binary": (binary(EXPECTED)[:-3], "vector 3: the file ends in the middle of a vector"),
    "infinite binary": (binary(EXPECTED | {"caña": [1, -np.inf]}), "vector 2: the vector of 'caña' holds -inf"),
    "wrong binary dimensions": (binary(EXPECTED, header="3 1"), "vector 2: this is not a word and then 1 32-bit"),
    "space in gensim's binary": (binary({"sol y luna": [0.1, 0.1]} | EXPECTED), "the word before has a space"),
    "cut gzip": (gzip.compress(TEXT.encode())[:-12], "cannot be read"),
    "cut zip": (zipped(TEXT)[:-30], "cannot be read"),
    "several in a zip": (zipped(TEXT, TEXT), r"holds 2 files \(0.vec, 1.vec\)"),
    "tar": (tarred(), "this is a tar archive"),
    "7-Zip": (b"7z\xbc\xaf\x27\x1c\x00\x04", "packed with 7-Zip"),
    "fastText model": (struct.pack("<ii", 793712314, 12), "Give the .vec file"),
    "pickle": (pickle.dumps(KeyedVectors(2)), "save_word2vec_format"),
}


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_bad_file_is_refused_with_its_cause(write, mistake):
    content, message = MISTAKES[mistake]
    with pytest.raises(InputError, match=f"bad.vec.*{message}"):
        find_vectors(write("bad.vec", content), EXPECTED)


@given(st.sampled_from(list(FORMS.values())), st.integers(0, 90), st.binary(max_size=4), st.integers(0, 200))
def test_damage_gives_finite_vectors_or_one_message(write, form, place, junk, lost):
    content = form.encode() if isinstance(form, str) else form
    path = write("damaged", content[:place] + junk + content[place + lost :])
    try:
        found = find_vectors(path, EXPECTED)
    except InputError as error:
        assert str(error).startswith(str(path))
    else:
        assert all(np.isfinite(vector).all() and len(vector) == found.dimensions for vector in found.vectors.values())


def test_the_exact_spelling_comes_first_and_then_the_first_of_another_case(write):
    path = write("a.txt", "SOL nan\nSol 2\nsol 3\nLuna 4\nLUNA 5\nvía_láctea 6\nmasse 7\n")
    found = find_vectors(path, ["sol", "Sol", "luna", "Vía Láctea", "Maße"])
    assert {word: vector[0] for word, vector in found.vectors.items()} == {
        "sol": 3,
        "Sol": 2,
        "luna": 4,
        "Vía Láctea": 6,
    }
    assert found.tokens["luna"] == "Luna"


def test_what_is_doubtful_is_used_with_a_warning_or_left_out(write):
    content = "9 2\nsol 1 2\nsol 3 4\nmar 0 -0.0\nluna nan nan\ncaña 1 1\n".encode("latin-1")
    found = find_vectors(write("a.vec", content), ["sol", "mar", "caña"])
    assert ({word: list(vector) for word, vector in found.vectors.items()}, found.zero) == ({"sol": [1, 2]}, ["mar"])
    assert list(found.missing) == ["caña"]
    for warning, cause in zip(found.warnings, ("gives 9 words, and it holds 5", "not UTF-8", "'sol'"), strict=True):
        assert cause in warning


def test_a_binary_word_that_is_cut_within_a_letter_is_skipped(write):
    found = find_vectors(write("a.bin", binary(EXPECTED).replace("ña".encode(), b"\xc3")), EXPECTED)
    assert list(found.missing) == ["caña"]
    assert found.vectors["7"] == pytest.approx(EXPECTED["7"])


@pytest.mark.parametrize("content", [TEXT.encode("cp1252"), binary(EXPECTED).replace("ña".encode(), b"\xf1a"), TEXT])
def test_words_are_read_in_the_stated_encoding_unless_they_are_utf8(write, content):
    with stated_encoding("cp1252"):
        found = find_vectors(write("a.vec", content), EXPECTED)
    assert (found.vectors["caña"], found.warnings) == (pytest.approx(EXPECTED["caña"]), [])


@pytest.mark.parametrize("names", ["V1  V2", '\n"word"\t"X1"\t"X2"'])
def test_a_row_of_column_names_is_skipped_and_lines_keep_their_numbers(write, names):
    found = find_vectors(write("a.txt", f"{names}\n{ROWS}"), EXPECTED)
    assert (found.rows, {word: list(vector) for word, vector in found.vectors.items()}) == (3, EXPECTED)
    assert "names of the columns" in found.warnings[0]
    with pytest.raises(InputError, match=f"line {len(names.splitlines()) + 4}: 'mar' has 1 numbers"):
        find_vectors(write("a.txt", f"{names}\n{ROWS}mar 1\n"), EXPECTED)


NOUNS = ["Weg", "Arm", "Reise", "Fall", "Liebe", "Morgen", "Ehe", "Wissen", "Pflege", "Bitte", "Laut", "Sorge"]
LOWER = [noun.lower() for noun in NOUNS]


@pytest.mark.parametrize(
    ("rows", "words", "taken", "warning"),
    [
        (NOUNS + LOWER, NOUNS, NOUNS, None),
        (NOUNS + LOWER, LOWER, NOUNS, "it capitalises these nouns.*12 words, such as 'Arm' for 'arm'"),
        (LOWER + NOUNS, LOWER, LOWER, None),
        (NOUNS[:2] + LOWER + NOUNS[2:], LOWER, LOWER, None),
        (LOWER + NOUNS, NOUNS, NOUNS, "an earlier row differs only in case .12 words, such as 'arm' before 'Arm'"),
        (NOUNS[:6] + LOWER + NOUNS[6:], LOWER, LOWER, "an earlier row differs only in case .6 words"),
        (sorted(NOUNS + LOWER), LOWER, LOWER, "an earlier row differs only in case .12 words"),
    ],
)
def test_of_rows_that_differ_in_case_the_noun_is_taken_or_there_is_a_warning(write, rows, words, taken, warning):
    found = find_vectors(write("a.txt", "".join(f"{word} {n + 1}\n" for n, word in enumerate(rows))), words)
    assert [found.vectors[word][0] for word in words] == [rows.index(word) + 1 for word in taken]
    assert [bool(re.search(warning, each)) for each in found.warnings] == ([True] if warning else [])


def test_keys_that_match_nothing_are_shown(write):
    path, told = write("a.txt", "".join(f"/c/de/{word} 1 2\n" for word in LOWER)), []
    lexicon = OwnLexicon("nouns.csv", dict(zip(LOWER, "mf" * 6, strict=True)))
    with pytest.raises(InputError, match=r"nouns\.csv: is left with 0 .* a\.txt has words such as '/c/de/\w+', "):
        join_nouns(path, {"evaluation": lexicon}, tell=told.append)
    assert "it has only 0 of the 12 words. Its own are written as in '/c/de/" in told[1]


def test_near_matches_put_a_difference_of_accents_first():
    near = near_matches(["cana", "vetnana", "zzz"], ["canas", "ventana", "caña", "sol"])
    assert near == {"cana": ["caña", "canas"], "vetnana": ["ventana"], "zzz": []}


@pytest.mark.parametrize("is_binary", [False, True])
def test_a_large_file_is_streamed(write, is_binary):
    rows, width = 3000, 2000
    rest = np.full(width - 1, 0.3, "<f4").tobytes() if is_binary else b" 0.3" * (width - 1) + b"\n"
    first = (lambda row: struct.pack("<f", row)) if is_binary else (lambda row: b"%d" % row)
    path = write("large", b"%d %d\n" % (rows, width) + b"".join(b"w%d " % n + first(n) + rest for n in range(rows)))
    tracemalloc.start()
    try:
        found = find_vectors(path, [f"w{row}" for row in (1, 131, 2999)])
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert (found.rows, [vector[0] for vector in found.vectors.values()]) == (rows, [1, 131, 2999])
    assert peak < path.stat().st_size / 2
