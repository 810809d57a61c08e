"""Check the labels and the adjective test on a finished workspace's real text, with a placebo and planted effects.

    python benchmarks/whorf.py WORKSPACE [--dictionaries FOLDER] [--leaks LANGUAGE...] [--shuffles 200]

The folder has a table `LANGUAGE.tsv.xz` for each language, with the columns `lemma` and `gender`.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from genderlens.corpus.conllu import part_of_speech, read_conllu
from genderlens.corpus.tables.lists import read_table
from genderlens.morphology.leaks.alternations import agreement
from genderlens.morphology.leaks.merging import derive_repair
from genderlens.morphology.leaks.repair import Repair, read_merges
from genderlens.morphology.lexicon import Lexicon
from genderlens.morphology.nouns.inventory import Inventory
from genderlens.morphology.shards import read_shards
from genderlens.morphology.wordlists import respelling
from genderlens.pipeline.stage import DETAILS, DETAILS_FORMAT, FETCHED
from genderlens.semantics.adjectives import contrast, judge_adjectives, run_adjective_test
from genderlens.semantics.pairs import Adjectives, find_links
from genderlens.semantics.ratings import rate_adjectives
from genderlens.semantics.scoring import ScoredNoun, rated_shares, score_nouns
from genderlens.semantics.wordnet import Wordnet
from genderlens.studies.registry import open_workspace


class Language:
    def __init__(self, workspace, code):
        self.code, self.root, params = code, workspace.root, workspace.params_file().validated()
        self.settings, self.graph = params.gender, workspace.graph(params)
        self.entry, self.alpha = self.graph.catalogue.languages[code], params.gender.verdict.alpha
        self.respell = respelling(self.entry.spelling, self.entry.nouns)
        self.nouns = [ScoredNoun(**noun) for noun in DETAILS_FORMAT.read(self.output("adjectives", DETAILS))["nouns"]]
        self.things = [noun for noun in self.nouns if noun.kind == "thing" and noun.gender != "n"]
        self.test = run_adjective_test(self.nouns, alpha=self.alpha)

    def output(self, step, name):
        return self.root / self.graph.stages[f"{step}-{self.code}"].path(name)

    def inputs(self, role, step="adjectives"):
        paths = (self.root / path for path in self.graph.stages[f"{step}-{self.code}"].inputs[role])
        return [next(path.iterdir()) if path.name == FETCHED else path for path in paths]

    def is_effect(self, things):
        test = self.test | {"things": contrast(things, alpha=self.alpha)}
        return judge_adjectives([test], self.settings.adjectives, alpha=self.alpha)[0]["verdict"] == "effect"


def label_accuracy(language, folder):
    """Compare the labels of all nouns that any test uses with a dictionary, where it has one gender for them."""
    listed = defaultdict(set)
    for _, (word, gender) in read_table(folder / f"{language.code}.tsv.xz", ("lemma", "gender"), quoted=False):
        listed[language.respell(word)].add(gender.lower())
    known = {word: own.pop() for word, own in listed.items() if len(own) == 1 and own <= set("mfn")}
    lexicon = Lexicon.load(language.output("lexicon", "lexicon.json"))
    probed = DETAILS_FORMAT.read(language.output("things", DETAILS))["nouns"]
    used = {noun.word: noun.gender for noun in (*lexicon.training, *lexicon.evaluation, *language.nouns)}
    used |= {noun["word"]: noun["gender"] for noun in probed}
    cells = []
    for words in (used, [noun.word for noun in lexicon.evaluation]):
        right = [used[word] == known[word] for word in words if word in known]
        cells.append(f"{np.mean(right):.2%} of {len(right):,}")
    return "{} nouns in use, {} evaluation nouns".format(*cells)


def shuffled(things, generator):
    """Deal the genders out again within each class."""
    genders, classes = np.array([noun.gender for noun in things]), np.array([noun.category for noun in things])
    for category in np.unique(classes):
        genders[classes == category] = generator.permutation(genders[classes == category])
    return [noun._replace(gender=gender) for noun, gender in zip(things, genders.tolist(), strict=True)]


def planted(things, adjectives, gap, generator):
    """Redraw some of each noun's adjectives from its gender's half of all that are used, enough to open `gap`."""
    ratings = [np.array([adjectives.ratings[each] for each in adjectives.rated(noun.word)]) for noun in things]
    halves = dict(zip("mf", np.array_split(np.sort(np.concatenate(ratings)), 2), strict=True))
    share = gap / (halves["f"].mean() - halves["m"].mean())
    for noun, own in zip(things, ratings, strict=True):
        drawn = halves[noun.gender][generator.integers(len(halves[noun.gender]), size=len(own))]
        yield noun._replace(score=np.where(generator.random(len(own)) < share, drawn, own).mean())


def with_leak(language):
    """Give the feminine of every other adjective a lemma of its own, and test with the repair and without it."""

    def leaking(word):
        is_split = part_of_speech(word.tag) == "ADJ" and agreement(word.tag) == "Fem" and len(word.lemma) % 2
        return word._replace(lemma=word.form) if is_split else word

    shards = [
        replace(each, analyses=[*map(leaking, each.analyses)]) for each in read_shards(*language.inputs("shards"))
    ]
    spelling, settings = language.entry.spelling.for_tokens(), language.settings
    treebank = [spelling.respell(sentence) for path in language.inputs("treebanks") for sentence in read_conllu(path)]
    nouns, stored = Inventory.load(*language.inputs("inventory")).nouns, Repair.load(*language.inputs("repair"))
    merges = read_merges(*language.inputs("merges", "repair"), respell=language.respell)
    repaired = derive_repair(
        lambda: shards, treebank, settings.repair, nouns=stored.nouns, overrides=merges, min_count=5
    )
    wordnet = Wordnet.read(language.inputs("wordnets"), respell=language.respell)
    about = {"english": language.inputs("english"), "wordnet": wordnet, "respell": language.respell}
    ratings = rate_adjectives(*language.inputs("ratings"), settings.adjectives.scale, **about)
    for name, repair in (("repaired", repaired), ("not repaired", Repair({}, frozenset(), {}, frozenset()))):
        adjectives = Adjectives.count(find_links(shards, treebank, []), repair, ratings)
        least = settings.adjectives.min_adjectives
        scored = score_nouns(language.code, nouns.values(), wordnet, adjectives, min_adjectives=least)
        gap, shares = (
            run_adjective_test(scored, alpha=language.alpha)["things"],
            rated_shares(nouns.values(), wordnet, adjectives),
        )
        yield f"{name} {gap['estimate']:+.4f} (rated: feminine {shares['f']:.0%}, masculine {shares['m']:.0%})"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("workspace", type=Path)
    parser.add_argument("--dictionaries", type=Path)
    parser.add_argument("--leaks", nargs="*", default=[])
    parser.add_argument("--shuffles", type=int, default=200)
    arguments = parser.parse_args()
    workspace, count = open_workspace(arguments.workspace), arguments.shuffles
    for code in workspace.params_file().validated().gender.corpora:
        language, generator = Language(workspace, code), np.random.default_rng(0)
        things, persons = language.test["things"], language.test["persons"]
        print(f"{code}: gap {things['estimate']:+.4f}, error {things['error']:.4f}, {things['nouns']:,} nouns")
        if arguments.dictionaries:
            print(f"  labels right: {label_accuracy(language, arguments.dictionaries)}")
        placebos = [shuffled(language.things, generator) for _ in range(count)]
        print(f"  effect in {sum(map(language.is_effect, placebos))} of {count} shuffles within classes")
        if persons["estimate"] is not None:
            adjectives, gap = Adjectives.load(language.output("adjectives", "adjectives.json")), persons["estimate"] / 2
            trials = [language.things, *placebos[: count // 4]]
            real, *others = (language.is_effect([*planted(own, adjectives, gap, generator)]) for own in trials)
            print(f"  planted {gap:+.3f}: {real} on the true genders, and in {sum(others)} of {len(others)} shuffles")
        if code in arguments.leaks:
            print(f"  gap with a planted leak: {'; '.join(with_leak(language))}", flush=True)


if __name__ == "__main__":
    main()
