"""The packaged languages' spellings and override tables."""

import pytest

from genderlens.corpus.text import normalise
from genderlens.datasets.catalogue import load_catalogue, packaged_files
from genderlens.morphology.wordlists import read_concepts, read_northeuralex, read_overrides, respelling
from support.study import PACKAGE

SEED = PACKAGE / "studies" / "gender" / "seed"


def test_the_packaged_files_mean_the_same_in_yaml_1_2():
    for path in packaged_files():
        assert load_catalogue(path) == load_catalogue()


def respell(code):
    language = load_catalogue().languages[code]
    return respelling(language.spelling, language.nouns)


@pytest.mark.parametrize(
    ("code", "text", "expected"),
    [
        ("bg", "майка ѝ пи\u0301ше", "майка й пише"),
        ("de", "Daß die Thür roth ist", "Dass die Tür rot ist"),
        ("fr", "Œuvre de cœur", "Oeuvre de coeur"),
        ("he", "בֵּית־סֵפֶר", "בית-ספר"),
        ("he", "צה״ל ד”ר ג׳ונגל", 'צה"ל ד"ר גונגל'),
        ("it", "perchè è cosí", "perché è così"),
        ("pl", "téż jéj", "też jej"),
        ("ro", "Ştiinţă Ţară", "Știință Țară"),
        ("ro", "eŭ ḑicŭ maĭ tótă nóptea", "eu zic mai toată noaptea"),
        ("ro", "Cînd sînt în pămînt neînțeles", "Când sunt în pământ neînțeles"),
        ("ru", "Ёж идёт в за\u0301мок зимой", "Еж идет в замок зимой"),
    ],
)
def test_texts_get_the_treebanks_spelling(code, text, expected):
    assert load_catalogue().languages[code].spelling.apply(normalise(text)) == expected


@pytest.mark.parametrize(
    ("code", "listed", "expected"),
    [
        ("it", "àlbero", "albero"),
        ("it", "malattìa", "malattia"),
        ("it", "città", "città"),
        ("he", "שֻׁלְחָן", "שולחן"),
        ("ru", "берёза", "береза"),
        ("es", "árbol", "árbol"),
    ],
)
def test_listed_words_get_the_spelling_of_texts(code, listed, expected):
    assert respell(code)(listed) == expected


@pytest.mark.parametrize("code", ["bg", "de", "fr", "he", "it", "pl", "ro", "ru", "sk"])
def test_every_override_is_a_word_of_the_real_list(mirror, code):
    wordlist = read_northeuralex(
        mirror / load_catalogue().datasets["northeuralex"].mirror.path,
        language=load_catalogue().languages[code].wordlist_code,
        concepts=read_concepts(SEED / "concepts.tsv"),
        respell=respell(code),
    )
    overrides = read_overrides(SEED / "overrides" / f"{code}.tsv", respell=respell(code))
    assert overrides
    assert [word for word in overrides if word not in wordlist] == []
