import random
from collections import Counter
from copy import copy
from difflib import SequenceMatcher
from itertools import pairwise, product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genderlens.corpus.conllu import Sentence, Word, format_conllu, read_conllu
from genderlens.corpus.settings import SyntheticSettings
from genderlens.corpus.synthetic import SyntheticLanguage
from genderlens.errors import InputError
from genderlens.morphology.settings import TaggerSettings
from genderlens.morphology.spelling import Spelling
from genderlens.morphology.strings import unpack
from genderlens.morphology.tagger import crf, decoding, scoring, type_cache
from genderlens.morphology.tagger.candidates import Dictionary, lemmas_of
from genderlens.morphology.tagger.edit_trees import apply_tree, build_tree
from genderlens.morphology.tagger.evaluation import evaluate_held_out, evaluate_tagger
from genderlens.morphology.tagger.features import CONTEXT, Encoder, Features
from genderlens.morphology.tagger.model import Tagger
from genderlens.morphology.tagger.tagset import Tagset
from genderlens.morphology.tagger.training import train_tagger
from support import plain_tagger


@pytest.fixture(scope="module")
def language():
    return SyntheticLanguage(SyntheticSettings(extra_nouns=1500), [])


@pytest.fixture(scope="module")
def tagger(language):
    return train_tagger(list(language.sentences(500)), TaggerSettings(), language="synthetic")[0]


@given(st.text("abcñ", max_size=8), st.text("abcñ", max_size=8))
def test_an_edit_tree_turns_its_form_into_its_lemma(form, lemma):
    assert apply_tree(build_tree(form, lemma), form) == lemma


def test_edit_trees_generalise():
    tree = build_tree("gemacht", "machen")
    assert [apply_tree(tree, form) for form in ("gesagt", "sagte", "get")] == ["sagen", None, None]


@given(st.text("abñ", max_size=9), st.text("abñ", max_size=9))
def test_an_edit_tree_keeps_the_first_longest_match(form, lemma):
    start, _, size = SequenceMatcher(None, form, lemma, autojunk=False).find_longest_match()
    assert build_tree(form, lemma)[:2] == ((start, len(form) - start - size) if size else (form, lemma))


SPELLINGS = st.text("abAñשּׁ🙂1.İ", min_size=1, max_size=8)
TAGS = st.sampled_from(["NOUN|Gender=Fem", "NOUN|Gender=Masc", "VERB", "ADJ|Case=Nom|Gender=Fem"])


@given(
    st.dictionaries(st.builds(Word, SPELLINGS, SPELLINGS, TAGS), st.integers(1, 20), max_size=30),
    st.lists(SPELLINGS, min_size=1, max_size=10),
)
def test_compiled_candidates_and_features_are_the_plain_ones(words, forms):
    words |= {Word(f"{form}b", f"{form}a", tag): 1 for form, _, tag in words}
    forms = [*forms, *(change(word.form) for word in words for change in (str, str.upper, lambda form: f"A{form}"))]
    assert_encoded_as_plainly(words, forms)


def test_compiled_features_are_the_plain_ones_on_a_real_treebank(mirror):
    train, test = (list(read_conllu(mirror / f"ud/bg/bg_btb-ud-{part}.conllu.xz")) for part in ("dev", "test"))
    words = Counter(word for sentence in train for word in sentence.words)
    assert_encoded_as_plainly(words, [form for sentence in test[:60] for form in sentence.forms])


def assert_encoded_as_plainly(words, forms):
    tagset = Tagset(word.tag for word in words)
    dictionary, plain = Dictionary(words, tagset), plain_tagger.Dictionary(words)
    candidates = dictionary.propose(forms)
    features = Encoder(dictionary).encode(candidates)
    for row, form in enumerate(forms):
        expected = plain.candidates(form) or [plain_tagger.Candidate(form, "X", "", "")]
        own = np.arange(*features.offsets[row : row + 2])
        assert unpack(lemmas_of(candidates, own)) == [candidate.lemma for candidate in expected]
        found = features.attributes[row], features.own[row], features.tags[own], features.joint[own]
        assert tuple(part.tolist() for part in found) == plain_tagger.encode_word(form, expected, plain, tagset.ids)


