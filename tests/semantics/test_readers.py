"""Wordnets, ratings and translations, as they are published and as people save them."""

import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genderlens.errors import InputError
from genderlens.morphology.nouns.inventory import Doubt, Inventory, LabelledNoun
from genderlens.morphology.spelling import NounConventions
from genderlens.semantics.pairs import Adjectives
from genderlens.semantics.ratings import read_ratings, translate_ratings
from genderlens.semantics.translations import describe_translations, language_names, read_translations
from genderlens.semantics.wordnet import FIRST_OFFSETS, Wordnet, noun_class
from genderlens.studies.gender.graph import SEEDS, TRANSLATIONS

WORDNET = """# A wordnet\tspa\tnowhere\tnone
03613294-n\tspa:lemma\tllave
03613294-n\tspa:def\t0\tabre puertas
02898711-n\tlemma\tpuente
04000000-n\tlemma\tpuente
06300000-n\tlemma\tpuente
10332385-n\tlemma\tmadre
02121620-n\tlemma\tgato
03588951-n\tlemma\tgato
10900000-n\tlemma\tLlave
00217728-a\tlemma\tbonito
00217730-s\tlemma\tlindo
01835496-v\tlemma\tir
"""


@pytest.mark.parametrize(
    "content",
    [
        WORDNET,
        "\ufeff" + WORDNET.replace("\n", "\r\n\r\n"),
        WORDNET.replace("\t", ";"),
        WORDNET.replace("\n0", "\n"),
        WORDNET.encode("utf-16"),
        gzip.compress(WORDNET.encode()),
    ],
    ids=["plain", "windows", "semicolons", "no zeros", "utf-16", "gzip"],
)
def test_a_wordnet_tells_things_from_persons_and_leaves_out_names(write, content):
    wordnet = Wordnet.read([write("wn.tab", content)])
    assert wordnet.adjectives == {"bonito": [217728], "lindo": [217730]}
    assert {word: (own := wordnet.meaning(word)) and own[:2] for word in [*wordnet.nouns, "ir"]} == {
        "llave": ("thing", "artifact"),
        "puente": ("thing", "artifact"),
        "madre": ("person", "person"),
        "gato": None,
        "ir": None,
    }


def test_where_nouns_have_capitals_they_are_no_names(write):
    path = write("de.tab", "03613294-n\tdeu:lemma\tSchlüssel\n02898711-n\tdeu:lemma\tBrücke\n")
    assert list(Wordnet.read([path]).nouns) == ["brücke", "schlüssel"]


@given(st.sampled_from(list(FIRST_OFFSETS)), st.integers(0, 5000))
def test_a_class_is_a_range_of_offsets(name, further):
    assert noun_class(FIRST_OFFSETS[name] + further) == name
    assert name == "Tops" or noun_class(FIRST_OFFSETS[name] - 1) != name


def test_a_word_takes_the_only_entry_that_differs_in_optional_letters():
    wordnet = Wordnet({"slhn": [1], "ktb": [2], "kytb": [3]}, {})
    found = wordnet.spelled_as(["swlhn", "kwtb"], NounConventions(optional_letters="wy").skeleton)
    assert (found.nouns["swlhn"], "kwtb" in found.nouns) == ([1], False)


@pytest.mark.parametrize(
    ("content", "message"),
    [("llave\tf\n", r"wn\.tab, line 1: this is no row of a wordnet"), ("# empty\n", "lists no noun or adjective")],
)
def test_what_is_no_wordnet_is_refused(write, content, message):
    with pytest.raises(InputError, match=message):
        Wordnet.read([write("wn.tab", content)])


def test_the_glasgow_norms_are_turned_so_that_high_is_feminine(write):
    rows = [
        "\ufeffword,VAL_M,GEND_M",
        "pretty,8,1.5",
        "hard (firm),4,6",
        "hard (tough),3,5",
        "light,6,3",
        "light (x),1,7",
    ]
    path = write("norms.csv", "\r".join(rows))
    assert read_ratings(path, "gender") == {"pretty": 6.5, "hard": 2.5, "light": 5}
    assert read_ratings(path, "Valence") == read_ratings(path, "val_m") == {"pretty": 8, "hard": 3.5, "light": 6}


def test_own_ratings_may_have_decimal_commas_and_gaps(write):
    assert read_ratings(write("own.csv", "Word;Rating\nSoft;5,5\nodd;NA\nhard;−1\n"), "gender") == {
        "soft": 5.5,
        "hard": -1,
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("word,size\nsoft,1\n", "no header names the column gender.*--scale"),
        ("word,gender\nsoft,1\nhard,high\n", "line 3: the rating 'high' is no number"),
        ("word,gender\nsoft,inf\n", "is no number"),
        ("word,gender\n", "rates no word"),
    ],
)
def test_bad_ratings_name_their_cause(write, content, message):
    with pytest.raises(InputError, match=message):
        read_ratings(write("own.csv", content), "gender")


def test_ratings_reach_adjectives_through_their_synsets():
    english = Wordnet({}, {"pretty": [1], "lovely": [1], "nice": [2], "odd": [3]})
    spanish = Wordnet({}, {"bonito": [1, 2, 3], "raro": [3]})
    assert translate_ratings({"pretty": 7, "lovely": 5, "nice": 4}, english, spanish) == {"bonito": 5}


def test_the_packaged_translations_are_kanns_with_key_and_bridge():
    table = read_translations(SEEDS[TRANSLATIONS])
    assert len(table) == 20
    assert table["key"] == {"es": "llave (f)", "de": "Schlüssel (m)"}


def test_a_translation_may_have_an_article_a_gender_or_no_label(write):
    table = read_translations(
        write("t.csv", "English;Spanish;de\nkey;la Llave;x\ntoaster;tostador (m.);\nfork;;Gabel\n")
    )
    nouns = {"llave": LabelledNoun("llave", "f", "treebank", 9, False, "llave", "")}
    inventory = Inventory(nouns, [Doubt("tostador", 7, None, "agreement", "f", 0.6, None)], None, {}, {})
    adjectives = Adjectives(
        {"tostador": {"duro": 1}, "llave": {"dorado": 3, "raro": 2, "duro": 1}}, {"dorado": 5, "duro": 2}
    )
    key, toaster = describe_translations(table, language_names("es"), inventory, adjectives, str.lower)
    assert (key["gender"], key["tokens"], key["score"], key["commonest"]) == ("f", 9, 3.5, ["dorado", "duro"])
    assert (toaster["word"], toaster["gender"], toaster["score"]) == ("tostador", "m", 2)


@pytest.mark.parametrize(
    ("rows", "message"), [(",llave\n", "line 2: the row has no concept"), ("a,b\na,c\n", "two rows")]
)
def test_bad_translations_name_their_line(write, rows, message):
    with pytest.raises(InputError, match=message):
        read_translations(write("t.csv", f"concept,es\n{rows}"))
