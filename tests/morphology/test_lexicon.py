import pytest
from hypothesis import given
from hypothesis import strategies as st

from genderlens.corpus.conllu import Word
from genderlens.errors import InputError
from genderlens.morphology.lexicon import Lexicon, build_lexicon
from genderlens.morphology.settings import LexiconSettings
from genderlens.morphology.spelling import NounConventions, Spelling
from genderlens.morphology.wordlists import read_northeuralex, read_overrides, respelling


def noun(lemma, gender, form=None):
    return Word(form or lemma, lemma, f"NOUN|Gender={gender}")


@pytest.fixture
def lexicon():
    corpus = {
        noun("agua", "Masc"): 100,
        noun("sal", "Masc"): 100,
        noun("luna", "Fem"): 95,
        noun("luna", "Masc"): 5,
        noun("mar", "Fem"): 60,
        noun("mar", "Masc"): 40,
        noun("vino", "Masc"): 30,
        Word("vino", "venir", "VERB"): 70,
        noun("okno", "Neut"): 100,
        noun("remo", "Masc"): 1,
        noun("remo", "Masc", "remos"): 100,
        noun("perro", "Masc"): 30,
        noun("perro", "Fem"): 21,
        noun("gato", "Masc"): 50,
        noun("mesto", "Neut"): 100,
        Word("Juan", "Juan", "PROPN|Gender=Masc"): 100,
    }
    return build_lexicon(
        corpus,
        LexiconSettings(),
        wordlist={word: ["X::N"] for word in ("agua", "sal", "luna", "mar", "vino", "okno", "remo", "arco_iris")},
        treebank={noun("sal", "Fem"): 1, noun("agua", "Masc"): 3},
        overrides={"agua": "f"},
        min_count=5,
    )


def test_labels_come_from_overrides_then_gold_then_a_near_unanimous_tagger(lexicon):
    assert {noun.word: (noun.gender, noun.source, noun.homograph) for noun in lexicon.evaluation} == {
        "agua": ("f", "override", False),
        "sal": ("f", "treebank", False),
        "luna": ("f", "tagger", False),
        "vino": ("m", "tagger", True),
    }


def test_every_other_entry_has_its_reason(lexicon):
    assert lexicon.left_out == {
        "mar": "gender uncertain",
        "okno": "neuter or excluded",
        "remo": "too rare",  # its lemma is frequent, but `forms` has no vector for it
        "arco_iris": "phrase",
    }
    assert lexicon.neuters == ["okno"]


def test_training_nouns_are_frequent_gendered_and_never_in_the_word_list(lexicon):
    assert [(noun.word, noun.gender) for noun in lexicon.training] == [("perro", "m")]


def test_a_saved_lexicon_comes_back(lexicon, tmp_path):
    lexicon.save(tmp_path / "lexicon.json")
    assert Lexicon.load(tmp_path / "lexicon.json") == lexicon


def singular(lemma, gender, form=None):
    return Word(form or lemma, lemma, f"NOUN|Gender={gender}|Number=Sing")


def plural(lemma, gender, form=None):
    return Word(form or f"{lemma}s", lemma, f"NOUN|Gender={gender}|Number=Plur")


def both_sets(corpus, treebank, overrides=None, **conventions):
    """The genders that the corpus's nouns get when none is listed, and the lexicon when all are."""
    unlisted, listed = (
        build_lexicon(
            corpus,
            LexiconSettings(more_than=5),
            wordlist=wordlist,
            treebank=dict.fromkeys(treebank, 1),
            overrides=overrides or {},
            min_count=1,
            conventions=NounConventions(**conventions),
        )
        for wordlist in ({}, {word.lemma: [] for word in corpus})
    )
    return {noun.word: noun.gender for noun in unlisted.training}, listed


