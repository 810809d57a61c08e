"""Experiment 1: the MLP sweep on one embedding."""

import torch
from optuna.storages import JournalStorage
from optuna.storages.journal import JournalFileBackend

from genderlens.pipeline.records import DETAILS_FORMAT
from genderlens.pipeline.stage import DETAILS, Context, Outcome
from genderlens.pipeline.stages._nouns import load_nouns
from genderlens.probing.probe import run_probe
from genderlens.storage import Format

_PREDICTIONS = Format("predictions", 1)


def run(context: Context) -> Outcome:
    nouns = load_nouns(context)
    # The journal holds times, so it is state and not an output. Its stale lock would stall a new sweep.
    journal = context.state / "optuna" / "{language}-{condition}-w{window}.log".format(**context.arguments)
    journal.parent.mkdir(exist_ok=True)
    for stale in (journal, journal.with_name(f"{journal.name}.lock")):
        stale.unlink(missing_ok=True)
    torch.set_flush_denormal(True)  # saturated networks are several times slower without it
    result = run_probe(
        nouns.training,
        nouns.evaluation,
        nouns.dev,
        context.params["gender.probe"],
        storage=JournalStorage(JournalFileBackend(str(journal))),
        progress=context.progress,
    )
    DETAILS_FORMAT.write(context.output / DETAILS, {"splits": result.splits, "configurations": result.configurations})
    axes = {
        "configurations": [configuration["name"] for configuration in result.configurations],
        "words": [noun.word for noun in nouns.lexicon.evaluation],
    }
    _PREDICTIONS.write_arrays(context.output / "predictions.npz", axes, feminine=result.predictions)
    curve = [{key: split[key] for key in ("split", "accuracy", "dev_accuracy", "majority")} for split in result.splits]
    return Outcome(result.metrics, curve)
