"""One suite for every annotator. Each is given the same sentences, in the form that it reads."""

from collections import Counter
from dataclasses import replace
from functools import cache

import pytest

from genderlens.corpus.conllu import MISSING, Sentence, Word, format_conllu, part_of_speech
from genderlens.morphology.annotators.ready import ReadyAnnotator
from genderlens.morphology.annotators.settings import StanzaSettings
from genderlens.morphology.annotators.stanza_annotator import StanzaAnnotator
from genderlens.morphology.settings import TaggerSettings
from genderlens.morphology.shards import count_words, read_shards, write_shards
from genderlens.morphology.spelling import Spelling
from genderlens.morphology.tagger.training import train_tagger
from genderlens.morphology.tokeniser import MAX_SENTENCE_TOKENS
from support.tiny_stanza import LANGUAGE, letters, loopback_only, paragraphs, shared_models, treebanks

SPELLING = Spelling(letters={"ķ": "k"}, strip_marks=True)
TRAINING, FRESH = treebanks()
GOLD = [replace(sentence, comments=[]) for sentence in FRESH[:90]]


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    @cache
    def build(kind):
        if kind == "builtin":
            return train_tagger(TRAINING, TaggerSettings(), language=LANGUAGE, spelling=SPELLING)[0]
        if kind == "stanza":
            return StanzaAnnotator(shared_models(tmp_path_factory), LANGUAGE, StanzaSettings(device="cpu"), SPELLING)
        return ReadyAnnotator(SPELLING)

    with loopback_only():
        yield build


@pytest.fixture(params=["builtin", "stanza", "conllu"])
def kind(request):
    return request.param


@pytest.fixture
def annotate(build, kind):
    def annotate(sentences, dropped=None):
        lines = map(format_conllu, sentences) if kind == "conllu" else (f"{line}\n" for line in paragraphs(sentences))
        return list(build(kind).annotate_shard("".join(lines), Counter() if dropped is None else dropped).sentences())

    return annotate


def words(sentences):
    return [word for sentence in sentences for word in sentence.words]


def test_sentences_words_and_contractions_are_found(annotate):
    dropped = Counter()
    found = annotate(GOLD, dropped)
    assert [(each.forms, each.contractions) for each in found] == [(each.forms, each.contractions) for each in GOLD]
    assert any(sentence.contractions for sentence in found)
    assert not +dropped


def test_lemmas_and_tags_are_right(annotate):
    pairs = list(zip(words(annotate(GOLD)), words(GOLD), strict=True))
    assert sum(found == truth for found, truth in pairs) > 0.97 * len(pairs)


def test_a_shard_does_not_depend_on_those_before_it(annotate):
    first = annotate(GOLD[:30])
    annotate(GOLD[30:])
    assert annotate(GOLD[:30]) == first


@pytest.mark.parametrize("text", ["", "\n", " \n\n"])
def test_no_text_gives_an_empty_shard(build, kind, text):
    shard = build(kind).annotate_shard(text, Counter())
    assert (len(shard.codes), list(shard.sentences())) == (0, [])


def test_words_come_in_the_languages_spelling(annotate):
    def misspell(text):
        return text.replace("k", "ķ").replace("m", "m\u05b8")

    other = [
        Sentence(
            [Word(misspell(form), misspell(lemma), tag) for form, lemma, tag in sentence.words],
            [each._replace(form=misspell(each.form)) for each in sentence.contractions],
        )
        for sentence in GOLD
    ]
    assert annotate(other) == annotate(GOLD)


def test_strange_words_are_kept_and_get_a_lemma_and_a_tag(annotate):
    forms = ["Ku", "שלום", "a|b", "<UNK>", "#", "3,14", "🙂", "x" * 400, "l'été", "=1+1", "."]
    strange = [Sentence([Word(form) for form in forms])]
    found = annotate(strange)
    assert letters(found) == letters(strange)
    assert all(word.lemma not in ("", MISSING) and part_of_speech(word.tag).isalpha() for word in words(found))


def test_an_endless_sentence_loses_no_word(annotate, kind):
    body = [word for sentence in FRESH[:220] for word in sentence.words[1:-1]]
    found = annotate([Sentence(body)])
    assert len(body) > MAX_SENTENCE_TOKENS
    assert letters(found) == letters([Sentence(body)])
    if kind != "conllu":  # whose sentences are the user's own
        assert max(len(sentence.words) for sentence in found) <= MAX_SENTENCE_TOKENS + 1  # it may end in "pek"


def test_the_annotation_can_be_stored(annotate, tmp_path):
    found = annotate(GOLD)
    write_shards(tmp_path, found)
    assert count_words(read_shards(tmp_path)) == Counter(words(found))
