"""What a dated corpus says of a document, besides its text, arrives in `metadata`."""

import gzip
import json
import os
import sys
from collections import Counter
from importlib.metadata import PathDistribution

import pytest

from genderlens.corpus.dated import sotu
from genderlens.corpus.dated.documents import dated_documents
from genderlens.corpus.dated.tables import Reading
from support.forms import FORMS, NAMED_COLUMN_FORMS, delimited, zipped

TABLE = [("Date", "Speaker", "Text", "Home State"), ("1987-03-04", "Peña", "Yes", "TX"), ("1990", "Ada", "No", "NY")]
TABLE_FORMS = FORMS | NAMED_COLUMN_FORMS
CONGRESS = {
    "speeches_097.txt": "speech_id|speech\n970000001|Order\n970000002|I object\n",
    "descr_097.txt": "speech_id|chamber|date|speaker|state\n"
    "970000001|S|19810105|The VICE PRESIDENT|Unknown\n970000002|None|19810105|Mr. PEÑA|Unknown\n",
    "097_SpeakerMap.txt": "speakerid|speech_id|lastname|chamber|state|party\n97105301|970000002|PEÑA|S|IL|R\n",
}


def metadata(path, **reading):
    return [document.metadata for document in dated_documents(path, Reading(**reading), Counter())]


def picked(found, *names):
    return [tuple(map(each.get, names)) for each in found]


@pytest.mark.parametrize(
    "form", ["commas.csv", "spare-columns.csv", "workbook.xlsx", "titled.xlsx", "lines.jsonl", "frame.parquet"]
)
def test_a_table_gives_every_named_column_but_the_text(write, form):
    path = write(form, TABLE_FORMS[form](TABLE))
    assert metadata(path) == [
        {"date": "1987-03-04", "speaker": "Peña", "home state": "TX"},
        {"date": "1990", "speaker": "Ada", "home state": "NY"},
    ]
    assert metadata(path, metadata=False) == [{"date": "1987-03-04"}, {"date": "1990"}]


def test_a_table_that_its_name_dates_gives_its_columns_too(write):
    assert metadata(write("own/1989.csv", "speaker,text\nAda,Yes\n").parent) == [{"speaker": "Ada"}]


@pytest.mark.parametrize("name", ["Session 25 - 1970/MAR_25_1970.txt", "MAR_25_1970.txt"])
def test_a_debate_gives_its_country_and_session(write, tmp_path, name):
    write(f"un/{name}", "Peace")
    table = write("un.csv", "session,year,country,text\n25,1970,MAR,Peace\n")
    expected = {"country": "MAR", "session": "25", "year": "1970"}
    assert metadata(table) == [expected]
    assert (
        metadata(tmp_path / "un") == metadata(write("un.zip", zipped({name: "Peace"}))) == [expected | {"file": name}]
    )


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has file names that are not Unicode")
def test_a_file_name_that_is_not_utf_8_can_be_stored(write):
    found = metadata(write(os.fsdecode(b"own/1987 a\xf1o.txt"), "Paz").parent)
    assert json.dumps(found, ensure_ascii=False).encode() == b'[{"file": "1987 a?o.txt"}]'


@pytest.mark.parametrize(
    ("suffix", "pack"),
    [("", bytes), (".gz", gzip.compress), ("", lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"))],
    ids=["plain", "compressed", "saved on Windows"],
)
def test_congress_gives_speakers_and_parties_and_believes_the_map_of_speakers(write, tmp_path, suffix, pack):
    files = {f"hein/{name}{suffix}": pack(text.encode("latin-1")) for name, text in CONGRESS.items()}
    for name, content in files.items():
        write(name, content)
    for corpus in (tmp_path / "hein", write("hein.zip", zipped(files))):
        assert picked(metadata(corpus), "speaker", "speakerid", "party", "chamber", "state") == [
            ("The VICE PRESIDENT", None, None, "S", "Unknown"),
            ("Mr. PEÑA", "97105301", "R", "S", "IL"),
        ]
        assert metadata(corpus, metadata=False) == [{}, {}]


def test_speakers_come_from_the_edition_that_is_read(write, tmp_path):
    write("bound.zip", zipped(CONGRESS))
    write("daily.zip", zipped({name: text.replace("|R\n", "|D\n") for name, text in CONGRESS.items()}))
    assert picked(metadata(tmp_path), "party") == [(None,), ("R",)]


@pytest.mark.parametrize("speaker_map", [{}, {"097_SpeakerMap.txt": ""}], ids=["absent", "empty"])
def test_congress_is_read_without_a_map_of_speakers(write, speaker_map):
    files = {name: text for name, text in CONGRESS.items() if "Map" not in name} | speaker_map
    assert picked(metadata(write("hein.zip", zipped(files))), "chamber", "party") == [("S", None), ("None", None)]


def test_sotu_gives_president_and_party_and_so_does_its_export(write, tmp_path, monkeypatch):
    addresses = [
        ("fileid", "year", "president", "president_full", "party", "is_sotu"),
        ("a", 1841, "Tyler", "John Tyler", "Whig", True),
        ("b", 1842, "Tyler", "John Tyler", "Whig", False),
        ("c", 2022, "Biden", "Joseph R. Biden, Jr.", "Democratic", True),
    ]
    write("sotu/data/metadata.csv", delimited(addresses))
    for name in "abc":
        write(f"sotu/data/speeches/{name}.txt", 'Fellow citizens,\n"welcome".')
    monkeypatch.setattr(sotu, "distribution", lambda name: PathDistribution(tmp_path / "sotu-1.dist-info"))
    expected = [("John Tyler", "Whig"), ("Joseph R. Biden, Jr.", "Democratic")]
    assert picked((document.metadata for document in sotu.sotu_documents()), "president", "party") == expected
    sotu.export_sotu(tmp_path / "sotu.csv")
    assert picked(metadata(tmp_path / "sotu.csv"), "president", "party") == expected
