"""Fits the dynamic word embeddings."""

from genderlens.diachronic.counts import Counts
from genderlens.diachronic.smoothing import fit_smoothing
from genderlens.pipeline.stage import Context, Outcome


def run(context: Context) -> Outcome:
    counts = Counts.load(context.input("counts"))
    settings = context.params["bias.smoothing"]
    model, curve = fit_smoothing(counts, settings, threads=context.threads, progress=context.progress)
    model.save(context.output / "model.npz")
    return Outcome({"elbo": curve[-1]["elbo"]}, curve)
