"""Each kind of corpus gives the same text to the bias study, with dates and metadata, and to the gender study."""

import json
import tarfile
from collections import Counter

import pytest

from genderlens.corpus.dated.documents import dated_documents
from genderlens.corpus.document import Reading
from genderlens.corpus.running.documents import read_documents
from genderlens.errors import InputError, InputWarning
from support.forms import delimited, workbook

TEXTS = [["El molino y el río.", "La rueda gira."], ["El puente & la calle."]]
ROWS = [("id", "year", "title", "text"), *((1, 2016, "Molino", "\n".join(text)) for text in TEXTS)]
SITTING = "ParlaMint-XX_2016-03-04-CD1"
SPEECHES = "u1\tEl molino y el río. [[Aplausos]]\nu2\tEl puente & la calle.\n"
SITTING_TEI = (
    '<TEI><teiHeader/><text><body><u xml:id="u1" who="#a"><seg>El molino y el río.<kinesic><desc>Aplausos</desc>'
    '</kinesic></seg></u><u xml:id="u2" who="#b"><seg>El puente &amp; la calle.</seg></u></body></text></TEI>'
)


def metadata_table(house):
    rows = [("u2", "2016-03-04", house, "b", "M"), ("u1", "2016-03-04", house, "a", "F")]
    return delimited([("ID", "Date", "Body", "Speaker_ID", "Speaker_gender"), *rows], "\t")


def running(path, **reading):
    return [list(document) for document in read_documents(path, Counter(), reading=Reading(**reading))]


def dated(path):
    return list(dated_documents(path, Reading(), Counter()))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("noticias.csv", delimited(ROWS)),
        ("noticias.txt", delimited(ROWS, "\t")),
        ("noticias.xlsx", workbook(ROWS)),
        ("AA/wiki_00", "".join(json.dumps({"title": "Molino", "text": row[3]}) + "\n" for row in ROWS[1:])),
        (
            "AA/wiki_00",
            "".join(
                f'<doc id="1" url="https://example.org/?curid=1" title="El "Molino"">\nEl "Molino"\n\n{text}\n</doc>\n'
                for text in (ROWS[1][3], "", ROWS[2][3].replace("&", "&amp;"))
            ),
        ),
    ],
    ids=["CSV", "tabs", "xlsx", "WikiExtractor's JSON", "WikiExtractor's text"],
)
def test_tables_and_extracted_articles(write, tmp_path, name, content):
    path = write(f"corpus/2016/{name}", content)
    assert running(path) == running(tmp_path / "corpus") == TEXTS
    documents = dated(tmp_path / "corpus")
    assert [(text.split("\n"), date.year) for text, date, _ in documents] == [(text, 2016) for text in TEXTS]
    assert "Molino" in documents[0].metadata["title"]


@pytest.mark.parametrize(
    "speeches", [{".txt": SPEECHES}, {".xml": SITTING_TEI}, {".txt": SPEECHES, ".xml": SITTING_TEI}], ids=" ".join
)
def test_parlamint_is_read_once_with_its_metadata_in_any_order(write, tmp_path, speeches):
    files = speeches | {"-meta.tsv": metadata_table("Congreso"), "-meta-en.tsv": metadata_table("Lower house")}
    paths = [write(f"XX/2016/{SITTING}{suffix}", content) for suffix, content in files.items()]
    write("XX/00README.txt", "About.")
    with tarfile.open(tmp_path / "XX.tgz", "w:gz") as archive:
        for path in paths:
            archive.add(path, path.name)
    for corpus in (tmp_path / "XX", tmp_path / "XX.tgz"):
        assert [
            (text, date, *map(about.get, ("speaker", "speaker_gender", "body"))) for text, date, about in dated(corpus)
        ] == [
            ("El molino y el río.", (2016, 3), "a", "F", "Lower house"),
            ("El puente & la calle.", (2016, 3), "b", "M", "Lower house"),
        ]
        assert running(corpus) == [["El molino y el río."], ["El puente & la calle."]]


def test_parlamints_metadata_alone_is_no_text(write):
    with pytest.raises(InputError, match="has ParlaMint's metadata, but no speeches"):
        dated(write(f"{SITTING}-meta.tsv", metadata_table("Congreso")))


def test_congress_is_running_text_without_its_ids(write, tmp_path):
    write("speeches_097.txt", "speech_id|speech\n970000001|Order\n")
    write("descr_097.txt", "speech_id|date\n970000001|19810105\n")
    assert running(tmp_path) == [["Order"]]


def test_running_text_in_a_table_needs_its_column(write):
    path = write("t.csv", "id,noticia\n1,El molino\n")
    with pytest.raises(InputError, match=r"The columns found are id and noticia\. Name yours with --text-column"):
        running(path)
    assert running(path, text_column="Noticia") == running(write("bare.csv", "El molino\n")) == [["El molino"]]


def test_tables_that_describe_a_corpus_are_left_out(write, tmp_path):
    write("a.txt", "El <i>molino</i> http://example.org")
    write("a.tsv", "file\tauthor\na.txt\tAnónima\n")
    write("b.xls", b"\xd0\xcf\x11\xe0")
    with pytest.warns(InputWarning, match=r"b\.xls: .* It was left out"):
        assert running(tmp_path) == [["El molino"]]


def test_words_that_a_line_end_broke_are_joined(write):
    text = "The engi-\nneer had self-\nrespect, and self-respect in North-\nAmerica."
    expected = "The engineer had self-respect, and self-respect in North-America."
    assert running(write("t.csv", delimited([("id", "text"), (1, text)]))) == [[expected]]
    wrapped = "a line of some length that stops at the word engi-\nneer, and a line that is just about as long, then\n"
    assert running(write("t.txt", wrapped * 3))[0][0].count("engineer,") == 3
    assert running(write("t.txt", "A wo\u00ad\nman.\n")) == [["A woman."]]


def test_extract_says_what_it_read(command, write):
    out, err = command("extract", write("t.csv", "id,noticia\n1,El molino\n2,NA\n"), "--text-column", "noticia")
    assert out == "El molino\n"
    assert (
        "Files: CSV or TSV (1)\nEncoding: UTF-8\nText from: the column noticia\nOther columns: id\nLeft out: 1 " in err
    )
    assert command("extract", "sotu").err.startswith("Read: 237 documents")
