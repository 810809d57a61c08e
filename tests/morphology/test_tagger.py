from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from genderlens.corpus.conllu import Sentence, Word, read_conllu
from genderlens.corpus.settings import SyntheticSettings
from genderlens.corpus.synthetic import SyntheticLanguage
from genderlens.errors import InputError
from genderlens.morphology.settings import TaggerSettings
from genderlens.morphology.tagger import crf
from genderlens.morphology.tagger.edit_trees import apply_tree, build_tree
from genderlens.morphology.tagger.evaluation import evaluate_tagger
from genderlens.morphology.tagger.features import Entry, encode_tagset
from genderlens.morphology.tagger.model import Tagger
from genderlens.morphology.tagger.training import train_tagger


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


@pytest.mark.filterwarnings("ignore::numba.NumbaPendingDeprecationWarning")  # lists cross into Python only here
@pytest.mark.parametrize("seed", range(5))
def test_viterbi_and_marginals_match_enumeration(seed):
    generator = np.random.default_rng(seed)
    tagset = encode_tagset(["A|Gender=Fem", "A|Gender=Masc", "B", "C|Case=Nom|Number=Sing"])

    def hashes(*shape):
        return generator.integers(2**32, size=shape).astype(np.uint32)

    entries = [Entry(hashes(6), hashes(4), generator.integers(4, size=size), hashes(size, 3)) for size in (3, 1, 4, 2)]
    lattice = crf.build_lattice(entries, [0, 2, 1, 3, 2], [5])
    weights = generator.normal(0, 0.2, crf.WEIGHTS).astype(np.float32)
    tables = crf.potentials(weights, lattice, tagset, lattice.types)
    paths = list(product(*(range(table.shape[1]) for table in tables)))
    scores = np.array([sum(t[a, b] for t, a, b in zip(tables, (0, *path), path, strict=False)) for path in paths])
    assert tuple(crf.decode(weights, lattice, tagset)) == paths[scores.argmax()]
    probabilities = np.exp(scores) / np.exp(scores).sum()
    for position, cells in enumerate(crf.marginals(tables)):
        expected = np.bincount([path[position] for path in paths], probabilities)
        np.testing.assert_allclose(cells.sum(axis=0), expected, atol=1e-9)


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
