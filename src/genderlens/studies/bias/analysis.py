"""The one analysis of a fitted model, which the stage, the command and the Python API all make. It gives numbers."""

from collections.abc import Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import NotRequired, TypedDict

import numpy as np

from genderlens.corpus.account import Facts
from genderlens.diachronic.change.nulls import Memo, afresh, judge_change
from genderlens.diachronic.change.sample import DocumentSample, Sample, sample_periods
from genderlens.diachronic.change.scores import Scorer, score_vocabulary
from genderlens.diachronic.counts.matrices import Counts, isolated_words
from genderlens.diachronic.index.passages import quote_terms
from genderlens.diachronic.index.search import lemma_of
from genderlens.diachronic.measures.axis import Axis
from genderlens.diachronic.measures.refits import counts_of
from genderlens.diachronic.measures.space import Space
from genderlens.diachronic.measures.trajectories import measure_bias, used_pairs
from genderlens.diachronic.measures.validity import Yardsticks, check_axis
from genderlens.diachronic.model import DynamicModel
from genderlens.diachronic.results import (
    AxisCheck,
    Baselines,
    Category,
    Comparison,
    Discovery,
    Measures,
    Nulls,
    Passage,
)
from genderlens.diachronic.settings import Estimator, Refit
from genderlens.diachronic.terms import Term
from genderlens.storage import Json
from genderlens.studies.bias.measuring.changes import draw_sample, measure_changes, with_terms
from genderlens.studies.bias.measuring.groups import compare_groups, discover_changes
from genderlens.studies.bias.measuring.robustness import Robustness, mark_survivors
from genderlens.studies.bias.question import Fitted, Measuring, Question, Text

_MOST_SHUFFLED = 24
"""A comparison of groups may follow thousands of words. Only so many are also tested against shuffled periods."""


class Resampling(TypedDict):
    """The changes have intervals at this `level`, from leaving out each of so many `units` of the kind `unit`."""

    level: float
    unit: str
    units: int


class Selection(TypedDict):
    """The tests and the quotes take the `chosen` of so many `documents`. The fit has them all."""

    where: dict[str, list[str]]
    documents: int
    chosen: int
    unmatched: dict[str, int]
    """This counts the documents that a joined table has no row for, by their key."""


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
    selection: NotRequired[Selection | None]
    groups: NotRequired[Comparison | None]
    discovery: NotRequired[Discovery | None]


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
    sources: NotRequired[Json]
    provenance: NotRequired[Json]


def analyse_bias(
    fitted: Fitted,
    question: Question,
    settings: Measuring,
    known: Yardsticks,
    refits: Mapping[Refit, DynamicModel] | None = None,
    memo: Memo = afresh,
) -> tuple[Analysis, DynamicModel]:
    """Judge the axis, follow the terms along it and test their change. Return the model too, with those terms.

    The findings are looked for again in the models of any `refits`. A `memo` may keep what no term changes.
    """
    result, model = _analyse(fitted, question, settings, known, memo)
    if fitted.text:
        index, metadata, where = fitted.text.index, fitted.text.metadata, settings.groups.where
        count, chosen = settings.change.quotes, metadata.passing(where)
        paired = [Term.of_word(word) for word in dict.fromkeys(chain(*used_pairs(result)))]
        words = quote_terms(index, question.terms, count=count, documents=chosen if where else None)
        result["quotes"] = {"words": words, "pairs": quote_terms(index, paired, count=count)}
        result["selection"] = Selection(
            where=where, documents=len(chosen), chosen=int(chosen.sum()), unmatched=dict(metadata.unmatched)
        )
    if refits and fitted.counts:
        again: dict[str, tuple[Analysis, int]] = {}
        settings = settings._replace(groups=settings.groups.model_copy(update={"discover": False}))
        for name, other in refits.items():
            refitted = Fitted(other, counts_of(other, fitted.counts), fitted.text)
            again[name] = _analyse(refitted, question, settings, known, memo)[0], len(other.words)
        result["robustness"] = mark_survivors(result, again)
    return result, model


