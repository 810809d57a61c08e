"""The numbers of an analysis that DVC and MLflow compare between runs."""

import re
from itertools import islice
from statistics import fmean
from typing import Final

from genderlens.diachronic.results import Corrected, Measures
from genderlens.studies.bias.analysis import Analysis
from genderlens.studies.bias.measuring.robustness import changes_of, contrasts_of, searches_of

_MOST_METRICS = 50
"""So many words, and so many categories, have their changes among the metrics, and so many contrasts their size."""
_FIRMNESS: Final = ("explained_variance", "pair_agreement", "estimators_agree")


def fastest_year(result: Measures) -> float:
    """Return the period in which the direction turns fastest."""
    speeds = list(map(abs, result["direction"]["derivative"]))
    return result["years"][speeds.index(max(speeds))]


def bias_metrics(result: Analysis) -> dict[str, float]:
    """Return the numbers that DVC and MLflow compare, under names that both accept. Word lists give their latest."""
    direction, used = result["direction"], [pair for pair in result["pairs"] if pair["used"]]
    metrics: dict[str, float | None] = {
        "pairs_used": len(used),
        "first_to_last_similarity": direction["similarity"][0],
        "fastest_year": fastest_year(result),
        **{key: fmean(direction[key]) for key in _FIRMNESS},
        "least_cosine_without_a_pair": min(pair["cosine_without"] or 0 for pair in used),
    }
    if nulls := result["nulls"]:
        metrics |= {f"p_{name}": test["p_value"] for name, test in nulls["direction"].items() if test}
        metrics["smaller_model_agreement"] = nulls["agreement"]
    if (census := result["occupations"]) and not census["reason"]:
        metrics |= {"census_correlation": census["correlation"][-1], "census_p_value": census["p_value"][-1]}
    for place, test in enumerate(result["weat"], 1):
        if not test["reason"]:
            name = _metric_name(f"weat{place}", test["name"])
            metrics |= {f"{name}_effect_size": test["effect_size"][-1], f"{name}_p_value": test["p_value"][-1]}
    if axis := result.get("axis"):
        metrics |= {"axis_valid": int(axis["verdict"] == "valid"), "axis_invalid": int(axis["verdict"] == "invalid")}
        metrics |= {"anchors": axis["anchors"], "human_r": axis["human_r"], "grammar_r2": axis["grammar_r2"]}
    for kind, changes in zip(("word", "category"), changes_of(result).values(), strict=True):
        for place, (key, change) in enumerate(islice(changes.items(), _MOST_METRICS), 1):
            metrics |= _estimate_metrics(_metric_name(f"{kind}{place}", key), "change", change)
    tested = (each for each in contrasts_of(result) if each.contrast["estimate"] is not None)
    for place, (_, key, contrast) in enumerate(islice(tested, _MOST_METRICS), 1):
        name = _metric_name(f"contrast{place}", f"{key} {contrast['a']} less {contrast['b']}")
        metrics |= _estimate_metrics(name, "difference", contrast)
    metrics |= {f"words_{kind}": len(own["found"]) for kind, own in searches_of(result).items()}
    return {key: value for key, value in metrics.items() if value is not None}


def _estimate_metrics(name: str, kind: str, found: Corrected) -> dict[str, float | None]:
    values = {kind: found["estimate"], "low": found["low"], "high": found["high"], "p_adjusted": found["p_adjusted"]}
    return {f"{name}_{key}": value for key, value in values.items()}


def _metric_name(prefix: str, text: str) -> str:
    return "_".join([prefix, *re.findall("[a-z0-9]+", text.lower())])[:100]


def direction_curve(result: Measures) -> list[dict[str, float]]:
    """Return a row for each period, with all that is measured of the direction."""
    curves = result["direction"].items()
    return [{"year": year, **{key: values[t] for key, values in curves}} for t, year in enumerate(result["years"])]
