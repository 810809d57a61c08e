"""Derives the merges of the condition `neutral`."""

from functools import partial

from genderlens.corpus.conllu import read_conllu
from genderlens.morphology.conditions import as_token
from genderlens.morphology.leaks.merging import derive_repair
from genderlens.morphology.leaks.overrides import read_merges
from genderlens.morphology.lexicon import Lexicon
from genderlens.morphology.shards import read_shards
from genderlens.morphology.spelling import Spelling
from genderlens.pipeline.stage import Context, Outcome


def run(context: Context) -> Outcome:
    spelling = Spelling(**context.arguments["spelling"])
    lexicon = Lexicon.load(context.input("lexicon"))
    overrides = read_merges(context.input("merges"), respell=lambda word: as_token(spelling.word(word)))
    repair = derive_repair(
        partial(read_shards, context.input("shards")),
        [spelling.respell(sentence) for path in context.inputs["treebanks"] for sentence in read_conllu(path)],
        context.params["gender.repair"],
        nouns=[noun.word for noun in (*lexicon.training, *lexicon.evaluation)],
        overrides=overrides,
        min_count=context.params["gender.skipgram.min_count"],
    )
    repair.save(context.output / "repair.json")
    return Outcome(
        {"merged_forms": len(repair.tokens), "paradigms": len(set(repair.tokens.values())), "overrides": len(overrides)}
    )
