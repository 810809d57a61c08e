"""Trains skip-gram on one condition."""

from genderlens.embeddings.skipgram import train_skipgram
from genderlens.embeddings.vectors import save_vectors
from genderlens.morphology.conditions import condition_sentences
from genderlens.morphology.shards import read_shards
from genderlens.pipeline.stage import Context, Outcome, curve_by_epoch


def run(context: Context) -> Outcome:
    vectors, losses = train_skipgram(
        condition_sentences(read_shards(context.input("shards")), context.arguments["condition"]),
        context.params["gender.skipgram"],
        window=context.arguments["window"],
        threads=context.threads,
        scratch=context.output,
        progress=context.progress,
    )
    save_vectors(vectors, context.output / "vectors.bin")
    return Outcome({"vocabulary": len(vectors), "loss": losses[-1]}, curve_by_epoch(losses))
