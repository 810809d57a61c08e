"""The numbers of a result on a user's own vectors that DVC and MLflow compare."""

from genderlens.storage import Json


def vector_metrics(result: Json) -> dict[str, float]:
    metrics = {}
    for key, value in result.items():
        if isinstance(value, int | float):
            metrics[key] = float(value)
        elif key.endswith("interval"):
            metrics[f"{key}_low"], metrics[f"{key}_high"] = value
        elif key in ("cross_validation", "training", "evaluation", "vectors"):
            metrics |= {f"{key}_{name}": number for name, number in vector_metrics(value).items()}
    return metrics