def test_alternating_neuters_are_dropped_from_both_sets():
    corpus = {
        **{singular(word, "Masc"): 100 for word in ("tren", "pom", "drum", "aur")},
        plural("tren", "Fem"): 5,
        plural("pom", "Masc"): 5,
        singular("casă", "Fem"): 100,
    }
    treebank = [plural("drum", "Fem")]
    training, lexicon = both_sets(corpus, treebank, alternating_neuters=True)
    assert training == {noun.word: noun.gender for noun in lexicon.evaluation} == {"pom": "m", "casă": "f"}
    assert (lexicon.neuters, lexicon.left_out["aur"]) == (["drum", "tren"], "gender uncertain")
    assert both_sets(corpus, treebank)[0]["tren"] == "m"


def test_a_treebanks_neuter_is_dropped_whatever_the_tagger_says():
    training, lexicon = both_sets({singular("ramię", "Fem"): 100}, [singular("ramię", "Neut")])
    assert (training, lexicon.evaluation, lexicon.neuters) == ({}, [], ["ramię"])


def test_nouns_without_a_singular_are_dropped_where_plurals_hide_gender():
    corpus = {
        plural("деньги", "Fem", "деньги"): 100,
        plural("губа", "Fem", "губы"): 99,
        singular("губа", "Fem"): 1,
        plural("сапог", "Masc", "сапог"): 100,
        plural("волос", "Masc", "волос"): 100,
    }
    known = [singular("сапог", "Masc")], {"волос": "m"}
    training, lexicon = both_sets(corpus, *known, genderless_plurals=True)
    assert (set(training), lexicon.left_out) == ({"губа", "сапог", "волос"}, {"деньги": "plural only"})
    assert both_sets(corpus, *known)[1].left_out == {}


def test_another_spelling_of_a_listed_word_is_no_training_noun():
    lexicon = build_lexicon(
        {singular(word, "Masc"): 100 for word in ("שולחן", "שלחן", "שליח")},
        LexiconSettings(),
        wordlist={"שולחן": ["Tisch::N"]},
        treebank={},
        overrides={},
        min_count=5,
        conventions=NounConventions(optional_letters="וי"),
    )
    assert [[noun.word for noun in part] for part in (lexicon.training, lexicon.evaluation)] == [["שליח"], ["שולחן"]]


@given(st.text("abàò", min_size=1), st.text("abàò", min_size=1), st.text("wy"))
def test_optional_letters_inside_a_word_leave_its_skeleton_alone(start, end, letters):
    conventions = NounConventions(optional_letters="wy", stress_accents=True)
    assert conventions.skeleton(start + letters + end) == conventions.skeleton(start + end)
    assert conventions.skeleton(f"w{start}y") == f"w{start.replace('à', 'a').replace('ò', 'o')}y"


def test_two_spellings_of_a_word_count_once(write):
    respell = respelling(Spelling(letters={"ё": "е"}), NounConventions(written_as={"Лёдъ": "лёд"}))
    rows = "Language_ID,Concept_ID,Word_Form\nrus,A::N,лёд\nrus,A::N,лед\nrus,B::N,ледъ\n"
    words = read_northeuralex(write("forms.csv", rows), language="rus", concepts=["A::N", "B::N"], respell=respell)
    assert words == {"лед": ["A::N", "B::N"]}
    assert read_overrides(write("ru.csv", "word,gender\nлёд,m\n"), respell=respell) == {"лед": "m"}


def test_a_word_of_several_concepts_counts_once(write):
    rows = [
        "Language_ID Concept_ID Word_Form IPA",
        'spa A::N Piel "x',
        "spa B::N piel y",
        "spa C::N can z",
        "ita A::N pelle w",
    ]
    path = write("forms.tsv", "\n".join(rows).replace(" ", "\t"))
    assert read_northeuralex(path, language="spa", concepts=["A::N", "B::N"]) == {"piel": ["A::N", "B::N"]}
    with pytest.raises(InputError, match="'fra'"):
        read_northeuralex(path, language="fra", concepts=["A::N"])


@pytest.mark.parametrize("rows", ["sol,m\nmar,both", "sol,m\nSol,f"])
def test_bad_overrides_name_the_line(write, rows):
    with pytest.raises(InputError, match="line 3"):
        read_overrides(write("es.csv", f"word,gender\n{rows}\n"))
