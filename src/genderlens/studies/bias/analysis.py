"""The one analysis of a fitted model, which the stage, the command and the Python API all make. It gives numbers."""

import re
from collections.abc import Sequence
from statistics import fmean
from typing import Final, NotRequired, TypedDict

from genderlens.corpus.account import Facts
from genderlens.diachronic.change.nulls import judge_change
from genderlens.diachronic.counts.matrices import Counts, isolated_words
from genderlens.diachronic.measures.trajectories import measure_bias, used_pairs
from genderlens.diachronic.model import DynamicModel
from genderlens.diachronic.pairs import PairTable
from genderlens.diachronic.results import Baselines, Measures, Nulls
from genderlens.diachronic.settings import NullSettings, TrajectorySettings
from genderlens.diachronic.wordlists import WordLists
from genderlens.storage import Json

_FIRMNESS: Final = ("explained_variance", "pair_agreement", "estimators_agree")


class Analysis(Measures):
    window: list[float]
    """The years that were chosen beforehand for the tests, and that figures shade."""
    nulls: Nulls | None
    baselines: Baselines | None


class Corpus(TypedDict):
    name: str
    periods: int
    tokens: int
    vocabulary: int
    checksum: NotRequired[str]
    dropped: NotRequired[dict[str, int]]
    read: NotRequired[Facts]


class BiasResult(Analysis):
    """The report adds its words, and what the analysis was made from. `genderlens bias --json` prints this."""

    name: str
    corpus: Corpus
    metrics: dict[str, float]
    settings: Json
    warnings: list[str]
    credits: NotRequired[list[Json]]
    provenance: NotRequired[Json]


def analyse_bias(
    model: DynamicModel,
    counts: Counts | None,
    settings: TrajectorySettings,
    nulls: NullSettings,
    *,
    pairs: PairTable,
    words: Sequence[str],
    lists: WordLists,
) -> Analysis:
    """Measure the direction, the words and the lists, and test their change if the model's `counts` are at hand."""
    given: Json = {"pairs": pairs.pairs, "poles": pairs.poles, "occupations": lists.occupations, "tests": lists.tests}
    found = measure_bias(model, settings, words=words, isolated=isolated_words(counts) if counts else (), **given)
    tested = None
    if counts:
        used, followed = used_pairs(found), [word for word, own in found["words"].items() if own["bias"]]
        tested = judge_change(counts, model, nulls, pairs=used, words=followed, estimator=settings.direction)
    else:  # the corpus may well have had a word that the model lacks
        for word, own in found["words"].items():
            if not own["count"]:
                found["words"][word] = own | {"reason": "not_in_model"}
    return {**found, "window": [nulls.window_start, nulls.window_end], "nulls": tested, "baselines": None}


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
            name = "_".join([f"weat{place}", *re.findall("[a-z0-9]+", test["name"].lower())])[:100]
            metrics |= {f"{name}_effect_size": test["effect_size"][-1], f"{name}_p_value": test["p_value"][-1]}
    return {key: value for key, value in metrics.items() if value is not None}


def direction_curve(result: Measures) -> list[dict[str, float]]:
    """Return a row for each period, with all that is measured of the direction."""
    curves = result["direction"].items()
    return [{"year": year, **{key: values[t] for key, values in curves}} for t, year in enumerate(result["years"])]
