"""The one analysis of a fitted model, which the stage, the command and the Python API all make. It gives numbers."""

import re
from collections.abc import Mapping
from itertools import chain, islice
from statistics import fmean
from typing import Final, NotRequired, TypedDict

import numpy as np

from genderlens.corpus.account import Facts
from genderlens.diachronic.change.nulls import judge_change
from genderlens.diachronic.change.scores import Scorer, score_vocabulary
from genderlens.diachronic.counts.matrices import isolated_words
from genderlens.diachronic.index.passages import quote_terms
from genderlens.diachronic.index.search import lemma_of
from genderlens.diachronic.measures.axis import Axis
from genderlens.diachronic.measures.refits import counts_of
from genderlens.diachronic.measures.space import Space
from genderlens.diachronic.measures.trajectories import measure_bias, used_pairs
from genderlens.diachronic.measures.validity import Yardsticks, check_axis
from genderlens.diachronic.model import DynamicModel
from genderlens.diachronic.results import AxisCheck, Baselines, Category, Measures, Nulls, Passage
from genderlens.diachronic.settings import Estimator, Refit
from genderlens.diachronic.terms import Term
from genderlens.storage import Json
from genderlens.studies.bias.changes import draw_sample, measure_changes, with_terms
from genderlens.studies.bias.question import Fitted, Measuring, Question
from genderlens.studies.bias.robustness import Robustness, changes_of, mark_survivors

_MOST_METRICS = 50
"""So many words, and so many categories, have their changes among the metrics."""
_FIRMNESS: Final = ("explained_variance", "pair_agreement", "estimators_agree")


class Resampling(TypedDict):
    """The changes have intervals at this `level`, from leaving out each of so many `units` of the kind `unit`."""

    level: float
    unit: str
    units: int


class Quotes(TypedDict):
    words: dict[str, list[Passage]]
    pairs: dict[str, list[Passage]]


class Analysis(Measures):
    """A result that the first release stored lacks the keys that are not required."""

    window: list[float]
    """The years that were chosen beforehand for the tests, and that figures shade."""
    nulls: Nulls | None
    baselines: Baselines | None
    axis: NotRequired[AxisCheck]
    estimator: NotRequired[Estimator]
    lemmatised: NotRequired[str | None]
    """The language whose agreement was removed."""
    categories: NotRequired[dict[str, Category]]
    resampling: NotRequired[Resampling | None]
    quotes: NotRequired[Quotes]
    robustness: NotRequired[Robustness | None]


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
    fitted: Fitted,
    question: Question,
    settings: Measuring,
    known: Yardsticks,
    refits: Mapping[Refit, DynamicModel] | None = None,
) -> tuple[Analysis, DynamicModel]:
    """Judge the axis, follow the terms along it and test their change. Return the model too, with those terms.

    The findings are looked for again in the models of any `refits`.
    """
    result, model = _analyse(fitted, question, settings, known)
    if fitted.text:
        index, count = fitted.text.index, settings.change.quotes
        paired = [Term(word, ((word,),)) for word in dict.fromkeys(chain(*used_pairs(result)))]
        words, pairs = (quote_terms(index, terms, count=count) for terms in (question.terms, paired))
        result["quotes"] = {"words": words, "pairs": pairs}
    if refits and fitted.counts:
        again: dict[str, tuple[Analysis, int]] = {}
        for name, other in refits.items():
            refitted = Fitted(other, counts_of(other, fitted.counts), fitted.text)
            again[name] = _analyse(refitted, question, settings, known)[0], len(other.words)
        result["robustness"] = mark_survivors(result, again)
    return result, model


def _analyse(
    fitted: Fitted, question: Question, settings: Measuring, known: Yardsticks
) -> tuple[Analysis, DynamicModel]:
    model, counts, text = fitted
    trajectories, (pairs, poles), (occupations, tests) = settings.trajectories, question.pairs, question.lists
    isolated = isolated_words(counts) if counts else set()
    axis = Axis(space := Space(model, isolated=isolated), pairs, trajectories)
    sample = draw_sample(counts, text, settings.change) if counts else None
    extended = with_terms(model, counts, sample, question.terms) if counts and sample else model
    given: Json = {"pairs": pairs, "poles": poles, "occupations": occupations, "tests": tests, "isolated": isolated}
    result: Analysis = {
        **measure_bias(extended, trajectories, words=[term.key for term in question.terms], **given),
        "window": [settings.nulls.window_start, settings.nulls.window_end],
        "nulls": None,
        "baselines": None,
        "axis": check_axis(space, axis, known, trajectories),
        "estimator": trajectories.direction,
        "lemmatised": text.index.about.get("grammar", {}).get("language") if text else None,
        "categories": {},
        "resampling": None,
        "quotes": {"words": {}, "pairs": {}},
        "robustness": None,
    }
    for term in question.terms:
        own = result["words"][term.key]
        own["change"] = None
        if not counts and not own["count"]:  # the corpus may well have had a word that the model lacks
            own["reason"] = "not_in_model"
        elif not text and not own["count"] and any(phrase[1:] for phrase in term.phrases):
            own["reason"] = "no_text"
        elif text and term.is_word and (lemma := lemma_of(text.index, term.key)):
            own["form_of"] = lemma
    if counts and sample:
        scorer = Scorer(sample, score_vocabulary(space, axis, counts))
        changes = measure_changes(scorer, model.years, question, settings.change)
        for key, change in changes.words.items():
            result["words"][key]["change"] = change
        result["categories"], result["baseline"]["score"] = changes.categories, changes.whole_text
        unit = (settings.change.unit or "document") if text else "period"
        units = len(np.unique(text.metadata.units(settings.change.unit))) if text else len(model.years)
        result["resampling"] = {"level": settings.change.level, "unit": unit, "units": units}
        followed = [term.key for term in question.terms if term.key in space.rows]
        about: Json = {"pairs": axis.pairs, "words": followed, "estimator": trajectories.direction}
        result["nulls"] = judge_change(counts, model, settings.nulls, **about)
    return result, extended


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
            name = _metric_name(f"{kind}{place}", key)
            metrics |= {
                f"{name}_change": change["estimate"],
                f"{name}_low": change["low"],
                f"{name}_high": change["high"],
            }
            metrics[f"{name}_p_adjusted"] = change["p_adjusted"]
    return {key: value for key, value in metrics.items() if value is not None}


def _metric_name(prefix: str, text: str) -> str:
    return "_".join([prefix, *re.findall("[a-z0-9]+", text.lower())])[:100]


def direction_curve(result: Measures) -> list[dict[str, float]]:
    """Return a row for each period, with all that is measured of the direction."""
    curves = result["direction"].items()
    return [{"year": year, **{key: values[t] for key, values in curves}} for t, year in enumerate(result["years"])]
