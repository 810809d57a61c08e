"""Sentence ends, clitics, marks and casing follow the treebank, in any script. The treebanks are made up."""

import json
from dataclasses import replace

import numpy as np
import pytest

from genderlens.corpus.conllu import read_conllu
from genderlens.morphology.conditions import as_token
from genderlens.morphology.settings import TaggerSettings
from genderlens.morphology.shards import count_words, read_shards
from genderlens.morphology.spelling import NounConventions, Spelling
from genderlens.morphology.spelling_training import learn_spelling
from genderlens.morphology.tagger.model import Tagger
from genderlens.morphology.tagger.training import train_tagger
from genderlens.morphology.tokeniser import Tokeniser
from genderlens.morphology.wordlists import respelling
from genderlens.pipeline.stage import Context
from genderlens.progress import silent
from genderlens.studies.gender.steps.annotation import annotate
from support.conllu import ARABIC, parsed, treebank

TURKISH = ["Adam/adam/NOUN kadın/kadın/NOUN işçi/işçi/NOUN ışık/ışık/NOUN İzmir/İzmir/PROPN+."] * 5
TURKISH += [f"{noun.title()}/{noun}/NOUN ev/ev/NOUN+." for noun in ("ev", "kadın", "kaşık", "kapı")]


def train(*sentences):
    return train_tagger(parsed(treebank(*sentences)), TaggerSettings(epochs=2), language="xx")[0]


def split(sentences, text):
    stored = json.dumps(Tokeniser.learn(parsed(treebank(*sentences))).to_json())
    return [" ".join(sentence.forms) for sentence in Tokeniser.from_json(json.loads(stored)).sentences(text)]


def lemmas(tagger, text):
    return [word.lemma for sentence in tagger.annotate([text]) for word in sentence.words]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("वह गई। वह गया।वह है॥ हाँ", ["वह गई ।", "वह गया ।", "वह है ॥", "हाँ"]),
        ("وہ گئی۔ کب؟ آج، نہیں؟، کل", ["وہ گئی ۔", "کب ؟", "آج ، نہیں ؟ ، کل"]),
        ("Նա եկավ։ Ես գնացի։", ["Նա եկավ ։", "Ես գնացի ։"]),
        ("ሄደች። መጣ፧ አዎ", ["ሄደች ።", "መጣ ፧", "አዎ"]),
        ("「来た。」帰る、今。はい", ["「 来た 。 」", "帰る 、 今 。", "はい"]),
        ("Uno; Dos: Tres.Cuatro", ["Uno ; Dos : Tres . Cuatro"]),
    ],
)
def test_unicodes_terminal_marks_end_sentences_even_if_the_treebank_lacks_them(text, expected):
    assert split(["Una casa+."], text) == expected


@pytest.mark.parametrize(
    ("sentences", "text", "expected"),
    [
        (["Τι θες+;", "Νερό+."] * 3, "Πού πας; Σπίτι.", ["Πού πας ;", "Σπίτι ."]),
        (["Նա եկավ+:"] * 3, "Ես գնացի: Նա եկավ:", ["Ես գնացի :", "Նա եկավ :"]),
        (["वह गई |"] * 3, "वह गया | वह है |", ["वह गया |", "वह है |"]),
        (["Viene+;", "Va+.", "Chi+?"] * 3, "Viene; Paolo va.", ["Viene ; Paolo va ."]),
        (["एक+। दो+॥"] * 3, "तीन। चार॥ पाँच", ["तीन । चार ॥", "पाँच"]),
        (["ის მოვიდა+."] * 12, "მე წავედი. ის მოვიდა.", ["მე წავედი .", "ის მოვიდა ."]),
    ],
)
def test_the_treebank_adds_and_removes_sentence_ends(sentences, text, expected):
    assert split(sentences, text) == expected


def test_joiners_stay_inside_words():
    words = "می\u200cخواهم کتاب\u200c\u200cها അവന്\u200d क्\u200dष"
    assert split(["Una casa+."], words) == [words]


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("oﬃcer ﬁn Ｃasa 𝐚ño", "officer fin Casa año"),
        ("ﻣﺪﻳﻨﺔ ﻷن", "مدينة لأن"),
        ("مديـــنة بـ ـه ـ ــ", "مدينة ب ه ـ ــ"),
        ("1º m² … µm ½ ﷺ 🙂", "1º m² … µm ½ ﷺ 🙂"),
    ],
)
def test_typeset_forms_meet_the_plain_letters(written, plain):
    assert Spelling().apply(written) == plain


