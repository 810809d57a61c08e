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


def alone(*words, times=10):
    """Each word, given as `form/lemma/tag`, in sentences of its own."""
    return [Sentence([Word(*each.split("/"))]) for each in words] * times


def test_a_verb_that_is_spelled_as_a_merged_form_stays_a_word_of_its_own():
    corpus = [*phrases("ADJ", "bonito", "bonita/bonito"), *alone("gebonit/bonita/VERB", times=50)]
    assert {sentence[-1] for sentence in repaired(corpus)[2]} == {"bonito", "bonita"}
    assert {sentence[-1] for sentence in repaired(corpus)[2][:40]} == {"bonito"}


def test_a_few_guesses_of_the_tagger_do_not_merge_a_word_into_a_known_one():
    corpus = [*phrases("ADJ", "sedo/el", "seda/el", 1), *alone("seda/seda/NOUN", times=30)]
    assert "el" not in {sentence[-1] for sentence in repaired(corpus)[2]}


def test_one_slip_in_the_treebank_ties_no_words_together():
    treebank = [*TREEBANK, Sentence([word("negra", "el", "DET", "f")])]
    assert {sentence[-1] for sentence in repaired(TREEBANK[:160], treebank=treebank)[2]} >= {"negro", "el"}


def test_a_stray_lemma_of_a_known_paradigm_seeks_no_partner():
    treebank = [*phrases(PERSONAL, "esso", "essa/esso"), *phrases(PERSONAL, "stesso", "essa", 2)]
    assert len({sentence[-1] for sentence in repaired(treebank, treebank=treebank)[2]}) == 2


def test_an_auxiliary_that_is_spelled_as_an_article_keeps_its_lemma():
    corpus = [*phrases("DET", "el", "la/el"), *alone("la/haber/AUX", times=20)]
    assert {sentence[-1] for sentence in repaired(corpus, treebank=[*TREEBANK, *corpus])[2]} == {"el", "haber"}


def test_words_that_agree_in_their_first_part_are_merged_and_every_merge_has_its_reason():
    treebank = [*phrases("DET", "der", "die/der"), *phrases("DET|Case=Dat", "dem/der", "der")]
    corpus = alone("derselbe/derselb/PRON", "dieselbe/dieselb/PRON", "demselbe/demselber/PRON") + alone(
        "derselbe/derselb/PRON"
    )
    merges, shards = [], [Shard.from_sentences(corpus)]
    derive_repair(lambda: shards, treebank, RepairSettings(), nouns=[], overrides={}, min_count=5, merges=merges)
    listed = {"lemmas": "demselber dieselb", "forms": "demselbe dieselbe"}
    assert merges == [{"token": "derselb", "count": 20, "reasons": "first_part", **listed}]


def test_a_garbage_lemma_joins_the_word_that_has_the_letter_which_the_language_often_drops():
    stems = [f"{letter}uns" for letter in "bcdfghjklm"]
    full = [each for stem in stems for each in phrases("ADJ", f"{stem}ero/{stem}er", f"{stem}era/{stem}er", 3)]
    short = [each for stem in stems for each in phrases("ADJ", f"{stem}ro/{stem}r", f"{stem}ra/{stem}r", 2)]
    assert {sentence[-1] for sentence in repaired(full + short)[2]} == {f"{stem}er" for stem in stems}
    assert len({sentence[-1] for sentence in repaired(full + short[:8])[2]}) == 11


def test_a_rare_token_that_stands_by_one_gender_only_is_a_suspect():
    genders = {f"n{number}": "mf"[number % 2] for number in range(600)}
    corpus = [
        Sentence([noun(*each), Word(f"w{at % 50}", f"w{at % 50}", "ADV")])
        for each in genders.items()
        for at in range(9)
    ]
    corpus += [Sentence([noun(f"n{2 * number}", "m"), Word("odd", "odd", "ADV")]) for number in range(15)]
    repair, shards, _ = repaired(corpus, nouns=genders)
    assert [each["token"] for each in audit_leaks(lambda: shards, repair, genders, AuditSettings()).suspects] == ["odd"]


def test_a_repair_of_the_first_format_opens(write):
    content = (
        '{"format": "genderlens-repair", "version": 1, "tokens": {"a": "b"}, "nouns": [], "modifiers": {}, "kept": []}'
    )
    assert Repair.load(write("repair.json", content)) == Repair({"a": "b"}, frozenset(), {}, frozenset())
