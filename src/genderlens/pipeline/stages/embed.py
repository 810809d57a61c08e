"""Trains skip-gram on one condition."""

from genderlens.embeddings.skipgram import train_skipgram
from genderlens.embeddings.vectors import save_vectors
from genderlens.morphology.conditions import condition_sentences
from genderlens.morphology.leaks.repair import Repair
from genderlens.morphology.leaks.settings import NEUTRAL
from genderlens.morphology.shards import read_shards
from genderlens.pipeline.stage import Context, Outcome, curve_by_epoch


def run(context: Context) -> Outcome:
    shards, condition = read_shards(context.input("shards")), context.arguments["condition"]
    if condition == NEUTRAL:
        sentences = Repair.load(context.input("repair")).sentences(shards)
    else:
        sentences = condition_sentences(shards, condition)
    settings = context.params["gender.skipgram"]
    vectors, losses = train_skipgram(
        sentences,
        settings.model_copy(update={"seed": settings.seed + context.arguments.get("repeat", 0)}),
        window=context.arguments["window"],
        threads=context.threads,
        scratch=context.output,
        progress=context.progress,
        watch=context.watch,
    )
    save_vectors(vectors, context.output / "vectors.bin")
    return Outcome({"vocabulary": len(vectors), "loss": losses[-1]}, curve_by_epoch(losses))