def _analyse(
    fitted: Fitted, question: Question, settings: Measuring, known: Yardsticks, memo: Memo
) -> tuple[Analysis, DynamicModel]:
    """Where groups are compared, that half of the work runs in a thread of its own."""
    model, counts, text = fitted
    isolated = isolated_words(counts) if counts else set()
    axis = Axis(space := Space(model, isolated=isolated), question.pairs.pairs, settings.trajectories)
    check = check_axis(space, axis, known, settings.trajectories)
    scores = score_vocabulary(space, axis, counts) if counts else np.empty(0)
    with ThreadPoolExecutor(1) as pool:
        comparing = None
        if counts and text and settings.groups.by:
            comparing = pool.submit(compare_groups, counts, text, scores, question, settings)
        sample = _tested_sample(counts, text, settings) if counts else None
        result, extended = _follow(fitted, question, settings, check, axis, sample, isolated)
        if counts and sample:
            _test_changes(result, counts.years, text, question, settings, Scorer(sample, scores))
        if counts:
            followed = [term.key for term in question.terms if term.key in space.rows]
            about: Json = {
                "pairs": axis.pairs,
                "estimator": settings.trajectories.direction,
                "weighting": axis.weighting,
            }
            shuffled = followed[:_MOST_SHUFFLED] if comparing else followed
            result["nulls"] = judge_change(counts, model, settings.nulls, words=shuffled, memo=memo, **about)
        changing = None
        if counts and isinstance(sample, DocumentSample) and settings.groups.discover:
            changing = discover_changes(counts, sample, scores, question, settings)
        result["groups"], differing = comparing.result() if comparing else (None, None)
    result["discovery"] = changing and {"fdr": settings.groups.fdr, "differing": differing, "changing": changing}
    return result, extended


def _tested_sample(counts: Counts, text: Text | None, settings: Measuring) -> Sample:
    """Return the sample of the documents that the settings choose, or of the periods if there is no text."""
    if not text:
        return sample_periods(counts)
    return draw_sample(counts, text, settings.change, text.metadata.passing(settings.groups.where))


def _follow(
    fitted: Fitted,
    question: Question,
    settings: Measuring,
    check: AxisCheck,
    axis: Axis,
    sample: Sample | None,
    isolated: Collection[str],
) -> tuple[Analysis, DynamicModel]:
    """Give each term its trajectory. One that the model lacks gets it from all the text, as the others did."""
    model, counts, text = fitted
    trajectories, (pairs, poles), (occupations, tests) = settings.trajectories, question.pairs, question.lists
    if counts and text and settings.groups.where and any(term.key not in model.words for term in question.terms):
        sample = draw_sample(counts, text, settings.change)
    extended = with_terms(model, counts, sample, question.terms) if counts and sample else model
    given: Json = {"pairs": pairs, "poles": poles, "occupations": occupations, "tests": tests, "isolated": isolated}
    given["axis"] = axis if extended is model else None
    result: Analysis = {
        **measure_bias(extended, trajectories, words=[term.key for term in question.terms], **given),
        "window": [settings.nulls.window_start, settings.nulls.window_end],
        "nulls": None,
        "baselines": None,
        "axis": check,
        "estimator": trajectories.direction,
        "lemmatised": text.index.about.get("grammar", {}).get("language") if text else None,
        "categories": {},
        "resampling": None,
        "quotes": {"words": {}, "pairs": {}},
        "robustness": None,
        "selection": None,
        "groups": None,
        "discovery": None,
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
    return result, extended


def _test_changes(
    result: Analysis, years: Sequence[float], text: Text | None, question: Question, settings: Measuring, scorer: Scorer
) -> None:
    """Add to the `result` the change of each term and category, from the scores of their contexts."""
    unit, units = "period", len(years)
    if text:
        chosen, unit = text.metadata.passing(settings.groups.where), settings.change.unit or "document"
        units = len(np.unique(text.metadata.units(settings.change.unit)[chosen]))
    result["resampling"] = {"level": settings.change.level, "unit": unit, "units": units}
    changes = measure_changes(scorer, years, question, settings.change)
    for key, change in changes.words.items():
        result["words"][key]["change"] = change
    result["categories"], result["baseline"]["score"] = changes.categories, changes.whole_text
