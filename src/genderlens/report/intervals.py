"""The intervals beside the paper's measures."""

import math
from statistics import NormalDist

from genderlens.probing.resampling import wilson_interval
from genderlens.storage import Json

Interval = tuple[float, float] | None

USUAL_ALPHA = 0.05


def alpha_of(language: Json) -> float:
    return float(language.get("alpha", USUAL_ALPHA))


def level_name(language: Json) -> str:
    return f"{100 * (1 - alpha_of(language)):g}%"


def accuracy_interval(language: Json, condition: str) -> Interval:
    """Of the headline result. An older summary has none."""
    found = language.get("accuracy_intervals", {}).get(condition)
    return (found[0], found[1]) if found else None


def rho_interval(rho: float, nouns: int, alpha: float) -> Interval:
    """Bonett and Wright's (2000), for one test half of the `nouns`. The mean over the splits is no less certain."""
    if nouns // 2 <= 3:
        return None
    reach = NormalDist().inv_cdf(1 - alpha / 2) * math.sqrt((1 + rho**2 / 2) / (nouns // 2 - 3))
    return math.tanh(math.atanh(rho) - reach), math.tanh(math.atanh(rho) + reach)


def lemma_interval(language: Json, measure: str) -> Interval:
    """Wilson's, as if the test treebank's tokens were independent."""
    if not (tokens := language["tagger"].get(f"{measure}_tokens")):
        return None
    return wilson_interval(language["tagger"][f"{measure}_accuracy"], 0, nouns=tokens, tail=alpha_of(language) / 2)
