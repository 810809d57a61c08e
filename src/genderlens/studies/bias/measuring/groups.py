"""Compares the groups on each term and category, corrected for their number, and searches the vocabulary."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from genderlens.diachronic.change.sample import DocumentSample, sample_documents
from genderlens.diachronic.change.scores import Scorer
from genderlens.diachronic.counts.matrices import Counts
from genderlens.diachronic.groups import discovery
from genderlens.diachronic.groups.cautions import design_cautions, dominant_units, group_sizes
from genderlens.diachronic.groups.contrasts import GroupModel
from genderlens.diachronic.groups.grouping import Grouping, group_documents
from genderlens.diachronic.results import Comparison, Contrast, Level, Search
from genderlens.diachronic.terms import Term
from genderlens.storage import Array, Json
from genderlens.studies.bias.measuring.changes import correct, periods_of, phrases_of
from genderlens.studies.bias.question import Measuring, Question, Text


def model_groups(counts: Counts, text: Text, grouping: Grouping, *, hold_time: bool = True) -> GroupModel:
    """Return the model of these groups, on the rows that their documents make up."""
    rows: Json = {"units": grouping.units, "groups": grouping.groups, "strata": grouping.strata}
    periods = np.where(grouping.groups < 0, -1, periods_of(counts, text))
    sample = sample_documents(text.index, counts.words, window=text.window, periods=periods, **rows)
    return GroupModel(sample, grouping, counts.years, hold_time=hold_time)


def compare_groups(
    counts: Counts, text: Text, scores: Array, question: Question, settings: Measuring
) -> tuple[Comparison, Search | None]:
    """Return the comparison, and the words that differ if they are to be discovered. `scores` are the vocabulary's.

    The differences of all terms and categories are one family for Holm's correction, and their changes another.
    """
    own, unit, level = settings.groups, settings.change.unit, settings.change.level
    grouping = group_documents(text.metadata, own, unit)
    model = model_groups(counts, text, grouping, hold_time=own.hold_time)
    scorer, phrases = Scorer(model.sample, scores), phrases_of(question.all_terms)
    scored = dict(zip(phrases, scorer.score(phrases), strict=True))

    def compare(terms: Iterable[Term]) -> tuple[dict[str, dict[str, Level]], dict[str, list[Contrast]]]:
        found = {term.key: model.compare([scored[phrase] for phrase in term.phrases], level=level) for term in terms}
        return {key: each[0] for key, each in found.items()}, {key: each[1] for key, each in found.items()}

    pooled = [Term(name, tuple(phrases_of(terms))) for name, terms in question.categories.items()]
    (word_levels, words), (category_levels, categories) = compare(question.terms), compare(pooled)
    whole_levels, whole_text = model.compare([scorer.whole_text()], level=level)
    for family in ([*chain(*words.values(), *categories.values())], whole_text):
        correct(family)
        correct(contrast["change"] for contrast in family)
    differing = None
    if own.discover:
        differing = _search(scorer, model.sample, discovery.differences(model), question, settings)
    names = text.metadata.column(unit, "--unit") if unit else None
    reported = list(dict.fromkeys([*question.terms, *pooled, *_terms_of(differing)]))
    comparison: Comparison = {
        "by": str(own.by),
        "controls": own.controls,
        "holds_time": model.holds_time,
        "sizes": group_sizes(text.index, grouping),
        "words": words,
        "categories": categories,
        "levels": {"words": word_levels, "categories": category_levels},
        "whole_text": whole_text,
        "whole_text_levels": whole_levels,
        "cautions": [
            *design_cautions(text.index, text.metadata, grouping, periods_of(counts, text), unit=unit),
            *dominant_units(text.index, grouping, reported, names),
        ],
    }
    return comparison, differing


def discover_changes(
    counts: Counts, sample: DocumentSample, scores: Array, question: Question, settings: Measuring
) -> Search:
    """Return the words of the vocabulary that change over time in the `sample`."""
    return _search(Scorer(sample, scores), sample, discovery.changes(sample, counts.years), question, settings)


def _search(
    scorer: Scorer, sample: DocumentSample, test: discovery.Tester, question: Question, settings: Measuring
) -> Search:
    """The words of the pairs are not searched, since they define the axis."""
    paired = {*chain(*question.pairs.pairs)}
    limits: Json = {"fdr": settings.groups.fdr, "level": settings.change.level, "quotes": settings.change.quotes}
    return discovery.search(scorer, sample, [word for word in sample.words if word not in paired], test, **limits)


def _terms_of(search: Search | None) -> Sequence[Term]:
    return [Term.of_word(own["word"]) for own in search["found"]] if search else []
