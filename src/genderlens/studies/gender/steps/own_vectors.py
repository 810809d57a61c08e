"""Both experiments on vectors that were trained elsewhere."""

from collections.abc import Callable, Mapping
from typing import Any

from genderlens.console import say
from genderlens.pipeline.stage import DETAILS, Context, Outcome, Step
from genderlens.storage import Json


@Step(
    "own_probe",
    inputs=["vectors", "lexicon", "training", "evaluation"],
    settings=["gender.splits", "gender.probe", "gender.verdict"],
    outputs=[DETAILS],
    kind="classifier",
    headline=["accuracy"],
)
def probe(context: Context) -> Outcome:
    """Sweep the MLP on your own vectors, and give its verdict."""
    from genderlens.probing.assessment import probe_nouns

    return _experiment(context, probe_nouns, "evaluation", "training")


@Step(
    "own_dimension",
    inputs=["vectors", "lexicon", "evaluation"],
    settings=["gender.splits", "gender.dimension"],
    outputs=[DETAILS],
    kind="gender-dimension",
    headline=["rho"],
)
def dimension(context: Context) -> Outcome:
    """Fit the ultradense gender dimension of your own vectors."""
    from genderlens.probing.assessment import find_dimension

    return _experiment(context, find_dimension, "evaluation")


def _experiment(context: Context, function: Callable[..., Json], *roles: str) -> Outcome:
    """Run an experiment on the nouns of a language, or else on those of the user's lexicons."""
    from genderlens.embeddings.own_nouns import OwnLexicon, join_nouns
    from genderlens.morphology.lexicon import Lexicon

    if "lexicon" in context.inputs:
        lexicon = Lexicon.load(path := context.input("lexicon"))
        given = {role: OwnLexicon(path, {noun.word: noun.gender for noun in getattr(lexicon, role)}) for role in roles}
    else:
        given = {}
        for role in roles:
            with context.decoding(role):
                given[role] = OwnLexicon.read(context.input(role))
    with context.decoding("vectors"):
        nouns = join_nouns(context.input("vectors"), given, tell=say)
    result = function(nouns, *context.params.values(), progress=context.progress)
    # The warnings name the file by its path on this machine.
    warnings = [text.removeprefix(f"{context.input('vectors')}: ") for text in result["warnings"]]
    unusable = {role: sum(len(result[role][why]) for why in ("missing", "zero", "same_vector")) for role in roles[::-1]}
    dropped = {f"{role} nouns without a usable vector": count for role, count in unusable.items() if count}
    return Outcome(vector_metrics(result), dropped=dropped, details={"result": result | {"warnings": warnings}})


def vector_metrics(result: Mapping[str, Any]) -> dict[str, float]:
    """Return the numbers of a result that DVC and MLflow compare."""
    metrics = {}
    for key, value in result.items():
        if isinstance(value, int | float):
            metrics[key] = float(value)
        elif key.endswith("interval"):
            metrics[f"{key}_low"], metrics[f"{key}_high"] = value
        elif key in ("cross_validation", "training", "evaluation", "vectors"):
            metrics |= {f"{key}_{name}": number for name, number in vector_metrics(value).items()}
    return metrics
