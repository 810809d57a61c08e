"""Each published layout becomes the text that a mirror holds."""

import hashlib
import json
import lzma

import pytest

from genderlens.datasets.catalogue import Dataset
from genderlens.datasets.store import obtain
from genderlens.errors import InputError, InputWarning
from support.forms import zipped

NOVEL = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><p>Header</p></teiHeader><text>
<front><p>Preface</p></front><body><div><head>One</head><label>Monday</label>
<p><label>THE MOTHER</label></p>
<p>She <hi>sang</hi><note><p>Badly</p></note>:<quote><l>a ri\xadver</l><l>a  stone</l></quote>and
left.</p><p> </p><lg><l>Alone</l></lg></div></body></text></TEI>"""
FIRST, SECOND = "Водата кипи при сто градуса.", "През 1959 г. Иван откри нещо."
EXAM = json.dumps({"question": {"choices": [{"para": f"{FIRST} {SECOND}\nТвърде кратко"}, {"para": FIRST}]}})


def sentence(*forms, part=None):
    rows = [f"{at}\t{form}" + "\t_" * 8 + "\n" for at, form in enumerate(forms, 1)]
    return (f"# set = {part}\n" if part else "") + "".join(rows) + "\n"


CASES = {
    "tei": ({"r/text/a.xml": NOVEL}, "THE MOTHER\nShe sang: a river a stone and left.\nAlone\n"),
    "lines": (
        {"r/text/a.txt": "\ufeffOne\xa0line\r\n\r\n two\r", "r/text/again.txt": "x", "r/text/not again.txt": "three"},
        "One line\ntwo\nthree\n",
    ),
    "stanzas": ({"r/text/a.txt": "Title\n\n\nfirst\nsecond\n \nthird"}, "Title\nfirst second\nthird\n"),
    "wikiextractor": ({"r/text/2021": '<doc id="1" title="A">\n\nA is a town.\n</doc>\n'}, "A is a town.\n"),
    "exams": ({"r/text/dev.jsonl": f"{EXAM}\n{EXAM}\n"}, f"{FIRST}\n{SECOND}\n"),
    "marked-train": (
        {"r/text/all.conllu": sentence("a", part="dev") + sentence("b", part="train") + sentence("c", part="test")},
        sentence("b", part="train"),
    ),
    "treebank-source": (
        {
            "r/text/1.conllu": sentence("Kept") + sentence("In", "dev", "...") + sentence("In", "test"),
            "r/text/2.conllu": sentence("In", "test"),
            "r/xx-ud-dev.conllu": sentence("In", "dev", "…"),
            "r/xx-ud-test.conllu": sentence("In", "test"),
            "r/xx-ud-train.conllu": sentence("Kept"),
        },
        "# newdoc id = 1.conllu\n" + sentence("Kept"),
    ),
}


def published(server, files, layout, expected):
    server.files["r.zip"] = zipped(files | {"r/other/b.txt": "Not included"})
    digest = hashlib.sha256(expected.encode()).hexdigest()
    convert = {"layout": layout, "without": ["again.txt"], "checksum": f"sha256:{digest}"}
    return Dataset(
        title="Corpus",
        holds=["text"],
        include="text/*",
        mirror={"path": "corpus.xz", "checksum": f"content:{digest}"},
        download={"url": server.url("r.zip"), "convert": convert},
    )


@pytest.mark.filterwarnings("error::genderlens.errors.InputWarning")
@pytest.mark.parametrize("layout", CASES)
def test_a_download_a_file_given_by_hand_and_the_mirror_give_one_text(server, store, write, tmp_path, layout):
    files, expected = CASES[layout]
    dataset = published(server, files, layout, expected)
    assert obtain(dataset, store).read_bytes().decode() == expected
    write("by-hand/r.zip", server.files.pop("r.zip"))
    assert obtain(dataset, tmp_path / "by-hand").read_bytes().decode() == expected
    write("mirror/corpus.xz", lzma.compress(expected.encode()))
    assert lzma.decompress(obtain(dataset, tmp_path / "new").read_bytes()).decode() == expected


def test_a_conversion_that_gives_another_text_is_reported(server, store):
    with pytest.warns(InputWarning, match="Corpus was converted to another text"):
        obtain(published(server, CASES["lines"][0], "lines", "other"), store)


@pytest.mark.parametrize("layout", ["tei", "exams"])
def test_the_wrong_layout_is_refused(server, store, layout):
    with pytest.raises(InputError, match=rf"r\.zip: is not laid out as '{layout}'"):
        obtain(published(server, CASES["lines"][0], layout, ""), store)
