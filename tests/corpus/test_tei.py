from collections import Counter
from csv import DictReader
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genderlens.corpus.dated.documents import dated_documents
from genderlens.corpus.document import Reading
from genderlens.corpus.files import members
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


@pytest.mark.parametrize(
    "markup",
    [
        "<app><lem>casa</lem><rdg wit='#B'>cosa</rdg><wit>B</wit></app>",
        "<app><rdg>casa</rdg><rdg>cosa</rdg></app>",
        "<app><rdgGrp><lem>casa</lem><rdg>caza</rdg></rdgGrp><rdgGrp><rdg>cosa</rdg></rdgGrp></app>",
        "<choice><unclear>casa</unclear><unclear>cosa</unclear></choice>",
        "<app><lem><choice><sic>cassa</sic><corr>casa</corr></choice></lem><rdg>cosa</rdg></app>",
        "<app><rdg>cosa</rdg><lem>casa</lem></app>",
        "ca<choice> <sic>z</sic> <corr>s</corr> </choice>a",
        "ca-<lb break='no'/>sa",
    ],
)
def test_one_reading_of_several_is_taken(write, markup):
    assert read(write("a.xml", tei(f"<p>La {markup} y la {markup}.</p>"))) == ["La casa y la casa."]


def test_tokens_and_items_are_not_glued(write):
    body = "<p><s><w>La</w><w>casa</w><pc>.</pc></s><s><w>Hay</w></s>"
    body += "<list><item>sol</item><item>mar</item></list>y<note>1</note>sal</p>"
    assert read(write("a.xml", tei(body))) == ["La casa. Hay sol mar y sal"]


def novel(sources, body="<p>Uno</p><p>Dos</p>"):
    return f"""<TEI xmlns="http://www.tei-c.org/ns/1.0" xml:id="N1"><teiHeader><fileDesc>
      <titleStmt><title>La torre</title><author>Anónima</author></titleStmt>
      <publicationStmt><date when="2019-11-09"/></publicationStmt><sourceDesc>{sources}</sourceDesc></fileDesc>
      <profileDesc><textDesc><authorGender xmlns="http://example.org/ns" key="F"/></textDesc></profileDesc>
      <revisionDesc><change when="2020-01-01"/></revisionDesc></teiHeader><text><body>{body}</body></text></TEI>"""


def dated(path, dropped=None):
    return list(dated_documents(path, Reading(), Counter() if dropped is None else dropped))


@pytest.mark.parametrize(
    ("sources", "date"),
    [
        ('<bibl type="printSource"><date>1830</date></bibl><bibl type="firstEdition"><date>1859</date></bibl>', 1859),
        ('<bibl type="firstEdition"><date>Nov. 1863 – März 1864</date></bibl>', 1863),
        ('<bibl><date>1964</date></bibl><bibl type="firstEdition">Berlin, 1861.</bibl>', 1861),
        ('<bibl type="digitalSource"><date>1999</date></bibl><bibl><date when="1882">[s. a.]</date></bibl>', 1882),
        ("<bibl><author>Anónima, <date>1775-1817</date></author><date>1813</date></bibl>", 1813),
        ('<bibl type="digitalSource"><date>2004</date></bibl>', 1900),
    ],
)
def test_a_novel_is_dated_by_its_source_and_else_by_its_name(write, sources, date):
    path = write("novels/torre-1900.xml", novel(sources))
    about = {"file": path.name, "id": "N1", "title": "La torre", "author": "Anónima", "author_gender": "F"}
    assert dated(path) == dated(path.parent) == [("Uno\nDos", (date, None), about)]


def test_a_play_and_a_letter_are_older_than_their_edition(write):
    text = novel("<bibl><date>1970</date></bibl>")
    events = '<event type="print" when="1773"/><event type="premiere" when="1772"/><event type="written" when="1757"/>'
    play = text.replace("<text>", f"<standOff><listEvent>{events}</listEvent></standOff><text>")
    letter = text.replace("<textDesc>", '<correspDesc><date when="1801-03-04"/></correspDesc><textDesc>')
    assert [dated(write("a.xml", each))[0].date for each in (play, letter)] == [(1772, None), (1801, 3)]


def test_a_novel_without_a_date_is_counted_or_refused(write, tmp_path):
    with pytest.raises(InputError, match=r"a\.xml: neither its header's source nor its name has a date"):
        dated(write("a.xml", novel("<p>Desconocida</p>")))
    write("b.xml", novel("<bibl><date>1882</date></bibl>"))
    assert (len(dated(tmp_path, dropped := Counter())), dropped) == (1, {"files without a date": 1})


def test_each_text_of_a_corpus_and_each_speech_is_a_document(write):
    speeches = '<u who="#a"><seg>Sí.</seg><seg>No.</seg></u><note>Risas</note><u who="#b" ana="#chair">Orden</u>'
    texts = novel("<bibl><date>1882</date></bibl>") + novel('<bibl><date when="1931-07-14"/></bibl>', speeches)
    path = write("all.xml", f"<teiCorpus><teiHeader/>{texts}</teiCorpus>")
    assert [(text, date, about.get("speaker"), about.get("role")) for text, date, about in dated(path)] == [
        ("Uno\nDos", (1882, None), None, None),
        ("Sí.\nNo.", (1931, 7), "a", None),
        ("Orden", (1931, 7), "b", "chair"),
    ]
    assert list(map(list, read_documents(path, Counter()))) == [["Uno", "Dos"], ["Sí.", "No."], ["Orden"]]


def test_the_english_novels_have_the_years_and_authors_of_their_own_table(mirror):
    archive = mirror / "text/en/ELTeC-eng-level1.tar.xz"
    lines = next([*member.lines()] for member in members(archive) if member.path.suffix == ".tsv")
    rows = DictReader(lines, delimiter="\t")
    listed = {row["xmlid"]: (int(row["reference-year"]), row["author-gender"]) for row in rows}
    found = {about["id"]: (date.year, about["author_gender"]) for _, date, about in dated(archive)}
    assert len(found) == 99
    assert found.items() <= listed.items()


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
