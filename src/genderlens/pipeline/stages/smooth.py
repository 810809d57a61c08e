"""Fits the dynamic word embeddings."""

from genderlens.diachronic.counts import Counts
from genderlens.diachronic.smoothing import fit_smoothing
from genderlens.pipeline.stage import MODEL, Context, Outcome


def run(context: Context) -> Outcome:
    counts = Counts.load(context.input("counts"))
    model, curve = fit_smoothing(
        counts,
        context.params["bias.smoothing"],
        threads=context.threads,
        progress=context.progress,
        watch=context.watch,
        checkpoints=context.checkpoints,
        keep_checkpoint=True,
    )
    model.save(context.output / MODEL)
    metrics = {"elbo": curve[-1]["elbo"], "steps": model.fit["steps"], "converged": int(model.fit["converged"])}
    return Outcome(metrics, curve)
