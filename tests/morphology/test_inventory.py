"""The labels of all nouns, and their families."""

from collections import Counter

import pytest

from genderlens.corpus.conllu import Sentence, Word
from genderlens.corpus.settings import SyntheticSettings
from genderlens.corpus.synthetic import SyntheticLanguage
from genderlens.morphology.lexicon import build_lexicon
from genderlens.morphology.nouns.families import Families, name_families
from genderlens.morphology.nouns.inventory import Inventory, take_inventory
from genderlens.morphology.settings import LexiconSettings
from genderlens.morphology.shards import Shard, count_words
from genderlens.morphology.spelling import NounConventions

SWAP = {"Masc": "Fem", "Fem": "Masc"}


def retagged(word, gender):
    return word._replace(tag=word.tag.replace(SWAP[gender], gender))


@pytest.fixture(scope="module")
def corpus():
    """The tagger is always wrong about three nouns, and takes some names for nouns. The treebank knows half of all."""
    language = SyntheticLanguage(SyntheticSettings(extra_nouns=500), [])
    sentences, truth = list(language.sentences(4000)), {noun.lemma: noun.gender for noun in language.nouns}
    known, unknown = list(truth)[:250], list(truth)[250:]
    wrong = {"known": known[0], "unknown": unknown[0], "overridden": unknown[1]}
    for sentence in sentences:
        sentence.words[:] = [
            retagged(w, SWAP[truth[w.lemma]]) if w.lemma in wrong.values() else w for w in sentence.words
        ]
    names = [f"Ach{letter}{other}" for letter in "abcdefgh" for other in "xyz"]
    sentences += [Sentence([Word(name, name, "NOUN|Gender=Masc"), Word("!", "!", "PUNCT")]) for name in names] * 12
    treebank = Counter({Word(word, word, f"NOUN|Gender={truth[word]}"): 3 for word in known[:-1]})
    treebank[Word(known[-1], known[-1], f"NOUN|Gender={SWAP[truth[known[-1]]]}")] = 1
    treebank.update(Word(name, name, "INTJ") for name in names[1:])
    shards = [Shard.from_sentences(sentences)]
    about = {"treebank": treebank, "overrides": {wrong["overridden"]: "n"}, "conventions": NounConventions()}
    inventory = take_inventory(lambda: shards, count_words(shards), LexiconSettings(), **about)
    genders = {word: gender[0].lower() for word, gender in truth.items()}
    return inventory, genders, wrong | {"slip": known[-1]}, count_words(shards), about


def test_gold_comes_first_and_then_agreement_which_outvotes_the_tagger(corpus):
    inventory, truth, words, _, _ = corpus
    labels = {key: (own := inventory.nouns.get(word)) and (own.gender, own.source) for key, word in words.items()}
    assert labels["known"] == (truth[words["known"]], "treebank")
    assert labels["unknown"] in (None, (truth[words["unknown"]], "agreement"))
    assert labels["overridden"] == ("n", "override")
    by_agreement = [noun for noun in inventory.nouns.values() if noun.source == "agreement"]
    assert len(by_agreement) > 230
    assert all(noun.gender == truth.get(noun.word) for noun in by_agreement), "nor is any name among them"
    assert inventory.checks["agreement_accuracy"] > 0.98


def test_a_single_gold_token_that_the_corpus_contradicts_is_left_out_and_listed(corpus, tmp_path):
    inventory, truth, words, _, _ = corpus
    (doubt,) = (doubt for doubt in inventory.doubts if doubt.word == words["slip"])
    assert (doubt.label, doubt.agreement, doubt.word in inventory.nouns) == (None, truth[doubt.word], False)
    inventory.save(tmp_path / "inventory.json")
    assert Inventory.load(tmp_path / "inventory.json") == inventory


def test_training_nouns_have_the_same_labels_and_no_relative_of_a_listed_noun(corpus):
    inventory, truth, words, counts, about = corpus
    listed, relative = list(truth)[4:6]
    relatives = inventory.relatives | {listed: relative}
    given = {"wordlist": {listed: []}, "min_count": 5, "agreed": inventory.agreed, "relatives": relatives}
    training = {
        noun.word: noun for noun in build_lexicon(counts, LexiconSettings(more_than=5), **about, **given).training
    }
    assert training[words["known"]].source == "treebank"
    assert all(noun.gender == truth[word] for word, noun in training.items())
    assert training.keys().isdisjoint({listed, relative})


def families(*entries):
    """Each entry is `form/lemma/POS`, or a noun alone. Earlier ones are more frequent."""
    words = [Word(*entry.split("/")) if "/" in entry else Word(entry, entry, "NOUN") for entry in entries]
    counts = {word: 500 - place for place, word in enumerate(words)}
    nouns = {word.lemma: count for word, count in reversed(counts.items()) if word.tag == "NOUN"}
    return Families(counts, nouns, str), nouns


def test_variants_and_compounds_join_their_noun_and_make_no_chain():
    found, nouns = families(
        "sonne", "licht", "sonn", "sonnenlicht", "haus", "häuser/haus/NOUN", "häuser/häus/NOUN", "pflicht"
    )
    assert found.variants() == {"sonn": "sonne", "häus": "haus"}
    assert found.compounds() == {"sonnenlicht": "licht"}
    heads = name_families(nouns, found.compounds() | found.variants())
    assert set(heads.values()) == {"sonne", "licht", "haus", "pflicht"}


def test_an_ending_is_derivational_if_many_of_its_nouns_have_a_base():
    stems = [f"{letter}ormul" for letter in "bcdfghjklmnp"]
    verbs = [f"{stem}ar/{stem}ar/VERB" for stem in stems]
    found, _ = families(*verbs, *(f"{stem}ación" for stem in stems), "oración", *(f"x{stem}illa" for stem in stems))
    endings, bases = found.derivations()
    assert set(endings) == {"oración", *(f"{stem}ación" for stem in stems)}
    assert bases == {f"{stem}ación": f"{stem}ar" for stem in stems}
