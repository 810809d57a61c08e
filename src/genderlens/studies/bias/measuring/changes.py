"""Gives each term and category its change, corrected for their number, and the phrases their trajectories."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from genderlens.diachronic.change.sample import DocumentSample, Sample, sample_documents
from genderlens.diachronic.change.scores import Scorer, Scores
from genderlens.diachronic.change.trends import measure_change
from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.measures.folding import TermCounts, fold_in
from genderlens.diachronic.model import DynamicModel
from genderlens.diachronic.results import Category, Change, Corrected, Gapped
from genderlens.diachronic.settings import ChangeSettings
from genderlens.diachronic.terms import Phrase, Term
from genderlens.probing.resampling import holm
from genderlens.storage import Array
from genderlens.studies.bias.question import Question, Text


class Changes(NamedTuple):
    """These are the changes of the terms and the categories, and the curve of the whole text."""

    words: dict[str, Change]
    categories: dict[str, Category]
    whole_text: Gapped


def periods_of(counts: Counts, text: Text) -> Array:
    """Return each document's period."""
    return np.searchsorted(counts.years, text.index.times + 1e-6) - 1


def draw_sample(counts: Counts, text: Text, settings: ChangeSettings, chosen: Array | bool = True) -> DocumentSample:
    """Return the rows that the tests resample, which hold the `chosen` documents."""
    periods, units = np.where(chosen, periods_of(counts, text), -1), text.metadata.units(settings.unit)
    return sample_documents(text.index, counts.words, window=text.window, periods=periods, units=units)


def with_terms(model: DynamicModel, counts: Counts, sample: Sample, terms: Sequence[Term]) -> DynamicModel:
    """Return the model with a trajectory for each term that it lacks, if the term has contexts."""
    shape, found = (len(counts.years), len(counts.words)), {}
    lacking = [term for term in terms if term.key not in model.words]
    contexts = sample.all_contexts([phrase for term in lacking for phrase in term.phrases])
    for term in lacking:
        uses, positive = np.zeros(shape[0], np.int64), np.zeros(shape)
        for own in chain.from_iterable(next(contexts) for _ in term.phrases):
            np.add.at(uses, sample.periods, own.uses)
            np.add.at(positive, (sample.periods[own.rows], own.words), own.weights)
        if positive.any():
            is_own = np.isin(counts.words, [*chain(*term.phrases)]) & ~positive.any(axis=0)
            found[term.key] = TermCounts(uses, positive, is_own)
    return fold_in(model, counts, found)


def phrases_of(terms: Iterable[Term]) -> list[Phrase]:
    """Return the distinct phrases of some terms."""
    return list(dict.fromkeys(phrase for term in terms for phrase in term.phrases))


def correct(family: Iterable[Corrected]) -> None:
    """Give each test of a family its p-value after Holm's correction."""
    tested = [own for own in family if own["p_value"] is not None]
    for own, adjusted in zip(tested, holm(np.array([own["p_value"] for own in tested])).tolist(), strict=True):
        own["p_adjusted"] = adjusted


def measure_changes(scorer: Scorer, years: Sequence[float], question: Question, settings: ChangeSettings) -> Changes:
    """Test every term and category. Together they are one family for Holm's correction."""
    phrases = phrases_of(question.all_terms)
    scores = dict(zip(phrases, scorer.score(phrases), strict=True))

    def change(members: Iterable[Scores]) -> Change:
        return measure_change(scorer.sample, list(members), years, level=settings.level)

    def category(terms: Sequence[Term]) -> Category:
        used = {term.key: any(len(scores[phrase].rows) for phrase in term.phrases) for term in terms}
        return {
            "terms": [key for key, is_used in used.items() if is_used],
            "left_out": [key for key, is_used in used.items() if not is_used],
            "change": change(scores[phrase] for phrase in phrases_of(terms)),
        }

    words = {term.key: change(scores[phrase] for phrase in term.phrases) for term in question.terms}
    categories = {name: category(terms) for name, terms in question.categories.items()}
    correct([*words.values(), *(own["change"] for own in categories.values())])
    return Changes(words, categories, change([scorer.whole_text()])["curve"])
