"""Experiment 1 on one set of vectors, from the sweep to the verdict."""

import numpy as np

from genderlens.probing.controls import run_controls
from genderlens.probing.evidence import Nouns, accuracy_interval, cross_validated_evidence, sweep_evidence
from genderlens.probing.probe import run_probe
from genderlens.probing.settings import ProbeSettings
from genderlens.probing.verdict import judge, sentence
from genderlens.probing.verdict_settings import VerdictSettings
from genderlens.progress import Progress, silent
from genderlens.storage import Array, Json


def assess_vectors(
    training: Nouns,
    evaluation: Nouns,
    dev: Array,
    probe_settings: ProbeSettings,
    settings: VerdictSettings,
    *,
    progress: Progress = silent,
) -> Json:
    """`interval` is that of `accuracy`, the paper's measure. `p_value` and the verdict rest on balanced accuracy.

    With `settings.cross_validation`, the key `cross_validation` holds a second verdict, on both lexicons together.
    """
    probe = run_probe(training, evaluation, dev, probe_settings, progress=progress)
    (verdict,) = judge([sweep_evidence([probe.predictions], training, evaluation, dev, settings)], settings)
    result = {
        "sentence": sentence(verdict, "In these vectors"),
        **{key: value for key, value in verdict.items() if key not in ("by_seed", "seed_sd", "tests")},
        "balanced_interval": list(verdict["interval"]),
        "accuracy": probe.metrics["accuracy"],
        "majority": probe.metrics["majority"],
        "interval": accuracy_interval(probe.predictions, evaluation[1], dev, settings),
        **run_controls(training, evaluation, dev, probe.predictions, probe_settings),
    }
    if settings.cross_validation:
        vectors, labels = map(np.concatenate, zip(training, evaluation, strict=True))
        (wider,) = judge([cross_validated_evidence([vectors], labels, settings)], settings)
        place = "In these vectors, across both lexicons and any animates in them"
        result["cross_validation"] = {"sentence": sentence(wider, place), **wider}
    return result
