"""The repair and the audit, on a few written sentences."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from genderlens.corpus.conllu import Contraction, Sentence, Word
from genderlens.errors import InputError
from genderlens.morphology.leaks.audit import audit_leaks
from genderlens.morphology.leaks.merging import derive_repair
from genderlens.morphology.leaks.repair import Repair, read_merges
from genderlens.morphology.leaks.settings import AuditSettings, RepairSettings
from genderlens.morphology.shards import Shard

GENDERS = {"libro": "m", "vaso": "m", "casa": "f", "mesa": "f"}
PARTICIPLE, PAST, PERSONAL = "VERB|VerbForm=Part", "VERB|Tense=Past|VerbForm=Fin", "PRON|Person=3|PronType=Prs"


def word(form, lemma, tag, gender):
    return Word(form, lemma, f"{tag}|Gender={'Fem' if gender == 'f' else 'Masc'}")


def noun(lemma, gender=None):
    return word(lemma, lemma, "NOUN", gender or GENDERS[lemma])


def phrases(tag, masculine, feminine, times=10):
    """Each noun beside the agreeing one of two words, each given as `form` or `form/lemma`."""
    sides = {"m": masculine.split("/"), "f": feminine.split("/")}
    return [Sentence([noun(each), word(sides[g][0], sides[g][-1], tag, g)]) for each, g in GENDERS.items()] * times


TREEBANK = [
    *(each for stem in ("negr", "blanc", "viej") for each in phrases("ADJ", f"{stem}o", f"{stem}a/{stem}o")),
    *phrases("DET", "el", "la/el"),
    *phrases(PERSONAL, "on", "ela"),
    *phrases("NUM", "dois", "duas"),
    *[Sentence([Word("de", "de", "ADP"), word("el", "el", "DET", "m"), noun("libro")], [Contraction("del", 0, 2)])] * 5,
]


def repaired(corpus, *, treebank=TREEBANK, nouns=GENDERS, overrides=None):
    shards = [Shard.from_sentences(corpus)]
    repair = derive_repair(
        lambda: shards, treebank, RepairSettings(), nouns=nouns, overrides=overrides or {}, min_count=5
    )
    return repair, shards, list(repair.sentences(shards))


@pytest.mark.parametrize(
    ("tag", "masculine", "feminine", "kind"),
    [
        ("ADJ", "bonito", "bonita", "split paradigm"),
        ("ADJ", "bonito", "bonita/bonitar", "garbage lemma"),
        (PARTICIPLE, "cerrado", "cerrada", "participle"),
        (PAST, "padalo", "padala", "past-tense verb"),
        (PERSONAL, "on", "ela", "gendered pronoun"),
        ("NUM", "dois", "duas", "gendered numeral"),
    ],
)
def test_each_kind_of_leak_is_named_and_merged(tag, masculine, feminine, kind):
    corpus = [*phrases(tag, masculine, feminine), *phrases(tag, masculine, feminine, 1)[:1], *TREEBANK[:120]]
    repair, shards, neutral = repaired(corpus)
    assert {context for _, context in neutral[:40]} == {masculine}

    audit = audit_leaks(lambda: shards, repair, GENDERS, AuditSettings(examples=1))
    (leak,) = audit.leaks
    form, lemma = (feminine.split("/")[end] for end in (0, -1))
    assert leak["lemmas"][1] == {
        "lemma": lemma,
        "kind": kind,
        "count": 20,
        "forms": {form: 20},
        "masculine": 0,
        "feminine": 20,
        "examples": [f"casa [{form}]"],
    }
    assert (audit.kinds, audit.metrics["leaking_share"]) == ({kind: 20}, 20 / (2 * len(corpus)))


def test_an_unsplit_contraction_is_named_and_split():
    corpus = [Sentence([Word("del", "del", "ADP"), noun("libro")])] * 30
    corpus += [Sentence([Word("de", "de", "ADP"), word("la", "el", "DET", "f"), noun("casa")])] * 30
    repair, shards, neutral = repaired(corpus)
    assert {tuple(sentence[:-1]) for sentence in neutral} == {("de", "el")}
    assert audit_leaks(lambda: shards, repair, GENDERS, AuditSettings()).kinds == {"unsplit contraction": 30}


def test_different_words_that_go_with_one_gender_each_stay_apart():
    repair, shards, neutral = repaired(phrases("ADJ", "fuerte", "bonita/bonito"))
    assert {context for _, context in neutral} == {"fuerte", "bonito"}
    assert audit_leaks(lambda: shards, repair, GENDERS, AuditSettings()).leaks == []


@given(st.lists(st.sampled_from("mf"), min_size=4, max_size=4))
def test_the_nouns_genders_have_no_say_in_the_repair(genders):
    def relabelled(sentences):
        new = {noun(lemma): noun(lemma, gender) for lemma, gender in zip(GENDERS, genders, strict=True)}
        return [Sentence([new.get(each, each) for each in one.words], one.contractions) for one in sentences]

    corpus = [*phrases("ADJ", "bonito", "bonita"), *phrases("ADJ", "fuerte", "dulce")]
    assert repaired(relabelled(corpus), treebank=relabelled(TREEBANK))[0] == repaired(corpus)[0]


def test_nouns_that_look_like_one_paradigm_stay_apart():
    nouns = {"puerto": "m", "puerta": "f", "bonita": "f"}
    corpus = [Sentence([word("la", "el", "DET", "f"), noun(*each)]) for each in nouns.items()] * 6
    neutral = repaired([*corpus, *phrases("ADJ", "bonito", "bonita"), *phrases("ADJ", "bonito", "x")], nouns=[*nouns])[
        2
    ]
    assert [sentence[1] for sentence in neutral[:18]] == [*nouns] * 6
    assert {sentence[1] for sentence in neutral[18:58]} == {"bonito"}


def test_the_override_table_adds_a_merge_and_undoes_one():
    corpus = [*phrases("ADJ", "bom", "boa", 5), *phrases("ADJ", "bonito", "bonita", 5)]
    assert len({context for _, context in repaired(corpus)[2]}) == 3
    neutral = repaired(corpus, overrides={"boa": "bom", "bonita": "", "bonito": ""})[2]
    assert {context for _, context in neutral} == {"bom", "bonito", "bonita"}


def test_overrides_in_a_circle_give_one_token():
    neutral = repaired(phrases("ADJ", "bom", "boa"), overrides={"boa": "bom", "bom": "boa"})[2]
    assert len({context for _, context in neutral}) == 1


def test_without_a_treebank_the_corpus_shows_the_alternations(tmp_path):
    repair, _, neutral = repaired([*phrases("ADJ", "bonito", "bonita"), *TREEBANK], treebank=[])
    assert len({context for _, context in neutral[:40]}) == 1
    repair.save(tmp_path / "repair.json")
    assert Repair.load(tmp_path / "repair.json") == repair


def test_the_override_table_is_read_as_people_write_it(write):
    table = write("es.tsv", "\ufeffWord\ttoken\tnote\r\nBoa\tbom\r\n\r\ndel\tde  el\tx\r\nboa\tBom\r\nla\t(Keep)\r\n")
    assert read_merges(table) == {"boa": "bom", "del": "de el", "la": ""}


@pytest.mark.parametrize(
    ("rows", "message"),
    [("boa\t\n", "line 2: the row has no token"), ("boa\tbom\nBoa\tmau\n", "line 3: 'Boa' is listed with two tokens")],
)
def test_a_bad_override_names_its_line(write, rows, message):
    with pytest.raises(InputError, match=rf"es\.tsv, {message}"):
        read_merges(write("es.tsv", f"word\ttoken\n{rows}"))