@pytest.mark.parametrize("seed", range(5))
def test_viterbi_and_marginals_match_enumeration(seed):
    generator = np.random.default_rng(seed)
    tagset = Tagset(["A|Gender=Fem", "A|Gender=Masc", "B", "C|Case=Nom|Number=Sing"]).arrays

    def hashes(*shape):
        return generator.integers(2**32, size=shape).astype(np.uint32)

    offsets, types, bounds = np.array([0, 3, 4, 8, 10]), np.array([0, 2, 1, 3, 2]), np.array([0, 5])
    features = Features(hashes(4, 6), hashes(4, 4), offsets, generator.integers(5, size=10), hashes(10, 3))
    weights = generator.normal(0, 0.1, scoring.WEIGHTS).astype(np.float32)

    def score(path):
        total, context = 0.0, hashes(len(CONTEXT))
        for position, row in enumerate(path):
            scoring.context_features(CONTEXT, features.attributes, types, position, context)
            parts = [part for part in tagset.parts[features.tags[row]] if part >= 0]
            used = [
                *features.joint[row],
                *(h + part for h in [*context, *features.own[types[position]]] for part in parts),
            ]
            total += weights[np.array(used) % scoring.WEIGHTS].sum(dtype=float)
        tags = features.tags[list(path)]
        return total + sum(scoring.transition(weights, tagset.views, *pair) for pair in pairwise(tags))

    paths = list(product(*(range(offsets[word], offsets[word + 1]) for word in types)))
    scores = np.array([score(path) for path in paths])
    probabilities = np.exp(scores) / np.exp(scores).sum()

    scratch = scoring.part_scratch(tagset.parts)
    alone = decoding.prune(weights, features, tagset.parts, 100.0, scratch).astype(np.float32)
    choices = decoding.Choices(features.attributes, offsets, features.tags, alone)
    transitions, back = decoding.transition_table(weights, tagset.views), np.zeros((5, 4), np.int32)
    chosen = decoding.viterbi(weights, transitions, tagset.parts, CONTEXT, choices, types, bounds, scratch, back)
    assert tuple(chosen) == paths[scores.argmax()]

    lattice = crf.Lattice(features, types, np.zeros(5, np.int64), bounds, CONTEXT)
    trellis = crf.new_trellis(lattice, tagset)
    crf.potentials(weights, lattice, tagset, 0, trellis)
    assert crf.marginals(trellis, 5) == pytest.approx(-np.log(probabilities[0]), abs=1e-4)
    for position, word in enumerate(types):
        expected = np.bincount([path[position] - offsets[word] for path in paths], probabilities)
        cells = trellis.cells[position, : len(expected), : trellis.sizes[position - 1] if position else 1]
        np.testing.assert_allclose(cells.sum(axis=1), expected, atol=1e-5)


def test_a_tagger_of_format_1_annotates_as_it_did(tmp_path):
    released = Path(__file__).with_name("released")
    comment, _, expected = (released / "tagger-1.conllu").read_text("utf-8").partition("\n")
    old = Tagger.load(released / "tagger-1.npz")
    old.save(tmp_path / "again")
    for tagger in (old, Tagger.load(tmp_path / "again")):
        assert "".join(map(format_conllu, tagger.annotate([comment.removeprefix("# text = ")]))) == expected


def test_forgetting_types_changes_no_result(tagger, language, monkeypatch):
    batches = [list(language.sentences(40)) for _ in range(3)]
    expected = [list(tagger.tag(batch)) for batch in batches]
    monkeypatch.setattr(type_cache, "_CAPACITY", 50)
    forgetful = copy(tagger)
    del forgetful._types
    assert [list(forgetful.tag(batch)) for batch in batches] == expected
    assert len(forgetful._types.choices.attributes) == len({form for each in batches[-1] for form in each.forms})


