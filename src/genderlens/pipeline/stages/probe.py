"""Experiment 1: the MLP sweep on one embedding."""

from genderlens.pipeline.records import DETAILS_FORMAT
from genderlens.pipeline.stage import DETAILS, PROBE, Context, Outcome
from genderlens.pipeline.stages._experiments import PREDICTIONS_FORMAT, accuracy_curve
from genderlens.pipeline.stages._nouns import load_nouns
from genderlens.probing.journal import new_journal
from genderlens.probing.mlp import denormals_flushed
from genderlens.probing.probe import run_probe
from genderlens.probing.selected import SelectedProbe
from genderlens.report.names import run_name


@denormals_flushed()
def run(context: Context) -> Outcome:
    nouns, settings = load_nouns(context), context.params["gender.probe"]
    # The journal holds times, so it is state and not an output.
    journal = context.state / "optuna" / f"{run_name(context.arguments).replace('/', '-')}.log"
    with new_journal(journal) as storage:
        result = run_probe(
            nouns.training,
            nouns.evaluation,
            nouns.dev,
            settings,
            storage=storage,
            progress=context.progress,
            watch=context.watch,
            checkpoints=context.checkpoints,
        )
    SelectedProbe.train(*nouns.training, result.splits, settings).save(context.output / PROBE)
    DETAILS_FORMAT.write(context.output / DETAILS, {"splits": result.splits, "configurations": result.configurations})
    axes = {
        "configurations": [configuration["name"] for configuration in result.configurations],
        "words": [noun.word for noun in nouns.lexicon.evaluation],
    }
    PREDICTIONS_FORMAT.write_arrays(context.output / "predictions.npz", axes, feminine=result.predictions)
    return Outcome(result.metrics, accuracy_curve(result.splits))
