"""Each reader either reads a damaged file or refuses it by name. FUZZ_ROUNDS=20000 searches for longer."""

import gzip
import json
import os
import random
from collections import Counter

import numpy as np
import pytest

from genderlens.corpus.conllu import read_conllu
from genderlens.corpus.dated.documents import dated_documents
from genderlens.corpus.dated.tables import Reading
from genderlens.corpus.running.documents import read_documents
from genderlens.datasets.catalogue import load_catalogue
from genderlens.diachronic.counts.corpora import survey_corpus
from genderlens.diachronic.pairs import read_pair_table
from genderlens.diachronic.wordlists import read_associations, read_followed_words, read_occupations
from genderlens.embeddings.own_vectors import find_vectors
from genderlens.errors import InputError
from genderlens.morphology.leaks.repair import read_merges
from genderlens.morphology.wordlists import read_gendered_words
from genderlens.studies.registry import open_workspace
from support.forms import NAMED_COLUMN_FORMS, delimited, tarred, unzipped, workbook, zipped

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", 60))
PIECES = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"'#&*,-./019:;<=>?[\\]_{|}\x80\x9d\xc3\xe9\xff"),
    *(b"{{", b"}}", b"[[", b"]]", b"<!--", b"&#xD800;", b"&#0;", b"\\ud800", b"\xef\xbb\xbf", b"\xff\xfe", b"9" * 5000),
    *(b"null", b"true", b"[]", b"{}", b"nan", b"1e999", b"-1", b"0000", b"!!binary ", b"!!int ", b"<<: ", b"? "),
    *("²".encode(), "٣".encode(), "\u2028".encode(), "İ".encode()),
]
DATED = [
    ("date", "month", "text"),
    ("1987-03-04", "3", 'Él dijo "sí"'),
    ("4 March 1990", "", "Paz"),
    ("1991Q2", "4", ""),
]
CONLLU = "# text = del sol\n1-2\tdel" + "\t_" * 8 + "\n"
CONLLU += "".join(
    f"{n}\t{word}\t{word}\tX\t_\tGender=Masc\t_\t_\t_\t_\n" for n, word in enumerate(("de", "el", "sol"), 1)
)
WIKI = (
    "<mediawiki><siteinfo><namespaces><namespace key='14'>Categoría</namespace></namespaces></siteinfo><page><title>A"
    "</title><ns>0</ns><revision><model>wikitext</model><text>El '''sol''' es [[astro|una estrella]] de "
    "{{formatnum:3}} km&amp;nbsp;&amp;#241;.&lt;ref&gt;x&lt;/ref&gt;\n{|\n|a\n|}\n* uno dos tres cuatro cinco\n"
    "[[Categoría:Sol]] [http://example.org a]</text></revision></page></mediawiki>"
)
CONGRESS = {"speeches_097.txt": "speech_id|speech\n1|Peace\n", "descr_097.txt": "speech_id|date\n1|19810105\n"}


def dated(path):
    return [text for text, *_ in dated_documents(path, Reading(), Counter())]


def documents(path):
    return [list(document) for document in read_documents(path, Counter())]


def vectors(path):
    return find_vectors(path, ["sol", "luna"]).tokens


def catalogue(path):
    return [dataset.title for dataset in load_catalogue(path).datasets.values()]


