from collections import Counter
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genderlens.corpus.running.documents import read_documents
from genderlens.corpus.text import normalise
from genderlens.errors import InputError


def tei(body):
    return (
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><p>Cabecera</p></teiHeader>\n'
        f"<text><front><p>Portada</p></front><body>{body}</body></text></TEI>"
    )


def read(path, dropped=None):
    return [text for document in read_documents(path, Counter() if dropped is None else dropped) for text in document]


def test_only_running_text_is_kept(write):
    body = """<div><head>Capítulo I</head>
      <p>La <emph>torre</emph><note><p>Nota.</p></note> era
         <choice><sic>halta</sic><corr>alta</corr></choice>.</p>
      <lg><l>Un verso</l><l>y<lb/>otro ver <lb break="no"/> so</l></lg>
      <p>Dijo: <quote><l>canta</l></quote> y calló.</p></div>"""
    dropped = Counter()
    expected = ["La torre era alta.", "Un verso", "y otro verso", "Dijo:", "canta", "y calló."]
    assert read(write("a.xml", tei(body)), dropped) == expected
    assert dropped == {f"TEI {name} elements": 1 for name in ("front", "head", "note", "sic")}


def test_the_declared_encoding_is_used(write):
    content = '<?xml version="1.0" encoding="ISO-8859-1"?>' + tei("<p>niño</p>")
    assert read(write("a.xml", content.encode("latin-1"))) == ["niño"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (tei("<p>abierto"), r"a\.xml, line 2: the XML is malformed"),
        ("<html><body><p>web</p></body></html>", "not <TEI>"),
        ('<!DOCTYPE TEI [<!ENTITY a "aa">]>' + tei("<p>&a;</p>"), "line 1: the XML declares entities"),
        ('<?xml version="1.0" encoding="no-such"?>' + tei(""), "line 1: .*encoding"),
    ],
)
def test_bad_xml_is_refused(write, content, message):
    with pytest.raises(InputError, match=message):
        read(write("a.xml", content))


@given(st.lists(st.text(st.characters(categories=["L", "P", "S", "Zs"]))))
def test_any_paragraphs_come_back(write, texts):
    path = write("a.xml", tei("".join(f"<p>{escape(text)}</p>" for text in texts)))
    assert read(path) == [normalise(text) for text in texts if normalise(text)]
