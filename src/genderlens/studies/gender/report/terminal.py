"""What `genderlens probe` and `genderlens dimension` print."""

from collections.abc import Sequence

from genderlens.report.terminal import format_rows
from genderlens.studies.gender.results import Account, Score, VectorDimension, VectorProbe


def probe_text(result: VectorProbe) -> str:
    """Return the verdict, its numbers and its controls."""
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


def dimension_text(result: VectorDimension) -> str:
    """Return the correlation, and the most gendered nouns."""

    def named(nouns: list[Score]) -> str:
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


def _nouns(account: Account) -> str:
    return f"{account['nouns']:,} ({account['feminine']:,} feminine)"
