import bz2
import gzip
import json
import re
from collections import Counter
from xml.sax.saxutils import escape

import pytest

from genderlens.corpus.running.documents import read_documents
from genderlens.errors import InputError

HEAD = """<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/"><siteinfo><namespaces>
<namespace key="0"/><namespace key="1">Discusión</namespace><namespace key="14">Categoría</namespace>
</namespaces></siteinfo>\n"""
TAIL = "</mediawiki>"


def page(*texts, title="A", fields="<ns>0</ns>", model="wikitext"):
    revisions = "".join(f"<revision><model>{model}</model><text>{escape(text)}</text></revision>" for text in texts)
    return f"<page><title>{title}</title>{fields}{revisions}</page>\n"


def read(path, dropped=None):
    return [list(document) for document in read_documents(path, Counter() if dropped is None else dropped)]


def test_only_the_last_revision_of_articles_is_read(write):
    pages = [
        page("Viejo.", "Un [[Categoría: Ríos|x]] río.\n\nY más."),
        page("Charla.", fields="<ns>1</ns>"),
        page("Charla antigua.", title="Discusión:A", fields=""),
        page("Antiguo.", title="Alien: Covenant", fields=""),
        page("Otro.", fields='<ns>0</ns><redirect title="B"/>'),
        page("#REDIRECCIÓN [[B]]"),
        page("a {}", model="css"),
        page("{{esbozo}}"),
    ]
    dropped = Counter()
    assert read(write("a.xml", HEAD + "".join(pages) + TAIL), dropped) == [["Un río.", "Y más."], ["Antiguo."]]
    assert dropped == {
        "earlier revisions": 1,
        "categories and other links that show no prose": 1,
        "pages of other namespaces": 2,
        "redirects": 2,
        "pages that are not wikitext": 1,
        "templates": 1,
        "pages without prose": 1,
    }


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("no-suffix", lambda parts: "".join(parts).encode()),
        ("a.xml.gz", lambda parts: gzip.compress("".join(parts).encode())),
        ("wide.xml.bz2", lambda parts: bz2.compress("".join(parts).replace("\n", "\r\n").encode("utf-16"))),
        ("multistream.xml.bz2", lambda parts: b"".join(bz2.compress(part.encode()) for part in parts)),
    ],
)
def test_every_packing_reads_the_same(write, name, pack):
    assert read(write(name, pack([HEAD, page("Año\nuno."), page("Dos."), TAIL]))) == [["Año uno."], ["Dos."]]


def test_parts_are_read_in_order_without_their_indexes(write, tmp_path):
    for number in (10, 2, 1):
        dump = HEAD + page(f"Parte {number}.") + TAIL
        write(f"eswiki-pages-articles-multistream{number}.xml-p{number}p99.bz2", bz2.compress(dump.encode()))
    index = write("eswiki-pages-articles-multistream-index.txt.bz2", bz2.compress(b"600:1:Soria\n"))
    write("eswiki-md5sums.txt", "0123  eswiki")
    write("eswiki-rss.xml", "<rss/>")
    dropped = Counter()
    assert read(tmp_path, dropped) == [["Parte 1."], ["Parte 2."], ["Parte 10."]]
    assert dropped == {"files that are not corpus text": 3}
    with pytest.raises(InputError, match="the index of a dump"):
        read(index)


def test_articles_come_before_the_end_of_the_dump_is_read(write):
    documents = read_documents(write("cut.xml", HEAD + page("Texto. " * 200) * 100), Counter())
    assert next(next(documents)).startswith("Texto.")
    with pytest.raises(InputError, match=r"cut\.xml, line 104: the XML is malformed"):
        list(documents)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('<!DOCTYPE mediawiki [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>' + HEAD + page("x") + TAIL, "declares entities"),
        ('<!DOCTYPE lolz [<!ENTITY a SYSTEM "other.txt">]><lolz>&a;</lolz>', "declares entities"),
        ('<!DOCTYPE mediawiki SYSTEM "a.dtd">' + HEAD + "&nbsp;" + TAIL, "undefined entity"),
        (HEAD + "<a>" * 1000, "nests over"),
        (HEAD + "<!--" + "a" * 9_000_000, "runs on for megabytes"),
    ],
    ids=["bomb", "external", "undefined", "deep", "endless"],
)
def test_xml_that_could_exhaust_memory_is_refused(write, content, message):
    with pytest.raises(InputError, match=message):
        read(write("dumps/a.xml", content).parent)


def cirrus(*pages):
    return "".join(f'{{"index":{{"_id":"1"}}}}\n{json.dumps(page)}\n' for page in pages)


def test_cirrus_articles_lose_formulas_and_references(write, tmp_path):
    content = cirrus(
        {"namespace": 0, "text": "Un  río {\\displaystyle x^{2}} es. ↑ Nota. ↑ Otra.", "redirect": [{"title": "B"}]},
        {"namespace": 4, "text": "Normas."},
        {"namespace": 0, "text": "a {}", "content_model": "css"},
        {"namespace": 0, "text": None},
        {"namespace": 0, "text": "Media \ud83d letra."},
    )
    write("eswiki_content-00000.json.bz2", bz2.compress(content.encode()))
    write("_SUCCESS", "")
    write("status.json", '{"done": true}')
    dropped = Counter()
    assert read(tmp_path, dropped) == [["Un río es."], ["Media \ufffd letra."]]
    assert dropped == {
        "files that are not corpus text": 2,
        "formulas": 1,
        "lists of references": 1,
        "pages of other namespaces": 1,
        "pages that are not wikitext": 1,
        "pages without prose": 1,
    }


@pytest.mark.parametrize(
    "line", ['{"namespace": 0, "te', "[1]", '{"title": "A"}', '{"namespace": null}', '{"namespace": 0, "text": 3}']
)
def test_bad_json_names_the_line(write, line):
    with pytest.raises(InputError, match=r"a\.json, line 3: .*Give a"):
        read(write("a.json", cirrus({"namespace": 0, "text": "Uno."}) + line))


@pytest.mark.parametrize("language", ["bg", "es", "fr", "he", "it", "pl", "ro", "ru", "sk"])
def test_real_articles_leave_no_markup_despite_a_wrong_siteinfo(mirror, language):
    text = "\n".join(map("\n".join, read(mirror / "wikipedia" / f"{language}wiki-minidump.xml.bz2")))
    assert len(text.split()) > 1500
    categories = "Категория|Categoría|Catégorie|קטגוריה|Categoria|Kategoria|Categorie|Kategória"
    assert re.findall(rf"[{{}}|]|\[\[|''|<\w|&\w+;|\dpx|\.jpg|thumb|http|(?:{categories}):", text) == []
