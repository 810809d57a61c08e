"""`genderlens probe` and `genderlens dimension`."""

import json
from argparse import Namespace
from collections.abc import Sequence

from genderlens.analysis.vectors import log_run, probe_vectors, vectors_dimension
from genderlens.pipeline.params import parse_assignments
from genderlens.report.terminal import format_rows
from genderlens.storage import Json


def probe(arguments: Namespace) -> None:
    files = {"vectors": arguments.vectors, "evaluation": arguments.eval, "training": arguments.train}
    result = probe_vectors(files, parse_assignments(arguments.set))
    print(_json(result) if arguments.json else _probe_text(result), flush=True)
    log_run("classifier", result, files)


def dimension(arguments: Namespace) -> None:
    files = {"vectors": arguments.vectors, "evaluation": arguments.eval}
    result = vectors_dimension(files, parse_assignments(arguments.set))
    print(_json(result) if arguments.json else _dimension_text(result), flush=True)
    log_run("gender-dimension", result, files)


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
    parts = [result["sentence"], format_rows(numbers), f"Controls\n{format_rows(controls)}"]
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
    return f"{result['sentence']}\n\n{format_rows(numbers)}"


def _nouns(account: Json) -> str:
    return f"{account['nouns']:,} ({account['feminine']:,} feminine)"
