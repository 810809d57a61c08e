"""The numbers of a bias result that DVC and MLflow compare, under names that both accept."""

import re
from statistics import fmean

from genderlens.report.bias_terms import fastest_year
from genderlens.storage import Json


def bias_metrics(result: Json) -> dict[str, float]:
    """A measure that could not be made has no metric. Those of the word lists are from their latest period."""
    direction = result["direction"]
    metrics = {
        "pairs_used": sum(pair["used"] for pair in result["pairs"]),
        "first_to_last_similarity": direction["similarity"][0],
        "fastest_year": fastest_year(result),
        **{key: fmean(direction[key]) for key in ("explained_variance", "pair_agreement", "estimators_agree")},
        "least_cosine_without_a_pair": min(pair["cosine_without"] for pair in result["pairs"] if pair["used"]),
    }
    if nulls := result.get("nulls"):
        metrics |= {f"p_{name}": test["p_value"] for name, test in nulls["direction"].items() if test}
        metrics["smaller_model_agreement"] = nulls["agreement"]
    if (occupations := result["occupations"]) and not occupations["reason"]:
        metrics |= {f"census_{key}": occupations[key][-1] for key in ("correlation", "p_value")}
    for place, test in enumerate(result["weat"], 1):
        if not test["reason"]:
            name = "_".join([f"weat{place}", *re.findall("[a-z0-9]+", test["name"].lower())])[:100]
            metrics |= {f"{name}_{key}": test[key][-1] for key in ("effect_size", "p_value")}
    return {key: value for key, value in metrics.items() if value is not None}


def direction_curve(result: Json) -> list[dict[str, float]]:
    return [
        {"year": year, **{key: values[t] for key, values in result["direction"].items()}}
        for t, year in enumerate(result["years"])
    ]
