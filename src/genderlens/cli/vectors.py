"""`genderlens probe` and `genderlens dimension`. Torch and MLflow load only once the input has proved good."""

import json
from argparse import Namespace
from collections.abc import Callable, Sequence
from operator import itemgetter
from pathlib import Path

from genderlens.cli.options import chosen_settings, flattened
from genderlens.embeddings.own_nouns import OwnNouns, load_own_nouns
from genderlens.morphology.gender import FEMININE, MASCULINE
from genderlens.pipeline.console import progress_bar, say
from genderlens.pipeline.workspace import Workspace
from genderlens.probing.settings import DimensionSettings, ProbeSettings, SplitSettings
from genderlens.probing.splits import make_splits
from genderlens.probing.verdict_settings import VerdictSettings
from genderlens.storage import Json


def probe(arguments: Namespace) -> None:
    settings = chosen_settings(
        arguments.set,
        {"gender.splits": SplitSettings, "gender.probe": ProbeSettings, "gender.verdict": VerdictSettings},
    )
    inputs = {"vectors": arguments.vectors, "evaluation": arguments.eval, "training": arguments.train}
    nouns = _load(inputs)
    import torch

    from genderlens.probing.assessment import assess_vectors

    torch.set_flush_denormal(True)  # saturated networks are several times slower without it
    with progress_bar("probe") as progress:
        result = assess_vectors(
            (nouns.training.vectors, nouns.training.feminine),
            (nouns.evaluation.vectors, nouns.evaluation.feminine),
            make_splits(len(nouns.evaluation.words), settings["gender.splits"]),
            settings["gender.probe"],
            settings["gender.verdict"],
            progress=progress,
        )
    result |= nouns.account | {"settings": flattened(settings)}
    _finish("classifier", result, _json if arguments.json else _probe_text, inputs)


def dimension(arguments: Namespace) -> None:
    settings = chosen_settings(arguments.set, {"gender.splits": SplitSettings, "gender.dimension": DimensionSettings})
    inputs = {"vectors": arguments.vectors, "evaluation": arguments.eval}
    nouns = _load(inputs)
    from genderlens.probing.dimension import run_dimension

    evaluation, top = nouns.evaluation, settings["gender.dimension"].top
    dev = make_splits(len(evaluation.words), settings["gender.splits"])
    with progress_bar("dimension") as progress:
        fit = run_dimension(
            evaluation.vectors, evaluation.feminine, dev, settings["gender.dimension"], progress=progress
        )
    scores = [
        {"word": evaluation.words[row], "gender": FEMININE if evaluation.feminine[row] else MASCULINE, "score": score}
        for row, score in fit.scores.items()
    ]
    scores.sort(key=itemgetter("score"))
    result = {
        "sentence": (
            f"In these vectors, the gender dimension correlates with the gender of held-out nouns at "
            f"rho = {fit.metrics['rho']:.2f} (p = {fit.metrics['p_value']:.2g})."
        ),
        **fit.metrics,
        "most_feminine": scores[::-1][:top],
        "most_masculine": scores[:top],
        "scores": scores,
        **nouns.account,
        "settings": flattened(settings),
    }
    _finish("gender-dimension", result, _json if arguments.json else _dimension_text, inputs)


def _load(inputs: dict[str, Path]) -> OwnNouns:
    with progress_bar("vectors") as progress:
        return load_own_nouns(
            inputs["vectors"], inputs["evaluation"], inputs.get("training"), tell=say, progress=progress
        )


def _finish(kind: str, result: Json, show: Callable[[Json], str], inputs: dict[str, Path]) -> None:
    print(show(result), flush=True)
    if (workspace := Workspace.find(Path.cwd())).exists:
        from genderlens.pipeline.command_runs import log_result

        log_result(workspace, kind, result, name=f"{inputs['vectors'].name}/{inputs['evaluation'].name}", inputs=inputs)


def _json(result: Json) -> str:
    return json.dumps(result, indent=1, allow_nan=False)


def _probe_text(result: Json) -> str:
    level = f"{100 * (1 - result['alpha']):g}% interval"

    def measured(score: float, interval: Sequence[float]) -> str:
        return f"{score:.1%} ({level} {interval[0]:.1%} to {interval[1]:.1%})"

    numbers = {
        "Verdict": result["verdict"],
        "Accuracy": measured(result["accuracy"], result["interval"]),
        "Majority class": f"{result['majority']:.1%}",
        "Balanced accuracy": measured(result["balanced_accuracy"], result["balanced_interval"]),
        "p-value": f"{result['p_value']:.2g}",
        "Smallest visible effect": f"{100 * result['smallest_effect']:.1f} points",
        "Training nouns": _nouns(result["training"]),
        "Evaluation nouns": _nouns(result["evaluation"]),
    }
    controls = {
        "Linear probe": f"{result['linear_accuracy']:.1%} balanced accuracy",
        "Shuffled genders": f"{result['shuffled_accuracy']:.1%} balanced accuracy",
        "Description length": f"{result['description_bits']:,.0f} bits (compression {result['compression']:.2f})",
        "Collapsed to one class": f"{result['collapsed_configurations']} of {result['configurations']} configurations",
    }
    parts = [result["sentence"], _rows(numbers), f"Controls\n{_rows(controls)}"]
    if wider := result.get("cross_validation"):
        parts.append(f"Cross-validation over {wider['nouns']:,} nouns: {wider['verdict']}\n{wider['sentence']}")
    return "\n\n".join(parts)


def _dimension_text(result: Json) -> str:
    def named(nouns: list[Json]) -> str:
        return ", ".join(f"{noun['word']} ({noun['gender']}, {noun['score']:+.2f})" for noun in nouns)

    numbers = {
        "Spearman's rho": f"{result['rho']:.3f} (standard deviation over splits {result['rho_sd']:.3f})",
        "p-value": f"{result['p_value']:.2g}",
        "Method": result["settings"]["gender.dimension.method"],
        "Nouns": _nouns(result["evaluation"]),
        "Most feminine": named(result["most_feminine"]),
        "Most masculine": named(result["most_masculine"]),
    }
    return f"{result['sentence']}\n\n{_rows(numbers)}"


def _nouns(account: Json) -> str:
    return f"{account['nouns']:,} ({account['feminine']:,} feminine)"


def _rows(rows: dict[str, str]) -> str:
    return "\n".join(f"  {label:<25}{text}" for label, text in rows.items())
