"""From generated text to the verdict: tagger, repair, audit, conditions, skip-gram, lexicon, sweep and dimension."""

from functools import cache, partial

import numpy as np
import pytest

from genderlens.corpus.settings import SyntheticSettings
from genderlens.corpus.synthetic import SyntheticLanguage
from genderlens.embeddings.settings import SkipGramSettings
from genderlens.embeddings.skipgram import train_skipgram
from genderlens.embeddings.vectors import look_up
from genderlens.morphology.conditions import condition_sentences
from genderlens.morphology.leaks.audit import audit_leaks
from genderlens.morphology.leaks.merging import derive_repair
from genderlens.morphology.leaks.settings import AuditSettings, RepairSettings
from genderlens.morphology.lexicon import build_lexicon
from genderlens.morphology.settings import LexiconSettings, TaggerSettings
from genderlens.morphology.shards import count_words, read_shards, write_shards
from genderlens.morphology.tagger.training import train_tagger
from genderlens.probing.dimension import run_dimension
from genderlens.probing.evidence import sweep_evidence
from genderlens.probing.probe import run_probe
from genderlens.probing.settings import DimensionSettings, ProbeSettings, SplitSettings, VerdictSettings
from genderlens.probing.splits import make_splits
from genderlens.probing.verdict import judge_evidence


class Study:
    def __init__(self, folder, **planted):
        self.language = language = SyntheticLanguage(SyntheticSettings(extra_nouns=300, **planted), range(300))
        tagger, _ = train_tagger(treebank := list(language.sentences(600)), TaggerSettings(), language="synthetic")
        text = (" ".join(token for token, _ in sentence.tokens()) for sentence in language.sentences(20_000))
        write_shards(folder, tagger.annotate(text))
        self.shards = partial(read_shards, folder)
        wordlist = {word: [] for word in language.wordlist.values()}
        counts, settings = count_words(self.shards()), LexiconSettings(more_than=10)
        self.lexicon = build_lexicon(counts, settings, wordlist=wordlist, treebank={}, overrides={}, min_count=5)
        self.genders = {noun.word: noun.gender for noun in (*self.lexicon.training, *self.lexicon.evaluation)}
        self.repair = derive_repair(
            self.shards, treebank, RepairSettings(), nouns=list(self.genders), overrides={}, min_count=5
        )

    def audit(self):
        return audit_leaks(self.shards, self.repair, self.genders, AuditSettings())

    def experiments(self, condition):
        shards = self.shards()
        sentences = self.repair.sentences(shards) if condition == "neutral" else condition_sentences(shards, condition)
        vectors, _ = train_skipgram(sentences, SkipGramSettings(dimensions=32, epochs=10, trainer="compiled"), window=2)
        training, evaluation = (
            (look_up(vectors, [noun.word for noun in nouns]), np.array([noun.gender == "f" for noun in nouns]))
            for nouns in (self.lexicon.training, self.lexicon.evaluation)
        )
        dev, settings = make_splits(len(evaluation[1]), SplitSettings()), VerdictSettings(permutations=199)
        probe = run_probe(training, evaluation, dev, ProbeSettings(depths=[1, 2], widths=[16], epochs=30))
        (verdict,) = judge_evidence(
            [sweep_evidence([probe.predictions], training, evaluation, dev, settings)], settings
        )
        dimension = run_dimension(*evaluation, dev[:3], DimensionSettings(steps=300))
        return probe.metrics, dimension.metrics, verdict["verdict"]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return cache(lambda **planted: Study(tmp_path_factory.mktemp("shards"), **planted))


@pytest.mark.parametrize(
    ("planted", "condition"),
    [
        ({}, "forms"),
        ({}, "nouns"),
        ({"preference": 0.8}, "lemmata"),
        ({"preference": 0.8}, "not_nouns"),
        ({"leak": 0.25}, "lemmata"),
        ({"preference": 0.8, "leak": 0.25}, "neutral"),
    ],
    ids=str,
)
def test_agreement_a_leak_and_a_planted_preference_are_recovered(study, planted, condition):
    probe, dimension, verdict = study(**planted).experiments(condition)
    assert verdict == "effect"
    assert probe["margin"] > 0.3
    assert probe["p_value"] <= 0.001
    assert dimension["rho"] > 0.5
    assert dimension["p_value"] < 0.001


@pytest.mark.parametrize(
    ("planted", "condition"), [({}, "lemmata"), ({}, "not_nouns"), ({"leak": 0.25}, "neutral")], ids=str
)
def test_without_a_preference_lemmatised_and_repaired_contexts_show_nothing(study, planted, condition):
    probe, dimension, verdict = study(**planted).experiments(condition)
    assert verdict != "effect"
    assert abs(probe["margin"]) < 0.06
    assert probe["p_value"] > 0.05
    assert abs(dimension["rho"]) < 0.2
    assert dimension["p_value"] > 0.05


def test_the_audit_names_every_planted_leak_and_nothing_else(study):
    leaky = study(leak=0.25)
    audit = leaky.audit()
    named = {frozenset(entry["lemma"] for entry in leak["lemmas"]) for leak in audit.leaks}
    assert named == set(map(frozenset, leaky.language.leaks.items()))
    assert audit.suspects == []


def test_a_preference_is_a_suspect_and_no_leak(study):
    audit = study(preference=0.8).audit()
    assert audit.leaks == []
    assert len(audit.suspects) == 30
