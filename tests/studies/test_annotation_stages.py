"""From corpus to shards through the graph's own stages, with each annotator."""

import shutil
from collections import Counter

import pytest

from genderlens.corpus.conllu import format_conllu
from genderlens.execution.stage_command import execute
from genderlens.morphology.shards import count_words, read_shards
from genderlens.pipeline.records import Record
from genderlens.progress import silent
from support.study import PROFILES, new_workspace
from support.tiny_stanza import loopback_only, paragraphs, shared_models, treebanks

TRAINING, FRESH = treebanks()
GOLD = FRESH[:120]
CATALOGUE = """
datasets:
  train: {title: Training set, holds: [treebank], path: train.conllu}
  test: {title: Test set, holds: [treebank], path: test.conllu}
  raw: {title: Text, holds: [text], path: raw.txt}
  ready: {title: Annotated text, holds: [annotated], path: ready.conllu}
languages:
  own: {name: Own, train: [train], test: [test], wordlist: synthetic, wordlist_code: synthetic, stanza_code: synthetic}
"""


@pytest.fixture
def study(tmp_path, write):
    """Set the workspace up, and run the stages before annotation. Returns a function that annotates."""
    write("data/catalogue.yaml", CATALOGUE)
    for name, sentences in (("train", TRAINING[:300]), ("test", FRESH[120:160]), ("ready", GOLD)):
        write(f"{name}.conllu", "".join(map(format_conllu, sentences)))
    write("raw.txt", "\n\n".join(paragraphs(GOLD)))

    def prepare(settings):
        workspace = new_workspace(tmp_path, PROFILES["embedded"], {"studies": ["gender"], **settings})
        params = workspace.params_file().validated()
        stages = workspace.graph(params).stages
        for name in ("extract-own", "distil-own", "tagger-own"):
            if name in stages:
                execute(workspace, stages[name], params, threads=1, progress=silent)
        return lambda progress=silent: execute(workspace, stages["annotate-own"], params, threads=1, progress=progress)

    with loopback_only():
        yield prepare


@pytest.mark.parametrize("annotator", ["builtin", "stanza", "distilled", "ready"])
def test_each_annotator_reaches_the_shards(study, tmp_path, tmp_path_factory, annotator):
    settings = {"gender.corpora": {"own": "ready" if annotator == "ready" else "raw"}}
    if annotator in ("stanza", "distilled"):
        settings |= {"gender.annotator": annotator, "gender.stanza.models": str(shared_models(tmp_path_factory))}
    study(settings)()
    found = count_words(read_shards(tmp_path / "artifacts/annotate-own/shards"))
    truth = Counter(word for sentence in GOLD for word in sentence.words)
    assert (found & truth).total() > 0.95 * truth.total()
    assert Record.load(tmp_path / "artifacts/annotate-own/record.json").metrics["tokens"] == truth.total()
    if annotator != "ready":
        scores = Record.load(tmp_path / "artifacts/tagger-own/record.json").metrics
        own_tokens = sum(len(sentence.words) for sentence in TRAINING[:300])
        assert scores["lemma_accuracy"] > 0.95
        assert scores["training_tokens"] == own_tokens + truth.total() * (annotator == "distilled")


def test_finished_shards_outlive_an_interruption_but_not_a_new_input(study, tmp_path, write):
    settings = {"gender.corpora": {"own": "ready"}, "gender.shard_kilobytes": 1}

    def interrupt(done, total):
        if done == 2:
            raise KeyboardInterrupt

    def shards_found_done(run):
        steps = []
        run(lambda done, total: steps.append(done))
        return steps[0]

    run = study(settings)
    with pytest.raises(KeyboardInterrupt):
        run(interrupt)
    assert not (tmp_path / "artifacts/annotate-own").exists()
    assert shards_found_done(run) == 2
    assert list((tmp_path / ".genderlens/checkpoints").iterdir()) == []
    shutil.rmtree(tmp_path / ".genderlens/finished")

    with pytest.raises(KeyboardInterrupt):
        run(interrupt)
    write("ready.conllu", "".join(map(format_conllu, GOLD[1:])))
    assert shards_found_done(study(settings)) == 0
