"""Both experiments on vectors that were trained elsewhere. Torch loads only when one of them starts."""

from genderlens.embeddings.own_nouns import OwnNouns
from genderlens.morphology.gender import FEMININE, MASCULINE
from genderlens.probing.settings import DimensionSettings, ProbeSettings, SplitSettings
from genderlens.probing.splits import make_splits
from genderlens.probing.statistics import rank_scores
from genderlens.probing.verdict_settings import VerdictSettings
from genderlens.progress import Progress, silent
from genderlens.storage import Json


def probe_nouns(
    nouns: OwnNouns,
    splits: SplitSettings,
    probe: ProbeSettings,
    verdict: VerdictSettings,
    *,
    progress: Progress = silent,
) -> Json:
    from genderlens.probing.assessment import assess_vectors
    from genderlens.probing.mlp import denormals_flushed

    training, evaluation = ((each.vectors, each.feminine) for each in (nouns.training, nouns.evaluation))
    dev = make_splits(len(nouns.evaluation.words), splits)
    with denormals_flushed():
        return assess_vectors(training, evaluation, dev, probe, verdict, progress=progress) | nouns.account


def find_dimension(
    nouns: OwnNouns, splits: SplitSettings, settings: DimensionSettings, *, progress: Progress = silent
) -> Json:
    from genderlens.probing.dimension import run_dimension

    evaluation = nouns.evaluation
    dev = make_splits(len(evaluation.words), splits)
    fit = run_dimension(evaluation.vectors, evaluation.feminine, dev, settings, progress=progress)
    genders = [FEMININE if feminine else MASCULINE for feminine in evaluation.feminine]
    return {
        "sentence": (
            f"In these vectors, the gender dimension correlates with the gender of held-out nouns at "
            f"rho = {fit.metrics['rho']:.2f} (p = {fit.metrics['p_value']:.2g})."
        ),
        **fit.metrics,
        **rank_scores(list(zip(evaluation.words, genders, strict=True)), fit.scores, top=settings.top),
        **nouns.account,
    }
