"""Both tests from generated text to the verdict, and the command `adjectives`."""

import json
from collections import Counter
from functools import cache

import numpy as np
import pandas as pd
import pytest

import genderlens
from genderlens.corpus.conllu import format_conllu
from genderlens.corpus.settings import SyntheticSettings
from genderlens.corpus.synthetic import SyntheticLanguage
from genderlens.embeddings.settings import SkipGramSettings
from genderlens.embeddings.skipgram import train_skipgram
from genderlens.embeddings.vectors import look_up
from genderlens.probing.settings import VerdictSettings
from genderlens.probing.verdict import judge_evidence
from genderlens.semantics.synthetic import rating_rows, wordnet_rows
from genderlens.semantics.things import Thing, probe_things
from genderlens.storage import write_table

OWN_RATINGS = "gender.adjectives.in_english"


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    @cache
    def generated(**planted):
        folder = tmp_path_factory.mktemp("generated")
        language = SyntheticLanguage(SyntheticSettings(extra_nouns=400, persons=60, **planted), [])
        sentences = list(language.sentences(9000))
        (folder / "corpus.conllu").write_text("".join(map(format_conllu, sentences)), "utf-8")
        (folder / "treebank.conllu").write_text("".join(map(format_conllu, language.sentences(500))), "utf-8")
        (folder / "corpus.txt").write_text("".join(f"{sentence.text}\n" for sentence in sentences), "utf-8")
        write_table(folder / "wordnet.tab", wordnet_rows(language))
        write_table(folder / "ratings.tsv", rating_rows(language))
        return folder, language, sentences

    return generated


@pytest.fixture
def adjectives(command, generated):
    def adjectives(*more, corpus="corpus.conllu", status=0, **planted):
        folder, _, _ = generated(**planted)
        files = ("--wordnet", folder / "wordnet.tab", "--ratings", folder / "ratings.tsv", f"--set={OWN_RATINGS}=false")
        more = [folder / each if each.endswith(".conllu") else each for each in more]
        return command("adjectives", folder / corpus, "--language=qq", *files, *more, status=status)

    return adjectives


@pytest.mark.parametrize(
    ("planted", "verdict"),
    [
        ({}, "no_effect"),
        ({"meaning": 0.6}, "no_effect"),
        ({"leak": 0.5}, "no_effect"),
        ({"preference": 0.25}, "effect"),
    ],
    ids=str,
)
def test_only_a_preference_is_an_effect(adjectives, planted, verdict):
    result = json.loads(adjectives("--json", **planted).out)
    assert (result["verdict"], result["things"]["nouns"], result["persons"]["nouns"]) == (verdict, 400, 60)
    assert result["persons"]["low"] > max(result["things"]["estimate"], 0)
    assert (result["things"]["low"] > 0) == (verdict == "effect")
    if "meaning" in planted:
        means = pd.DataFrame(result["scores"]).query("kind == 'thing'").groupby("gender")["score"].mean()
        assert means["f"] - means["m"] > 0.2, "a comparison of all feminines with all masculines would be fooled"


def test_running_text_is_tagged_first_and_the_api_gives_the_same(adjectives, generated):
    printed = adjectives("--treebank", "treebank.conllu", corpus="corpus.txt", leak=0.5).out
    folder, _, _ = generated(leak=0.5)
    files = {"treebanks": folder / "treebank.conllu", "wordnets": [folder / "wordnet.tab"]}
    ratings = pd.read_table(folder / "ratings.tsv")
    result = genderlens.adjectives(folder / "corpus.txt", "qq", **files, ratings=ratings, settings={OWN_RATINGS: False})
    assert printed.startswith(result["sentence"] + "\n")
    assert result["verdict"] == "no_effect"


@pytest.mark.parametrize(
    ("more", "corpus", "message"),
    [
        ((), "corpus.txt", "--language cannot be 'qq' without --treebank"),
        (("--scale=size",), "corpus.conllu", "no header names the column size"),
        (("--set=gender.probe.epochs=1",), "corpus.conllu", "is not a setting of this command"),
        ((), "nowhere.txt", "no such file"),
    ],
)
def test_the_command_names_what_it_lacks(adjectives, more, corpus, message):
    assert message in adjectives(*more, corpus=corpus, status=2).err


@pytest.mark.parametrize(("planted", "is_effect"), [({"meaning": 0.6}, False), ({"preference": 0.8}, True)], ids=str)
def test_the_probe_on_all_things_adds_nothing_where_gender_follows_meaning_alone(generated, planted, is_effect):
    _, language, sentences = generated(**planted)
    lemmas = [[word.lemma for word in sentence.words] for sentence in sentences]
    vectors, _ = train_skipgram(lemmas, SkipGramSettings(dimensions=24, epochs=20, trainer="compiled"), window=2)
    counts, nouns = Counter(np.concatenate(lemmas)), [noun for noun in language.nouns if not noun.is_person]
    things = [Thing(word, gender[0].lower(), str(topic), counts[word], word, "") for word, gender, topic, _ in nouns]
    settings = VerdictSettings(permutations=199)
    probe = probe_things([look_up(vectors, [thing.word for thing in things])], things, settings, bands=3)
    assert probe.plain_accuracy > 0.65
    assert (judge_evidence([probe.evidence], settings)[0]["verdict"] == "effect") == is_effect


def test_a_short_spanish_text_has_the_public_data_and_no_verdict(command, mirror, monkeypatch, write):
    monkeypatch.setenv("GENDERLENS_MIRROR", str(mirror))
    text = command("extract", mirror / "ud/es/es_ancora-ud-dev.conllu.xz").out
    result = json.loads(command("adjectives", write("news.txt", text), "--language=es", "--json").out)
    assert result["verdict"] == "inconclusive"
    assert result["things"]["nouns"] > 20
    assert "English speakers" in result["raters"]
