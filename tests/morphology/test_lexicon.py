import pytest

from genderlens.corpus.conllu import Word
from genderlens.errors import InputError
from genderlens.morphology.lexicon import Lexicon, build_lexicon
from genderlens.morphology.settings import LexiconSettings
from genderlens.morphology.wordlists import read_northeuralex, read_overrides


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


def test_training_nouns_are_frequent_gendered_and_never_in_the_word_list(lexicon):
    assert [(noun.word, noun.gender) for noun in lexicon.training] == [("perro", "m")]


def test_a_saved_lexicon_comes_back(lexicon, tmp_path):
    lexicon.save(tmp_path / "lexicon.json")
    assert Lexicon.load(tmp_path / "lexicon.json") == lexicon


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
