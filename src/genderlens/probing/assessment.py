"""Both experiments on one set of vectors that were trained elsewhere, from the sweep to the verdict."""

import numpy as np

from genderlens.embeddings.own_nouns import OwnNouns
from genderlens.morphology.gender import FEMININE, MASCULINE
from genderlens.probing.controls import run_controls
from genderlens.probing.dimension import run_dimension
from genderlens.probing.evidence import Nouns, accuracy_interval, cross_validated_evidence, sweep_evidence
from genderlens.probing.mlp import denormals_flushed
from genderlens.probing.probe import run_probe
from genderlens.probing.settings import DimensionSettings, ProbeSettings, SplitSettings, VerdictSettings
from genderlens.probing.splits import make_splits
from genderlens.probing.statistics import rank_scores
from genderlens.probing.verdict import judge_evidence
from genderlens.progress import Progress, silent
from genderlens.storage import Array, Json


def assess(
    training: Nouns,
    evaluation: Nouns,
    dev: Array,
    probe_settings: ProbeSettings,
    settings: VerdictSettings,
    *,
    progress: Progress = silent,
) -> Json:
    """Run the sweep and its controls, and judge whether the vectors predict gender.

    `interval` is that of `accuracy`, the paper's measure. `p_value` and the verdict rest on balanced accuracy.

    With `settings.cross_validation`, the key `cross_validation` holds a second verdict, on both lexicons together.
    """
    probe = run_probe(training, evaluation, dev, probe_settings, progress=progress)
    (verdict,) = judge_evidence([sweep_evidence([probe.predictions], training, evaluation, dev, settings)], settings)
    result = {
        **{key: value for key, value in verdict.items() if key not in ("by_seed", "seed_sd", "tests")},
        "balanced_interval": list(verdict["interval"]),
        "accuracy": probe.metrics["accuracy"],
        "majority": probe.metrics["majority"],
        "selected": probe.splits,
        "interval": accuracy_interval(probe.predictions, evaluation[1], dev, settings),
        **run_controls(training, evaluation, dev, probe.predictions, probe_settings),
    }
    if settings.cross_validation:
        vectors, labels = map(np.concatenate, zip(training, evaluation, strict=True))
        (wider,) = judge_evidence([cross_validated_evidence([vectors], labels, settings)], settings)
        result["cross_validation"] = wider
    return result


def probe_nouns(
    nouns: OwnNouns,
    splits: SplitSettings,
    probe: ProbeSettings,
    verdict: VerdictSettings,
    *,
    progress: Progress = silent,
) -> Json:
    """Split the user's evaluation nouns, and return what `assess` finds together with the nouns' account."""
    training, evaluation = ((each.vectors, each.feminine) for each in (nouns.training, nouns.evaluation))
    dev = make_splits(len(nouns.evaluation.words), splits)
    with denormals_flushed():
        return assess(training, evaluation, dev, probe, verdict, progress=progress) | nouns.account


def find_dimension(
    nouns: OwnNouns, splits: SplitSettings, settings: DimensionSettings, *, progress: Progress = silent
) -> Json:
    """Fit the gender dimension on the user's evaluation nouns. Return its metrics, ranking and the nouns' account."""
    evaluation = nouns.evaluation
    dev = make_splits(len(evaluation.words), splits)
    fit = run_dimension(evaluation.vectors, evaluation.feminine, dev, settings, progress=progress)
    genders = [FEMININE if feminine else MASCULINE for feminine in evaluation.feminine]
    ranking = rank_scores(list(zip(evaluation.words, genders, strict=True)), fit.scores, top=settings.top)
    return {**fit.metrics, **ranking, **nouns.account}
