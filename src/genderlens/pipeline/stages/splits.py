"""Draws the splits that every condition and both experiments share."""

from genderlens.morphology.lexicon import Lexicon
from genderlens.pipeline.stage import Context, Outcome
from genderlens.probing.splits import make_splits, save_splits


def run(context: Context) -> Outcome:
    words = [noun.word for noun in Lexicon.load(context.input("lexicon")).evaluation]
    dev = make_splits(len(words), context.params["gender.splits"])
    save_splits(context.output / "splits.json", words, dev)
    return Outcome({"splits": len(dev), "dev_nouns": int(dev[0].sum()), "test_nouns": int((~dev[0]).sum())})
