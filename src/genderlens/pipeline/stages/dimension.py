"""Experiment 2: the gender dimension of one embedding."""

from operator import itemgetter

from genderlens.pipeline.records import DETAILS_FORMAT
from genderlens.pipeline.stage import DETAILS, Context, Outcome
from genderlens.pipeline.stages._nouns import load_nouns
from genderlens.probing.dimension import run_dimension


def run(context: Context) -> Outcome:
    nouns = load_nouns(context)
    settings = context.params["gender.dimension"]
    result = run_dimension(*nouns.evaluation, nouns.dev, settings, progress=context.progress)
    scores = [
        {"word": noun.word, "gender": noun.gender, "score": result.scores[row]}
        for row, noun in enumerate(nouns.lexicon.evaluation)
        if row in result.scores
    ]
    ranked = sorted(scores, key=itemgetter("score"))
    details = {
        "splits": result.splits,
        "most_feminine": ranked[::-1][: settings.top],
        "most_masculine": ranked[: settings.top],
        "scores": ranked,
    }
    DETAILS_FORMAT.write(context.output / DETAILS, details)
    return Outcome(result.metrics, result.curve)
