"""Experiment 2: the gender dimension of one embedding."""

from genderlens.pipeline.records import DETAILS_FORMAT
from genderlens.pipeline.stage import DETAILS, Context, Outcome
from genderlens.pipeline.stages._experiments import ranked_nouns
from genderlens.pipeline.stages._nouns import load_nouns
from genderlens.probing.dimension import run_dimension


def run(context: Context) -> Outcome:
    nouns = load_nouns(context)
    evaluation = nouns.lexicon.evaluation
    settings = context.params["gender.dimension"]
    result = run_dimension(*nouns.evaluation, nouns.dev, settings, progress=context.progress)
    details = {
        "splits": result.splits,
        **ranked_nouns(evaluation, result.scores, top=settings.top),
        "scores_by_split": [
            {evaluation[row].word: score for row, score in scores.items()} for scores in result.scores_by_split
        ],
    }
    DETAILS_FORMAT.write(context.output / DETAILS, details)
    return Outcome(result.metrics, result.curve)