def test_given_tokens_keep_their_spelling_and_get_the_treebanks_lemmas():
    word = Word("ţările", "ţară", "NOUN|Gender=Fem")
    tagger, _ = train_tagger(
        [Sentence([word])] * 3, TaggerSettings(), language="ro", spelling=Spelling(letters={"ţ": "ț"})
    )
    (sentence,) = tagger.tag([Sentence([Word("ţările")])])
    assert sentence.words == [word._replace(lemma="țară")]


def test_the_dev_score_comes_from_words_that_training_never_saw():
    generator = random.Random(0)

    def word():
        return "".join(generator.choices("abcdefgh", k=7))

    def train(sentences):
        return train_tagger(sentences, TaggerSettings(epochs=1), language="x")[0]

    regular = [Sentence([Word(f"{stem}s", stem, "NOUN")]) for stem in (word() for _ in range(100))]
    suppletive = [Sentence([Word(word(), word(), "NOUN")]) for _ in range(100)]
    assert evaluate_held_out(train, regular) == {"dev_unseen_lemma_accuracy": 1, "dev_unseen_lemma_tokens": 30}
    assert evaluate_held_out(train, suppletive)["dev_unseen_lemma_accuracy"] == 0
    assert evaluate_held_out(train, regular[:1] * 20) == {}


def test_unseen_words_get_their_lemma_and_the_gender_that_context_shows(tagger, language):
    scores = evaluate_tagger(tagger, list(language.sentences(200)))
    assert scores["unseen_lemma_tokens"] > 100
    assert min(scores["unseen_lemma_accuracy"], scores["noun_gender_accuracy"]) > 0.97


def test_the_lemma_follows_the_tag_that_context_chooses():
    wine = [Word("el", "el", "DET"), Word("vino", "vino", "NOUN|Gender=Masc")]
    came = [Word("ella", "él", "PRON"), Word("vino", "venir", "VERB")]
    tagger, _ = train_tagger([Sentence(wine), Sentence(came)] * 20, TaggerSettings(), language="es")
    assert [sentence.words for sentence in tagger.annotate(["el vino", "ella vino"])] == [wine, came]


def test_a_saved_tagger_annotates_alike(tagger, language, tmp_path):
    tagger.save(tmp_path / "model")
    sentences = list(language.sentences(50))
    assert list(Tagger.load(tmp_path / "model").tag(sentences)) == list(tagger.tag(sentences))


@given(st.text())
def test_any_text_is_annotated(tagger, text):
    for sentence in tagger.annotate([text]):
        assert all(word.lemma and word.tag for word in sentence.words)


def test_missing_lemmas_are_not_learned():
    unknown = Sentence([Word("sol", "_", "NOUN")])
    with pytest.raises(InputError, match="no word with a lemma"):
        train_tagger([unknown], TaggerSettings(), language="es")
    tagger, _ = train_tagger([unknown, Sentence([Word("mar", "mar", "NOUN")])], TaggerSettings(), language="es")
    assert next(tagger.annotate(["sol"])).words[0].lemma == "sol"


def test_spanish_qualifies_under_the_papers_rule(mirror):
    train, test = (list(read_conllu(mirror / f"ud/es/es_ancora-ud-{part}.conllu.xz")) for part in ("dev", "test"))
    tagger, _ = train_tagger(train[:600], TaggerSettings(), language="es")
    assert evaluate_tagger(tagger, test[:300])["unseen_lemma_accuracy"] >= 0.8
    (sentence,) = tagger.annotate(["Vio la puerta del huerto."])
    assert [word.lemma for word in sentence.words[1:]] == ["el", "puerta", "de", "el", "huerto", "."]
