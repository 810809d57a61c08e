"""Experiment 2, on a user's own vectors."""

from genderlens.pipeline.stage import Context, Outcome
from genderlens.pipeline.stages._own_vectors import conclude, load_own_nouns
from genderlens.probing.own_experiments import find_dimension


def run(context: Context) -> Outcome:
    nouns = load_own_nouns(context, "evaluation")
    settings = (context.params[f"gender.{group}"] for group in ("splits", "dimension"))
    return conclude(context, find_dimension(nouns, *settings, progress=context.progress))