WORKBOOK = {name: part for name, part in unzipped(workbook(DATED)).items() if not name.startswith("docProps")}
SAMPLES = {
    "dated.csv": (dated, delimited(DATED)),
    "dated.jsonl": (dated, NAMED_COLUMN_FORMS["lines.jsonl"](DATED)),
    "dated.json": (dated, json.dumps([{"year": 1987, "text": ["a", "b"]}, {"year": 1988, "text": "c"}])),
    "dated.parquet": (dated, NAMED_COLUMN_FORMS["frame.parquet"](DATED)),
    "dated.xlsx": (dated, WORKBOOK),
    "dated.csv.gz": (dated, gzip.compress(delimited(DATED).encode(), mtime=0)),
    "dated.zip": (dated, zipped({"1987/03/a.txt": "Peace", "b_4-Mar-1990.txt": "War"})),
    "dated.tar": (dated, tarred("ñ" * 60 + "/1987.txt", b"Peace")[:3500]),
    "congress.zip": (dated, CONGRESS),
    "ngrams.tsv": (lambda path: survey_corpus(path).tokens, "a b c d e\t1990,3,1\t1991,2,1\nb c d e f\t1990,1,1\n"),
    "text.txt": (documents, "El niño duerme.\nLa canción sigue.\n".encode("cp1252")),
    "wide.txt": (documents, "El niño duerme.\n".encode("utf-16")),
    "tei.xml": (
        documents,
        '<?xml version="1.0" encoding="utf-8"?><TEI><body><p>a<lb break="no"/>ño</p></body></TEI>',
    ),
    "wiki.xml": (documents, WIKI),
    "cirrus.json": (documents, '{"index": {"_id": "1"}}\n{"namespace": 0, "title": "A", "text": "El sol. ↑ x"}\n'),
    "treebank.conllu": (lambda path: [sentence.text for sentence in read_conllu(path)], CONLLU),
    "lexicon.csv": (read_gendered_words, "A title\nword;gender\naño;m\nleña;F\n"),
    "merges.tsv": (read_merges, "word\ttoken\npelo\tpor o\ncara\t(keep)\n"),
    "pairs.csv": (read_pair_table, "rich,poor\nlord,servant\nking,serf\n"),
    "words.txt": (read_followed_words, "nurse\nengineer\n"),
    "occupations.csv": (read_occupations, "year,occupation,share\n1970,nurse,97%\n1980,nurse,0.9\n"),
    "weat.json": (read_associations, '{"jobs": {"x": ["a"], "y": ["b"], "a": ["c"], "b": ["d"]}}'),
    "vectors.vec": (vectors, "2 3\nsol 1 -2.5 3e-1\nluna 0.1 0.2 0.3\n"),
    "vectors.bin": (vectors, b"2 2\nsol " + np.float32([1, -2]).tobytes() + b"\nluna " + np.float32([3, 4]).tobytes()),
    "vectors.zip": (vectors, zipped({"v.txt": "sol 1 2\nluna 3 4\n"})),
    "params.yaml": (
        lambda path: open_workspace(path.parent).params_file().validated().model_dump(),
        "version: 1\ngender:\n  windows: &w [2]\n  corpora: {es: eltec-es}\nbias:\n  others:\n    sotu: {counts: {}}\n",
    ),
    "catalogue.yaml": (
        lambda path: (
            load_catalogue(path).datasets["mine"].model_dump() if "mine" in load_catalogue(path).datasets else 1
        ),
        "datasets:\n  mine: {title: Mine, holds: [dated], path: a.csv, approximate: {words: 5}}\n",
    ),
}


def as_bytes(sample):
    return zipped(sample) if isinstance(sample, dict) else sample.encode() if isinstance(sample, str) else sample


def mutated(sample, generator):
    if isinstance(sample, dict):
        name = generator.choice(list(sample))
        return zipped(sample | {name: mutated(sample[name], generator)})
    data = as_bytes(sample)
    for _ in range(generator.randint(1, 3)):
        start, other = (generator.randint(0, len(data)) for _ in range(2))
        piece = generator.choice([generator.choice(PIECES), generator.randbytes(1), data[other : other + 12], b""])
        data = data[:start] + piece + data[start + generator.choice([0, len(piece), 1, 4, 20]) :]
    return data if generator.random() < 0.9 else data[: generator.randint(0, len(data))]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", SAMPLES)
def test_damage_is_read_or_refused_by_name(write, name):
    read, sample = SAMPLES[name]
    assert read(write(name, as_bytes(sample)))
    generator = random.Random(name)
    for _ in range(ROUNDS):
        path = write(name, mutated(sample, generator))
        try:
            json.dumps(read(path), ensure_ascii=False, default=str).encode()  # what is read can be stored
        except InputError as error:
            assert name in str(error)
