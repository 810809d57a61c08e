"""Experiment 1 and its verdict, on a user's own vectors."""

from genderlens.pipeline.stage import Context, Outcome
from genderlens.pipeline.stages._own_vectors import conclude, load_own_nouns
from genderlens.probing.own_experiments import probe_nouns


def run(context: Context) -> Outcome:
    nouns = load_own_nouns(context, "evaluation", "training")
    settings = (context.params[f"gender.{group}"] for group in ("splits", "probe", "verdict"))
    return conclude(context, probe_nouns(nouns, *settings, progress=context.progress))
