"""From generated text to both experiments: tagger, conditions, skip-gram, lexicon, sweep and dimension."""

from functools import cache

import numpy as np
import pytest

from genderlens.corpus.settings import SyntheticSettings
from genderlens.corpus.synthetic import SyntheticLanguage
from genderlens.embeddings.settings import SkipGramSettings
from genderlens.embeddings.skipgram import train_skipgram
from genderlens.embeddings.vectors import look_up
from genderlens.morphology.conditions import condition_sentences
from genderlens.morphology.lexicon import build_lexicon
from genderlens.morphology.settings import LexiconSettings, TaggerSettings
from genderlens.morphology.shards import count_words, read_shards, write_shards
from genderlens.morphology.tagger.training import train_tagger
from genderlens.probing.dimension import run_dimension
from genderlens.probing.probe import run_probe
from genderlens.probing.settings import DimensionSettings, ProbeSettings, SplitSettings
from genderlens.probing.splits import make_splits


@pytest.fixture(scope="module")
def experiments(tmp_path_factory):
    @cache
    def annotated(preference):
        language = SyntheticLanguage(SyntheticSettings(extra_nouns=300, preference=preference), range(300))
        tagger, _ = train_tagger(list(language.sentences(600)), TaggerSettings(), language="synthetic")
        text = (" ".join(token for token, _ in sentence.tokens()) for sentence in language.sentences(20_000))
        write_shards(folder := tmp_path_factory.mktemp("shards"), tagger.annotate(text))
        wordlist = {word: [] for word in language.wordlist.values()}
        counts = count_words(read_shards(folder))
        settings = LexiconSettings(more_than=10)
        return folder, build_lexicon(counts, settings, wordlist=wordlist, treebank={}, overrides={}, min_count=5)

    def run(preference, condition):
        folder, lexicon = annotated(preference)
        sentences = condition_sentences(read_shards(folder), condition)
        vectors, _ = train_skipgram(sentences, SkipGramSettings(dimensions=32, epochs=10), window=2)
        training, evaluation = (
            (look_up(vectors, [noun.word for noun in nouns]), np.array([noun.gender == "f" for noun in nouns]))
            for nouns in (lexicon.training, lexicon.evaluation)
        )
        dev = make_splits(len(lexicon.evaluation), SplitSettings())
        probe = run_probe(training, evaluation, dev, ProbeSettings(depths=[1, 2], widths=[16], epochs=30))
        return probe.metrics, run_dimension(*evaluation, dev[:3], DimensionSettings()).metrics

    return run


@pytest.mark.parametrize(
    ("preference", "condition"), [(0.0, "forms"), (0.0, "nouns"), (0.8, "lemmata"), (0.8, "not_nouns")]
)
def test_agreement_and_a_planted_preference_are_recovered(experiments, preference, condition):
    probe, dimension = experiments(preference, condition)
    assert probe["margin"] > 0.3
    assert probe["p_value"] <= 0.001
    assert dimension["rho"] > 0.5
    assert dimension["p_value"] < 0.001


@pytest.mark.parametrize("condition", ["lemmata", "not_nouns"])
def test_without_a_preference_lemmatised_contexts_show_nothing(experiments, condition):
    probe, dimension = experiments(0.0, condition)
    assert abs(probe["margin"]) < 0.06
    assert probe["p_value"] > 0.05
    assert abs(dimension["rho"]) < 0.2
    assert dimension["p_value"] > 0.05
