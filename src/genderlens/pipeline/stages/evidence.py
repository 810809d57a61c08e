"""The statistics over nouns and the controls, for every condition of one language."""

from dataclasses import asdict
from itertools import islice

import numpy as np

from genderlens.pipeline.records import DETAILS_FORMAT
from genderlens.pipeline.stage import DETAILS, Context, Outcome
from genderlens.pipeline.stages._experiments import PREDICTIONS_FORMAT
from genderlens.pipeline.stages._nouns import load_nouns
from genderlens.probing.controls import frequency_accuracy, run_controls
from genderlens.probing.evidence import accuracy_interval, cross_validated_evidence, sweep_evidence
from genderlens.probing.mlp import denormals_flushed
from genderlens.storage import Json


@denormals_flushed()
def run(context: Context) -> Outcome:
    conditions = context.arguments["conditions"]
    results = {}
    for done, condition in enumerate(conditions, 1):
        results[condition] = _weigh(context, condition)
        context.progress(done, len(conditions))
    DETAILS_FORMAT.write(context.output / DETAILS, {"conditions": results})
    return Outcome({f"{name}.balanced_accuracy": each["sweep"]["balanced_accuracy"] for name, each in results.items()})


def _weigh(context: Context, condition: str) -> Json:
    """There are vectors for each seed, of the smallest window, and predictions for each seed and window."""
    settings = context.params["gender.verdict"]
    seeds = [load_nouns(context, path) for path in context.inputs[f"vectors-{condition}"]]
    stored = (
        PREDICTIONS_FORMAT.read_arrays(path)[1]["feminine"] for path in context.inputs[f"predictions-{condition}"]
    )
    predictions = [np.concatenate(list(islice(stored, len(context.arguments["windows"])))) for _ in seeds]
    lexicon, training, evaluation, dev = seeds[0]
    counts = np.array([noun.count for noun in lexicon.evaluation])
    result = {
        "sweep": asdict(sweep_evidence(predictions, training, evaluation, dev, settings)),
        "accuracy_interval": accuracy_interval(predictions[0], evaluation[1], dev, settings),
        "controls": {
            "frequency_accuracy": frequency_accuracy(counts, evaluation[1], seed=settings.seed),
            **run_controls(training, evaluation, dev, predictions[0], context.params["gender.probe"]),
        },
    }
    if settings.cross_validation:
        vectors = [np.concatenate([each.training[0], each.evaluation[0]]) for each in seeds]
        feminine = np.concatenate([training[1], evaluation[1]])
        result["cross_validation"] = asdict(cross_validated_evidence(vectors, feminine, settings))
    return result