def test_vowel_marks_are_optional_only_where_forms_go_without_them():
    assert learn_spelling(parsed(treebank(*ARABIC))) == Spelling(letters={"ٱ": "ا"}, strip_marks=True)
    assert learn_spelling(parsed(treebank("कुल में लड़के/लड़का हैं/है"))) == Spelling()
    compounds = treebank("talossa/talo isoisä/iso#isä yöpuku/yö#puku työaika/työ#aika")
    assert learn_spelling(parsed(compounds)).letters == {"#": ""}


@pytest.mark.parametrize("text", [True, False], ids=["text comments", "SpaceAfter alone"])
def test_clitics_without_ranges_are_split_and_lemmas_are_spelled_as_people_write(write, text):
    sentences = list(read_conllu(write("ar.conllu", treebank(*ARABIC, text=text))))
    tagger, _ = train_tagger(sentences, TaggerSettings(epochs=2), language="ar")
    assert lemmas(tagger, "والحكومة وَالمَدِيـنَةُ الاسم") == ["و", "حكومة", "و", "مدينة", "اسم"]


def test_a_slip_or_a_script_without_spaces_teaches_no_clitics():
    assert split(["la casa de mi madre"] * 60 + ["mi+casa"], "micasa") == ["micasa"]
    assert Tokeniser.learn(parsed(treebank("我+来+了", "他+走+了"))).splits == {}


def test_casing_follows_an_alphabet_with_a_dotless_i(tmp_path):
    train(*TURKISH).save(tmp_path / "tr")
    tagger = Tagger.load(tmp_path / "tr")
    assert lemmas(tagger, "İşçi KADIN İzmir. Işık") == ["işçi", "kadın", "İzmir", ".", "ışık"]
    assert list(map(respelling(tagger.spelling, NounConventions()), ["İşçi", "KADIN"])) == ["işçi", "kadın"]
    assert not learn_spelling(parsed(treebank("Il/il lago+."))).dotless_i
    tokeniser = replace(tagger.tokeniser, splits={"iyidir": ["iyi", "dir"]})
    assert list(map(tokeniser.split, ["İYİDİR", "İyidir"])) == [["İYİ", "DİR"], ["İyi", "dir"]]


def test_the_stage_stores_words_that_lower_case_as_the_language_does(tmp_path, write):
    tagger = train(*TURKISH)
    tagger.save(tmp_path / "tr")
    (output := tmp_path / "out").mkdir()
    context = Context(
        inputs={"text": [write("text.txt", "İşçi KADIN. Işık kadın.\n")], "tagger": [tmp_path / "tr"]},
        params={"gender.shard_kilobytes": 100},
        arguments={"annotator": "builtin", "spelling": tagger.spelling.model_dump()},
        output=output,
        state=tmp_path,
        threads=1,
        progress=silent,
    )
    assert annotate.run(context).metrics["sentences"] == 2
    forms = {as_token(word.form) for word in count_words(read_shards(output / "shards"))}
    assert forms == {"işçi", "kadın", "ışık", "."}


def test_a_tagger_of_version_2_splits_and_spells_as_it_did(tmp_path):
    train("Una casa+.").save(tmp_path / "new.npz")
    with np.load(tmp_path / "new.npz") as stored:
        header, weights = json.loads(stored["header"].tobytes()), stored["weights"]
    marks = {key: header["tokeniser"]["marks"][key] for key in ("seen", "usual", "apostrophe")}
    header["tokeniser"] = {"marks": marks, **{key: header["tokeniser"][key] for key in ("splits", "clitics")}}
    header |= {"version": 2, "spelling": {"letters": {"œ": "oe"}, "strip_marks": False}}
    np.savez(tmp_path / "old.npz", header=np.frombuffer(json.dumps(header).encode(), np.uint8), weights=weights)
    Tagger.load(tmp_path / "old.npz").save(tmp_path / "again.npz")
    before = [["ﬁn", "oeil", "a", "\u200c", "b", "।", "Una", "."], ["Casa"]]
    now = [["fin", "œil", "a\u200cb", "।"], ["Una", "."], ["Casa"]]
    for name, expected in (("old.npz", before), ("again.npz", before), ("new.npz", now)):
        sentences = Tagger.load(tmp_path / name).annotate(["ﬁn œil a\u200cb। Una. Casa"])
        assert [sentence.forms for sentence in sentences] == expected
